package systems_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// bazaar is a realm whose game calls things in any order between frames, and whose
// end and exit hooks give commands.
type bazaar struct {
	*realm
	stock *stock
	// outdated has the trees of which agents may still run an old version.
	outdated map[string]bool
}

// stock holds the versions of the trees a, b and spare, and the machine.
type stock struct {
	store    *blob.Store
	versions map[string][]*blob.Tree
}

func newStock(t *testing.T, dice *rand.Rand, golden string) *stock {
	vars := golden[strings.Index(golden, "vars:"):strings.Index(golden, "root:")]
	roots := []string{"@", "{parallel: [{action: Bequeath}, @]}", "{finally: {action: Poke}, do: {timeout: 1s, do: {parallel: [@, {action: Bequeath}]}}}"}
	s := &stock{versions: map[string][]*blob.Tree{}}
	for range 3 {
		source := strings.ReplaceAll(golden[strings.Index(golden, "machine:"):], "exit: Exit", "exit: Farewell") +
			"---\nname: errand\nvars: {count: 1, prey: {type: entity}}\nroot: {sequence: [{action: March}, {action: Act}]}\n"
		for _, name := range []string{"a", "b", "spare"} {
			root := expandPattern(dice, roots[dice.IntN(len(roots))], 1+dice.IntN(2))
			source += fmt.Sprintf("---\nname: %s\n%sroot: %s\n", name, vars, strings.ReplaceAll(root, "{always: running}", `{run: '"errand"'}`))
		}
		s.store = bakeRealm(t, source)
		for _, tree := range s.store.Trees() {
			s.versions[tree.Name()] = append(s.versions[tree.Name()], tree)
		}
	}
	return s
}

const bazaarCrowd, bazaarFrames = 12, 5

// newBazaar returns a bazaar without agents. It has the trees of like, if that is
// not nil, or else the first of its stock.
func newBazaar(t *testing.T, s *stock, like *bazaar, options ...systems.Option) *bazaar {
	b := &bazaar{realm: newRealm(t, options...), stock: s, outdated: map[string]bool{}}
	t.Cleanup(b.ai.Close)
	b.world.SetListener(systems.Listener(b.ai))
	heir := bt.NewEvent(b.leaves, func(_, _ ecs.Entity, gift uint64) {
		if len(b.rows()) < 2*bazaarCrowd {
			e := b.spawn(1)[0]
			b.diaryOf(e).note(gift)
			require.NoError(t, b.count.Store(e, 3))
		}
	})
	b.leaves.Action("Bequeath", func(bt.Agent) bt.Status { return bt.Running }, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) {
		heir.Post(a, a.Rand().Uint64())
		b.alarm.Set(a, !b.alarm.Get())
		if a.Rand().IntN(3) == 0 {
			a.Despawn(b.prey.Get(a))
		}
	}))
	b.leaves.Hook("Farewell", func(a bt.Agent) {
		if draw := a.Rand().Uint64(); draw%4 == 0 {
			heir.Post(a, draw)
		}
	})
	var err error
	b.machine, err = b.bodies.Add(s.store.Machine("body"))
	require.NoError(t, err)
	for _, name := range []string{"a", "b", "errand", "spare"} {
		baked := s.versions[name][0]
		if like != nil && like.ai.Tree(name) != nil {
			baked = like.ai.Tree(name).Baked()
		}
		tree, err := b.ai.Add(baked)
		require.NoError(t, err)
		b.trees = append(b.trees, tree)
	}
	b.trees = b.trees[:3] // the spare one comes and goes
	return b
}

func (b *bazaar) anyone(dice *rand.Rand) ecs.Entity {
	if len(b.rows()) < 3 {
		b.spawn(bazaarCrowd)
	}
	rows := b.rows()
	return rows[dice.IntN(len(rows))].Entity
}

