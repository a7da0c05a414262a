package reference

import (
	"errors"
	"fmt"
	"math"

	"github.com/thicket/thicket/blob"
)

// Program is a tree that is bound to a host, with the state of its agents.
type Program struct {
	system    *System
	host      Host
	nodes     []node
	variables map[string]*Variable
	keyed     map[key]int
	// initial holds the cells of a new agent.
	initial []int64

	headers []header
	marks   []uint16
	cells   []int64
	free    []Slot
	view    Agent
}

// key names a cell that several nodes share.
type key struct {
	kind blob.Kind
	name string
}

const signalKey = blob.KindSignal

// node is a [blob.Node] with everything resolved.
type node struct {
	kind     blob.Kind
	rule     rule
	index    int
	cell     int
	children []*node
	// shields are the uninterruptible nodes of this subtree.
	shields []*node
	code    Leaf
	// result is what an always gives, or the result of a child on which a
	// composite goes on or a loop repeats.
	result       Status
	value, upper setting
	weight       float64
	check        evaluator

	data        blob.Data
	assignments []assignment
	rivals      []rival
	resets      []int
	semaphore   semaphore
	driver      Children
}

// Add binds a tree to a host.
func (s *System) Add(tree *blob.Tree, host Host) (*Program, error) {
	p := &Program{system: s, host: host, nodes: make([]node, tree.Len()), variables: map[string]*Variable{}, keyed: map[key]int{}}
	p.view = Agent{program: p, doomed: make([]*node, 0, blob.MaxDepth)}
	for _, v := range tree.Variables() {
		p.declare(v)
	}
	p.inferTypes(tree)
	for i := tree.Len() - 1; i >= 0; i-- {
		p.link(tree, i)
	}
	var problems []error
	for i := range p.nodes {
		if err := p.configure(&p.nodes[i]); err != nil {
			problems = append(problems, fmt.Errorf("tree %q, node %d: %w", tree.Name(), i, err))
		}
		p.nodes[i].rule = ruleOf(&p.nodes[i])
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	return p, nil
}

// link fills in node i, whose children are linked already.
func (p *Program) link(tree *blob.Tree, i int) {
	baked, n := tree.Node(i), &p.nodes[i]
	*n = node{kind: baked.Type, index: i, weight: baked.Weight, data: tree.Data(baked.DataID)}
	if n.kind == blob.KindUninterruptible {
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

// keyedCell returns the cell of the nodes of a kind that share a name. Without
// a name it returns a new one.
func (p *Program) keyedCell(kind blob.Kind, name string) int {
	cell, known := p.keyed[key{kind, name}]
	if !known || name == "" {
		cell = p.reserve(1, 0)
		if kind == blob.KindCooldown {
			p.initial[cell] = never
		}
		p.keyed[key{kind, name}] = cell
	}
	return cell
}

var results = map[string]Status{"success": Success, "failure": Failure, "running": Running}

func (p *Program) configure(n *node) (err error) {
	n.value, n.upper, n.result = p.setting(n.data.Value), p.setting(n.data.Upper), Success
	switch n.kind {
	case blob.KindCondition, blob.KindAction, blob.KindLeaf, blob.KindCustom:
		return p.bindLeaf(n)
	case blob.KindAlways:
		n.result = results[n.data.Name]
	case blob.KindSelector, blob.KindReactiveSelector:
		n.result = Failure
	case blob.KindRandomSelector:
		n.result = Failure
		fallthrough
	case blob.KindRandomSequence:
		n.cell = p.reserve(bitsetCells(len(n.children)), 0)
	case blob.KindRetry:
		n.result = Failure
		fallthrough
	case blob.KindRepeat, blob.KindWait, blob.KindTimeout, blob.KindTimer, blob.KindDelay:
		n.cell = p.reserve(1, 0)
	case blob.KindParallel:
		n.cell = p.reserve(2, 0)
	case blob.KindGuard:
		if n.value.given {
			n.cell = p.reserve(2, never)
		}
	case blob.KindSignal, blob.KindWaitFor:
		n.cell = p.keyedCell(signalKey, n.data.Name)
	case blob.KindCooldown, blob.KindLimit:
		n.cell = p.keyedCell(n.kind, n.data.Name)
	case blob.KindReset:
		n.resets = []int{p.keyedCell(blob.KindCooldown, n.data.Name), p.keyedCell(blob.KindLimit, n.data.Name)}
	case blob.KindCheck:
		n.check, err = p.compileAs(n.data.Value, blob.TypeBool)
	case blob.KindSet:
		return p.bindAssignments(n)
	case blob.KindUtility:
		return p.bindScores(n)
	case blob.KindSemaphore:
		p.bindSemaphore(n)
	case blob.KindRequestState, blob.KindInState, blob.KindWaitState:
		return fmt.Errorf("%s needs a body state machine, which the interpreter lacks", n.kind)
	}
	return err
}

func (p *Program) bindLeaf(n *node) (err error) {
	if p.host.Leaf == nil {
		return fmt.Errorf("the host has no leaf %q", n.data.Name)
	}
	if n.code, err = p.host.Leaf(p, n.data.Name, n.data.Args); err != nil {
		return err
	}
	if n.kind == blob.KindLeaf {
		if n.kind = blob.KindAction; n.code.Test != nil {
			n.kind = blob.KindCondition
		}
	}
	if n.kind == blob.KindCondition && n.code.Test == nil || n.kind == blob.KindAction && n.code.Act == nil ||
		n.kind == blob.KindCustom && n.code.Parent == nil {
		return fmt.Errorf("%q is no %s", n.data.Name, n.kind)
	}
	n.cell = p.reserve(n.code.Memory, 0)
	n.driver = Children{Agent: &p.view, parent: n}
	return nil
}

func (p *Program) bindAssignments(n *node) error {
	for _, arg := range n.data.Args {
		target := p.variables[arg.Name]
		eval, err := p.compileAs(arg.Value, target.Type)
		if err != nil {
			return err
		}
		n.assignments = append(n.assignments, assignment{target: target, eval: eval})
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
	eval, err := p.compileAs(score.Value, blob.TypeFloat)
	return func(a *Agent) float64 {
		if value, ok := a.evaluate(eval); ok {
			return value.X
		}
		return math.NaN()
	}, err
}
