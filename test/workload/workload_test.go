package workload

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
				runs = []Setup{runs[0], runs[2]} // 64 big trees are slow to bake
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
		each, err := New(Setup{Workload: "soldier", Shape: shape, Engine: "each", Agents: 1024})
		require.NoError(t, err)
		oracle, err := New(Setup{Workload: "soldier", Shape: shape, Engine: "recursive", Agents: 1024})
		require.NoError(t, err)
		results, err := Race([]*Runner{each, oracle}, 40, nil)
		require.NoError(t, err)
		assert.NoError(t, Agree(results))
		assert.Len(t, tables(each), want.tables, shape)
		assert.Equal(t, want.trees, each.world.Trees(), shape)
		each.Close()
	}
	assert.Contains(t, soldiers(3)[2], "{name: cry out, action: Emit, with: {k: 9}}")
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
	mostBytes := map[string]int{"wolf": 32, "soldier": 160}
	for _, workload := range Workloads() {
		for workers, agents := range map[int]int{1: 1100, 2: 4500} {
			if testing.Short() && workers == 1 {
				continue
			}
			results, err := Measure(setups(t, workload, "", agents, workers), 120/workers/workers, nil)
			require.NoError(t, err)
			require.NoError(t, Agree(results))
			for _, r := range results[slices.IndexFunc(results, func(r Result) bool { return r.Engine == "each" }):] {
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
	r, err := New(Setup{Workload: "soldier", Engine: "batch", Agents: 300})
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
//	go test -run - -bench 'Update/wolf/squads/each/^1000$' -cpuprofile cpu.out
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
