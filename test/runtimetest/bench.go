package runtimetest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/adapter/memory"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Bench is a system on the world in memory. Its action Work runs for ever, and logs its
// starts and ends. Its action Note logs a tick and succeeds.
type Bench struct {
	*sim.System
	World *memory.World
	t     testing.TB
	log   []string
}

// NewBench returns one without trees.
func NewBench(t testing.TB) *Bench {
	b := &Bench{t: t, World: memory.New()}
	b.System = sim.NewSystem(sim.NewRegistry[sim.StateComponent, intent.Brain, body.Body, value.Symbol](b.World), sim.Config{})
	note := func(a vm.Agent, what string) { b.log = append(b.log, fmt.Sprint(a.State().Owner.ID, " ", what)) }
	b.Registry().Leaves.Register("Work", &bind.Leaf{Role: bind.Action, Code: vm.Leaf{
		Act: func(a vm.Agent) value.Status {
			if a.Starting() {
				note(a, "starts")
			}
			return value.Running
		},
		End: func(a vm.Agent, _ value.Outcome) { note(a, "ends") },
	}})
	b.Registry().Leaves.Register("Note", &bind.Leaf{Role: bind.Action, Code: vm.Leaf{Act: func(a vm.Agent) value.Status {
		note(a, "ticks")
		return value.Success
	}}})
	return b
}

// Populate adds the trees of a file, and makes n agents of the one named "main".
func (b *Bench) Populate(source string, n int) (agents []value.Entity) {
	b.t.Helper()
	require.NoError(b.t, b.AddAll(nil, Bake(b.t, source).Trees()))
	for range n {
		agents = append(agents, b.World.Spawn(sim.ComponentOf(b.Tree("main")), intent.Brain{}))
	}
	return agents
}

// Step runs a frame of one second, and returns the log since the last call.
func (b *Bench) Step() string {
	b.t.Helper()
	require.NoError(b.t, b.Update(time.Second))
	log := strings.Join(b.log, ", ")
	b.log = nil
	return log
}

// Used returns the records and the permits in use.
func (b *Bench) Used() [2]int {
	records, permits := b.Usage()
	return [2]int{records, permits}
}
