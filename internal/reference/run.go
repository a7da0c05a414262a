package reference

import (
	"errors"
	"slices"

	"github.com/thicket/thicket/blob"
)

// maxCalls is how deep run nodes may nest.
const maxCalls = 8

// frame is the state of one tree of an agent: its own, or one that a run node has called.
type frame struct {
	program *Program
	// marks holds 0 for a node that is not running. For a parent that runs one
	// child at a time, it holds that child's position plus one.
	marks []uint16
	cells []int64
	// callees has the frame of each running run node.
	callees map[*node]*frame
	depth   int
}

func (p *Program) newCallees() map[*node]*frame {
	if !p.calls {
		return nil
	}
	return map[*node]*frame{}
}

// inside does something in another frame of the agent, if there is one.
func (a *Agent) inside(f *frame, do func(root *node)) {
	if f == nil {
		return
	}
	outer := a.frame
	a.frame = *f
	do(&f.program.nodes[0])
	a.frame = outer
}

func (p *Program) bindRun(*node) error {
	p.calls = true
	return nil
}

func (a *Agent) run(n *node) (status Status) {
	if a.callees[n] == nil && !a.call(n) {
		return Failure
	}
	callee := a.callees[n]
	if callee.program.exclusive {
		a.awaitTurn()
	}
	a.inside(callee, func(root *node) { status = a.tick(root) })
	if status == Running {
		return Running
	}
	for _, arg := range n.data.Args {
		if param, _ := callee.program.tree.Param(arg.Name); param.Out && arg.Value.Op == blob.OpVar {
			from, to := callee.program.variables[arg.Name], a.program.variables[arg.Value.Name]
			to.Set(a, widen(from.load(callee.cells), from.Type, to.Type))
		}
	}
	delete(a.callees, n)
	return status
}

// Name returns that of the program's tree.
func (p *Program) Name() string { return p.tree.Name() }

// HaltCalls halts the agent's calls of the programs that match, as a reload does.
// Their run nodes call anew in its next tick.
func (a *Agent) HaltCalls(match func(*Program) bool) {
	for i := range a.program.nodes {
		switch n := &a.program.nodes[i]; {
		case a.callees[n] == nil:
		case match(a.callees[n].program):
			a.inside(a.callees[n], a.halt)
			delete(a.callees, n)
		default:
			a.inside(a.callees[n], func(*node) { a.HaltCalls(match) })
		}
	}
}

// call makes the frame of the tree that n names, and reports whether it could.
func (a *Agent) call(n *node) bool {
	system := a.program.system
	name, ok := n.value.integer(a)
	if !ok {
		return false
	}
	p := system.trees[name]
	if p == nil || a.depth == maxCalls {
		system.Faults++
		return false
	}
	callee := &frame{program: p, marks: make([]uint16, len(p.nodes)), cells: slices.Clone(p.initial), callees: p.newCallees(), depth: a.depth + 1}
	for i, arg := range slices.Concat(n.data.Args, n.data.Bind) {
		param, takes := p.tree.Param(arg.Name)
		if !takes {
			continue
		}
		to := p.variables[arg.Name]
		value, ok, err := a.pass(arg.Value, i >= len(n.data.Args), param, to.Type)
		if err != nil {
			system.Faults++
		}
		if !ok {
			return false
		}
		to.store(callee.cells, value)
	}
	a.callees[n] = callee
	return true
}

// pass returns the value of an entry of "with" or, if it is computed, of "bind".
func (a *Agent) pass(e blob.Expr, computed bool, param blob.Param, t blob.Type) (Value, bool, error) {
	if !computed && e.Op != blob.OpVar {
		value, err := a.program.argument(e, t)
		return value, err == nil, err
	}
	if !computed && param.Out && !a.program.variables[e.Name].Type.Accepts(t) {
		return Value{}, false, errors.New("the variable cannot take the result")
	}
	eval, err := a.program.compileAs(e, expression{typ: t})
	if err != nil {
		return Value{}, false, err
	}
	value, ok := a.evaluate(eval)
	return value, ok, nil
}
