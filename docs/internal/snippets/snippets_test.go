package snippets

import (
	"bytes"
	"expvar"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func start(tree string) (*Game, ecs.Entity) {
	g, err := New(new(ecs.NewWorld()))
	check(err)
	return g, g.spawn(tree)
}

func (g *Game) spawn(tree string) ecs.Entity {
	agents := generic.NewMap5[Health, Pos, Legs, bt.BehaviorTreeState, bt.Brain](g.world)
	return agents.NewWith(&Health{HP: 50}, &Pos{}, &Legs{}, new(g.ai.Tree(tree).State()), &bt.Brain{})
}

func (g *Game) play(frames int) {
	for range frames {
		check(g.Update())
	}
}

func (g *Game) doing(e ecs.Entity) []string {
	doing, err := g.ai.Inspect(e)
	check(err)
	return doing.Paths[0]
}

func TestAHurtWolfStandsAndDigsByItsOwnTime(t *testing.T) {
	g, wolf := start("wolf")
	ai, legs, states := g.ai, generic.NewMap[Legs](g.world), generic.NewMap[bt.BehaviorTreeState](g.world)
	g.play(1)
	assert.Equal(t, Legs{Speed: 4}, *legs.Get(wolf))

	g.animals.Get(wolf).HP = 9
	check(ai.SetTimeScale(wolf, 0.5))
	g.play(100)
	assert.Zero(t, *legs.Get(wolf))
	check(ai.Pause(wolf))
	g.play(500)
	check(ai.Resume(wolf))
	g.paused = true
	g.play(500)
	g.paused = false
	g.play(140)
	assert.Equal(t, bt.Running, states.Get(wolf).Status())
	g.play(1)
	assert.Equal(t, bt.Success, states.Get(wolf).Status())
}

func TestBitesKillTheWeakest(t *testing.T) {
	g, _ := start("biter")
	g.spawn("biter")
	g.spawn("biter")
	elk := g.world.NewEntity(g.animals.ID())
	g.animals.Get(elk).HP = 12
	require.NoError(t, g.ai.Update(step))
	assert.Equal(t, 9, g.animals.Get(elk).HP)
	require.NoError(t, g.ai.Update(step))
	assert.False(t, g.world.Alive(elk))
}

type answer struct {
	ticket  bt.Ticket
	request Appraise
	price   int
}

func askMarket(ticket bt.Ticket, request Appraise, answers chan<- answer) {
	answers <- answer{ticket, request, 12}
}

func TestAServerAnswersFromOtherGoroutinesAfterACrash(t *testing.T) {
	crashed, trader := start("trader")
	crashed.play(122)
	for range crashed.intents.Appraise.Started { // and the work dies with the process
	}
	var save bytes.Buffer
	require.NoError(t, crashed.ai.Save(&save))
	g, _ := start("trader")
	require.NoError(t, g.ai.Restore(&save, systems.Migrate()))

	ai, appraise, frames, answers := g.ai, g.intents.Appraise, time.Tick(time.Millisecond), make(chan answer)
	var stats atomic.Pointer[systems.Stats]
	published := expvar.Func(func() any { return stats.Load() })
	for g.doing(trader)[1] != "rest" {
		require.Less(t, ai.Now(), 11*time.Second)
		select {
		case <-frames:
			check(ai.Update(step))
			for ticket, request := range appraise.Started {
				go askMarket(ticket, request, answers)
			}
			stats.Store(new(ai.Stats()))
		case a := <-answers:
			if a.request.Price.Store(a.ticket.Entity, a.price) == nil {
				appraise.Report(a.ticket, bt.Success)
			}
		}
	}
	assert.Contains(t, published.String(), `"Ticked":1`)
}

func Example_inspect() {
	g, trader := start("trader")
	g.play(31)
	ai := g.ai

	doing, err := ai.Inspect(trader)
	check(err)
	fmt.Println(doing)
	// Output:
	// trader, rate 1, time scale 1
	//   trade > action MoveTo
	//   waits for MoveTo: 500ms, not taken
}

// The intent's end hook runs only in the world where the run ends.
func Example_handover() {
	from, wolf := start("trader")
	to, _ := start("wolf")
	from.play(122)
	west, westWorld, east, eastWorld := from.ai, from.world, to.ai, to.world

	data, err := west.Detach(wolf)
	check(err)
	westWorld.RemoveEntity(wolf)

	arrival := eastWorld.NewEntity() // with the game's own components
	check(east.Import(arrival, data, systems.Migrate()))

	fmt.Println(to.doing(arrival))
	eastWorld.RemoveEntity(arrival)
	// Output:
	// [trade action Appraise]
	// no price is needed for 2
}
