package typing

import (
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Bound is a tree as it fits a game.
type Bound struct {
	// Variables are the tree's, with every type decided.
	Variables []blob.Variable
	// Data has an element for each node. In its expressions:
	//
	//   - A word for a symbol or an enum's value is a constant, also under "with".
	//   - A case has the type of its switch's value. So has a constant of an OpIn,
	//     unless both are numbers.
	//   - The path of an OpField, OpResource or OpIndex lies at a fixed offset.
	//     Following an entity takes another OpField, and picking from a slice an OpIndex.
	Data []blob.Data

	tree   *blob.Tree
	usages map[string]*usage
	// These are filled when [Bound.Values] is first asked.
	values   map[string]params.Variable
	assigned map[string][]blob.Expr
	initial  map[string]blob.Value
}

// Problem is what keeps one node from running.
type Problem struct {
	Node int
	Err  error
}

// maxProblems bounds the search for suggestions in a tree that is for another game.
const maxProblems = 200

// binder fits one tree.
type binder struct {
	*Game
	tree   *blob.Tree
	types  map[string]blob.Type
	usages map[string]*usage
	// inferring says that types are still being decided, and problems do not count.
	inferring bool
	// guessing lets an operand take the type of what it meets.
	guessing bool
	changed  bool

	node     int
	problems []Problem
}

// Bind fits a tree to the game. Known, if it is set, gives the type that the
// game has for a variable, or auto. Bind leaves the names of leaves and their
// parameters to its caller. After a problem, the result is of no use.
func (g *Game) Bind(tree *blob.Tree, known func(blob.Variable) blob.Type) (*Bound, []Problem) {
	b := &binder{Game: g, tree: tree, types: map[string]blob.Type{}, usages: map[string]*usage{}}
	bound := &Bound{Variables: b.infer(known), Data: make([]blob.Data, tree.Len()), tree: tree, usages: b.usages}
	for b.node = 0; b.node < tree.Len() && len(b.problems) < maxProblems; b.node++ {
		n := tree.Node(b.node)
		bound.Data[b.node] = tree.Data(n.DataID)
		b.settings(kinds.Of(n.Type), &bound.Data[b.node])
	}
	return bound, b.problems
}

func (b *binder) report(err error) {
	if err != nil && !b.inferring {
		b.problems = append(b.problems, Problem{Node: b.node, Err: err})
	}
}

// settings resolves a node's data in place.
func (b *binder) settings(k *kinds.Kind, d *blob.Data) {
	for _, s := range k.Own {
		switch {
		case s.Type == kinds.Assign:
			b.assignments(d.Args)
		case s.Gives == kinds.Elements:
			b.elements(s, d)
		case s.Computed():
			b.computed(s, d)
		case s.Gives == kinds.Scalar && syntax.IsVector(b.types[d.As]):
			b.report(fmt.Errorf("%s cannot count permits per vector; give it a list of entities, numbers or symbols", k.Key))
		}
	}
	if k.Signal && d.As != "" {
		b.receive(d.As, b.signals[d.Name], "the signal "+d.Name)
	}
	if k.With {
		d.Args = b.withoutUnwanted(d.Name, d.Args)
		b.arguments(d.Name, d.Args, d.Bind)
	}
	if len(d.Scores) > 0 {
		b.scores(d.Scores)
	}
}

func (b *binder) computed(s *kinds.Setting, d *blob.Data) {
	want := term{typ: blob.Type(s.Want())}
	got := b.typed(kinds.At[blob.Expr](d, s.Slot), want)
	switch {
	case s.Ranged():
		b.typed(&d.Upper, want)
	case s.Gives == kinds.Scalar && syntax.IsVector(got.typ):
		b.report(fmt.Errorf("%s cannot take a vector", s.Key))
	case len(d.Cases) > 0:
		b.cases(d, got)
	}
}

// typed resolves an expression, if there is one, that must give the wanted type.
func (b *binder) typed(x *blob.Expr, want term) term {
	if x.Op == blob.OpNone {
		return term{}
	}
	written := *x
	resolved, got := b.value(written, want)
	switch {
	case want.typ.Accepts(got.typ):
	case written.Op == blob.OpVar:
		b.report(fmt.Errorf("%s has type %v, want %v", syntax.Var(written.Name), got.typ, want.typ))
	default:
		b.report(fmt.Errorf("the expression has type %v, want %v", got.typ, want.typ))
	}
	*x = resolved
	return got
}

func (b *binder) assignments(args []blob.Arg) {
	for i := range args {
		arg, before := &args[i], len(b.problems)
		got := b.typed(&arg.Value, b.variable(arg.Name))
		b.decide(arg.Name, got.typ)
		b.want(arg.Value, b.types[arg.Name])
		b.prefix(before, arg.Name)
	}
}

// prefix says what the problems from an index on are about.
func (b *binder) prefix(from int, about string) {
	for i := from; i < len(b.problems); i++ {
		b.problems[i].Err = fmt.Errorf("%s: %w", about, b.problems[i].Err)
	}
}

func (b *binder) elements(s *kinds.Setting, d *blob.Data) {
	written := d.Value
	list, element := b.list(written)
	d.Value = list
	if element == nil {
		return
	}
	if element.Type == "" {
		b.report(fmt.Errorf("%s cannot put the elements of %s in a variable: %s", s.Key, syntax.Format(written), readable))
	}
	b.receive(d.As, TypeNamed(element.Type), "an element of "+syntax.Format(written))
}

// receive checks that a variable can hold what a node writes to it.
func (b *binder) receive(variable string, t blob.Type, what string) {
	b.decide(variable, t)
	if !b.types[variable].Accepts(t) {
		b.report(fmt.Errorf("%s has type %v, but %s has type %v", what, t, syntax.Var(variable), b.types[variable]))
	}
}

func (b *binder) cases(d *blob.Data, subject term) {
	parent, seen := b.node, map[blob.Value]bool{}
	for i, child := range b.tree.Children(parent) {
		b.node = child
		for j, written := range d.Cases[i] {
			if b.guessing {
				b.want(d.Value, b.looksLike(syntax.Const(written)))
			}
			v, err := b.convert(written, subject)
			if err == nil && seen[v] {
				err = fmt.Errorf("%s is repeated", syntax.Plain(written))
			}
			if err != nil {
				b.report(fmt.Errorf("case: %w", err))
				continue
			}
			d.Cases[i][j], seen[v] = v, true
		}
	}
	b.node = parent
}

// withoutUnwanted drops the optional arguments for which a leaf has no parameter that takes a constant.
func (b *binder) withoutUnwanted(leaf string, with []blob.Arg) []blob.Arg {
	if l := b.leaves[leaf]; l == nil || l.Open {
		return with
	}
	return slices.DeleteFunc(with, func(arg blob.Arg) bool {
		if !params.IsOptional(arg.Value) {
			return false
		}
		p := b.param(leaf, arg.Name)
		return p.Name == "" || p.Var || p.Out
	})
}

func (b *binder) arguments(leaf string, with, bind []blob.Arg) {
	for i := range with {
		arg := &with[i]
		if p := b.param(leaf, arg.Name); p.Enum != "" && arg.Value.Op == blob.OpConst {
			var err error
			arg.Value.Const, err = b.convert(arg.Value.Const, term{typ: blob.TypeInt, enum: p.Enum})
			if err != nil {
				b.report(fmt.Errorf("parameter %q: %w", arg.Name, err))
			}
		}
	}
	for i := range bind {
		p, before := b.param(leaf, bind[i].Name), len(b.problems)
		b.typed(&bind[i].Value, term{typ: variableType(p), enum: p.Enum})
		if p.Shape != nil && variableType(p) == blob.TypeAuto {
			b.report(errors.New("no expression gives its type, so it takes a constant under with"))
		}
		b.prefix(before, fmt.Sprintf("parameter %q", bind[i].Name))
	}
}

func (b *binder) scores(scores []blob.Score) {
	// A score decides no variable's type.
	if b.inferring {
		return
	}
	parent := b.node
	for i, child := range b.tree.Children(parent) {
		b.node = child
		b.typed(&scores[i].Value, term{typ: blob.TypeFloat})
		b.arguments(scores[i].Scorer, scores[i].Args, nil)
	}
	b.node = parent
}
