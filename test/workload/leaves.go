package workload

import bt "github.com/thicket/thicket/ecs"

type belowParams struct {
	Sense int
	Limit float32
}

type actParams struct{ K uint32 }

func countHalts(outs bt.Column[Out]) bt.Option {
	return bt.OnEnd(func(a bt.Agent, why bt.Outcome) {
		if why == bt.Halted {
			outs.Of(a).Halts++
		}
	})
}

func registerEach(leaves *bt.Leaves) {
	senses, outs := bt.Read[Senses](leaves), bt.Write[Out](leaves)
	below, act := bt.With(belowParams{}), bt.With(actParams{})
	leaves.Condition("Below", func(a bt.Agent) bool {
		p := below.Of(a)
		return senses.Of(a).V[p.Sense] < p.Limit
	}, below)
	leaves.Action("Act", func(a bt.Agent) bt.Status {
		outs.Of(a).Sum += act.Of(a).K
		return bt.Running
	}, act, countHalts(outs))
	leaves.Action("Emit", func(a bt.Agent) bt.Status {
		outs.Of(a).Sum += act.Of(a).K
		return bt.Success
	}, act)
	leaves.Action("Walk", func(a bt.Agent) bt.Status {
		if outs.Of(a).walk(act.Of(a).K) {
			return bt.Success
		}
		return bt.Running
	}, act, countHalts(outs))
}

func registerBatch(leaves *bt.Leaves) {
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
	}, act, countHalts(outs))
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
			if outs.At(i).walk(k) {
				results[i] = bt.Success
			}
		}
	}, act, countHalts(outs))
}
