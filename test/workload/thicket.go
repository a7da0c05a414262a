package workload

import (
	"errors"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/systems"
	"github.com/thicket/thicket/test/workload/trees"
)

// thicket builds one of Thicket's own engines.
func (w *archeWorld) thicket(how style, workers int, sources []trees.Tree) (Engine, error) {
	baked, err := bakeAll(sources, how.checks)
	if err != nil {
		return Engine{}, err
	}
	leaves := w.newLeaves()
	switch how.leaves {
	case plainFunctions:
		register := w.generated()
		if register == nil {
			return Engine{}, errors.New("the compiled engines are generated for arche only")
		}
		register(leaves)
	case closures:
		w.registerEach(leaves)
	case batches:
		w.registerBatch(leaves)
	}
	options := []systems.Option{systems.Seed(seed)}
	if how.together {
		options = append(options, systems.Workers(workers))
	}
	ai := systems.NewBehaviorTree(leaves, options...)
	added := make([]*systems.Tree, len(baked))
	for i := range baked {
		added[i], err = ai.Add(baked[i])
		if err != nil {
			ai.Close()
			return Engine{}, err
		}
	}
	w.system = ai
	state := w.addState()
	engine := Engine{
		Start:         func(agent, tree int) { *w.stateOf(agent, state) = added[tree].State() },
		Remove:        func(agent int) error { return ai.Despawn(w.agents[agent]) },
		Update:        func() error { return ai.Update(frameTime) },
		Close:         ai.Close,
		BytesPerAgent: func(tree int) int { return stateSize + face.Behind(ai).Tree(baked[tree].Name()).RecordSize() },
	}
	var saved systems.Snapshot
	switch update := engine.Update; how.name {
	case "snapshot":
		engine.Untimed, engine.Update = update, func() error { return ai.Snapshot(&saved) }
	case "rollback":
		engine.Untimed = func() error { return errors.Join(update(), ai.Snapshot(&saved)) }
		engine.Update = func() error { return ai.Rollback(&saved) }
	}
	return engine, nil
}

func (*archeWorld) countHalts(outs bt.Column[Out]) bt.Option {
	return bt.OnEnd(func(a bt.Agent, why bt.Outcome) {
		if why == bt.Halted {
			outs.Of(a).Halts++
		}
	})
}

func (w *archeWorld) registerEach(leaves *bt.Leaves) {
	senses, outs := bt.Read[Senses](leaves), bt.Write[Out](leaves)
	below, act := bt.With(belowParams{}), bt.With(actParams{})
	leaves.Condition("Below", func(a bt.Agent) bool {
		p := below.Of(a)
		return senses.Of(a).V[p.Sense] < p.Limit
	}, below)
	leaves.Action("Act", func(a bt.Agent) bt.Status {
		outs.Of(a).Sum += act.Of(a).K
		return bt.Running
	}, act, w.countHalts(outs))
	leaves.Action("Emit", func(a bt.Agent) bt.Status {
		outs.Of(a).Sum += act.Of(a).K
		return bt.Success
	}, act)
	leaves.Action("Walk", func(a bt.Agent) bt.Status {
		if outs.Of(a).Step(act.Of(a).K) {
			return bt.Success
		}
		return bt.Running
	}, act, w.countHalts(outs))
}

func (w *archeWorld) registerBatch(leaves *bt.Leaves) {
	senses, outs := bt.Read[Senses](leaves), bt.Write[Out](leaves)
	below, act := bt.With(belowParams{}), bt.With(actParams{})
	leaves.BatchCondition("Below", func(b bt.Batch, pass []bool) {
		p, senses := *below.Of(b.Agent(0)), senses.In(b)
		// Checking the bounds once takes the checks out of the loop.
		pass, _ = pass[:b.Len()], senses.At(0).V[p.Sense]
		for i := range pass {
			pass[i] = senses.At(i).V[p.Sense] < p.Limit
		}
	}, below)
	leaves.BatchAction("Act", func(b bt.Batch, results []bt.Status) {
		k, outs := act.Of(b.Agent(0)).K, outs.In(b)
		for i := range results[:b.Len()] {
			outs.At(i).Sum += k
			results[i] = bt.Running
		}
	}, act, w.countHalts(outs))
	leaves.BatchAction("Emit", func(b bt.Batch, results []bt.Status) {
		k, outs := act.Of(b.Agent(0)).K, outs.In(b)
		for i := range results[:b.Len()] {
			outs.At(i).Sum += k
			results[i] = bt.Success
		}
	}, act)
	leaves.BatchAction("Walk", func(b bt.Batch, results []bt.Status) {
		k, outs := act.Of(b.Agent(0)).K, outs.In(b)
		for i := range results[:b.Len()] {
			results[i] = bt.Running
			if outs.At(i).Step(k) {
				results[i] = bt.Success
			}
		}
	}, act, w.countHalts(outs))
}
