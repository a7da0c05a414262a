package systems_test

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/lang/leaflist"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

type everyParam struct {
	MaxSpeed float32
	Kept     int
	Pause    time.Duration
	Title    string `bt:"label"`
	Mood     bt.Symbol
	Loud     bool
	Spot     bt.Vec2
	Path     [][2]float64
	Nested   struct{ A, B int }
	Table    map[string]int
	Anything any
	Address  netip.Addr
}

func TestParametersAreDecodedOnce(t *testing.T) {
	r := newRig(t)
	params := bt.With(everyParam{Kept: 4, Nested: struct{ A, B int }{B: 2}})
	var got everyParam
	r.leaves.Condition("Look", func(a bt.Agent) bool { got = *params.Of(a); return true }, params)
	r.spawn(r.add(`root:
  condition: Look
  with: {max_speed: 2, pause: 1.5s, label: 12, mood: calm, loud: true, spot: [1, 2.5], path: [[1, 2], [3, 4]],
         nested: {a: 1}, table: {x: 3}, anything: [a, 1], address: 127.0.0.1}`))
	r.tick(1)
	assert.Equal(t, everyParam{
		2, 4, 1500 * time.Millisecond, "12", bt.Intern("calm"), true, bt.Vec2{X: 1, Y: 2.5}, [][2]float64{{1, 2}, {3, 4}},
		struct{ A, B int }{1, 2}, map[string]int{"x": 3}, []any{"a", int64(1)}, netip.MustParseAddr("127.0.0.1"),
	}, got)

	var list strings.Builder
	require.NoError(t, r.leaves.WriteList(&list))
	parsed, err := leaflist.Parse("leaves.json", []byte(list.String()))
	require.NoError(t, err)
	assert.Equal(t, "Look", parsed.Leaves[0].Name)
	assert.Equal(t, "max_speed", parsed.Leaves[0].Params[0].Name)
	assert.EqualValues(t, 4, parsed.Leaves[0].Params[1].Default)
}

func TestParametersFollowVariables(t *testing.T) {
	r := newRig(t, systems.Workers(2), systems.BlockSize(8))
	params := bt.With(struct {
		In     float32
		Factor bt.Var[int]
		Out    bt.Var[float64] `bt:",out"`
		Unused bt.Var[bool]
	}{})
	r.leaves.BatchAction("Scale", func(b bt.Batch, results []bt.Status) {
		p := params.Of(b.Agent(0))
		for i := range results {
			a := b.Agent(i)
			p.Out.Set(a, float64(p.In)*float64(p.Factor.Get(a)))
			p.Unused.Set(a, true)
			results[i] = bt.Success
		}
	}, params)
	agents := r.spawnMany(50, r.add(`vars: {n: 0, result: {type: auto}}
root: {action: Scale, with: {in: $n, factor: 3, out: $result}}`))
	for i, e := range agents {
		require.NoError(t, bt.NewVar[int](r.leaves, "n").Store(e, i/3))
	}
	r.tick(1)
	for i, e := range agents {
		got, err := bt.NewVar[float64](r.leaves, "result").Load(e)
		require.NoError(t, err)
		assert.EqualValues(t, i/3*3, got)
	}
}

func TestActionKnowsItsRun(t *testing.T) {
	r := newRig(t)
	memory := bt.Scratch[struct{ Sum int }]()
	r.leaves.Action("Count", func(a bt.Agent) bt.Status {
		memory.Of(a).Sum += 10
		r.note(a, "%v %d %v %v", a.Starting(), a.Ticks(), a.Elapsed(), a.Delta())
		if a.Ticks() == 2 {
			return bt.Success
		}
		return bt.Running
	}, memory, bt.Timed(), bt.OnEnd(func(a bt.Agent, _ bt.Outcome) { r.note(a, "sum %d", memory.Of(a).Sum) }))
	e := r.spawn(r.add("root: {action: Count}"))
	assert.Equal(t, "1:true 1 0s 100ms, 1:false 2 100ms 100ms, 1:sum 20", r.tick(2))
	require.NoError(t, r.ai.SetRate(e, 3))
	assert.Equal(t, "1:true 1 0s 100ms, 1:false 2 300ms 300ms, 1:sum 20", r.tick(4))
}

func TestCustomParentKeepsTheHaltRule(t *testing.T) {
	r := newRig(t)
	turn := bt.Scratch[int]()
	r.leaves.Parent("Alternate", func(a bt.Agent, children bt.Children) bt.Status {
		children.Tick(*turn.Of(a) % children.Len())
		if *turn.Of(a)++; *turn.Of(a) == 3 {
			return bt.Success
		}
		return bt.Running
	}, turn, bt.OnEnd(func(a bt.Agent, why bt.Outcome) { r.note(a, "parent %s", why) }))
	e := r.spawn(r.add("root: {custom: Alternate, children: [{action: Run}, {action: Run}]}"))
	assert.Equal(t, "1:Run start, 1:Run start, 1:Run halted", r.tick(2))
	assert.Equal(t, "1:Run start, 1:Run halted, 1:Run halted, 1:parent succeeded", r.tick(1))
	r.tick(1)
	require.NoError(t, r.ai.Stop(e))
	assert.Equal(t, "1:Run halted, 1:parent halted", r.logged())
}

