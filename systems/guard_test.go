package systems_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

const guardSource = `name: guard
vars:
  foe: {type: entity}
  at: [0, 0]
root:
  reactive_selector:
    - {guard: {check: has(Stunned)}, do: {always: running}}
    - guard: {check: has(Order)}
      do: {restart_on: Order.At, do: {action: MoveTo, bind: {to: Order.At}}}
    - guard: {best: Senses.Visible, as: $foe, where: $foe.Health.HP > 0, by: "-distance(Pos, $foe.Pos)"}
      every: 250ms
      do:
        switch: Gear.Weapon
        cases:
          - {case: bow, action: Shoot, with: {target: $foe}}
          - {case: [sword, axe], action: Slash, with: {target: $foe}}
          - {action: Flee}
    - {on_signal: noise, as: $at, within: 5s, do: {action: MoveTo, with: {to: $at}}}
    - {guard: {check: alive(Needs.Seat)}, do: {run: Needs.Seat.Smart.Tree}}
    - resumable: forever
      do:
        for_each: target(MemberOf).Route.Points
        as: $at
        do: {action: MoveTo, with: {to: $at}}
`

func TestTheGuardsStory(t *testing.T) {
	type (
		Weapon   uint8
		Stunned  struct{}
		Order    struct{ At bt.Vec2 }
		Senses   struct{ Visible [3]ecs.Entity }
		Health   struct{ HP int }
		Pos      struct{ X, Y float64 }
		Gear     struct{ Weapon Weapon }
		Needs    struct{ Seat ecs.Entity }
		Smart    struct{ Tree bt.Symbol }
		Route    struct{ Points [3]bt.Vec2 }
		MemberOf ecs.Relation
	)
	r := newRig(t)
	w := r.world
	bt.Enum[Weapon](r.leaves, "fists", "sword", "bow", "axe")
	noise, places := bt.NewSignal[bt.Vec2](r.leaves, "noise"), bt.Write[Pos](r.leaves)
	stunned, order, smart := ecs.ComponentID[Stunned](w), ecs.ComponentID[Order](w), ecs.ComponentID[Smart](w)
	health, pos, memberOf := ecs.ComponentID[Health](w), ecs.ComponentID[Pos](w), ecs.ComponentID[MemberOf](w)

	var deeds []string
	act := func(name string, about func(bt.Agent) any, tick func(bt.Agent) bt.Status, params bt.Option) {
		r.leaves.Action(name, func(a bt.Agent) bt.Status {
			if a.Starting() {
				deeds = append(deeds, fmt.Sprint(name, " ", about(a)))
			}
			return tick(a)
		}, params, bt.OnEnd(func(_ bt.Agent, why bt.Outcome) { deeds = append(deeds, why.String()) }))
	}
	move, aim := bt.With(struct{ To bt.Vec2 }{}), bt.With(struct{ Target ecs.Entity }{})
	act("MoveTo", func(a bt.Agent) any { return move.Of(a).To.X }, func(a bt.Agent) bt.Status {
		at, to := places.Of(a), move.Of(a).To
		at.X += min(max(to.X-at.X, -1), 1)
		if at.X == to.X {
			return bt.Success
		}
		return bt.Running
	}, move)
	names := map[ecs.Entity]string{{}: "-"}
	for _, name := range []string{"Shoot", "Slash", "Flee", "Sit"} {
		act(name, func(a bt.Agent) any { return names[aim.Of(a).Target] }, func(bt.Agent) bt.Status { return bt.Running }, aim)
	}

	squad := w.NewEntity(ecs.ComponentID[Route](w))
	rigGet[Route](r, squad).Points = [3]bt.Vec2{{X: 2}, {X: 6}, {X: 0}}
	guard := ecs.NewBuilder(w, r.state, pos, memberOf, ecs.ComponentID[Senses](w), ecs.ComponentID[Gear](w), ecs.ComponentID[Needs](w)).
		WithRelation(memberOf).New(squad)
	foe := func(name string, x float64, hp int) ecs.Entity {
		e := w.NewEntity(health, pos)
		names[e], rigGet[Pos](r, e).X, rigGet[Health](r, e).HP = name, x, hp
		return e
	}
	corpse, near, far := foe("corpse", 6, 0), foe("near", 9, 5), foe("far", 30, 5)
	bench := w.NewEntity(smart)
	rigGet[Smart](r, bench).Tree = bt.Intern("sit")

	loaded := load.Loader{Overlay: map[string][]byte{"guard.bt.yaml": []byte(guardSource)}}.Load("guard.bt.yaml")
	require.Empty(t, loaded.Problems, "a strict bake takes no warning")
	tree, err := r.ai.Add(loaded.Store.Named("guard"))
	require.NoError(t, err)
	r.add("name: sit\nroot: {action: Sit}")
	*r.stateOf(guard) = tree.State()
	play := func(frames int, what string, want ...string) {
		t.Helper()
		deeds = nil
		r.tick(frames)
		assert.Equal(t, want, deeds, what)
	}

	play(3, "he patrols his squad's route", "MoveTo 2", "succeeded", "MoveTo 6")
	require.NoError(t, noise.Store(guard, bt.Vec2{X: 9}))
	require.NoError(t, noise.Store(guard, bt.Vec2{X: 1}))
	play(3, "he looks into the latest noise, and goes on where he was", "halted", "MoveTo 1", "succeeded", "MoveTo 6")

	w.Add(guard, order)
	rigGet[Order](r, guard).At.X = 20
	play(2, "he obeys an order", "halted", "MoveTo 20")
	rigGet[Order](r, guard).At.X = -20
	play(1, "and a second one", "halted", "MoveTo -20")
	w.Add(guard, stunned)
	require.NoError(t, noise.Store(guard, bt.Vec2{X: 9}))
	play(60, "stunned, he does nothing", "halted")
	w.Remove(guard, stunned, order)
	play(1, "the noise is too old by now", "MoveTo 6")

	rigGet[Senses](r, guard).Visible, rigGet[Gear](r, guard).Weapon = [3]ecs.Entity{far, corpse, near}, 2
	rigGet[Pos](r, guard).X = -10
	play(5, "he shoots at the nearest foe that lives", "halted", "Shoot near")
	w.RemoveEntity(near)
	rigGet[Gear](r, guard).Weapon = 3
	play(3, "a switch keeps its child")
	require.NoError(t, r.ai.Restart(guard))
	play(1, "with an axe, he goes for the other", "Slash far")

	rigGet[Health](r, far).HP, rigGet[Needs](r, guard).Seat = 0, bench
	play(3, "the bench tells him how to sit", "halted", "Sit -")
	w.RemoveEntity(bench)
	play(1, "without it, he takes up his round", "halted", "MoveTo 6")
}
