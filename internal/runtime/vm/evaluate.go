package vm

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// evaluator computes an expression for one agent. It reports false if there is
// no value, as when the expression reads an entity that is gone.
type evaluator func(*Block, Row) (value.Value, bool)

// evaluator builds that of x, or nil for nil. Faults are n's.
func (t *Tree) evaluator(n *program.Node, x *eval.Expr) evaluator {
	if x == nil {
		return nil
	}
	arg := func(i int) evaluator { return t.evaluator(n, x.Args[i]) }
	switch x.Op {
	case blob.OpConst:
		constant := x.Constant
		return func(*Block, Row) (value.Value, bool) { return constant, true }
	case eval.OpVoid:
		return func(*Block, Row) (value.Value, bool) { return value.Value{}, false }
	case blob.OpVar:
		return variableEvaluator(x.Variable)
	case blob.OpNow:
		return func(b *Block, _ Row) (value.Value, bool) { return value.OfInt(b.Now), true }
	case blob.OpSelf:
		return self
	case blob.OpField, blob.OpResource, blob.OpIndex, blob.OpHas, blob.OpTarget, blob.OpLen, blob.OpAlive:
		return t.worldEvaluator(n, x)
	case blob.OpAnd:
		return shortCircuit(arg(0), arg(1), 0)
	case blob.OpOr:
		return shortCircuit(arg(0), arg(1), 1)
	case blob.OpCond:
		return conditional(arg(0), arg(1), arg(2))
	case blob.OpClamp:
		return t.evaluator(n, eval.Apply(blob.OpMin, x.Type, eval.Apply(blob.OpMax, x.Type, x.Args[:2]...), x.Args[2]))
	case blob.OpList:
		plane := binary(arg(0), arg(1), func(a, b value.Value) value.Value { return value.Value{X: a.X, Y: b.X} })
		if len(x.Args) == 2 {
			return plane
		}
		return binary(plane, arg(2), func(a, b value.Value) value.Value { return value.Value{X: a.X, Y: a.Y, Z: b.X} })
	}
	if len(x.Args) == 1 || x.Op == blob.OpIn || x.Op == blob.OpCurve {
		return unary(arg(0), x.Unary())
	}
	left, right := x.Operands()
	if right.Op == blob.OpConst {
		return withConstant(t.evaluator(n, left), right.Constant, x.Binary())
	}
	return binary(t.evaluator(n, left), t.evaluator(n, right), x.Binary())
}

func self(b *Block, r Row) (value.Value, bool) { return value.Value{X: b.State(r).Owner.Bits()}, true }

//go:noinline
func variableEvaluator(v *value.Variable) evaluator {
	offset := v.Offset
	if v.Shared == nil && v.Size() == 8 && v.Type != blob.TypeEntity {
		return func(b *Block, r Row) (value.Value, bool) {
			return value.Value{X: *value.Within[uint64](b.Record(r), offset)}, true
		}
	}
	return func(b *Block, r Row) (value.Value, bool) { return v.Load(b.Record(r)), true }
}

// shortCircuit is and or or: the right side counts unless the left gives decisive.
//
//go:noinline
func shortCircuit(left, right evaluator, decisive uint64) evaluator {
	return func(b *Block, r Row) (value.Value, bool) {
		v, ok := left(b, r)
		if !ok || v.X == decisive {
			return v, ok
		}
		return right(b, r)
	}
}

//go:noinline
func conditional(test, then, otherwise evaluator) evaluator {
	return func(b *Block, r Row) (value.Value, bool) {
		switch v, ok := test(b, r); {
		case !ok:
			return v, false
		case v.X != 0:
			return then(b, r)
		}
		return otherwise(b, r)
	}
}

//go:noinline
func unary(arg evaluator, fn eval.Unary) evaluator {
	return func(b *Block, r Row) (value.Value, bool) {
		v, ok := arg(b, r)
		if !ok {
			return v, false
		}
		return fn(v), true
	}
}

//go:noinline
func withConstant(left evaluator, right value.Value, fn eval.Binary) evaluator {
	return func(b *Block, r Row) (value.Value, bool) {
		v, ok := left(b, r)
		return fn(v, right), ok
	}
}

//go:noinline
func binary(left, right evaluator, fn eval.Binary) evaluator {
	return func(b *Block, r Row) (value.Value, bool) {
		v, ok := left(b, r)
		if !ok {
			return v, false
		}
		w, ok := right(b, r)
		return fn(v, w), ok
	}
}

// formulas holds the evaluators that a node's steps need.
type formulas struct {
	list           list
	where, by, max evaluator
	// callee gives the name of the tree that a run node calls, and arguments has an element for each of the node's.
	callee    evaluator
	arguments []evaluator
	// assignments are those of a set.
	assignments []assignment
	accumulates bool
}

type assignment struct {
	to   *value.Variable
	from evaluator
}

// formulasOf returns nil for a node whose steps evaluate nothing.
func (t *Tree) formulasOf(n *program.Node) *formulas {
	if n.Element == nil && n.Max == nil && n.Call == 0 && n.Assignments == nil {
		return nil
	}
	f := &formulas{max: t.evaluator(n, n.Max), assignments: t.assignments(n, n.Assignments), accumulates: n.Accumulates()}
	if n.Element != nil {
		f.list, f.where = t.list(n, n.Value), t.evaluator(n, n.Where)
		f.by = t.evaluator(n, cmp.Or(n.By, eval.Constant(blob.TypeFloat, value.Value{})))
	}
	if n.Call != 0 {
		f.callee = t.evaluator(n, n.Value)
	}
	for _, arg := range n.Arguments {
		f.arguments = append(f.arguments, t.evaluator(n, arg.From))
	}
	return f
}

func (t *Tree) assignments(n *program.Node, all []program.Assignment) (linked []assignment) {
	for _, a := range all {
		linked = append(linked, assignment{to: a.To, from: t.evaluator(n, a.From)})
	}
	return linked
}

// assigner carries out an OpAssign.
func (t *Tree) assigner(n *program.Node, all []program.Assignment) decision {
	linked := t.assignments(n, all)
	return func(b *Block, r Row) bool { return assign(b, r, linked) }
}

// assign evaluates everything before it stores anything, and stores nothing if a value is missing.
func assign(b *Block, r Row, all []assignment) bool {
	first := all[0]
	v, ok := first.from(b, r)
	if !ok || len(all) > 1 && !assign(b, r, all[1:]) {
		return false
	}
	v.Store(unsafe.Add(b.Record(r), first.to.Offset), first.to.Type)
	return true
}

// scorer carries out an OpScore. A score without a value is NaN.
func (t *Tree) scorer(n *program.Node, cell uint32) effect {
	by := t.evaluator(n, n.Score)
	if by == nil {
		by = func(b *Block, r Row) (value.Value, bool) { return value.OfFloat(Rules{b}.Score(r, n)), true }
	}
	return func(b *Block, r Row) Row {
		v, ok := by(b, r)
		if !ok {
			v = value.OfFloat(math.NaN())
		}
		*value.Within[uint64](b.Record(r), cell) = v.X
		b.Trace.scored(n, v.Float())
		return r
	}
}

// Score calls the scorer of a utility's child. A fault gives NaN.
func (t Rules) Score(r Row, n *program.Node) (score float64) {
	defer func() {
		if cause := recover(); cause != nil {
			t.b.panicked(n, r, cause, 1, false)
			score = math.NaN()
		}
	}()
	leaf := t.b.scope.tree.Code[n.Scorer.Number]
	return leaf.Score(t.b.agent(leaf, &leaf.Params, r))
}
