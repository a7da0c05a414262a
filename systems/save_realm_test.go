package systems_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// realm is a game whose leaves fold all that they can see into a digest, so that
// anything a save loses shows. The golden saves were played by this code, so its
// behavior must not change.
type realm struct {
	t      require.TestingT
	world  *ecs.World
	leaves *bt.Leaves
	ai     *systems.BehaviorTree
	bodies *systems.Bodies

	trees   []*systems.Tree
	machine *systems.Machine
	march   bt.Intent[marchOrder]
	prey    bt.Var[ecs.Entity]
	count   bt.Var[int]
	alarm   bt.Shared[bool]

	diary, state, brain, body, veteran ecs.ID
	everyone                           ecs.CachedFilter
}

// Diary is the realm's own component.
type Diary struct {
	Digest uint64
	// Open counts the actions that have started and not ended.
	Open int
	// Ticket is reported when Patience has run out.
	Ticket   bt.Ticket
	Patience int
}

type veteran struct{}

type marchOrder struct {
	To  bt.Vec2
	Who ecs.Entity
}

func (d *Diary) note(facts ...uint64) {
	for _, fact := range facts {
		d.Digest = (d.Digest ^ fact) * 0x9E3779B97F4A7C15
		d.Digest ^= d.Digest >> 29
	}
}

func (d *Diary) noteText(s bt.Symbol) {
	for _, c := range s.String() {
		d.note(uint64(c))
	}
}

var realmSignals = [...]bt.Symbol{bt.Intern("bell"), bt.Intern("horn")}

func bakeRealm(t require.TestingT, source string) *blob.Store {
	store, err := load.Bytes("realm.bt.yaml", []byte(source))
	require.NoError(t, err, source)
	return store
}

// newRealm returns a realm without trees.
func newRealm(t require.TestingT, options ...systems.Option) *realm {
	w := new(ecs.NewWorld())
	r := &realm{
		t: t, world: w, leaves: bt.NewLeaves(w), diary: ecs.ComponentID[Diary](w), veteran: ecs.ComponentID[veteran](w),
		state: ecs.ComponentID[bt.BehaviorTreeState](w), brain: ecs.ComponentID[bt.Brain](w), body: ecs.ComponentID[bt.Body](w),
	}
	r.everyone = w.Cache().Register(ecs.All(r.diary))
	// Tables keep the order in which they were made, so rows do too.
	w.NewEntity(r.components(false)...)
	w.NewEntity(r.components(true)...)
	w.Reset()
	r.registerLeaves()
	r.ai = systems.NewBehaviorTree(r.leaves, options...)
	r.bodies = systems.NewBodies(r.ai)
	return r
}

func (r *realm) components(isVeteran bool) []ecs.ID {
	if isVeteran {
		return []ecs.ID{r.diary, r.state, r.brain, r.body, r.veteran}
	}
	return []ecs.ID{r.diary, r.state, r.brain, r.body}
}

