package workload

import "fmt"

// Engine is one way to run a workload. All but Update may be left out.
type Engine struct {
	// Start gives an agent one of the workload's trees, and Remove removes it.
	Start  func(agent, tree int)
	Remove func(agent int) error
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
	// Shape is one of the workload's [Shapes]. Empty is the first.
	Shape  string
	Agents int
	// Workers applies to the engines that tick together. Zero is one.
	Workers int
	// Ark keeps the agents in Ark, not in arche.
	Ark bool
}

// Runner is an engine in a world of its own.
type Runner struct {
	Setup
	world  *World
	engine Engine
	frame  int
	// wiped holds the agents of the squad that died last.
	wiped []int
}

// New builds the world of a run.
func New(s Setup) (*Runner, error) {
	return NewWith(s, func(w *World) (Engine, error) {
		switch how, ok := styleNamed(s.Engine); {
		case ok:
			return w.thicket(how, max(s.Workers, 1), w.plan.sources)
		case s.Engine == "query":
			return w.bareQuery(), nil
		case s.Engine == "hand" && w.plan.depth > 0:
			return laddersByHand(w), nil
		case s.Engine == "hand" && w.plan.soldiers:
			return soldiersByHand(w), nil
		case s.Engine == "recursive":
			return recursive(w)
		}
		return Engine{}, fmt.Errorf("%s has no engine %q; it has %q", s.Workload, s.Engine, w.plan.engines())
	})
}

// NewWith is [New] for an engine of the caller's.
func NewWith(s Setup, build func(*World) (Engine, error)) (*Runner, error) {
	p, err := planOf(s)
	if err != nil {
		return nil, err
	}
	r := &Runner{Setup: s, world: newWorld(p, s)}
	r.engine, err = build(r.world)
	if err != nil {
		return nil, err
	}
	for agent := range s.Agents {
		r.world.populate(agent)
	}
	if err := r.startAll(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Runner) startAll() error {
	p := r.world.plan
	early := func(agent int) bool { return p.spread > 0 && p.treeOf(agent) == 1 }
	for frame := range p.spread {
		for agent := frame; agent < r.Agents; agent += p.spread {
			if early(agent) {
				r.start(agent)
			}
		}
		if err := r.engine.Update(); err != nil {
			return err
		}
	}
	for agent := range r.Agents {
		if !early(agent) {
			r.start(agent)
		}
	}
	return nil
}

func (r *Runner) start(agent int) {
	if r.engine.Start != nil {
		r.engine.Start(agent, r.world.plan.treeOf(agent))
	}
}

func (r *Runner) remove(agent int) error {
	r.world.departed += r.world.share(agent)
	r.world.absent[agent] = true
	if r.engine.Remove != nil {
		return r.engine.Remove(agent)
	}
	r.world.remove(agent)
	return nil
}

// Prepare does the part of a frame that is not timed.
func (r *Runner) Prepare() error {
	for _, agent := range r.wiped {
		r.world.populate(agent)
		r.start(agent)
	}
	r.wiped = r.wiped[:0]
	r.world.drift()
	if r.engine.Untimed != nil {
		return r.engine.Untimed()
	}
	return nil
}

// Update does the part of a frame that is timed.
func (r *Runner) Update() error {
	r.frame++
	if r.world.plan.turnover != nil {
		if err := r.world.plan.turnover(r); err != nil {
			return err
		}
	}
	return r.engine.Update()
}

// scatter is the step from one frame's victims to the next.
const scatter = 37

// churn replaces every hundredth agent.
func (r *Runner) churn() error {
	const stride = 100
	first := r.frame * scatter % stride
	for agent := first; agent < r.Agents; agent += stride {
		if err := r.remove(agent); err != nil {
			return err
		}
	}
	for agent := first; agent < r.Agents; agent += stride {
		r.world.populate(agent)
		r.start(agent)
	}
	return nil
}

// wipe removes a squad and its table. The next Prepare replaces it.
func (r *Runner) wipe() error {
	squads := (r.Agents + SquadSize - 1) / SquadSize
	first := r.frame * scatter % squads * SquadSize
	for agent := first; agent < min(first+SquadSize, r.Agents); agent++ {
		if err := r.remove(agent); err != nil {
			return err
		}
		r.wiped = append(r.wiped, agent)
	}
	r.world.disband(r.world.plan.shape.placeOf(first).squad)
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
	for agent := range r.Agents {
		total += r.engine.BytesPerAgent(r.world.plan.treeOf(agent))
	}
	return (total + r.Agents - 1) / r.Agents
}
