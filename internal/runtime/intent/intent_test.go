package intent_test

import (
	"iter"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/persist"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/test/runtimetest"
)

type request struct {
	agent  value.Entity
	ticket uint64
}

func collect(runs iter.Seq2[value.Entity, intent.Run]) (all []request) {
	for e, run := range runs {
		all = append(all, request{e, run.Ticket()})
	}
	return all
}

func asking(t *testing.T, source string, n int) (*runtimetest.Bench, *intent.Intent, []value.Entity) {
	b := runtimetest.NewBench(t)
	ask := b.Registry().Intents.New("Ask", &bind.Leaf{})
	agents := b.Populate(source, n)
	b.Step()
	return b, ask, agents
}

func TestARunIsStartedOnceAndWaitsUntilItsReport(t *testing.T) {
	b, ask, agents := asking(t, "root: {sequence: [{action: Ask}, {action: Note}]}", 2)
	started := collect(ask.Started)
	require.Len(t, started, 2)
	assert.Equal(t, agents, []value.Entity{started[0].agent, started[1].agent})
	assert.Empty(t, b.Step())
	assert.Empty(t, collect(ask.Started))
	assert.Equal(t, started, collect(ask.Waiting))

	assert.True(t, ask.Report(agents[1], started[1].ticket, value.Success))
	assert.False(t, ask.Report(agents[1], started[1].ticket, value.Failure))
	assert.Equal(t, started[:1], collect(ask.Waiting))
	assert.Equal(t, "2 ticks", b.Step())
}

func TestEachRunOfAnAgentHasATicketOfItsOwn(t *testing.T) {
	b, ask, agents := asking(t, "name: main\nroot: {parallel: [{action: Ask}, {run: errand}, {run: errand}]}\n---\nname: errand\nroot: {action: Ask}", 1)
	tickets := map[request]bool{}
	for _, frame := range []uint64{1 << 31, 1 << 32, 1 << 40} {
		for _, r := range collect(ask.Waiting) {
			tickets[r] = true
		}
		require.NoError(t, b.Restart(agents[0]))
		b.Clock.Frame = frame
		b.Step()
	}
	assert.Len(t, tickets, 9)
	for stale := range tickets {
		assert.False(t, ask.Report(stale.agent, stale.ticket, value.Success))
	}
}

func TestATicketOutlastsAPatchThatMovesItsNode(t *testing.T) {
	b, ask, _ := asking(t, "root: {sequence: [{action: Ask}]}", 1)
	before := collect(ask.Started)
	require.Len(t, before, 1)
	require.NoError(t, persist.Patch(b.System, runtimetest.Bake(t, "root: {sequence: [{wait: 1s}, {action: Ask}]}")))
	assert.Equal(t, before, collect(ask.Waiting))
	assert.Empty(t, collect(ask.Started))
}
