package live

import (
	"context"
	"slices"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/workbench/internal/picture"
)

// Query says what a page shows, and what it has already.
type Query struct {
	// Tree is the one on show, and Node the node whose agents are listed, or -1 for any.
	Tree string
	Node int
	// Known are the versions of the trees that the page has.
	Known []string
	// After is the last frame that the page has of the recording Session.
	Session int
	After   uint64
	Crowd   bool
	Map     bool
}

// Snapshot is the game between two frames.
type Snapshot struct {
	Frame       uint64        `json:"frame"`
	Paused      bool          `json:"paused"`
	StoppedAt   *Breakpoint   `json:"stoppedAt,omitempty"`
	Breakpoints []Breakpoint  `json:"breakpoints"`
	Trees       []TreeSummary `json:"trees"`
	// Graphs are the trees that are mentioned and were not known.
	Graphs  []picture.Tree  `json:"graphs"`
	Watched *Watched        `json:"watched,omitempty"`
	Frames  []picture.Frame `json:"frames"`
	// Loads has an element for each node of the tree on show, in the crowd view.
	Loads  []Load   `json:"loads"`
	Agents []uint32 `json:"agents"`
	Map    *World   `json:"map,omitempty"`
}

// TreeSummary is a line of the list of trees.
type TreeSummary struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Agents  int    `json:"agents"`
}

// Watched is the agent that is being recorded.
type Watched struct {
	Entity  uint32 `json:"entity"`
	Session int    `json:"session"`
	Gone    bool   `json:"gone"`
}

// sample is what the game's goroutine hands over.
type sample struct {
	Snapshot
	census census
	frames []debug.Frame
	costs  []Load
}

// Poll looks at the game before its next frame.
func (d *Debugger) Poll(ctx context.Context, q Query) (*Snapshot, error) {
	var s sample
	if err := d.queue.do(ctx, func() error { s = d.sample(q); return nil }); err != nil {
		return nil, err
	}
	return s.develop(q), nil
}

func (d *Debugger) sample(q Query) sample {
	now := time.Now()
	s := sample{census: d.takeCensus(q, now)}
	s.Frame, s.Paused, s.StoppedAt = d.system.Frame(), d.paused, d.breakpoints.hit
	s.Breakpoints = append([]Breakpoint{}, d.breakpoints.all...)
	if w := d.watched; w != nil {
		if q.Session != w.session || q.After > s.Frame { // a restore turns the clock back
			q.After = 0
		}
		s.Watched, s.frames = &Watched{Entity: w.entity.ID, Session: w.session}, w.Since(q.After)
	}
	if tree := d.system.Tree(q.Tree); tree != nil && q.Crowd {
		s.costs = d.profile.read(d.system, tree, now)
	}
	if q.Map && d.plot != nil {
		s.Map = d.plot.world()
	}
	return s
}

// develop does the rest of the work, on the handler's goroutine.
func (s sample) develop(q Query) *Snapshot {
	s.Trees, s.Graphs, s.Frames, s.Loads = []TreeSummary{}, []picture.Tree{}, []picture.Frame{}, []Load{}
	s.Agents = append([]uint32{}, s.census.agents...)
	versions := map[*blob.Tree]string{}
	mention := func(t *blob.Tree) string {
		if versions[t] == "" {
			if versions[t] = picture.Version(t); !slices.Contains(q.Known, versions[t]) {
				s.Graphs = append(s.Graphs, picture.OfTree(t))
			}
		}
		return versions[t]
	}
	for _, t := range s.census.trees {
		s.Trees = append(s.Trees, TreeSummary{t.baked.Name(), mention(t.baked), t.Agents})
		if q.Crowd && t.baked.Name() == q.Tree {
			s.Loads = make([]Load, len(t.Running))
			copy(s.Loads, s.costs)
			for i, agents := range t.Running {
				s.Loads[i].Agents = agents
			}
		}
	}
	for _, frame := range s.frames {
		if s.Watched.Gone = frame.Tree == nil; !s.Watched.Gone {
			s.Frames = append(s.Frames, picture.OfFrame(frame, mention(frame.Tree)))
		}
	}
	return &s.Snapshot
}
