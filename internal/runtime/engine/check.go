package engine

import "github.com/thicket/thicket/blob"

// assignment is one key of a set node.
type assignment struct {
	variable *Variable
	value    *expr
}

// prepare reports whether the block has the components that x reads. If not,
// that is a fault of o.
func (b *Block) prepare(o *op, x *expr, rows []Row) bool {
	if x.worldly {
		b.stir(rows)
	}
	for _, member := range x.reads {
		if b.Columns[member.Column] == nil {
			if b.unreported(o) {
				b.fault(o, rows[0], member.Missing, nil)
			}
			return false
		}
	}
	return true
}

func (b *Block) check(o *op, rows []Row, s, f *list) {
	if b.prepare(o, o.test, rows) {
		b.splitBy(o.test, rows, s, f)
	} else {
		f.add(rows)
	}
}

// splitBy divides rows by a boolean expression. Logic routes lists as the
// composites do, so the right side sees only the rows that need it.
func (b *Block) splitBy(x *expr, rows []Row, yes, no *list) {
	if len(rows) == 0 {
		return
	}
	top := b.stack.top
	switch {
	case x.fused != nil:
		b.splitRange(x.fused, rows, yes, no)
	case x.op == blob.OpNot && !x.fallible:
		b.splitBy(x.args[0], rows, no, yes)
	case x.op == blob.OpAnd:
		open := b.list(len(rows))
		b.splitBy(x.args[0], rows, &open, no)
		b.splitBy(x.args[1], open.rows(), yes, no)
	case x.op == blob.OpOr && !x.args[0].fallible:
		open := b.list(len(rows))
		b.splitBy(x.args[0], rows, yes, &open)
		b.splitBy(x.args[1], open.rows(), yes, no)
	default:
		flags := b.voids(len(rows))
		for i, word := range b.eval(x, rows, flags) {
			flags[i] = word&^uint64(one(flags[i])) != 0
		}
		splitFlags(rows, flags, yes, no)
	}
	b.stack.top = top
}

func (b *Block) set(o *op, rows []Row, s, f *list) {
	b.stir(rows)
	n, total := len(rows), 0
	for _, a := range o.assigns {
		if !b.prepare(o, a.value, rows) {
			f.add(rows)
			return
		}
		total += width(a.value.typ)
	}
	void, values := b.voids(n), take[uint64](b, total*n)
	rest := values
	for _, a := range o.assigns {
		top := b.stack.top
		rest = rest[copy(rest, b.eval(a.value, rows, void)):]
		b.stack.top = top
	}
	for _, a := range o.assigns {
		for axis := range width(a.value.typ) {
			for i, r := range rows {
				if !void[i] {
					storeWord(b.Target(a.variable, r), a.value.typ, axis, values[i])
				}
			}
			values = values[n:]
		}
	}
	splitFlags(rows, void, f, s)
}
