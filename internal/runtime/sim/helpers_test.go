package sim

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/adapter/memory"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// bench is a system on the world in memory. Its action Work runs for ever, and
// logs its starts and ends.
type bench struct {
	*System
	t     *testing.T
	world *memory.World
	log   []string
}

func newBench(t *testing.T, configure func(*memory.World, *Config)) *bench {
	b := &bench{t: t, world: memory.New()}
	registry := NewRegistry[StateComponent, intent.Brain, body.Body, value.Symbol](b.world)
	var config Config
	if configure != nil {
		configure(b.world, &config)
	}
	b.System = NewSystem(registry, config)
	t.Cleanup(b.Close)
	b.action("Work", func(a vm.Agent) value.Status {
		if a.Starting() {
			b.log = append(b.log, fmt.Sprint(a.State().Owner.ID, " starts"))
		}
		return value.Running
	}, func(a vm.Agent, _ value.Outcome) { b.log = append(b.log, fmt.Sprint(a.State().Owner.ID, " ends")) })
	return b
}

func (b *bench) action(name string, act func(vm.Agent) value.Status, end func(vm.Agent, value.Outcome)) {
	b.registry.Leaves.Register(name, &bind.Leaf{Role: bind.Action, Code: vm.Leaf{Act: act, End: end}})
}

// gated returns a tree named "a" that runs an action under a semaphore with that many permits.
func (b *bench) gated(action string, permits int64) *blob.Tree {
	limit := blob.Expr{Op: blob.OpConst, Const: blob.Value{Type: blob.TypeInt, Int: permits}}
	tree, err := blob.NewTree(blob.TreeSpec{Name: "a", Nodes: []blob.NodeSpec{
		{Type: blob.KindSemaphore, ChildCount: 1, Weight: 1, Data: &blob.Data{Name: "gate", Value: limit}},
		{Type: blob.KindAction, Weight: 1, Data: &blob.Data{Name: action}},
	}})
	require.NoError(b.t, err)
	return tree
}

// populate adds a tree and makes n agents of it.
func (b *bench) populate(baked *blob.Tree, n int) (agents []value.Entity) {
	tree, err := b.Add(baked)
	require.NoError(b.t, err)
	for range n {
		agents = append(agents, b.world.Spawn(ComponentOf(tree)))
	}
	return agents
}

// step runs a frame, and returns the log since the last call.
func (b *bench) step() []string {
	require.NoError(b.t, b.Update(time.Second))
	log := b.log
	b.log = nil
	return log
}

func (b *bench) usage() [2]int {
	records, permits := b.Usage()
	return [2]int{records, permits}
}
