package workload

import (
	"github.com/thicket/thicket/internal/reference"
	"github.com/thicket/thicket/test/workload/compiled"
	"github.com/thicket/thicket/test/workload/trees"
)

type (
	// Senses is what conditions read.
	Senses = compiled.Senses
	// Out is what actions write.
	Out = compiled.Out
)

// Handle is the component in which an engine of [World.OneByOne] notes where it
// keeps an agent.
type Handle struct {
	Started bool
	Tree    uint16
	Slot    uint32
}

// The parameters of the leaves.
type (
	belowParams struct {
		Sense int
		Limit float32
	}
	actParams struct{ K uint32 }
)

// store keeps the agents in an ECS, and holds every loop over them.
type store interface {
	create(agent int, at place)
	remove(agent int)
	// disband removes the leader of an empty squad, which retires its table.
	disband(squad int)
	components(agent int) (*Senses, *Out)
	// identity is what seeds an agent's random stream.
	identity(agent int) (id, generation uint32)
	// Handle returns the component that OneByOne has given an agent.
	Handle(agent int) *Handle
	// OneByOne gives every agent a Handle, and returns a frame that ticks each in turn.
	OneByOne(tick func(*Senses, *Out, *Handle)) (frame func())
	drift()
	wolfByHand()
	deepByHand()
	// soldierByHand gives every agent a mind.
	soldierByHand() (mindOf func(agent int) *mind, tickAll func(now int64))
	// bareQuery is the floor: it reads one field of each agent's state.
	bareQuery() Engine
	thicket(how style, workers int, sources []trees.Tree) (Engine, error)
}

// World is one engine's copy of a workload's agents, which are numbered from 0.
type World struct {
	store

	plan   *plan
	random reference.Stream
	// absent marks the agents that were removed and not yet replaced.
	absent []bool
	// departed is the checksum of the agents that were removed.
	departed uint64
}

func newWorld(p *plan, s Setup) *World {
	w := &World{plan: p, random: 1, absent: make([]bool, s.Agents)}
	if s.Ark {
		w.store = newArkWorld(s.Agents)
	} else {
		w.store = newArcheWorld(s.Agents)
	}
	return w
}

// Trees returns the number of distinct trees.
func (w *World) Trees() int { return len(w.plan.sources) }

// Depth returns that of the ladders, or 0 if the agents run other trees.
func (w *World) Depth() int { return w.plan.depth }

// populate makes an agent, with random senses.
func (w *World) populate(agent int) {
	at := w.plan.shape.placeOf(agent)
	w.create(agent, at)
	w.absent[agent] = false
	senses, out := w.components(agent)
	for j := range senses.V {
		senses.V[j] = float32(w.random.Uint64() >> 56)
	}
	out.Offset = uint32(trees.Offset(at.tree))
}

// share returns one agent's term of the checksum.
func (w *World) share(agent int) uint64 {
	if w.absent[agent] {
		return 0
	}
	_, out := w.components(agent)
	return uint64(agent+1) * (uint64(out.Sum) + 1000003*uint64(out.Halts))
}

func (w *World) checksum() uint64 {
	sum := w.departed
	for agent := range w.absent {
		sum += w.share(agent)
	}
	return sum
}