func TestLookupSeesTheStartOfTheFrame(t *testing.T) {
	for _, workers := range []int{1, 4} {
		r := newRig(t, systems.Workers(workers), systems.BlockSize(4))
		own, other := bt.Write[Traits](r.leaves), bt.Lookup[Traits](r.leaves)
		r.leaves.Action("Copy", func(a bt.Agent) bt.Status {
			foe, found := other.Get(own.Of(a).Foe)
			own.Of(a).HP, own.Of(a).Angry = foe.HP, found
			return bt.Success
		})
		tree, id := r.add("root: {action: Copy}"), ecs.ComponentID[Traits](r.world)
		ring := append(r.spawnMany(15, tree, id), r.spawnMany(15, tree, id, ecs.ComponentID[bt.Brain](r.world))...)
		for i, e := range ring[1:] {
			*rigGet[Traits](r, e) = Traits{HP: int32(i + 1), Foe: ring[i]}
		}
		r.tick(1)
		for i, e := range ring {
			assert.Equal(t, []any{int32(max(i-1, 0)), i > 0}, []any{rigGet[Traits](r, e).HP, rigGet[Traits](r, e).Angry})
		}
	}
}

func TestLookupOfAnEntityFromElsewhereFindsNothing(t *testing.T) {
	elsewhere := ecs.NewWorld()
	var stranger ecs.Entity
	for range 1000 {
		stranger = elsewhere.NewEntity()
	}
	_, found := bt.Lookup[Traits](newRig(t).leaves).Get(stranger)
	assert.False(t, found)
}

func TestSharedWritesWaitForTheEndOfTheFrame(t *testing.T) {
	r := newRig(t, systems.Workers(3), systems.BlockSize(2))
	last, seen := bt.NewShared[int](r.leaves, "last"), bt.NewVar[int](r.leaves, "seen")
	r.leaves.Action("Shout", func(a bt.Agent) bt.Status {
		last.Set(a, number(a.Entity()))
		seen.Set(a, last.Get())
		return bt.Success
	})
	agents := r.spawnMany(20, r.add("vars: {seen: 0, last: {type: int, scope: shared, default: -1}}\nroot: {action: Shout}"))
	r.world.RemoveEntity(agents[0]) // moves the highest ID to the first row
	r.tick(1)
	got, _ := seen.Load(agents[7])
	assert.Equal(t, []int{-1, 20}, []int{got, last.Get()})
}

func TestCommandsAreAppliedInOrder(t *testing.T) {
	r := newRig(t, systems.Workers(2), systems.BlockSize(1))
	var order []int
	var agents []ecs.Entity
	id, edit := ecs.ComponentID[Traits](r.world), bt.Edit[Traits](r.leaves)
	hit := bt.NewEvent(r.leaves, func(from, _ ecs.Entity, n int) { order = append(order, 10*number(from)+n) })
	var born ecs.Entity
	birth := bt.NewSpawner(r.leaves, func(e ecs.Entity, hp int32) { born, rigGet[Traits](r, e).HP = e, hp }, id)
	r.leaves.Action("Act", func(a bt.Agent) bt.Status {
		hit.Send(a, agents[3], 1)
		switch a.Entity() {
		case agents[1]:
			a.Despawn(agents[3])
			a.Signal(agents[2], bt.Intern("go"))
			edit.Add(a, agents[1], Traits{HP: 5})
			edit.Remove(a, agents[2])
			edit.Add(a, agents[3], Traits{})
			birth.Spawn(a, 8)
		case agents[2]:
			hit.Send(a, agents[1], 2)
		}
		return bt.Success
	})
	tree := r.add("root: {sequence: [{action: Act}, {wait_for: go}, {action: Run}]}")
	agents = append(r.spawnMany(2, tree), r.spawnMany(2, tree, id)...)
	r.world.Add(agents[0], ecs.ComponentID[bt.Brain](r.world)) // now in the last table
	r.tick(1)
	assert.Equal(t, []int{11, 21, 32}, order)
	assert.False(t, r.world.Alive(agents[3]))
	assert.False(t, r.world.Has(agents[2], id))
	assert.Equal(t, []int32{5, 8}, []int32{rigGet[Traits](r, agents[1]).HP, rigGet[Traits](r, born).HP})
	assert.Equal(t, "3:Run start", r.tick(1))
}

func TestWithoutWorkersEachAgentSeesTheOneBefore(t *testing.T) {
	meals := func(options ...systems.Option) (eaten int) {
		r := newRig(t, options...)
		r.leaves.Condition("Food", func(bt.Agent) bool { return eaten < 2 })
		r.leaves.Action("Eat", func(bt.Agent) bt.Status { eaten++; return bt.Success })
		r.spawnMany(5, r.add("root: {sequence: [{condition: Food}, {action: Eat}]}"))
		r.tick(1)
		return eaten
	}
	assert.Equal(t, []int{2, 2, 5}, []int{meals(), meals(systems.InOrder()), meals(systems.Workers(1))})
}

func TestIntentReturnsAResultThroughItsParameter(t *testing.T) {
	r := newRig(t)
	find := bt.NewIntent(r.leaves, "Find", struct{ Spot, Fixed bt.Var[int] }{})
	e := r.spawn(r.add(`vars: {found: 0}
root: {sequence: [{action: Find, with: {spot: $found, fixed: 1}}, {check: $found == 7}, {action: Run}]}`),
		ecs.ComponentID[bt.Brain](r.world))
	r.tick(1)
	params, ticket, _ := find.Of(rigGet[bt.Brain](r, e))
	require.NoError(t, params.Spot.Store(ticket.Entity, 7))
	assert.ErrorContains(t, params.Fixed.Store(ticket.Entity, 7), "constant")
	assert.ErrorContains(t, params.Spot.Store(r.spawn(r.add("name: b\nroot: {wait: 1s}")), 7), "the run that the Var belongs to")
	find.Report(ticket, bt.Success)
	assert.ErrorContains(t, params.Spot.Store(ticket.Entity, 8), "reported")
	assert.Equal(t, "1:Run start", r.tick(1))
}
