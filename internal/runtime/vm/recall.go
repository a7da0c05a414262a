package vm

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/typing"
)

// past is what a compiler knows of a tree that a save has brought along.
type past struct {
	*Facts
	// unfit holds the nodes whose expressions no longer fit the game.
	unfit map[int]bool
}

// Recall is [Compile] for a tree that was saved with some facts, in a game that may
// have changed since. The program has the storage that the save describes. It serves
// to read agents, and to halt or move them, and must never be ticked.
//
// An expression that no longer fits has no value. In the place of a leaf that is
// gone stands one that does nothing: an action succeeds, so that a clean-up goes on.
func Recall(tree *blob.Tree, bound *typing.Bound, misfits []typing.Problem, binder Binder, facts *Facts) (*Program, error) {
	if !slices.EqualFunc(bound.Variables, facts.Variables, func(v blob.Variable, t blob.Type) bool { return v.Default.Type == t }) {
		return nil, errors.New("its variables cannot have the types that the save gives them")
	}
	old := &past{Facts: facts, unfit: map[int]bool{}}
	for _, problem := range misfits {
		old.unfit[problem.Node] = true
	}
	for i := 0; len(misfits) > 0 && i < tree.Len(); i++ {
		// The type checker leaves the rest of a tree out after many problems.
		written := tree.Data(tree.Node(i).DataID)
		if old.unfit[i] || reflect.ValueOf(bound.Data[i]).IsZero() && !reflect.ValueOf(written).IsZero() {
			bound.Data[i], old.unfit[i] = written, true
		}
	}
	return compile(tree, bound, nil, binder, old)
}

// storedType returns the type that the save gives one of n's expressions, or else auto.
func (c *compiler) storedType(n *node, i int) blob.Type {
	if c.past == nil || i >= len(c.past.Nodes[int(n.index)].Types) {
		return blob.TypeAuto
	}
	return c.past.Nodes[int(n.index)].Types[i]
}

// opVoid has no value.
const opVoid blob.Op = 0xFE

// recallExpression is subexpression, with one that has no value for what does not fit.
func (c *compiler) recallExpression(n *node, e blob.Expr, want blob.Type) *expr {
	if !c.past.unfit[int(n.index)] {
		if x, err := c.subexpression(e); err == nil && want.Accepts(x.typ) {
			return x
		}
	}
	return &expr{
		op: opVoid, typ: max(want, blob.TypeBool), fallible: true, member: &Member{},
		locate: func(*Block, Row) unsafe.Pointer { return nil },
	}
}

// recallLeaf returns a leaf with the saved storage, given the game's or nil.
func (c *compiler) recallLeaf(n *node, kind blob.Kind, leaf *Leaf) *Leaf {
	if kind == blob.KindUtility {
		if leaf == nil {
			leaf = &Leaf{Score: func(Agent) float64 { return math.NaN() }}
		}
		return leaf
	}
	saved := c.past.Nodes[int(n.index)]
	for i, hidden := range n.hidden {
		if t := c.storedType(n, i); t != blob.TypeAuto {
			hidden.variable.Type = t
		}
	}
	if leaf == nil || (leaf.facts().LeafOptions ^ saved.LeafOptions).has(LeafActs|LeafKeepsMemory) {
		leaf = standIn(kind, saved.has(LeafActs))
	}
	now := leaf.facts()
	if !saved.has(LeafActs) || !leaf.changed && now.LeafOptions == saved.LeafOptions && sameMemory(saved.Memory, now.Memory) {
		return leaf
	}
	leaf.changed, leaf.Memory = true, recallMemory(saved.Memory, now.Memory, leaf.Memory)
	leaf.KeepMemory, leaf.Concurrent = saved.has(LeafKeepsMemory), saved.has(LeafConcurrent)
	leaf.Timed = leaf.Timed || saved.has(LeafTimed)
	return leaf
}

func standIn(kind blob.Kind, acts bool) *Leaf {
	switch {
	case kind == blob.KindCustom:
		return &Leaf{changed: true, Parent: func(Children) Status { return Success }}
	case acts:
		return &Leaf{changed: true, Act: func(Agent) Status { return Success }}
	}
	return &Leaf{changed: true, Test: func(Agent) bool { return false }}
}

// recallMemory returns a leaf's memory with the saved fields in place of its own, so
// that its end hook finds those that still have their name. The others share a spare word.
func recallMemory(saved, now []MemoryField, own Shape) Shape {
	places := map[MemoryField][]Field{}
	for i, f := range now {
		places[f] = append(places[f], own.Fields[i])
	}
	spare := (own.Size + 7) &^ 7
	shape := Shape{Size: spare + 8, Align: 8}
	for _, f := range saved {
		field := Field{Offset: spare, Size: 8, Class: f.Class}
		if f.Class == Bool {
			field.Size = 1
		}
		if left := places[f]; len(left) > 0 {
			field, places[f] = left[0], left[1:]
		}
		shape.Fields = append(shape.Fields, field)
	}
	return shape
}

// giveClock gives a timed action its clock, which is not read from a save that lacks it.
func (c *compiler) giveClock(n *node) {
	if c.past == nil || c.past.Nodes[int(n.index)].has(LeafTimed) {
		c.whileRunning(n, runClockShape, &n.leaf.clock)
	} else {
		c.layout.place(runClockShape, false, &n.leaf.clock)
	}
}