func (r *realm) registerLeaves() {
	l, diary := r.leaves, bt.Write[Diary](r.leaves)
	r.prey, r.count, r.alarm = bt.NewVar[ecs.Entity](l, "prey"), bt.NewVar[int](l, "count"), bt.NewShared[bool](l, "alarm")
	type memory struct {
		Steps int16
		Self  ecs.Entity
		Word  bt.Symbol
		Luck  [2]float32
		Odd   bool
	}
	kept := bt.Scratch[memory]()
	seen := bt.With(struct {
		Mood  bt.Symbol
		Rage  float64
		Pause time.Duration
		Aim   bt.Vec3
		Tide  int
	}{})
	end := bt.OnEnd(func(a bt.Agent, why bt.Outcome) {
		diary.Of(a).Open--
		diary.Of(a).note(uint64(why), uint64(kept.Of(a).Steps))
	})
	work := func(a bt.Agent) {
		d, m, p := diary.Of(a), kept.Of(a), seen.Of(a)
		if a.Starting() {
			d.Open++
			*m = memory{Self: a.Entity(), Word: realmSignals[a.Rand().IntN(2)], Luck: [2]float32{1: float32(a.Rand().Float64())}}
		}
		m.Steps, m.Odd = m.Steps-1, !m.Odd
		d.note(uint64(m.Steps), uint64(m.Self.ID()-a.Entity().ID()), uint64(math.Float32bits(m.Luck[1])))
		d.note(uint64(a.Elapsed()), uint64(a.Delta()), uint64(a.Ticks()))
		d.note(math.Float64bits(p.Rage), math.Float64bits(p.Aim.Z), uint64(p.Pause), uint64(p.Tide), uint64(r.count.Get(a)))
		d.noteText(p.Mood)
		if m.Odd {
			d.noteText(m.Word)
		}
	}
	results := [...]bt.Status{bt.Success, bt.Success, bt.Failure, bt.Running, bt.Running, bt.Running, bt.Running}
	l.Action("Act", func(a bt.Agent) bt.Status { work(a); return results[a.Rand().IntN(len(results))] }, kept, seen, end, bt.Timed())
	l.Action("Toil", func(a bt.Agent) bt.Status { work(a); return bt.Running }, kept, seen, end, bt.Timed())
	l.Action("Poke", func(a bt.Agent) bt.Status {
		a.Signal(r.prey.Get(a), realmSignals[a.Rand().IntN(2)])
		return bt.Success
	})
	l.Condition("Test", func(a bt.Agent) bool { return a.Rand().IntN(4) > 0 })
	l.Scorer("Rate", func(a bt.Agent) float64 { return a.Rand().Float64() })
	turn := bt.Scratch[uint8]()
	l.Parent("Rotate", func(a bt.Agent, children bt.Children) bt.Status {
		result := children.Tick(int(*turn.Of(a)) % children.Len())
		if result == bt.Success {
			*turn.Of(a)++
			return bt.Running
		}
		return result
	}, turn)
	r.march = bt.NewIntent(l, "March", marchOrder{}, bt.OnEnd(func(a bt.Agent, why bt.Outcome) { diary.Of(a).note(uint64(why)) }))
	for i, name := range []string{"Enter", "Update", "Exit"} {
		l.Hook(name, func(a bt.Agent) { diary.Of(a).note(uint64(i), a.Rand().Uint64()) })
	}
}

// add adds the store's machine and its trees, these starting with the first'th.
func (r *realm) add(store *blob.Store, first int) *realm {
	var err error
	if baked := store.Machine("body"); baked != nil {
		r.machine, err = r.bodies.Add(baked)
		require.NoError(r.t, err)
	}
	trees := store.Trees()
	r.trees = make([]*systems.Tree, len(trees))
	for i := range trees {
		i = (i + first) % len(trees)
		r.trees[i], err = r.ai.Add(trees[i])
		require.NoError(r.t, err)
	}
	return r
}

// spawn adds n agents, of each tree in turn, and returns them.
func (r *realm) spawn(n int) (spawned []ecs.Entity) {
	for range n {
		e := r.world.NewEntity(r.components(false)...)
		*r.stateOf(e) = r.trees[number(e)%len(r.trees)].State()
		if r.machine != nil {
			*(*bt.Body)(r.world.Get(e, r.body)) = r.machine.Body()
		}
		spawned = append(spawned, e)
	}
	return spawned
}

func (r *realm) diaryOf(e ecs.Entity) *Diary { return (*Diary)(r.world.Get(e, r.diary)) }

func (r *realm) stateOf(e ecs.Entity) *bt.BehaviorTreeState {
	return (*bt.BehaviorTreeState)(r.world.Get(e, r.state))
}

const realmStep = 100 * time.Millisecond

// run plays frames without meddling.
func (r *realm) run(frames int) {
	for range frames {
		r.step(realmStep)
	}
}

func (r *realm) step(dt time.Duration) {
	if err := r.ai.Update(dt); err != nil {
		require.NoError(r.t, err)
	}
	if err := r.bodies.Update(dt); err != nil {
		require.NoError(r.t, err)
	}
	// Marches are answered a few frames late, when the ticket may be stale.
	for query := r.world.Query(&r.everyone); query.Next(); {
		d := (*Diary)(query.Get(r.diary))
		if d.Patience--; d.Patience == 0 && r.march.Report(d.Ticket, bt.Success+bt.Status(d.Digest%3/2)) {
			d.note(1)
		}
		if order, ticket, ok := r.march.Of((*bt.Brain)(query.Get(r.brain))); ok && d.Patience <= 0 {
			d.note(math.Float64bits(order.To.Y))
			d.Ticket, d.Patience = ticket, 1+int(d.Digest%5)
		}
	}
}

