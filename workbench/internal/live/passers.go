package live

import (
	"slices"
	"time"

	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
)

// passerPeriod is long, since a frame with a trap for all agents is slow.
const passerPeriod = time.Second

// passers finds agents in a node that ends within its tick, and so holds nobody
// between frames. Now and then it lays a trap for a single frame.
type passers struct {
	tree running
	node int
	laid time.Time
	// trap is nil between those frames.
	trap  *debug.Trap
	frame uint64
	found []uint32
}

func (p *passers) at(system *sim.System, tree *trees.Tree, node int, now time.Time) []uint32 {
	if node < 0 || node >= tree.Baked().Len() {
		return nil
	}
	if p.tree != runningOf(tree) || p.node != node {
		p.lift()
		*p = passers{tree: runningOf(tree), node: node}
	}
	if p.trap == nil && now.Sub(p.laid) >= passerPeriod {
		if trap, err := debug.NewTrap(system, tree, node, nil); err == nil {
			trap.Witnesses = make([]uint32, 0, listedAgents)
			trap.Arm(value.Entity{}, true)
			p.trap, p.laid, p.frame = trap, now, system.Frame()
		}
	}
	return slices.Clone(p.found)
}

// collect empties the trap once its frame is over.
func (p *passers) collect(frame uint64) {
	if p.trap == nil || p.frame == frame {
		return
	}
	if len(p.trap.Witnesses) > 0 {
		p.found = p.trap.Witnesses
	}
	p.lift()
}

func (p *passers) lift() {
	if p.trap != nil {
		p.trap.Lift()
		p.trap = nil
	}
}
