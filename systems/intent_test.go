package systems_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

type errandOrder struct {
	Speed float64
	Count int
}

// errands is a realm with one agent, and an intent that only the test answers.
type errands struct {
	*realm
	e      ecs.Entity
	errand bt.Intent[errandOrder]
	ends   []bt.Outcome
}

func newErrands(t testing.TB, root string) *errands {
	g := &errands{realm: newRealm(t)}
	g.errand = bt.NewIntent(g.leaves, "Errand", errandOrder{Speed: 1.5},
		bt.OnEnd(func(_ bt.Agent, why bt.Outcome) { g.ends = append(g.ends, why) }))
	g.e = g.add(bakeRealm(t, smallTree("a", root)), 0).spawn(1)[0]
	return g
}

func (g *errands) mind() *bt.Brain { return (*bt.Brain)(g.world.Get(g.e, g.brain)) }

// pending runs a frame and returns the ticket that must wait then.
func (g *errands) pending() bt.Ticket {
	g.run(1)
	_, ticket, ok := g.errand.Of(g.mind())
	require.True(g.t, ok)
	return ticket
}

func TestAnIntentRunsUntilItIsReported(t *testing.T) {
	for result, why := range map[bt.Status]bt.Outcome{bt.Success: bt.Succeeded, bt.Failure: bt.Failed} {
		g := newErrands(t, "{action: Errand, with: {count: $count}}")
		assert.True(t, g.mind().Idle())
		ticket := g.pending()
		g.run(5)
		require.NoError(t, g.count.Store(g.e, 4))
		order, again, _ := g.errand.Of(g.mind())
		assert.Equal(t, errandOrder{1.5, 4}, order)
		assert.Equal(t, bt.Ticket{Entity: g.e, Run: ticket.Run}, again)
		assert.False(t, g.mind().Idle())
		_, _, other := g.march.Of(g.mind())
		assert.False(t, other)

		assert.False(t, g.march.Report(ticket, result), "another intent")
		assert.False(t, g.errand.Report(ticket, bt.Running))
		assert.False(t, g.errand.Report(bt.Ticket{}, result))
		assert.True(t, g.errand.Report(ticket, result))
		assert.False(t, g.errand.Report(ticket, result), "a second report")
		assert.True(t, g.mind().Idle())
		assert.Equal(t, bt.Running, g.stateOf(g.e).Status())
		g.run(1)
		assert.Equal(t, result, g.stateOf(g.e).Status())
		assert.Equal(t, []bt.Outcome{why}, g.ends)
	}
}

func TestAStaleReportIsIgnored(t *testing.T) {
	const root = "{reactive_sequence: [{invert: {signal: horn}}, {timeout: 1s, do: {action: Errand}}]}"
	for name, end := range map[string]func(*errands) error{
		"halt":    func(g *errands) error { defer g.run(1); return g.ai.Signal(g.e, realmSignals[1]) },
		"timeout": func(g *errands) error { g.run(10); return nil },
		"restart": func(g *errands) error { return g.ai.Restart(g.e) },
		"tree":    func(g *errands) error { return g.ai.SetTree(g.e, g.trees[0]) },
		"reload":  func(g *errands) error { g.reload(strings.Replace(root, "1s", "2s", 1), systems.AtOnce); return nil },
		"despawn": func(g *errands) error { defer func() { g.e = g.spawn(1)[0] }(); return g.ai.Despawn(g.e) },
	} {
		t.Run(name, func(t *testing.T) {
			g := newErrands(t, root)
			stale := g.pending()
			require.NoError(t, end(g))
			assert.Equal(t, []bt.Outcome{bt.Halted}, g.ends)
			assert.True(t, g.mind().Idle())
			assert.False(t, g.errand.Report(stale, bt.Success))
			fresh := g.pending()
			assert.False(t, g.errand.Report(stale, bt.Success))
			assert.True(t, g.errand.Report(fresh, bt.Success))
		})
	}
}

func TestAReportDoesNotOutliveAHalt(t *testing.T) {
	g := newErrands(t, "{action: Errand}")
	require.True(t, g.errand.Report(g.pending(), bt.Success))
	require.NoError(t, g.ai.Restart(g.e))
	g.pending()
	assert.Equal(t, []bt.Outcome{bt.Halted}, g.ends)
}

func TestATicketCrossesWorldsAndStaysUnique(t *testing.T) {
	home, abroad := newErrands(t, "{action: Errand}"), newErrands(t, "{action: Errand}")
	home.run(5)
	require.NoError(t, home.ai.Restart(home.e))
	ticket := home.pending()
	require.NoError(t, abroad.ai.Import(abroad.e, home.export(home.e)))
	ticket.Entity = abroad.e
	require.True(t, abroad.errand.Report(ticket, bt.Success))
	for range 10 {
		require.NoError(t, abroad.ai.Restart(abroad.e))
		require.NotEqual(t, ticket, abroad.pending())
	}
}

func TestParallelIntentsAreShownInTurn(t *testing.T) {
	g := newErrands(t, "{parallel: [{action: Errand, with: {count: 1}}, {action: Errand, with: {count: 2}}]}")
	g.run(1)
	for want := 1; want <= 2; want++ {
		order, ticket, _ := g.errand.Of(g.mind())
		assert.Equal(t, want, order.Count)
		assert.True(t, g.errand.Report(ticket, bt.Success))
	}
	g.run(1)
	assert.Equal(t, bt.Success, g.stateOf(g.e).Status())
}

func TestManyIntentsAreToldApart(t *testing.T) {
	g := newErrands(t, "{action: Errand}")
	g.pending()
	for i := range 130 {
		_, _, shown := bt.NewIntent(g.leaves, fmt.Sprint("Other", i), struct{}{}).Of(g.mind())
		require.False(t, shown)
	}
}

func TestAnIntentNeedsABrain(t *testing.T) {
	g := newErrands(t, "{action: Errand}")
	g.world.Remove(g.e, g.brain)
	assert.ErrorContains(t, g.ai.Update(realmStep), "no component ecs.Brain")
	assert.Equal(t, bt.Failure, g.stateOf(g.e).Status())
	assert.Equal(t, []bt.Outcome{bt.Faulted}, g.ends)
}

func TestIntentsAndBodiesAllocateNothing(t *testing.T) {
	r := newRealm(t).add(bakeRealm(t, smallTree("a", `
  parallel:
    - {timeout: 300ms, do: {action: March, with: {who: $prey}}}
    - sequence: [{request_state: attack}, {in_state: windup}, {wait_state: attack}]`)+`---
machine: body
states:
  idle: {update: Update}
  attack: {enter: Enter, exit: Exit, states: {windup: {duration: 200ms, next: idle}}}`), 0)
	agents := r.spawn(100)
	attack := bt.Intern("attack")
	frames := func() {
		r.run(20)
		if _, err := r.bodies.Request(agents[0], attack, true); err != nil {
			t.Fail()
		}
	}
	assert.Zero(t, testing.AllocsPerRun(1, frames))
	assert.NotZero(t, r.diaryOf(agents[0]).Ticket)
}
