package workload

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func setups(t testing.TB, workload string, agents, workers int) (all []Setup) {
	engines, err := Engines(workload)
	require.NoError(t, err)
	for _, engine := range append(engines, Extras(workload)...) {
		all = append(all, Setup{workload, engine, agents, workers})
	}
	return all
}

func TestLadderChecksums(t *testing.T) {
	for workload, want := range map[string]uint64{"wolf": 893849637904, "deep": 2576022381879} {
		results, err := Measure(setups(t, workload, 1000, 1)[1:], 100, nil)
		require.NoError(t, err)
		for _, r := range results {
			assert.Equal(t, want, r.Checksum, "%s, %s", workload, r.Engine)
		}
	}
}

func TestEnginesAgreeAndAllocateNothing(t *testing.T) {
	mostBytes := map[string]int{"wolf": 32, "soldier": 160}
	for _, workload := range Workloads() {
		for workers, agents := range map[int]int{1: 1100, 2: 4500} {
			if testing.Short() && workers == 1 {
				continue
			}
			results, err := Measure(setups(t, workload, agents, workers), 120/workers/workers, nil)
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

func TestSoldierUsesItsWholeTree(t *testing.T) {
	r, err := New(Setup{Workload: "soldier", Engine: "batch", Agents: 300})
	require.NoError(t, err)
	r.world.system.SetProfiling(true)
	_, err = Race([]*Runner{r}, 400, nil)
	require.NoError(t, err)
	costs := r.world.system.Tree("soldier").Profile()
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
//	go test -run - -bench Update/wolf/batch/100000$ -cpuprofile cpu.out
func BenchmarkUpdate(b *testing.B) {
	for _, workload := range Workloads() {
		for _, agents := range []int{100, 100_000, 1_000_000} {
			for _, s := range setups(b, workload, agents, 1) {
				b.Run(fmt.Sprintf("%s/%s/%d", workload, s.Engine, agents), func(b *testing.B) { benchmark(b, s) })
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
