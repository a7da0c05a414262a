package workload

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/test/workload/compiled"
	"github.com/thicket/thicket/test/workload/trees"
)

func setups(t testing.TB, workload, shape string, agents, workers int) (all []Setup) {
	engines, err := Engines(workload)
	require.NoError(t, err)
	for _, engine := range append(engines, Extras(workload)...) {
		all = append(all, Setup{Workload: workload, Shape: shape, Engine: engine, Agents: agents, Workers: workers})
	}
	return all
}

// A separate program, which shares no code with this package, gave these checksums.
func TestLadderChecksums(t *testing.T) {
	for workload, shapes := range map[string]map[string]uint64{
		"wolf": {"solo": 893849637904, "kinds": 894552437904, "squads": 894150437904, "mixed": 900100853904},
		"deep": {"solo": 2576022381879, "kinds": 2576725181879, "squads": 2576323181879, "mixed": 2582273597879},
	} {
		for shape, want := range shapes {
			runs := setups(t, workload, shape, 1000, 1)[1:]
			if workload == "deep" && shape == "mixed" {
				runs = []Setup{runs[0], runs[2], runs[3]} // 64 big trees are slow to bake
			}
			results, err := Measure(runs, 100, nil)
			require.NoError(t, err)
			for _, r := range results {
				assert.Equal(t, want, r.Checksum, "%s in %s, %s", workload, shape, r.Engine)
			}
		}
	}
}

// tables counts the agents of each archetype and squad.
func tables(r *Runner) map[string]int {
	counts, a := map[string]int{}, r.world.store.(*archeWorld)
	query := a.world.Query(&a.all)
	for query.Next() {
		table := fmt.Sprint(query.Ids())
		if query.Has(a.squad) {
			table += fmt.Sprint(query.Relation(a.squad))
		}
		counts[table]++
	}
	return counts
}

func TestSoldiersInEveryShape(t *testing.T) {
	for shape, want := range map[string]struct{ trees, tables int }{"solo": {1, 1}, "kinds": {8, 32}, "squads": {4, 128}, "mixed": {64, 16}} {
		var runners []*Runner
		for _, engine := range []string{"each", "compiled", "hand", "recursive"} {
			r, err := New(Setup{Workload: "soldier", Shape: shape, Engine: engine, Agents: 1024})
			require.NoError(t, err)
			t.Cleanup(r.Close)
			runners = append(runners, r)
		}
		each := runners[0]
		assert.False(t, each.System().Tree("soldier").Compiled())
		results, err := Race(runners, 40, nil)
		require.NoError(t, err)
		assert.NoError(t, Agree(results))
		assert.Len(t, tables(each), want.tables, shape)
		assert.Equal(t, want.trees, each.world.Trees(), shape)
	}
	assert.Contains(t, trees.Soldiers(3)[2].Source, "{name: cry out, action: Emit, with: {k: 9}}")
}

// The longest cooldown is 600 frames.
func TestTheSoldierByHandKeepsTheRulesForLong(t *testing.T) {
	results, err := Measure([]Setup{
		{Workload: "soldier", Engine: "hand", Agents: 300}, {Workload: "soldier", Engine: "compiled", Agents: 300},
	}, 3000, nil)
	require.NoError(t, err)
	assert.NoError(t, Agree(results))
}

func TestTheCompiledEnginesRunGeneratedCode(t *testing.T) {
	for _, workload := range []string{"wolf", "deep", "soldier"} {
		for _, engine := range []string{"compiled", "compiled-together"} {
			r, err := New(Setup{Workload: workload, Shape: "mixed", Engine: engine, Agents: 1})
			require.NoError(t, err)
			for _, tree := range r.world.plan.sources {
				assert.True(t, r.System().Tree(tree.Name).Compiled(), tree.Name)
			}
			r.Close()
		}
	}
}

func TestTheGeneratedTreesAreCurrent(t *testing.T) {
	for _, sources := range [][]trees.Tree{trees.Wolves(2), trees.Deep(2), trees.Soldiers(2), {trees.Sleeper}} {
		for _, tree := range sources {
			store, err := load.Bytes("tree.bt.yaml", []byte(tree.Source))
			require.NoError(t, err)
			assert.Equal(t, store.Named(tree.Name).Hash(), compiled.Trees().Named(tree.Name).Hash(), "%s: run make generate-go", tree.Name)
		}
	}
}

