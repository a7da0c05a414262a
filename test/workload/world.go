package workload

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/reference"
	"github.com/thicket/thicket/systems"
)

// Senses is what conditions read. Each value is a whole number below 256.
type Senses struct{ V [9]float32 }

// Out is what actions write.
type Out struct{ Sum, Halts, Last uint32 }

// Switch runs action k for an engine without halts, which counts changes of action.
func (o *Out) Switch(k uint32) {
	o.Sum += k
	if o.Last != k && o.Last != 0 {
		o.Halts++
	}
	o.Last = k
}

// walk takes one step, and reports whether that was the last of a stretch.
func (o *Out) walk(k uint32) (arrived bool) {
	const stretch = 32
	o.Sum += k
	o.Last++
	return o.Last%stretch == 0
}

// The tags spread agents over archetypes.
type (
	tagA struct{}
	tagB struct{}
	tagC struct{}
	tagD struct{}
)

// World is one engine's copy of a workload's agents.
type World struct {
	ecs.World
	// Senses and Out are the components of every agent, and All finds them.
	Senses, Out ecs.ID
	All         ecs.Filter

	plan   *plan
	system *systems.BehaviorTree
	tags   []ecs.ID
	agents []ecs.Entity
	random reference.Stream
	// departed is the checksum of the agents that were removed.
	departed uint64
}

func newWorld(p *plan, agents int) *World {
	w := &World{World: ecs.NewWorld(), plan: p, agents: make([]ecs.Entity, agents), random: 1}
	w.Senses, w.Out = ecs.ComponentID[Senses](&w.World), ecs.ComponentID[Out](&w.World)
	w.All = new(ecs.All(w.Senses, w.Out))
	w.tags = []ecs.ID{ecs.ComponentID[tagA](&w.World), ecs.ComponentID[tagB](&w.World), ecs.ComponentID[tagC](&w.World), ecs.ComponentID[tagD](&w.World)}
	return w
}

// create makes the agent at an index, with the engine's own components.
func (w *World) create(index int, own []ecs.ID, ids []ecs.ID) {
	ids = append(append(ids[:0], w.Senses, w.Out), own...)
	for bit, tag := range w.tags {
		if w.plan.archetypeOf(index+1)>>bit&1 != 0 {
			ids = append(ids, tag)
		}
	}
	w.agents[index] = w.NewEntity(ids...)
	senses := (*Senses)(w.Get(w.agents[index], w.Senses))
	for j := range senses.V {
		senses.V[j] = float32(w.random.Uint64() >> 56)
	}
}

// stir changes what every agent senses.
func (w *World) stir() {
	query := w.Query(w.All)
	for query.Next() {
		senses := (*Senses)(query.Get(w.Senses))
		for j, v := range senses.V {
			senses.V[j] = float32(uint8(int(v) + 1))
		}
	}
}

// share returns one agent's term of the checksum.
func (w *World) share(index int) uint64 {
	out := (*Out)(w.Get(w.agents[index], w.Out))
	return uint64(index+1) * (uint64(out.Sum) + 1000003*uint64(out.Halts))
}

func (w *World) checksum() uint64 {
	sum := w.departed
	for index := range w.agents {
		sum += w.share(index)
	}
	return sum
}
