package sim

import (
	"bytes"
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/adapter/memory"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

type marker struct{}

func TestAVanishedAgentsPermitPassesOnInTheNextFrame(t *testing.T) {
	b := newBench(t, nil)
	agents := b.populate(b.gated("Work", 1), 2)
	assert.Equal(t, []string{"1 starts"}, b.step())
	b.world.Despawn(agents[0])
	assert.Equal(t, []string{"2 starts"}, b.step())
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
	note := NewChannel(b.registry, func(from, _ value.Entity, _ int) { order = append(order, from.ID) })
	editor := NewEditor[marker](b.registry)
	b.action("Report", func(a vm.Agent) value.Status {
		note.Post(a, 0)
		if self := a.State().Owner; self.ID == 1 {
			editor.Add.Send(a, self, marker{})
		}
		return value.Success
	}, nil)
	agents := b.populate(b.gated("Report", 9), 3)
	b.step()
	require.NotNil(t, b.world.Get(agents[0], b.world.Register(reflect.TypeFor[marker]())))
	b.step()
	assert.Equal(t, []uint32{1, 2, 3, 1, 2, 3}, order)
}

func TestAReloadHaltsAndLeavesOneVersion(t *testing.T) {
	b := newBench(t, nil)
	b.populate(b.gated("Work", 1), 2)
	b.step()
	old := b.Tree("a").Program()
	require.NoError(t, b.Reload(b.gated("Work", 2), AtOnce))
	assert.ElementsMatch(t, []string{"1 ends", "1 starts", "2 starts"}, b.step())
	for v := range b.eachVersion {
		assert.NotSame(t, old, v.Program)
	}
}

func TestGoingBackRunsNoHookAndRestoresThePermits(t *testing.T) {
	b := newBench(t, nil)
	agents := b.populate(b.gated("Work", 1), 2)
	b.step()
	var saved bytes.Buffer
	var snapshot Snapshot
	require.NoError(t, b.Save(&saved))
	require.NoError(t, b.Snapshot(&snapshot))
	for _, back := range []func() error{
		func() error { return b.Restore(&saved, LoadOptions{}) },
		func() error { return b.Rollback(&snapshot) },
	} {
		require.NoError(t, b.Stop(agents[0]))
		require.Equal(t, []string{"1 ends", "2 starts"}, b.step())
		require.NoError(t, back())
		assert.Equal(t, time.Second, b.Now())
		assert.Empty(t, b.step())
		assert.Equal(t, [2]int{2, 1}, b.usage())
	}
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
