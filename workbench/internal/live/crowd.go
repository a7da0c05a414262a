package live

import (
	"slices"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/sim"
)

// A census walks over every agent, so it is taken less often than a page polls.
const (
	crowdCensusPeriod = 250 * time.Millisecond
	pickCensusPeriod  = 2 * time.Second
	watchCensusPeriod = 10 * time.Second
	listedAgents      = 24
)

// census is never changed once taken, so a handler may read a copy of it.
type census struct {
	taken time.Time
	frame uint64
	trees []treeCensus
	// agents are some of those in a node of a tree.
	agents []uint32
	tree   string
	node   int
}

type treeCensus struct {
	baked *blob.Tree
	*debug.Crowd
}

// censusPeriod is the longer, the less the page relies on the census.
func (d *Debugger) censusPeriod(q Query) time.Duration {
	switch {
	case d.paused:
		return 0
	case q.Crowd:
		return crowdCensusPeriod
	case q.Tree != "" && (d.watched == nil || q.Node >= 0):
		return pickCensusPeriod
	}
	return watchCensusPeriod
}

func (d *Debugger) takeCensus(q Query, now time.Time) census {
	old, frame := d.census, d.system.Frame()
	if d.sameTrees(old) && old.tree == q.Tree && old.node == q.Node && (old.frame == frame || now.Sub(old.taken) < d.censusPeriod(q)) {
		return old
	}
	d.census = census{taken: now, frame: frame, tree: q.Tree, node: q.Node}
	crowds := debug.Crowds(d.system)
	for _, t := range d.system.Trees() {
		d.census.trees = append(d.census.trees, treeCensus{t.Baked(), crowds[t]})
	}
	if tree := d.system.Tree(q.Tree); tree != nil {
		for _, e := range debug.AgentsIn(d.system, tree, q.Node, listedAgents) {
			d.census.agents = append(d.census.agents, e.ID)
		}
	}
	return d.census
}

// sameTrees reports whether the game has added, reloaded or released no tree since a census.
func (d *Debugger) sameTrees(c census) bool {
	return slices.EqualFunc(d.system.Trees(), c.trees, func(now *sim.Tree, then treeCensus) bool { return now.Baked() == then.baked })
}

// Load is one node's share of the crowd and, on average, of a frame.
type Load struct {
	Agents int     `json:"agents"`
	Visits float64 `json:"visits"`
	Nanos  float64 `json:"nanos"`
}

const (
	profileWindow = 500 * time.Millisecond
	profileLease  = time.Second
)

// profile averages the system's counters over a window. It only reads them, so
// a profile of the game's own is left running and whole.
type profile struct {
	wanted time.Time
	// started says that the debugger switched profiling on.
	started bool

	tree  *blob.Tree
	start time.Time
	frame uint64
	costs []debug.NodeCost
	// loads is replaced, never changed.
	loads []Load
}

func (p *profile) read(system *sim.System, tree *sim.Tree, now time.Time) []Load {
	p.wanted = now
	if debug.Profile(tree) == nil {
		system.SetProfiling(true)
		p.started = true
	}
	costs, frames := debug.Profile(tree), float64(system.Frame())-float64(p.frame)
	switch {
	case p.tree != tree.Baked() || frames < 0 || costs[0].Ticks < p.costs[0].Ticks:
		p.loads = nil
	case frames == 0 || p.loads != nil && now.Sub(p.start) < profileWindow:
		return p.loads
	default:
		p.loads = make([]Load, len(costs))
		for i, cost := range costs {
			p.loads[i].Visits = float64(cost.Ticks-p.costs[i].Ticks) / frames
			p.loads[i].Nanos = float64(max(cost.Self-p.costs[i].Self, 0)) / frames
		}
	}
	p.tree, p.start, p.frame, p.costs = tree.Baked(), now, system.Frame(), costs
	return p.loads
}

// expire ends profiling soon after the crowd view has closed.
func (p *profile) expire(system *sim.System, now time.Time) {
	if !p.wanted.IsZero() && now.Sub(p.wanted) > profileLease {
		p.stop(system)
	}
}

func (p *profile) stop(system *sim.System) {
	if p.started {
		system.SetProfiling(false)
	}
	*p = profile{}
}
