package vm

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// switchCase leads from a value to the position of a child.
type switchCase struct {
	word  uint64
	child int
}

// caseWord returns one word for all the values that are equal.
func caseWord(v value, t blob.Type) uint64 {
	if t == blob.TypeFloat {
		return math.Float64bits(v.float() + 0) // the sum is never -0
	}
	return v.x
}

func (c *compiler) choose(n *node, data blob.Data) (err error) {
	n.reactive = data.Reactive
	c.whileTicking(scalar(2, Unsigned), &n.pick)
	n.test, err = c.expression(n, data.Value, blob.TypeAuto)
	if err != nil {
		return err
	}
	for child, constants := range data.Cases {
		for _, constant := range constants {
			x := &expr{op: blob.OpConst, typ: constant.Type, constant: valueOf(constantWords(constant))}
			matchPrecision(n.test, x)
			n.cases = append(n.cases, switchCase{word: caseWord(x.constant, x.typ), child: child})
		}
	}
	slices.SortStableFunc(n.cases, func(a, b switchCase) int { return cmp.Compare(a.word, b.word) })
	n.otherwise = len(n.children) - one(len(data.Cases[len(n.children)-1]) == 0)
	return nil
}

// choose lowers a switch.
func (l *lowering) choose(n *node, to exits) address {
	entries := l.children(n, to)
	picked := l.dispatch(n, append(slices.Clone(entries), to.failure))
	pick := l.keepAwakeFor(n, n.test, l.move(n, func(b *Block, r Row) Row {
		child := b.matchCase(n, r)
		if n.contains(r.Cursor()) && (child == len(n.children) || !n.children[child].contains(r.Cursor())) {
			r = b.halt(r, n.index)
		}
		*field[uint16](b, r, n.pick) = uint16(child)
		return r
	}, picked))
	switch {
	case !n.reactive:
		return l.resume(n, entries, pick)
	case n.shields:
		return l.unlessShielded(n, l.resume(n, entries, pick), pick)
	}
	return pick
}

// matchCase returns the position of the child for the row's value, or else their number.
func (b *Block) matchCase(n *node, r Row) int {
	v, ok := n.test.eval(b, r)
	if !ok {
		return len(n.children)
	}
	i, found := slices.BinarySearchFunc(n.cases, caseWord(v, n.test.typ), func(c switchCase, word uint64) int {
		return cmp.Compare(c.word, word)
	})
	if !found {
		return n.otherwise
	}
	return n.cases[i].child
}

// A restart_on keeps in node.at the value with which its child started.
func (c *compiler) restartOn(n *node, data blob.Data) (err error) {
	n.test, err = c.expression(n, data.Value, c.storedType(n, 0))
	if err == nil {
		c.whileRunning(n, ShapeOf(n.test.typ), &n.at)
	}
	return err
}

func (l *lowering) restartOn(n *node, to exits) address {
	child, t := l.node(n.children[0], to), n.test.typ
	note := func(b *Block, r Row) bool {
		v, ok := n.test.eval(b, r)
		v.store(unsafe.Add(b.Record(r), n.at), t)
		return ok
	}
	unchanged := func(b *Block, r Row) bool {
		v, ok := n.test.eval(b, r)
		return ok && same(v, loadValue(unsafe.Add(b.Record(r), n.at), t), t)
	}
	start := l.decide(n, note, l.halt(n, n.descendants(), child), l.halt(n, n.descendants(), to.failure))
	entry := l.keepAwakeFor(n, n.test, l.unlessRunning(n, l.decide(n, unchanged, child, start), start))
	if n.shields {
		return l.unlessShielded(n, child, entry)
	}
	return entry
}

// same is equality, except that NaN is the same as itself.
func same(v, w value, t blob.Type) bool {
	if v == w || t != blob.TypeFloat && width(t) == 1 {
		return v == w
	}
	vx, vy, vz := v.axes()
	wx, wy, wz := w.axes()
	return cmp.Or(cmp.Compare(vx, wx), cmp.Compare(vy, wy), cmp.Compare(vz, wz)) == 0
}
