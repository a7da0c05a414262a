package workload

import (
	"fmt"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/systems"
)

// Engine is one way to run a workload. All but Update may be left out.
type Engine struct {
	// Components are added to every agent.
	Components []ecs.ID
	// Start gives an agent one of the workload's trees, and Remove removes it.
	Start  func(e ecs.Entity, tree int)
	Remove func(e ecs.Entity) error
	Update func() error
	// Untimed runs before each Update of a race.
	Untimed func() error
	Close   func()
	// BytesPerAgent is the size of the state of an agent with that tree.
	BytesPerAgent func(tree int) int
}

// Setup names one run.
type Setup struct {
	Workload, Engine string
	Agents           int
	// Workers applies to Thicket's engines. Zero is one.
	Workers int
}

// Runner is an engine in a world of its own.
type Runner struct {
	Setup
	world  *World
	engine Engine
	frame  int
	// ids is scratch space for creating an agent.
	ids []ecs.ID
}

// New builds the world of a run.
func New(s Setup) (*Runner, error) {
	return NewWith(s, func(w *World) (Engine, error) {
		if !slices.Contains(w.plan.engines, s.Engine) && !slices.Contains(Extras(s.Workload), s.Engine) {
			return Engine{}, fmt.Errorf("%s has no engine %q; it has %q", s.Workload, s.Engine, w.plan.engines)
		}
		switch s.Engine {
		case "query":
			return bareQuery(w), nil
		case "hand":
			return byHand(w), nil
		case "recursive":
			return recursive(w)
		}
		return thicket(w, s)
	})
}

// NewWith is [New] for an engine of the caller's.
func NewWith(s Setup, build func(*World) (Engine, error)) (*Runner, error) {
	p, err := planNamed(s.Workload)
	if err != nil {
		return nil, err
	}
	r := &Runner{Setup: s, world: newWorld(p, s.Agents)}
	if r.engine, err = build(r.world); err != nil {
		return nil, err
	}
	r.ids = make([]ecs.ID, 2+len(r.engine.Components)+len(r.world.tags))
	for index := range s.Agents {
		r.world.create(index, r.engine.Components, r.ids)
	}
	if err := r.startAll(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Runner) startAll() error {
	p := r.world.plan
	early := func(index int) bool { return p.spread > 0 && p.treeOf(index+1) == 1 }
	for frame := range p.spread {
		for index := frame; index < r.Agents; index += p.spread {
			if early(index) {
				r.start(index)
			}
		}
		if err := r.engine.Update(); err != nil {
			return err
		}
	}
	for index := range r.Agents {
		if !early(index) {
			r.start(index)
		}
	}
	return nil
}

func (r *Runner) start(index int) {
	if r.engine.Start != nil {
		r.engine.Start(r.world.agents[index], r.world.plan.treeOf(index+1))
	}
}

// Prepare does the part of a frame that is not timed.
func (r *Runner) Prepare() { r.world.stir() }

// Update does the part of a frame that is timed.
func (r *Runner) Update() error {
	if r.frame++; r.world.plan.churns {
		if err := r.churn(); err != nil {
			return err
		}
	}
	return r.engine.Update()
}

// churn replaces every hundredth agent.
func (r *Runner) churn() error {
	const stride, scatter = 100, 37
	w, first := r.world, r.frame*scatter%stride
	for index := first; index < r.Agents; index += stride {
		w.departed += w.share(index)
		if r.engine.Remove == nil {
			w.RemoveEntity(w.agents[index])
		} else if err := r.engine.Remove(w.agents[index]); err != nil {
			return err
		}
	}
	for index := first; index < r.Agents; index += stride {
		w.create(index, r.engine.Components, r.ids)
		r.start(index)
	}
	return nil
}

// Checksum sums up what the agents have done.
func (r *Runner) Checksum() uint64 { return r.world.checksum() }

// Close ends the engine's workers.
func (r *Runner) Close() {
	if r.engine.Close != nil {
		r.engine.Close()
	}
}

// bytesPerAgent returns the mean size of the agents' state, rounded up.
func (r *Runner) bytesPerAgent() int {
	if r.engine.BytesPerAgent == nil {
		return 0
	}
	total := 0
	for index := range r.Agents {
		total += r.engine.BytesPerAgent(r.world.plan.treeOf(index + 1))
	}
	return (total + r.Agents - 1) / r.Agents
}

// System returns the run's system, or nil if its engine is not Thicket's.
func (r *Runner) System() *systems.BehaviorTree { return r.world.system }
