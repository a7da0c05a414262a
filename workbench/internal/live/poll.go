package live

import (
	"context"
	"fmt"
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
	// Known are the versions of the trees and machines that the page has.
	Known []string
	// The page has the frames of the recording Session up to Serial, which a rollback
	// does not turn back, or up to the number After. Neither counts in another Lease.
	Lease         string
	Session       int
	Serial, After uint64
	Crowd         bool
	Map           bool
}

// Snapshot is the game between two frames.
type Snapshot struct {
	// Run changes when the game restarts, and Lease also when its pages have been away.
	Run    string `json:"run"`
	Lease  string `json:"lease"`
	Frame  uint64 `json:"frame"`
	Paused bool   `json:"paused"`
	// Resting says that the game has called only Poll for a while.
	Resting bool `json:"resting"`
	// Hits have paused the game. StoppedAt is the first of the watched agent's.
	Hits        []Hit        `json:"hits"`
	StoppedAt   *Hit         `json:"stoppedAt,omitempty"`
	Breakpoints []Breakpoint `json:"breakpoints"`
	// Edits counts the changes to the breakpoints in this lease.
	Edits int           `json:"edits"`
	Trees []TreeSummary `json:"trees"`
	// Graphs and Machines are those that are mentioned and were not known.
	Graphs   []picture.Tree    `json:"graphs"`
	Machines []picture.Machine `json:"machines"`
	Watched  *Watched          `json:"watched,omitempty"`
	Frames   []picture.Frame   `json:"frames"`
	// Loads and Standings are of the tree on show, in the crowd view.
	// Loads has an element for each node.
	Loads     []Load     `json:"loads"`
	Standings []Standing `json:"standings"`
	Agents    []uint32   `json:"agents"`
	// Passers have started the node in a recent frame. They are looked for if it holds no Agents.
	Passers  []uint32  `json:"passers"`
	Restarts []Restart `json:"restarts"`
	// Defaults are those that a reload changed, and that living agents may not have got.
	Defaults []Setting `json:"defaults"`
	Faults   []Fault   `json:"faults"`
	Map      *World    `json:"map,omitempty"`
	// Running is all that the game runs.
	Running *blob.Store `json:"-"`
}

// TreeSummary is a line of the list of trees.
type TreeSummary struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Agents  int    `json:"agents"`
}

// Standing counts some of a tree's agents. Each counts in exactly one.
type Standing struct {
	Name   string `json:"name"`
	Agents int    `json:"agents"`
}

// Watched is the agent that is being recorded.
type Watched struct {
	Entity  uint32 `json:"entity"`
	Session int    `json:"session"`
	Serial  uint64 `json:"serial"`
	Gone    bool   `json:"gone"`
	// Now is the agent in a pause, where a reload or a new value may change it without a frame.
	Now *picture.Frame `json:"now,omitempty"`
}

type moment struct {
	debug.Frame
	changes []picture.Change
}

// sample is what the game's goroutine hands over.
type sample struct {
	Snapshot
	trees       []treeCensus
	frames      []moment
	present     moment
	costs       []Load
	breakpoints []breakpoint
	hits        []hit
}

// restingAfter is longer than a frame of any game.
const restingAfter = time.Second

// Look looks at the game before its next frame.
func (d *Debugger) Look(ctx context.Context, q Query) (*Snapshot, error) {
	var s sample
	if err := d.do(ctx, func() error { s = d.sample(q); return nil }); err != nil {
		return nil, err
	}
	return s.develop(q), nil
}

