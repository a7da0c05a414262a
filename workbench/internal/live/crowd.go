package live

import (
	"maps"
	"slices"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/trees"
)

// A census walks over every agent, so it is taken less often than a page polls.
const (
	crowdCensusPeriod = 250 * time.Millisecond
	pickCensusPeriod  = 2 * time.Second
	watchCensusPeriod = 10 * time.Second
	listedAgents      = 24
)

// census is shared by all pages. Its slices are replaced, never changed, so a handler may read them.
type census struct {
	taken time.Time
	frame uint64
	trees []treeCensus
	// agents are some of those in each node that a page has asked about since.
	agents map[nodeOfTree][]uint32
}

type nodeOfTree struct {
	tree string
	node int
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

func (d *Debugger) takeCensus(q Query, now time.Time) (trees []treeCensus, agents []uint32) {
	c, frame := &d.census, d.system.Frame()
	if c.agents == nil || !d.sameTrees(c) || c.frame != frame && now.Sub(c.taken) >= d.censusPeriod(q) {
		*c = census{taken: now, frame: frame, agents: map[nodeOfTree][]uint32{}}
		crowds := debug.Crowds(d.system)
		for _, t := range d.system.Trees() {
			c.trees = append(c.trees, treeCensus{baked: t.Baked(), Crowd: crowds[t]})
		}
	}
	asked := nodeOfTree{tree: q.Tree, node: q.Node}
	agents, listed := c.agents[asked]
	if tree := d.system.Tree(q.Tree); tree != nil && !listed {
		for _, e := range debug.AgentsIn(d.system, tree, q.Node, listedAgents) {
			agents = append(agents, e.ID)
		}
		c.agents[asked] = agents
	}
	return c.trees, agents
}

// sameTrees reports whether the game has added, reloaded or released no tree since a census.
func (d *Debugger) sameTrees(c *census) bool {
	return slices.EqualFunc(d.system.Trees(), c.trees, func(now *trees.Tree, then treeCensus) bool { return now.Baked() == then.baked })
}

// Load is one node's share of the crowd and, on average, of a frame.
type Load struct {
	Agents int     `json:"agents"`
	Visits float64 `json:"visits"`
	Nanos  float64 `json:"nanos"`
}

const (
	profileWindow = 500 * time.Millisecond
	profileLease  = 2 * time.Second
)

// profiles average the system's counters over a window. They only read them, so
// a profile of the game's own is left running and whole.
type profiles struct {
	// started says that the debugger switched profiling on.
	started bool
	byTree  map[*blob.Tree]*profile
}

type profile struct {
	wanted, start time.Time
	frame         uint64
	costs         []debug.NodeCost
	// loads is replaced, never changed.
	loads []Load
}

func (all *profiles) read(system *sim.System, tree *trees.Tree, now time.Time) []Load {
	if debug.Profile(tree) == nil {
		system.SetProfiling(true)
		all.started = true
	}
	if all.byTree == nil {
		all.byTree = map[*blob.Tree]*profile{}
	}
	p := all.byTree[tree.Baked()]
	if p == nil {
		p = &profile{}
		all.byTree[tree.Baked()] = p
	}
	p.advance(debug.Profile(tree), system.Frame(), now)
	return p.loads
}

func (p *profile) advance(costs []debug.NodeCost, frame uint64, now time.Time) {
	p.wanted = now
	switch frames := float64(frame) - float64(p.frame); {
	case p.costs == nil || frames < 0 || costs[0].Ticks < p.costs[0].Ticks:
		p.loads = nil
	case frames == 0 || p.loads != nil && now.Sub(p.start) < profileWindow:
		return
	default:
		p.loads = make([]Load, len(costs))
		for i, cost := range costs {
			p.loads[i].Visits = float64(cost.Ticks-p.costs[i].Ticks) / frames
			p.loads[i].Nanos = float64(max(cost.Self-p.costs[i].Self, 0)) / frames
		}
	}
	p.start, p.frame, p.costs = now, frame, costs
}

// expire ends profiling soon after the last crowd view has closed.
func (all *profiles) expire(system *sim.System, now time.Time) {
	maps.DeleteFunc(all.byTree, func(_ *blob.Tree, p *profile) bool { return now.Sub(p.wanted) >= profileLease })
	if len(all.byTree) == 0 {
		all.stop(system)
	}
}

func (all *profiles) stop(system *sim.System) {
	if all.started {
		system.SetProfiling(false)
	}
	*all = profiles{}
}
