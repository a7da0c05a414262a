package workload

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

// Result is what one engine did in a race.
type Result struct {
	Workload string `json:"workload"`
	Shape    string `json:"shape"`
	Engine   string `json:"engine"`
	Ark      bool   `json:"ark,omitempty"`
	// NsPerAgent comes from the median frame.
	NsPerAgent float64 `json:"nsPerAgent"`
	// AllocsPerFrame is the median over the last quarter of the frames.
	AllocsPerFrame uint64 `json:"allocsPerFrame"`
	BytesPerAgent  int    `json:"bytesPerAgent"`
	Checksum       uint64 `json:"checksum,string"`
}

// Measure builds the runs and lets them [Race].
func Measure(setups []Setup, frames int, progress func(frame int)) ([]Result, error) {
	var runners []*Runner
	for _, s := range setups {
		r, err := New(s)
		if err != nil {
			return nil, err
		}
		defer r.Close()
		runners = append(runners, r)
	}
	return Race(runners, frames, progress)
}

// Race lets the runners take turns frame by frame, so that whatever else the
// machine does slows them all alike. progress, if set, is called before each frame.
func Race(runners []*Runner, frames int, progress func(frame int)) ([]Result, error) {
	times, allocs := make([][]time.Duration, len(runners)), make([][]uint64, len(runners))
	runtime.GC()
	for frame := range frames {
		if progress != nil {
			progress(frame)
		}
		// Counting stops the world and cools the caches, so most frames go without.
		counted := frame >= frames*3/4
		for i, r := range runners {
			if err := r.Prepare(); err != nil {
				return nil, fmt.Errorf("%s, %s: %w", r.Workload, r.Engine, err)
			}
			before := allocations(counted)
			start := time.Now()
			err := r.Update()
			took, made := time.Since(start), allocations(counted)-before
			if err != nil {
				return nil, fmt.Errorf("%s, %s: %w", r.Workload, r.Engine, err)
			}
			times[i] = append(times[i], took)
			if counted {
				allocs[i] = append(allocs[i], made)
			}
		}
	}
	results := make([]Result, len(runners))
	for i, r := range runners {
		results[i] = Result{
			Workload: r.Workload, Shape: r.world.plan.shape.name, Engine: r.Engine, Ark: r.Ark,
			NsPerAgent:     float64(Median(times[i])) / float64(r.Agents),
			AllocsPerFrame: Median(allocs[i]),
			BytesPerAgent:  r.bytesPerAgent(),
			Checksum:       r.Checksum(),
		}
	}
	return results, nil
}

func allocations(counted bool) uint64 {
	if !counted {
		return 0
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Mallocs
}

// Median sorts values and returns the middle one, or the greater of the two.
func Median[T time.Duration | uint64 | float64](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}

// Agree returns an error unless the engines of each workload and shape have one
// checksum. It leaves out those that tick nothing.
func Agree(results []Result) error {
	first := map[string]Result{}
	for _, r := range results {
		if r.Engine == "query" {
			continue
		}
		world := r.Workload + " in " + r.Shape
		// The ECSs number their entities differently, and with them the random streams.
		if r.Ark {
			world += " on Ark"
		}
		if other, seen := first[world]; !seen {
			first[world] = r
		} else if other.Checksum != r.Checksum {
			return fmt.Errorf("%s: %s ends with checksum %d, but %s with %d", world, other.Engine, other.Checksum, r.Engine, r.Checksum)
		}
	}
	return nil
}
