package vm

import (
	"slices"
	"sync"

	"github.com/thicket/thicket/blob"
)

// Trap catches an agent that starts a node, with the trace of its whole tick. Only
// traced agents meet it, so plain code knows nothing of traps.
type Trap struct {
	// Quarry is the agent that it is for. With ForAll it catches any, but prefers that one.
	Quarry Entity
	ForAll bool

	program *Program
	node    *node
	test    *expr

	mutex  sync.Mutex
	caught Entity
	trace  *Trace
}

// LayTrap adds a trap at a node. Unless it is empty, the condition must hold for the agent.
func (p *Program) LayTrap(node int, condition blob.Expr, binder Binder) (*Trap, error) {
	trap := &Trap{program: p, node: &p.nodes[node]}
	if condition.Op != blob.OpNone {
		c := compiler{Program: p, binder: binder, variables: map[string]*Variable{}}
		for _, v := range p.Variables {
			c.variables[v.Name] = v
		}
		var err error
		if trap.test, err = c.expression(trap.node, condition, blob.TypeBool); err != nil {
			return nil, err
		}
		c.finishExpression(trap.node, trap.test)
	}
	p.traps = append(p.traps, trap)
	return trap, nil
}

// Lift removes the trap.
func (t *Trap) Lift() {
	t.program.traps = slices.DeleteFunc(t.program.traps, func(other *Trap) bool { return other == t })
}

// Take returns the catch since the last call. The trace is nil if there is none.
func (t *Trap) Take() (Entity, *Trace) {
	trace := t.trace
	t.trace = nil
	return t.caught, trace
}

// Trapped reports whether any agent of the program may meet a trap that is for all, given that there is one.
func (p *Program) Trapped() bool {
	return p.Calls() || slices.ContainsFunc(p.traps, func(t *Trap) bool { return t.ForAll })
}

// RunTrapped is Run for one row, with a sketchy trace for a trap to keep. The agent
// stays awake, since a sleeper would miss the nodes that it tests in every tick.
func (b *Block) RunTrapped(r Row, tree uint32) {
	if b.sketch == nil {
		b.sketch = &Trace{}
	}
	b.sketch.Reset()
	b.sketch.sketchy = true
	suspended, noSleep := len(b.Suspended), b.NoSleep
	b.NoSleep = true
	b.RunTraced(r, tree, b.sketch)
	b.NoSleep = noSleep
	if b.sketch.caught || len(b.Suspended) > suspended {
		b.sketch = nil
	}
}

func (b *Block) spring(trap *Trap, r Row) {
	agent := b.state(r).Owner
	if !trap.ForAll && agent != trap.Quarry || !b.holds(trap.test, r) || !trap.claim(agent, b.Trace) {
		return
	}
	if b.Trace.sketchy {
		b.explainChecks(r)
	}
	b.Trace.sketchy, b.Trace.caught = false, true
}

// claim prefers the quarry and then the lowest ID, so the catch does not depend on the workers.
func (t *Trap) claim(agent Entity, trace *Trace) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	better := t.trace == nil || agent == t.Quarry || t.caught != t.Quarry && agent.ID < t.caught.ID
	if better {
		t.caught, t.trace = agent, trace
	}
	return better
}

func (b *Block) holds(test *expr, r Row) bool {
	if test == nil {
		return true
	}
	defer b.forgetFaults(len(b.Faults), len(b.Trace.Faults))
	v, ok := test.eval(b, r)
	return ok && v.x == 1
}

// explainChecks makes up for a sketchy trace, as far back as nothing can have changed what the checks read.
func (b *Block) explainChecks(r Row) {
	t, call := b.Trace, b.tracedCall()
	for i := len(t.Visits) - 2; i >= 0 && t.Visits[i].Call == call; i-- {
		visit := &t.Visits[i]
		switch n := &b.Program.nodes[visit.Node]; {
		case n.kind == blob.KindCheck:
			visit.Reason = b.reason(n, r, i)
		case len(n.children) == 0 || n.kind == blob.KindForEach || n.kind == blob.KindOnSignal || n.leaf != nil:
			return
		}
	}
}
