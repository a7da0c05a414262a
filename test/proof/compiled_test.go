package proof

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/systems"
)

// troupe is some random trees of one style that play together.
type troupe struct {
	style
	// all holds the jobs, and then the agents' trees.
	all []grown
}

func growTroupe(seed int) troupe {
	return rapid.Custom(func(t *rapid.T) troupe {
		const jobs, trees = 2, 5
		s := style{prefix: fmt.Sprint("s", seed, "_"), sleepy: seed%3 == 1, contested: seed%2 == 1, thievish: seed%4 == 2, bossy: seed%8 == 3}
		var all []grown
		for s.jobs = 0; s.jobs < jobs; s.jobs++ {
			all = append(all, grow(t, s.prefix+jobName(s.jobs), s, true))
		}
		for i := range trees {
			own := s
			own.jobs *= i % 2
			all = append(all, grow(t, fmt.Sprint(s.prefix, "tree", i), own, false))
		}
		return troupe{style: s, all: all}
	}).Example(seed)
}

// detour returns a tree that behaves the same, but that no code was generated for.
func (g grown) detour(t require.TestingT) *blob.Tree {
	tree := *g.parts[0]
	tree.Vars = append(slices.Clip(tree.Vars), bake.Variable{Name: "a_spare", Type: blob.TypeVec3})
	baked, err := tree.Bake(g.parts[1:]...)
	require.NoError(t, err)
	return baked
}

// compareCompiled plays each troupe with the generated code and without, and both beside the reference.
func compareCompiled(t *testing.T, store *blob.Store, register func(*bt.Leaves, *game) bt.Intent[Ask], first, count int) {
	interpreted := func(leaves *bt.Leaves, g *game) bt.Intent[Ask] {
		defer func() { face.Behind(leaves).Packages = nil }()
		return register(leaves, g)
	}
	if len(store.Trees()) >= 300 {
		assertAllKinds(t, store.Trees())
	}
	for seed := first; seed < first+count; seed++ {
		cast := growTroupe(seed)
		for round, o := range []options{{inOrder: true}, {inOrder: true, blockSize: 7, noSleep: true}, {workers: 1}, {workers: 3, blockSize: 33}} {
			t.Run(fmt.Sprintf("troupe %d, round %d", seed, round), func(t *testing.T) {
				trial := trial{
					seed: mix(uint64(seed), uint64(round)), agents: 120, frames: 40, thievish: cast.thievish,
					rates: round%2 == 1, upheaval: round > 0, squads: 5 * (seed % 2),
				}
				for _, tree := range cast.all {
					trial.trees = append(trial.trees, store.Named(tree.baked.Name()))
				}
				trial.jobs, trial.trees = trial.trees[:cast.jobs], trial.trees[cast.jobs:]
				if round == 1 {
					trial.patches = []*blob.Tree{}
				}
				o.register = interpreted
				want := cast.play(t, trial, o, false, nil)
				o.register = register
				cast.play(t, trial, o, true, want)
			})
		}
	}
}

// outcome is what a frame has left behind.
type outcome struct {
	digest uint64
	stats  systems.Stats
	faults []string
	save   []byte
}

// play returns the outcome of each frame. If those of another game are given, it must have the same, and now and then goes on from its save.
func (cast troupe) play(t *testing.T, trial trial, o options, compiled bool, want []outcome) (got []outcome) {
	g := newGame(t, trial, o)
	if !cast.bossy {
		g.twin = newTwin(g)
	}
	originals, dice := slices.Concat(trial.jobs, trial.trees), rand.New(rand.NewPCG(trial.seed, 1))
	var watches []*systems.Recording
	g.play(func() {
		for _, original := range originals {
			tree := g.ai.Tree(original.Name())
			require.Equal(t, compiled && tree.Baked().Hash() == original.Hash(), tree.Compiled(), "frame %d: whether %s is compiled", g.frame, original.Name())
		}
		now := outcome{digest: g.sumUp(), stats: g.ai.Stats(), faults: g.faults, save: g.save()}
		if g.twin != nil {
			g.twin.compare()
		}
		if got = append(got, now); want != nil {
			other := want[g.frame]
			require.Equal(t, other.digest, now.digest, "frame %d: events, statuses and commands", g.frame)
			require.Equal(t, other.faults, now.faults, "frame %d", g.frame)
			require.Equal(t, other.stats, now.stats, "frame %d", g.frame)
			require.True(t, bytes.Equal(other.save, now.save), "frame %d: the two save other bytes", g.frame)
			now = other
		}
		switch i, a := dice.IntN(len(originals)), g.agents[dice.IntN(len(g.agents))]; dice.IntN(8) {
		case 0:
			require.NoError(t, g.ai.Restore(bytes.NewReader(now.save), systems.KeepTaken()))
		case 1:
			g.patchTo(cast.all[i].detour(t))
		case 2:
			for _, original := range originals {
				g.patchTo(original)
			}
		case 3:
			for _, watch := range watches {
				watch.Stop()
			}
			watches = nil
		default:
			if g.present(a) {
				watch, err := g.ai.Watch(a.entity, 1)
				require.NoError(t, err)
				watches = append(watches, watch)
			}
		}
	})
	return got
}

// patchTo takes agents to a version of a tree that behaves the same.
func (g *game) patchTo(tree *blob.Tree) {
	if g.ai.Tree(tree.Name()).Baked().Hash() == tree.Hash() {
		return
	}
	require.NoError(g.t, g.ai.Reload(tree, systems.InPlace))
	require.Empty(g.t, g.ai.LastMigration().Restarted)
	for _, a := range g.agents {
		if g.present(a) && g.trial.trees[a.tree].Name() == tree.Name() {
			g.twin.with(a, func(d *double) { d.view().DropUnused() })
		}
	}
}
