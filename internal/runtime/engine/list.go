package engine

import "github.com/thicket/thicket/internal/runtime/engine/kernel"

// list collects rows in space from the stack. Whoever passes a list to a node
// leaves room in it for all the rows that the node is given.
type list struct {
	space []Row
	n     int
}

func (b *Block) list(room int) list { return list{space: take[Row](b, room+kernel.Pad)} }

func (l *list) rows() []Row { return l.space[:l.n] }

// since returns the rows added after the list had n.
func (l *list) since(n int) []Row { return l.space[n:l.n] }

func (l *list) free() []Row { return l.space[l.n:] }

func (l *list) push(r Row) {
	l.space[l.n] = r
	l.n++
}

func (l *list) add(rows []Row) { l.n += copy(l.space[l.n:], rows) }

// pushIf is push without a branch, for conditions that are hard to predict.
func (l *list) pushIf(r Row, keep bool) {
	l.space[l.n] = r
	l.n += one(keep)
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// divided accounts for a kernel that split total rows and gave the first list n.
func divided(first, second *list, total, n int) {
	first.n += n
	second.n += total - n
}

func splitFlags(rows []Row, flags []bool, yes, no *list) {
	divided(yes, no, len(rows), kernel.SplitFlags(rows, flags, yes.free(), no.free()))
}

func splitSpan(rows []Row, span kernel.Span, in, out *list) {
	divided(in, out, len(rows), kernel.SplitSpan(rows, span, in.free(), out.free()))
}

// find returns the positions of the rows whose cursor lies in span.
func (b *Block) find(rows []Row, span kernel.Span) []uint32 {
	found := take[uint32](b, len(rows))
	found = found[:kernel.FindSpan(rows, span, found[:cap(found)])]
	b.shrink(len(rows), len(found))
	return found
}

// shrink returns the unused end of the last slice taken, of four-byte elements.
func (b *Block) shrink(from, to int) { b.stack.top -= (from - to) >> 1 }

// starting returns the positions of the rows for which o is not running.
func (b *Block) starting(o *op, rows []Row) []uint32 { return b.find(rows, o.span.Complement()) }
