package hunt

import (
	"runtime"
	"slices"
	"time"
)

// Meter plays a hunt and measures its frames.
type Meter struct {
	*Hunt
	// Frames is how many have been played.
	Frames int

	// The figures are those of the last second, so that the first frames, in
	// which buffers grow, drop out of them.
	thoughts [time.Second / Frame]time.Duration
	allocs   [time.Second / Frame]uint64
	memory   runtime.MemStats
}

// Step plays one frame.
func (m *Meter) Step() error {
	runtime.ReadMemStats(&m.memory)
	before := m.memory.Mallocs
	err := m.Hunt.Step(Frame)
	runtime.ReadMemStats(&m.memory)
	at := m.Frames % len(m.thoughts)
	m.thoughts[at], m.allocs[at] = m.Thought, m.memory.Mallocs-before
	m.Frames++
	return err
}

// Reading is the state of a hunt, and its median frame of the last second.
type Reading struct {
	Time   time.Duration
	Census Census
	Wolves int
	// Thought is the time of the system's Update.
	Thought time.Duration
	// Allocs counts the allocations of the whole frame.
	Allocs uint64
}

// Read takes a reading, once a frame has been played.
func (m *Meter) Read() Reading {
	n := min(m.Frames, len(m.thoughts))
	r := Reading{
		Time: m.System.Now(), Census: m.Census(),
		Thought: slices.Sorted(slices.Values(m.thoughts[:n]))[n/2], Allocs: slices.Sorted(slices.Values(m.allocs[:n]))[n/2],
	}
	for _, count := range r.Census {
		r.Wolves += count
	}
	return r
}

// NsPerAgent returns the time of the system's Update for each wolf.
func (r Reading) NsPerAgent() float64 { return float64(r.Thought) / float64(r.Wolves) }