// call makes one call that leaves the trees as they are, or adds one.
func (b *bazaar) call(dice *rand.Rand) {
	e, other := b.anyone(dice), b.anyone(dice)
	brain := func() *bt.Brain { return (*bt.Brain)(b.world.Get(e, b.brain)) }
	calls := []func() error{
		func() error { b.world.RemoveEntity(e); return nil },
		func() error { b.world.RemoveEntity(e); return nil },
		func() error { return b.ai.Despawn(e) },
		func() error { return b.ai.Flush() },
		func() error { return b.ai.Signal(e, realmSignals[dice.IntN(2)]) },
		func() error { return b.prey.Store(e, other) },
		func() error { b.alarm.Store(dice.IntN(2) == 0); return nil },
		func() error { return b.ai.SetRate(e, 1+dice.IntN(3)) },
		func() error { return b.ai.SetTree(e, b.trees[dice.IntN(len(b.trees))]) },
		func() error { b.world.Remove(e, b.brain); b.world.Add(e, b.brain); return nil },
		func() error {
			query := b.world.Query(&b.everyone)
			defer query.Close()
			return b.ai.Restart(e)
		},
		func() error {
			query := b.world.Query(&b.everyone)
			defer query.Close()
			_, err := b.bodies.Request(e, bt.Intern("attack"), true)
			return err
		},
		func() error {
			copied := b.spawn(1)[0]
			*b.stateOf(copied) = *b.stateOf(e)
			*(*bt.Body)(b.world.Get(copied, b.body)) = *(*bt.Body)(b.world.Get(e, b.body))
			*(*bt.Brain)(b.world.Get(copied, b.brain)) = *brain()
			return nil
		},
		func() error {
			if _, ticket, ok := b.march.Take(brain()); ok {
				b.diaryOf(e).note(ticket.Run)
			}
			return nil
		},
		func() error {
			_, ticket, _ := b.march.Of(brain())
			b.march.Report(ticket, bt.Success)
			return nil
		},
		func() error {
			exported, err := b.ai.Export(e)
			require.NoError(b.t, err)
			return b.ai.Import(other, exported)
		},
		func() error {
			if b.ai.Tree("spare") == nil {
				_, err := b.ai.Add(b.stock.versions["spare"][0])
				require.NoError(b.t, err)
			}
			return b.ai.SetTree(e, b.ai.Tree("spare"))
		},
	}
	require.NoError(b.t, calls[dice.IntN(len(calls))]())
}

// changeTrees reloads or releases a tree.
func (b *bazaar) changeTrees(dice *rand.Rand) {
	name, mode := []string{"a", "b", "errand", "spare"}[dice.IntN(4)], systems.ReloadMode(dice.IntN(3))
	switch tree := b.ai.Tree(name); {
	case tree == nil:
	case name == "spare":
		if err := b.ai.Release(tree); err != nil {
			require.ErrorContains(b.t, err, "while agents use it")
		}
	default:
		require.NoError(b.t, b.ai.Reload(b.stock.versions[name][dice.IntN(3)], mode))
		b.outdated[name] = mode == systems.WhenFinished
	}
}

// trade plays frames with calls before each, and returns what they showed.
func (b *bazaar) trade(seed uint64) (history []any) {
	dice := rand.New(rand.NewPCG(seed, 1))
	for range bazaarFrames {
		for range dice.IntN(4) {
			b.call(dice)
		}
		b.step(realmStep)
		history = append(history, b.view())
	}
	return append(history, b.usage(), b.alarm.Get())
}

// inAnyOrder calls the functions shuffled.
func inAnyOrder(dice *rand.Rand, calls ...func()) {
	for _, i := range dice.Perm(len(calls)) {
		calls[i]()
	}
}

func TestGoingBackWorksInWhateverOrderTheGameCallsThings(t *testing.T) {
	const stocks, rounds = 40, 12
	golden := string(readGoldenFile(t, "saved.bt.yaml"))
	for seed := range uint64(stocks) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			dice := rand.New(rand.NewPCG(seed, 0))
			workers := int(seed % 2)
			b := newBazaar(t, newStock(t, dice, golden), nil, systems.Seed(seed), crewOf(workers))
			var snapshot systems.Snapshot
			for round := range rounds {
				for range dice.IntN(8) {
					if dice.IntN(5) == 0 {
						b.changeTrees(dice)
					}
					b.call(dice)
				}
				var dump realmDump
				future := dice.Uint64()
				if round%2 == 0 {
					inAnyOrder(dice, func() { dump = b.dump() }, func() { require.NoError(t, b.ai.Snapshot(&snapshot)) })
					want := b.trade(future)
					require.NoError(t, b.rebuild(dump).ai.Rollback(&snapshot), "round %d", round)
					require.Equal(t, want, b.trade(future), "round %d", round)
					continue
				}

				var saved []byte
				inAnyOrder(dice, func() { dump = b.dump() }, func() { saved = b.save() }, func() { b.save() })
				loaded := newBazaar(t, b.stock, b, crewOf(2*workers), systems.BlockSize(5))
				require.NoError(t, loaded.rebuild(dump).restore(saved), "round %d", round)
				// The agents of an old version start anew.
				if slices.Contains(slices.Collect(maps.Values(b.outdated)), true) {
					loaded.run(bazaarFrames)
					b.trade(future)
				} else {
					require.Equal(t, b.trade(future), loaded.trade(future), "round %d", round)
				}
			}
		})
	}
}
