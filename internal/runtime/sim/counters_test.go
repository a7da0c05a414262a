package sim

import (
	"math"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

func TestATagIsNotGivenTwiceInAWorld(t *testing.T) {
	b := newBench(t, nil)
	leftover := b.tag%math.MaxUint16 + 1
	b.world.Spawn(StateComponent{state: value.Template(1, leftover)})
	ledger.Lock()
	ledger.last = b.tag - 1 // as after 65,535 other systems
	ledger.Unlock()
	other := NewSystem(NewRegistry[StateComponent, intent.Brain, body.Body, value.Symbol](b.world), Config{})
	assert.NotContains(t, []uint16{0, b.tag, leftover}, other.tag)
}

func TestASystemKeepsABoundedNumberOfTags(t *testing.T) {
	b := newBench(t, nil)
	first := b.tag
	for range 2*maxTags + 1 {
		before := b.tag
		b.changeTag()
		require.NotEqual(t, before, b.tag)
		require.True(t, b.answersTo(first))
	}
	assert.Len(t, b.tags, maxTags)
}

func TestAProbeThatIsCutShortDisturbsNoLaterFrame(t *testing.T) {
	b := newBench(t, nil)
	var interrupt func()
	b.action("Interrupt", func(vm.Agent) value.Status {
		interrupt()
		return value.Running
	}, nil)
	agents := b.populate(b.gated("Interrupt", 2), 2)
	interrupt = func() {}
	b.step()
	probe := func(e value.Entity) *Probe {
		p, err := b.Probe(e, func(*View, *vm.Trace) {})
		require.NoError(t, err)
		return p
	}

	first, second := probe(agents[0]), probe(agents[1])
	interrupt = runtime.Goexit
	var caller sync.WaitGroup
	caller.Go(func() { _ = b.Update(time.Second) })
	caller.Wait()
	for _, e := range agents {
		assert.Zero(t, b.registry.StateOf(e).Flags&value.Traced)
	}

	interrupt = func() { first.Stop(); second.Stop() }
	require.ErrorContains(t, b.Update(time.Second), "action Interrupt", "the exit is reported late")
	b.step()
	assert.Equal(t, [2]int{2, 2}, b.usage())
}
