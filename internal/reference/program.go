package reference

import (
	"errors"
	"fmt"
	"math"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// Program is a tree that is bound to a host, with the state of its agents.
type Program struct {
	system    *System
	host      Host
	nodes     []node
	variables map[string]*Variable
	tree      *blob.Tree
	// keys are those that the tree names, and calls says that it has a run node.
	keys  map[key]bool
	calls bool
	// exclusive says that with workers its whole tick waits for the agent's turn.
	exclusive bool
	// initial holds the cells of a new agent.
	initial []int64

	headers []header
	marks   []uint16
	cells   []int64
	free    []Slot
	view    Agent
}

// binding is one entry of a leaf's "bind". Its cells hold the value that the leaf saw last.
type binding struct {
	eval evaluator
	cell int
}

// passed is a variable under a leaf's "with". Its cells hold the value that the leaf saw last.
type passed struct {
	name     string
	variable *Variable
	cell     int
}

// node is a [blob.Node] with everything resolved.
type node struct {
	kind     blob.Kind
	rule     rule
	index    int
	cell     int
	children []*node
	// shields are the uninterruptible and run nodes of this subtree.
	shields []*node
	code    Leaf
	// result is what an always gives, or the result of a child on which a
	// composite goes on or a loop repeats.
	result       Status
	value, upper setting
	weight       float64

	data        blob.Data
	assignments []assignment
	rivals      []rival
	bindings    []binding
	resets      []*node
	cases       []func(Value) bool
	list        elements
	as          *Variable
	key         key
	// set is the first cell of [Agent.childSet].
	set int
	// remembers says that a resumable keeps the node's place in the cell memo.
	remembers bool
	memo      int
	// kept is the first cell of what the node has drawn, claimed or started with.
	kept int
	// pinned, if set, holds the kept value while the node's child is halted.
	pinned *Variable
	// started is the cell of a timed leaf's start.
	started int
	passed  []passed
	per     setting
	driver  Children
}

// Add binds a tree to a host. Run nodes that start from now on find it by its name.
func (s *System) Add(tree *blob.Tree, host Host) (*Program, error) {
	p := &Program{system: s, host: host, tree: tree, nodes: make([]node, tree.Len()), variables: map[string]*Variable{}, keys: map[key]bool{}}
	p.view = Agent{frame: frame{program: p}, root: p, doomed: make([]doomed, 0, blob.MaxDepth)}
	for _, v := range tree.Variables() {
		p.declare(v)
	}
	for i := tree.Len() - 1; i >= 0; i-- {
		p.link(tree, i)
	}
	p.inferTypes()
	var problems []error
	for i := range p.nodes {
		if err := p.configure(&p.nodes[i]); err != nil {
			problems = append(problems, fmt.Errorf("tree %q, node %d: %w", tree.Name(), i, err))
		}
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	for i := range p.nodes {
		if n := &p.nodes[i]; n.kind == blob.KindResumable {
			p.bindPlaces(n.children[0])
		}
	}
	p.exclusive = p.anyNode(p.needsTurnInside)
	s.trees[s.Constant(blob.Value{Type: blob.TypeSymbol, Text: tree.Name()}).Int] = p
	return p, nil
}

// link fills in node i, whose children are linked already.
func (p *Program) link(tree *blob.Tree, i int) {
	baked, n := tree.Node(i), &p.nodes[i]
	*n = node{kind: baked.Type, index: i, weight: baked.Weight, data: tree.Data(baked.DataID)}
	if n.kind == blob.KindUninterruptible || n.kind == blob.KindRun {
		n.shields = []*node{n}
	}
	for _, c := range tree.Children(i) {
		n.children = append(n.children, &p.nodes[c])
		n.shields = append(n.shields, p.nodes[c].shields...)
	}
}

// reserve gives every agent n more cells, and returns the first.
func (p *Program) reserve(n int, initial int64) int {
	for range n {
		p.initial = append(p.initial, initial)
	}
	return len(p.initial) - n
}

func (p *Program) configure(n *node) error {
	k := kindOf(n.kind)
	if k.tick == nil {
		return fmt.Errorf("the interpreter has no rule for %v", n.kind)
	}
	n.rule, n.result, n.cell, n.as = k.tick, k.onward, p.reserve(k.cells, 0), p.variables[n.data.As]
	for _, s := range kinds.Of(n.kind).Own {
		if s.Slot != kinds.SlotValue || s.Gives == kinds.Elements {
			continue
		}
		var errs [2]error
		n.value, errs[0] = p.setting(n.data.Value, blob.Type(s.Want()))
		n.upper, errs[1] = p.setting(n.data.Upper, blob.Type(s.Want()))
		if err := errors.Join(errs[:]...); err != nil {
			return err
		}
	}
	if k.bind == nil {
		return nil
	}
	return k.bind(p, n)
}

func (p *Program) bindAlways(n *node) error {
	n.result = map[string]Status{"success": Success, "failure": Failure, "running": Running}[n.data.Name]
	return nil
}

func (p *Program) bindLeaf(n *node) (err error) {
	if p.host.Leaf == nil {
		return fmt.Errorf("the host has no leaf %q", n.data.Name)
	}
	n.code, err = p.host.Leaf(p, n.data.Name, n.data.Args)
	if err != nil {
		return err
	}
	if n.kind == blob.KindLeaf {
		n.kind = blob.KindAction
		if n.code.Test != nil {
			n.kind, n.rule = blob.KindCondition, (*Agent).condition
		}
	}
	if n.kind == blob.KindCondition && n.code.Test == nil || n.kind == blob.KindAction && n.code.Act == nil ||
		n.kind == blob.KindCustom && n.code.Parent == nil {
		return fmt.Errorf("%q is no %s", n.data.Name, n.kind)
	}
	n.cell = p.reserve(n.code.Memory, 0)
	if n.code.Timed {
		n.started = p.reserve(1, 0)
	}
	for _, arg := range n.data.Args {
		if arg.Value.Op == blob.OpVar {
			n.passed = append(n.passed, passed{name: arg.Name, variable: p.variables[arg.Value.Name], cell: p.reserve(valueCells, 0)})
		}
	}
	for _, arg := range n.data.Bind {
		if n.code.Params[arg.Name] == nil {
			return fmt.Errorf("%q has no parameter %q", n.data.Name, arg.Name)
		}
		eval, err := p.compileAs(arg.Value, p.host.World.typeOf(n.code.Params[arg.Name]))
		if err != nil {
			return err
		}
		n.bindings = append(n.bindings, binding{eval: eval, cell: p.reserve(valueCells, 0)})
	}
	return nil
}

func (p *Program) bindAssignments(n *node) error {
	for _, arg := range n.data.Args {
		target := p.variables[arg.Name]
		eval, err := p.compileAs(arg.Value, expression{typ: target.Type})
		if err != nil {
			return err
		}
		n.assignments = append(n.assignments, assignment{target: target, eval: eval})
	}
	if p.updatesShared(n) {
		n.rule = (*Agent).update
	}
	return nil
}

func (p *Program) bindScores(n *node) error {
	for _, score := range n.data.Scores {
		rate, err := p.bindScore(score)
		if err != nil {
			return err
		}
		n.rivals = append(n.rivals, rival{rate: rate})
	}
	return nil
}

func (p *Program) bindScore(score blob.Score) (func(*Agent) float64, error) {
	if score.Scorer != "" {
		if p.host.Scorer == nil {
			return nil, fmt.Errorf("the host has no scorer %q", score.Scorer)
		}
		return p.host.Scorer(p, score.Scorer, score.Args)
	}
	eval, err := p.compileAs(score.Value, expression{typ: blob.TypeFloat})
	return func(a *Agent) float64 {
		if value, ok := a.evaluate(eval); ok {
			return value.X
		}
		return math.NaN()
	}, err
}