func TestWipeRemovesAnotherSquadInEachFrame(t *testing.T) {
	r, err := New(Setup{Workload: "wipe", Engine: "hand", Agents: 10 * SquadSize})
	require.NoError(t, err)
	before := tables(r)
	for range 12 {
		require.NoError(t, r.Prepare())
		require.NoError(t, r.Update())
		after := tables(r)
		assert.Len(t, after, 9)
		assert.NotEqual(t, before, after)
		before = after
	}
}

func TestEnginesAgreeAndAllocateNothing(t *testing.T) {
	mostBytes := map[string]int{"wolf": 48, "soldier": 160}
	for _, workload := range Workloads() {
		for workers, agents := range map[int]int{1: 1100, 2: 4500} {
			if testing.Short() && workers == 1 {
				continue
			}
			results, err := Measure(setups(t, workload, "", agents, workers), 120/workers/workers, nil)
			require.NoError(t, err)
			require.NoError(t, Agree(results))
			for _, r := range results[slices.IndexFunc(results, func(r Result) bool { return r.Engine == "compiled" }):] {
				assert.NotZero(t, r.Checksum)
				assert.Zero(t, r.AllocsPerFrame, "%s, %s, %d workers", workload, r.Engine, workers)
				if most, bounded := mostBytes[workload]; bounded {
					assert.LessOrEqual(t, r.BytesPerAgent, most, "%s, %s", workload, r.Engine)
				}
			}
		}
	}
}

func TestArkGivesTheSameChecksums(t *testing.T) {
	for _, in := range [][2]string{{"wolf", "kinds"}, {"deep", "solo"}, {"wipe", "squads"}, {"churn", "squads"}} {
		runs := setups(t, in[0], in[1], 200, 1)
		runs = slices.DeleteFunc(runs, func(s Setup) bool { return strings.HasPrefix(s.Engine, "compiled") })
		onArche := runs[len(runs)-1]
		for i := range runs {
			runs[i].Ark = true
		}
		results, err := Measure(append(runs, onArche), 40, nil)
		require.NoError(t, err)
		require.NoError(t, Agree(results))
		if onArk := results[len(runs)-1]; in[0] != "churn" { // soldiers draw numbers
			assert.Equal(t, results[len(runs)].Checksum, onArk.Checksum, in)
			assert.Zero(t, onArk.AllocsPerFrame, in)
		}
	}
}

func TestSoldierUsesItsWholeTree(t *testing.T) {
	r, err := New(Setup{Workload: "soldier", Engine: "compiled", Agents: 300})
	require.NoError(t, err)
	r.System().SetProfiling(true)
	_, err = Race([]*Runner{r}, 400, nil)
	require.NoError(t, err)
	costs := r.System().Tree("soldier").Profile()
	assert.GreaterOrEqual(t, len(costs), 60)
	for i, cost := range costs {
		assert.NotZero(t, cost.Ticks, "node %d, %s", i, cost.Title)
	}
}

func TestRaceNoticesAllocationsAndDisagreement(t *testing.T) {
	var kept []*[64]byte
	wasteful, err := NewWith(Setup{Workload: "wolf", Engine: "wasteful", Agents: 10}, func(*World) (Engine, error) {
		return Engine{Update: func() error { kept = append(kept[:0], new([64]byte)); return nil }}, nil
	})
	require.NoError(t, err)
	hand, err := New(Setup{Workload: "wolf", Engine: "hand", Agents: 10})
	require.NoError(t, err)
	results, err := Race([]*Runner{hand, wasteful}, 20, nil)
	require.NoError(t, err)
	assert.EqualValues(t, 1, results[1].AllocsPerFrame)
	assert.ErrorContains(t, Agree(results), "but wasteful with 0")
}

// BenchmarkUpdate is for profiling one engine:
//
//	go test -run - -bench 'Update/wolf/squads/^compiled$/^1000$' -cpuprofile cpu.out
func BenchmarkUpdate(b *testing.B) {
	for _, workload := range Workloads() {
		shapes, err := Shapes(workload)
		require.NoError(b, err)
		for _, shape := range shapes {
			for _, agents := range []int{100, 1000, 5000, 100_000, 1_000_000} {
				for _, s := range setups(b, workload, shape, agents, 1) {
					b.Run(fmt.Sprintf("%s/%s/%s/%d", workload, shape, s.Engine, agents), func(b *testing.B) { benchmark(b, s) })
				}
			}
		}
	}
}

func benchmark(b *testing.B, s Setup) {
	r, err := New(s)
	require.NoError(b, err)
	defer r.Close()
	b.ResetTimer()
	results, err := Race([]*Runner{r}, b.N, nil)
	require.NoError(b, err)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(results[0].NsPerAgent, "ns/agent")
	b.ReportMetric(float64(results[0].AllocsPerFrame), "allocs/frame")
}