// meddle does to the realm what a game may do between frames.
func (r *realm) meddle(dice *rand.Rand) {
	for range 3 {
		rows := r.rows()
		e, other := rows[dice.IntN(len(rows))].Entity, rows[dice.IntN(len(rows))].Entity
		tree := r.trees[dice.IntN(len(r.trees))]
		moves := []func() error{
			func() error { return r.ai.Signal(e, realmSignals[dice.IntN(2)]) },
			func() error { return r.prey.Store(e, other) },
			func() error { return r.count.Store(e, dice.IntN(4)) },
			func() error { r.alarm.Store(dice.IntN(2) == 0); return nil },
			func() error { return r.ai.SetRate(e, 1+dice.IntN(4)) },
			func() error { return r.ai.Pause(e) },
			func() error { return r.ai.Resume(e) },
			func() error { return r.ai.Stop(e) },
			func() error { return r.ai.Restart(e) },
			func() error { return r.ai.SetTree(e, tree) },
			func() error { return r.ai.RunOnce(e, tree) },
			func() error { defer r.spawn(1); return r.ai.Despawn(e) },
			func() error { r.world.RemoveEntity(e); r.spawn(1); return nil },
			func() error { _, err := r.bodies.Request(e, bt.Intern("attack"), true); return err },
			func() error {
				if r.world.Has(e, r.veteran) {
					r.world.Remove(e, r.veteran)
				} else {
					r.world.Add(e, r.veteran)
				}
				return nil
			},
		}
		require.NoError(r.t, moves[dice.IntN(len(moves))]())
	}
}

// play runs frames from one number up to another, with meddling after each that
// depends on the seed and the frame's number only. It returns what each showed.
func (r *realm) play(seed uint64, from, to int) (history [][]realmView) {
	steps := [...]time.Duration{realmStep, realmStep, realmStep, 16 * time.Millisecond, 0, 730 * time.Millisecond}
	for frame := from; frame < to; frame++ {
		dice := rand.New(rand.NewPCG(seed, uint64(frame)))
		r.step(steps[dice.IntN(len(steps))])
		history = append(history, r.view())
		r.meddle(dice)
	}
	return history
}

// realmRow is the game's part of a saved entity.
type realmRow struct {
	Entity  ecs.Entity
	Diary   Diary
	Veteran bool
}

func (r *realm) rows() (rows []realmRow) {
	for query := r.world.Query(&r.everyone); query.Next(); {
		rows = append(rows, realmRow{query.Entity(), *(*Diary)(query.Get(r.diary)), query.Has(r.veteran)})
	}
	return rows
}

// realmView is all that the game can see of an agent.
type realmView struct {
	realmRow
	Node                  int
	Status                bt.Status
	Paused, Stopped, Idle bool
	Pose                  string
	InPose                time.Duration
}

func (r *realm) view() (views []realmView) {
	for _, row := range r.rows() {
		state, body := r.stateOf(row.Entity), (*bt.Body)(r.world.Get(row.Entity, r.body))
		idle := (*bt.Brain)(r.world.Get(row.Entity, r.brain)).Idle()
		views = append(views, realmView{row, state.Node(), state.Status(), state.Paused(), state.Stopped(), idle, body.State().String(), body.Elapsed()})
	}
	return views
}

// realmDump is the game's part of a save.
type realmDump struct {
	Entities ecs.EntityDump
	Rows     []realmRow
}

func (r *realm) dump() realmDump { return realmDump{r.world.DumpEntities(), r.rows()} }

// rebuild replaces the world with a dump, in which Thicket's components are zero.
func (r *realm) rebuild(dump realmDump) *realm {
	r.world.Reset()
	r.world.LoadEntities(&dump.Entities)
	for _, row := range dump.Rows {
		r.world.Add(row.Entity, r.components(row.Veteran)...)
		*r.diaryOf(row.Entity) = row.Diary
	}
	return r
}

func (r *realm) save() []byte {
	var saved bytes.Buffer
	require.NoError(r.t, r.ai.Save(&saved))
	return saved.Bytes()
}

func (r *realm) restore(saved []byte, options ...systems.LoadOption) error {
	return r.ai.Restore(bytes.NewReader(saved), options...)
}

func (r *realm) usage() [2]int {
	records, permits := face.Behind(r.ai).Usage()
	return [2]int{records, permits}
}
