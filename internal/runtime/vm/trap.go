package vm

import (
	"slices"
	"sync"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Trap catches an agent that starts a node, with the trace of its whole tick. Only
// traced agents meet it, so plain code knows nothing of traps.
type Trap struct {
	// Target is the agent that it is for. With ForAll it catches any, but prefers that one.
	Target value.Entity
	ForAll bool
	// Witnesses gets the lowest IDs of all who spring it, in order, as far as its capacity goes.
	Witnesses []uint32

	tree *Tree
	node *program.Node
	test evaluator

	mutex  sync.Mutex
	caught value.Entity
	trace  *Trace
}

// Lift removes the trap.
func (t *Trap) Lift() {
	t.tree.traps = slices.DeleteFunc(t.tree.traps, func(other *Trap) bool { return other == t })
}

// Take returns the catch since the last call. The trace is nil if there is none.
func (t *Trap) Take() (value.Entity, *Trace) {
	trace := t.trace
	t.trace = nil
	return t.caught, trace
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

// claim prefers the target and then the lowest ID, so the catch does not depend on the workers.
func (t *Trap) claim(agent value.Entity, trace *Trace) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if at, known := slices.BinarySearch(t.Witnesses, agent.ID); !known && at < cap(t.Witnesses) {
		t.Witnesses = slices.Insert(t.Witnesses[:min(len(t.Witnesses), cap(t.Witnesses)-1)], at, agent.ID)
	}
	better := t.trace == nil || agent == t.Target || t.caught != t.Target && agent.ID < t.caught.ID
	if better {
		t.caught, t.trace = agent, trace
	}
	return better
}

// LayTrap adds a trap at a node. Unless it is nil, the condition must hold for the agent.
func (t *Tree) LayTrap(node int, condition *eval.Expr) *Trap {
	trap := &Trap{tree: t, node: &t.Nodes[node], test: t.evaluator(&t.Nodes[node], condition)}
	t.traps = append(t.traps, trap)
	return trap
}

// Trapped reports whether any agent of the tree may meet a trap that is for all, given that there is one.
func (t *Tree) Trapped() bool {
	return t.Calls() || slices.ContainsFunc(t.traps, func(trap *Trap) bool { return trap.ForAll })
}

func (o observer) spring(trap *Trap, r Row) {
	agent, trace := o.b.State(r).Owner, o.b.Trace
	if !trap.ForAll && agent != trap.Target || !o.holds(trap.test, r) || !trap.claim(agent, trace) {
		return
	}
	if trace.sketchy {
		o.explainChecks(r)
	}
	trace.sketchy, trace.caught = false, true
}

func (o observer) holds(test evaluator, r Row) bool {
	if test == nil {
		return true
	}
	defer o.mute()()
	v, ok := test(o.b, r)
	return ok && v.X == 1
}

// explainChecks makes up for a sketchy trace, as far back as nothing can have changed what the checks read.
func (o observer) explainChecks(r Row) {
	t, call := o.b.Trace, o.call()
	for i := len(t.Visits) - 2; i >= 0 && t.Visits[i].Call == call; i-- {
		visit := &t.Visits[i]
		switch n := &o.b.scope.tree.Nodes[visit.Node]; {
		case n.Kind == blob.KindCheck:
			visit.Reason = o.reason(n, r, i)
		case len(n.Children) == 0 || n.As != nil || n.Leaf != nil:
			return
		}
	}
}