func (d *Debugger) sample(q Query) sample {
	now := time.Now()
	d.defaults.compare(d.system)
	s := sample{breakpoints: slices.Clone(d.breakpoints.all), hits: d.breakpoints.hits}
	s.Snapshot = Snapshot{
		Run: d.run, Lease: fmt.Sprint(d.run, d.leases), Frame: d.system.Frame(), Paused: d.paused, Edits: d.breakpoints.edits,
		Defaults: append([]Setting{}, d.defaults.changed...), Faults: append([]Fault{}, d.faults...),
		Restarts: append([]Restart{}, d.restarts.all...), Running: d.running(),
		Resting: !d.resting.IsZero() && now.Sub(d.resting) >= restingAfter,
	}
	s.trees, s.Agents = d.takeCensus(q, now)
	if w := d.watched; w != nil {
		s.sampleWatch(w, q)
		if d.paused || !d.resting.IsZero() {
			s.present = moment{w.Present(), w.chronicle.Pending()}
		}
	}
	if tree := d.system.Tree(q.Tree); tree != nil && len(s.Agents) == 0 {
		s.Passers = d.passers.at(d.system, tree, q.Node, now)
	}
	if tree := d.system.Tree(q.Tree); tree != nil && q.Crowd {
		s.costs = d.profiles.read(d.system, tree, now)
	}
	if q.Map && d.plot != nil {
		s.Map = d.plot.world()
	}
	return s
}

func (s *sample) sampleWatch(w *watched, q Query) {
	if q.Session != w.session || q.Lease != "" && q.Lease != s.Lease {
		q.Serial, q.After = 0, 0
	}
	if q.After > s.Frame { // a restore turns the clock back
		q.After = 0
	}
	s.Watched = &Watched{Entity: w.entity.ID, Session: w.session, Serial: w.Serial(), Gone: w.Gone()}
	news := w.Since(q.Serial)
	for i, f := range news {
		// A frame that is played again after a rollback replaces those that were undone.
		for len(s.frames) > 0 && s.frames[len(s.frames)-1].Number >= f.Number {
			s.frames = s.frames[:len(s.frames)-1]
		}
		if f.Tree != nil && f.Number > q.After {
			s.frames = append(s.frames, moment{f, w.changes[w.Serial()-uint64(len(news)-1-i)]})
		}
	}
}

// develop does the rest of the work, on the handler's goroutine.
func (s *sample) develop(q Query) *Snapshot {
	album := picture.NewAlbum(q.Known...)
	s.Trees, s.Frames, s.Breakpoints = []TreeSummary{}, []picture.Frame{}, []Breakpoint{}
	s.Loads, s.Standings, s.Agents = []Load{}, []Standing{}, append([]uint32{}, s.Agents...)
	for _, t := range s.trees {
		s.Trees = append(s.Trees, TreeSummary{Name: t.baked.Name(), Version: album.Tree(t.baked), Agents: t.Agents})
		if q.Crowd && t.baked.Name() == q.Tree {
			s.developCrowd(t)
		}
	}
	for _, frame := range s.frames {
		s.Frames = append(s.Frames, album.Frame(frame.Frame, frame.changes...))
	}
	if s.present.Tree != nil {
		s.Watched.Now = new(album.Frame(s.present.Frame, s.present.changes...))
	}
	for _, b := range s.breakpoints {
		s.Breakpoints = append(s.Breakpoints, b.shown(album))
	}
	s.Hits, s.Passers = []Hit{}, append([]uint32{}, s.Passers...)
	for _, h := range s.hits {
		shown := Hit{Breakpoint: h.shown(album), Entity: h.catch.Entity.ID, Number: h.number}
		s.Hits = append(s.Hits, shown)
		if s.StoppedAt == nil && s.Watched != nil && s.Watched.Entity == shown.Entity {
			s.StoppedAt = &shown
		}
	}
	s.Graphs, s.Machines = album.Trees, album.Machines
	return &s.Snapshot
}

func (s *sample) developCrowd(t treeCensus) {
	s.Loads = make([]Load, len(t.Running))
	copy(s.Loads, s.costs)
	for i, agents := range t.Running {
		s.Loads[i].Agents = agents
	}
	for standing, agents := range t.Standings {
		if agents > 0 {
			s.Standings = append(s.Standings, Standing{Name: debug.Standing(standing).String(), Agents: agents})
		}
	}
}
