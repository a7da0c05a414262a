package ecs

import (
	"fmt"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Brain is the component that shows an agent's running intents to the game's
// systems. Add its zero value to each agent whose tree has intents.
type Brain sim.Brain

// Idle reports whether no intent waits for a report.
func (b *Brain) Idle() bool { return (*sim.Brain)(b).Idle() }

// Intent is an action without a callback. It runs until one of the game's
// systems reports its result. Use its methods between frames, from one goroutine.
type Intent[T any] struct{ inner *sim.Intent }

// NewIntent registers an intent under a name that trees use as an action. Its
// parameters are the struct T, as for [With]; through a field of type [Var] the
// game's system can store a result. The only option that it takes is [OnEnd];
// see also [Intent.OnEnd].
func NewIntent[T any](leaves *Leaves, name string, defaults T, options ...Option) Intent[T] {
	leaf := configure(&bind.Leaf{}, options)
	if leaf.Params != nil || leaf.Memory != nil || leaf.Code.Timed {
		leaves.registry().Leaves.Complain(fmt.Errorf("intent %q: the only option that it takes is OnEnd", name))
	}
	With(defaults).apply(leaf)
	return Intent[T]{leaves.registry().NewIntent(name, leaf)}
}

// Ticket names one run of an intent. A game may keep it for frames, and save it.
type Ticket struct {
	Entity ecs.Entity
	// Run tells this run from the agent's others; it has no further meaning.
	Run uint64
}

// Of returns the intent's parameters, with the current values of variables, if
// it waits for a report in that brain. Of two runs in parallel it returns the
// first, until that is reported.
func (in Intent[T]) Of(brain *Brain) (params T, ticket Ticket, ok bool) {
	return in.read(brain, false)
}

// Take is [Intent.Of] for a system that starts work on each new request: it returns
// a run only once. The run goes on waiting for its report. That it was taken is
// saved with the agent, but an imported agent's runs can be taken again.
func (in Intent[T]) Take(brain *Brain) (params T, ticket Ticket, ok bool) {
	return in.read(brain, true)
}

func (in Intent[T]) read(brain *Brain, take bool) (params T, ticket Ticket, ok bool) {
	pending, ok := in.inner.In((*sim.Brain)(brain), take)
	if !ok {
		return params, ticket, false
	}
	params = *(*T)(pending.Params.Value.Addr().UnsafePointer())
	_ = pending.Params.Fill(unsafe.Pointer(&params), pending.Record) // the tick has reported a value that does not convert
	return params, Ticket{Entity: adapter.Native(pending.Entity), Run: pending.Run}, true
}

// OnEnd sets an end hook that also gets the run's parameters and ticket, so that
// it can cancel the work. It runs like that of the option [OnEnd], and after it.
func (in Intent[T]) OnEnd(hook func(a Agent, params T, ticket Ticket, why Outcome)) {
	in.inner.SetOnEnd(func(a vm.Agent, run uint64, why vm.Outcome) {
		agent := Agent{a}
		hook(agent, (*vm.CallWith[T])(unsafe.Pointer(a.Call)).Params, Ticket{Entity: agent.Entity(), Run: run}, Outcome(why))
	})
}

// Report gives a run its result, which the tree sees in its next tick. It
// returns false and does nothing if the run has been halted, restarted or
// reported, or if the result is neither Success nor Failure.
func (in Intent[T]) Report(ticket Ticket, result Status) bool {
	return (result == Success || result == Failure) && in.inner.Report(adapter.Entity(ticket.Entity), ticket.Run, vm.Status(result))
}
