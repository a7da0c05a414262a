package sim

import (
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/adapter/memory"
	"github.com/thicket/thicket/internal/runtime/command"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

type marker struct{}

func TestAVanishedAgentsPermitPassesOnInTheNextFrame(t *testing.T) {
	b := newBench(t, nil)
	agents := b.populate(b.gated("Work", 1), 2)
	assert.Equal(t, []string{"1 starts"}, b.step())
	b.world.Remove(agents[0], b.registry.Columns.State.ID)
	assert.ErrorIs(t, b.Update(time.Second), errVanished)
	assert.Equal(t, []string{"2 starts"}, b.log)
	assert.Equal(t, [2]int{1, 1}, b.usage())
}

func TestAnAgentOutsideTheFilterWaitsAndKeepsItsPlace(t *testing.T) {
	var frozen world.Component
	b := newBench(t, func(w *memory.World, c *Config) {
		frozen = w.Register(reflect.TypeFor[marker]())
		c.Filter = memory.Without(frozen)
	})
	agents := b.populate(b.gated("Work", 9), 2)
	b.world.Add(agents[1], frozen)
	assert.Equal(t, []string{"1 starts"}, b.step())
	b.world.Remove(agents[1], frozen)
	b.world.Add(agents[0], frozen)
	assert.Equal(t, []string{"2 starts"}, b.step())
	b.world.Remove(agents[0], frozen)
	assert.Empty(t, b.step())
	assert.Equal(t, [2]int{2, 2}, b.usage())
}

func TestCommandsFollowTheIssuersIDsNotTheRows(t *testing.T) {
	b := newBench(t, nil)
	var order []uint32
	note := command.NewChannel(&b.registry.Channels, command.Event, func(from, _ value.Entity, _ *int) { order = append(order, from.ID) })
	editor := NewEditor(b.registry, memory.Putter[marker](b.world))
	b.action("Report", func(a vm.Agent) value.Status {
		self := a.State().Owner
		if note.Issue(&a.Block.Commands, command.Untargeted, self, value.Entity{}, 0); self.ID == 1 {
			editor.Add.Issue(&a.Block.Commands, command.Targeted, self, self, marker{})
		}
		return value.Success
	}, nil)
	agents := b.populate(b.gated("Report", 9), 3)
	b.step()
	require.NotNil(t, b.world.Get(agents[0], b.world.Register(reflect.TypeFor[marker]())))
	b.step()
	assert.Equal(t, []uint32{1, 2, 3, 1, 2, 3}, order)
}

func TestAFaultUnlocksTheWorldAndKeepsItsCause(t *testing.T) {
	b := newBench(t, nil)
	b.action("Fail", func(vm.Agent) value.Status { panic(io.EOF) }, nil)
	agents := b.populate(b.gated("Fail", 9), 2)
	err := b.Update(time.Second)
	var fault *Fault
	require.ErrorAs(t, err, &fault)
	assert.ErrorIs(t, err, io.EOF)
	assert.Equal(t, agents[0], fault.Entity)
	assert.False(t, b.world.Locked())
	assert.Equal(t, [2]int{2, 0}, b.usage())
}
