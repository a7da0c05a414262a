// Package resolve binds the names in a tree to a game: its leaves, members, shared
// variables and semaphores. The result is plain data for package compile. A running
// game is one [Game], and the source code that thicket generate reads is another.
package resolve

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/typing"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Game is what a tree is bound to.
type Game interface {
	// Leaf binds a node's leaf or scorer.
	Leaf(Site) (*program.Leaf, error)
	// Member resolves a path such as "Health.HP", of the agent or of another entity.
	Member(path string, other bool) (*value.Member, error)
	// Resource resolves a path such as "Weather.Night".
	Resource(path string) (*value.Member, error)
	// Shared returns the storage of a shared variable.
	Shared(v blob.Variable) (*value.Shared, error)
	// Semaphore returns the one of that name. A limit above 0 is the constant that the tree gives it.
	Semaphore(name string, limit int64) (*value.Semaphore, error)
	// Constant reads a constant under "with" as a value of a type.
	Constant(x blob.Expr, t blob.Type) (blob.Value, error)
	// SignalType returns the type of a signal's value, or auto if it carries none.
	SignalType(name string) blob.Type
}

// Site is a place where a tree calls a leaf.
type Site struct {
	Node int
	// Kind is that of the node, or KindUtility for a scorer.
	Kind  blob.Kind
	Name  string
	Force bool
	Args  []Arg
}

// Arg is a parameter as the tree gives it.
type Arg struct {
	Name string
	// Value is a constant, unless there is a Variable. For an expression under "bind" that is
	// a hidden one, which the game turns from an int into a float if the parameter is one.
	Value    blob.Expr
	Variable *value.Variable
}

type resolver struct {
	Game
	program   *program.Program
	variables map[string]*value.Variable
	// saved is set for [Saved], and unfit then holds the nodes whose expressions no longer fit.
	saved    *program.Facts
	unfit    map[int]bool
	problems []error
}

// Tree binds a tree, given what the type checker made of it. The error lists every
// problem, each with its position.
func Tree(tree *blob.Tree, bound *typing.Bound, misfits []typing.Problem, game Game) (*program.Program, error) {
	r := &resolver{Game: game}
	r.begin(tree, bound)
	if len(misfits) > 0 {
		r.diagnose(bound, misfits)
	} else {
		r.settleAll(bound)
	}
	return r.program, errors.Join(r.problems...)
}

// Saved is [Tree] for one that was saved with some facts, in a game that may have
// changed since. An expression that no longer fits has no value.
func Saved(tree *blob.Tree, bound *typing.Bound, misfits []typing.Problem, game Game, facts *program.Facts) (*program.Program, error) {
	if !slices.EqualFunc(bound.Variables, facts.Variables, func(v blob.Variable, t blob.Type) bool { return v.Default.Type == t }) {
		return nil, errors.New("its variables cannot have the types that the save gives them")
	}
	r := &resolver{Game: game, saved: facts, unfit: map[int]bool{}}
	for _, problem := range misfits {
		r.unfit[problem.Node] = true
	}
	for i := 0; len(misfits) > 0 && i < tree.Len(); i++ {
		// The type checker leaves the rest of a tree out after many problems.
		written := tree.Data(tree.Node(i).DataID)
		if r.unfit[i] || reflect.ValueOf(bound.Data[i]).IsZero() && !reflect.ValueOf(written).IsZero() {
			bound.Data[i], r.unfit[i] = written, true
		}
	}
	r.begin(tree, bound)
	r.settleAll(bound)
	r.program.Timed = facts.Timed
	return r.program, errors.Join(r.problems...)
}

func (r *resolver) begin(tree *blob.Tree, bound *typing.Bound) {
	r.program, r.variables = &program.Program{Tree: tree, Nodes: make([]program.Node, tree.Len())}, map[string]*value.Variable{}
	r.link(0, nil)
	for _, declared := range bound.Variables {
		v := &value.Variable{Name: declared.Name, Type: declared.Default.Type, Default: value.OfConstant(declared.Default)}
		r.program.Variables, r.variables[v.Name] = append(r.program.Variables, v), v
		if declared.Shared {
			var err error
			v.Shared, err = r.Shared(declared)
			r.report(&r.program.Nodes[0], err)
		}
	}
}

// link builds the nodes of a subtree, without their settings.
func (r *resolver) link(index int, parent *program.Node) *program.Node {
	tree, n := r.program.Tree, &r.program.Nodes[index]
	baked := tree.Node(index)
	*n = program.Node{Kind: baked.Type, Index: uint16(index), End: uint16(index + 1), Parent: parent}
	n.Weight = baked.Weight
	for next := baked.ChildStart; next != blob.None; next = tree.Node(int(next)).NextSibling {
		child := r.link(int(next), n)
		n.Children, n.End = append(n.Children, child), child.End
	}
	return n
}

func (r *resolver) settleAll(bound *typing.Bound) {
	for i := range r.program.Nodes {
		r.settle(&r.program.Nodes[i], bound.Data[i])
	}
}

func (r *resolver) report(n *program.Node, err error) {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range several.Unwrap() {
			r.report(n, err)
		}
	} else if err != nil {
		err = fmt.Errorf("%s: %w", program.Where(r.program.Tree, int(n.Index)), err)
		// A node may make one mistake in several of its expressions.
		if last := len(r.problems) - 1; last < 0 || r.problems[last].Error() != err.Error() {
			r.problems = append(r.problems, err)
		}
	}
}

// diagnose is for a tree that does not fit the game. It adds the mistakes in calls
// of leaves to the type checker's, so that one error lists both kinds.
func (r *resolver) diagnose(bound *typing.Bound, misfits []typing.Problem) {
	byNode := map[int][]error{}
	for _, problem := range misfits {
		byNode[problem.Node] = append(byNode[problem.Node], problem.Err)
	}
	for i, data := range bound.Data {
		n := &r.program.Nodes[i]
		r.report(n, errors.Join(byNode[i]...))
		if kinds.Of(n.Kind).Calls != nil && data.Name != "" {
			r.leaf(n, Site{Kind: n.Kind, Name: data.Name, Args: r.args(data.Args)})
		}
		for child, score := range data.Scores {
			if score.Scorer != "" {
				r.leaf(n.Children[child], Site{Kind: blob.KindUtility, Name: score.Scorer, Args: r.args(score.Args)})
			}
		}
	}
}

// Variable implements [eval.Scope].
func (r *resolver) Variable(name string) *value.Variable { return r.variables[name] }

// Condition binds a test that is not part of the tree, such as that of a breakpoint.
func Condition(p *program.Program, test blob.Expr, game Game) (*eval.Expr, error) {
	r := &resolver{Game: game, variables: map[string]*value.Variable{}}
	for _, v := range p.Variables {
		r.variables[v.Name] = v
	}
	return eval.Build(test, r)
}
