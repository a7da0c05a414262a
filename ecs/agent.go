package ecs

import (
	"time"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Agent is the entity that a leaf or hook is called for. It is valid during
// that call only.
type Agent struct{ inner vm.Agent }

// Entity returns the agent's entity.
func (a Agent) Entity() ecs.Entity { return adapter.Native(a.inner.State().Owner) }

// Starting reports whether this is the first tick of an action or parent since
// it last ended.
func (a Agent) Starting() bool { return a.inner.Starting() }

// Label returns the label of the node that calls the leaf, or "" if it has none.
// In an imported tree that is the node's name or title.
func (a Agent) Label() string { return a.inner.Label() }

// Now returns the system's clock: the sum of all steps given to Update.
func (a Agent) Now() time.Duration { return time.Duration(a.inner.Block.Now) }

// Delta returns how much of its own time has passed for the agent since its last tick.
// That spans several frames if it ticks at a lower rate. A closure needs [Timed] for it.
// In a state's update hook it is the body's step.
func (a Agent) Delta() time.Duration { return a.inner.Delta() }

// Elapsed returns the time since the action started. It needs [Timed].
func (a Agent) Elapsed() time.Duration { return a.inner.Elapsed() }

// Ticks counts the action's ticks since it started, from 1. It needs [Timed].
func (a Agent) Ticks() int { return a.inner.Ticks() }

// Rand returns the agent's own random stream, which saves and rollbacks restore.
func (a Agent) Rand() *Rand { return (*Rand)(&a.inner.State().Random) }

// Despawn is a command: it halts what the target runs, while its components can
// still be read, and removes it from the world.
func (a Agent) Despawn(target ecs.Entity) {
	a.inner.Block.Commands.Despawn(a.owner(), adapter.Entity(target))
}

// Signal is a command: it gives the target a signal for its signal, wait_for and
// on_signal nodes.
func (a Agent) Signal(target ecs.Entity, signal Symbol) {
	a.inner.Block.Commands.Signal(a.owner(), adapter.Entity(target), value.Symbol(signal))
}

// Explain gives the debugger the reason for the leaf's result. It does nothing
// unless the agent is [Agent.Watched].
func (a Agent) Explain(reason string) { a.inner.Explain(reason) }

// Watched reports whether the agent is being recorded. Test it before
// formatting a reason for [Agent.Explain].
func (a Agent) Watched() bool { return a.inner.Traced() }

// Rand is an agent's random stream. It is a math/rand/v2 Source, and draws the
// same numbers on every platform and in every release.
type Rand value.Stream

// Uint64 draws 64 bits.
func (r *Rand) Uint64() uint64 { return (*value.Stream)(r).Uint64() }

// Float64 draws a number from 0 up to, but without, 1.
func (r *Rand) Float64() float64 { return (*value.Stream)(r).Float64() }

// IntN draws a number from 0 up to, but without, n. It panics unless n > 0.
func (r *Rand) IntN(n int) int {
	if n <= 0 {
		panic(value.Misuse("IntN needs a bound above 0"))
	}
	return int((*value.Stream)(r).Below(uint64(n)))
}

func (a Agent) owner() value.Entity { return a.inner.State().Owner }
