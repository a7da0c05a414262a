package vm

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Lucky draws, and wins with a probability.
func (t Rules) Lucky(r Row, chance float64) bool { return t.b.State(r).Random.Float64() < chance }

// DrawAmount draws from n's range, both of whose ends count.
func (t Rules) DrawAmount(r Row, n *program.Node) {
	record := t.b.Record(r)
	low, high := n.Range(record)
	*value.Within[int64](record, n.Drawn.Offset) = low + int64(t.b.State(r).Random.Below(uint64(high-low)+1))
}

// DrawChild picks a child by weight, or their number if none is left. If n notes which
// it has tried, it leaves those out, and adds its pick.
func (t Rules) DrawChild(r Row, n *program.Node) {
	record := t.b.Record(r)
	var tried value.Bits
	if n.Tried != 0 {
		tried = value.BitsAt(record, n.Tried)
	}
	share := func(child int) float64 {
		if tried.Has(child) {
			return 0
		}
		return n.Children[child].Weight
	}
	total, pick := 0.0, len(n.Children)
	for i := range n.Children {
		total += share(i)
	}
	if total > 0 {
		// The conversion stops a fused multiply-add, which rounds differently.
		point := float64(t.b.State(r).Random.Float64() * total)
		for i := 0; i < len(n.Children) && point >= 0; i++ {
			if weight := share(i); weight > 0 {
				pick, point = i, point-weight
			}
		}
	}
	try(n, record, pick, tried)
}

// try makes a child the pick, and notes that it was tried.
func try(n *program.Node, record unsafe.Pointer, child int, tried value.Bits) {
	if *value.Within[uint16](record, n.Pick) = uint16(child); child < len(n.Children) {
		tried.Add(child)
	}
}

// ForgetTried empties the set of the children that n has tried.
func (t Rules) ForgetTried(r Row, n *program.Node) {
	clear(value.BytesAt(t.b.Record(r), n.Tried, value.BitsSize(len(n.Children))))
}

// TryRunning picks the child that is running.
func (t Rules) TryRunning(r Row, n *program.Node) {
	record := t.b.Record(r)
	try(n, record, n.PositionOf(r.Cursor()), value.BitsAt(record, n.Tried))
}

// TryBest picks the child with the best score that has not been tried, or else their number.
func (t Rules) TryBest(r Row, n *program.Node) {
	record := t.b.Record(r)
	margin := n.Amount.Plain(record).Float()
	if !(margin >= 0) {
		margin = 0 // no constant is negative or NaN
	}
	scores, tried := unsafe.Slice(value.Within[float64](record, n.Scores), len(n.Children)), value.BitsAt(record, n.Tried)
	none := len(n.Children)
	best, running := none, none
	for i, child := range n.Children {
		switch {
		case tried.Has(i):
		case child.Contains(r.Cursor()):
			running = i
		case best == none || eval.Math{}.Leads(scores[i], scores[best], 0):
			best = i
		}
	}
	if running != none && (best == none || !eval.Math{}.Leads(scores[best], scores[running], margin)) {
		best = running
	}
	try(n, record, best, tried)
}

// MatchCase picks the child for n's value.
func (t Rules) MatchCase(r Row, n *program.Node) {
	record, child := t.b.Record(r), n.Otherwise
	byKey := func(c program.Case, key uint64) int { return cmp.Compare(c.Key, key) }
	if i, found := slices.BinarySearchFunc(n.Cases, n.Amount.Plain(record).Key(n.Amount.Type), byKey); found {
		child = n.Cases[i].Child
	}
	*value.Within[uint16](record, n.Pick) = uint16(child)
}

// LeaveCase halts the child that runs, unless it is the pick.
func (t Rules) LeaveCase(r Row, n *program.Node) Row {
	pick := int(*value.Within[uint16](t.b.Record(r), n.Pick))
	if n.Contains(r.Cursor()) && (pick == len(n.Children) || !n.Children[pick].Contains(r.Cursor())) {
		return t.b.halt(r, n.Index)
	}
	return r
}

// Unchanged reports whether n's value is the one that it has noted.
func (t Rules) Unchanged(r Row, n *program.Node) bool {
	record := t.b.Record(r)
	return n.Amount.Plain(record).Same(n.Noted.Load(record), n.Noted.Type)
}

// HasList reports whether n's list has a value.
func (t Rules) HasList(r Row, n *program.Node) bool {
	_, ok := t.formulas(n).list.elements(t.b, r)
	return ok
}

// HasElement reports whether n's list goes on at its position.
func (t Rules) HasElement(r Row, n *program.Node) bool {
	all, ok := t.formulas(n).list.elements(t.b, r)
	return ok && *value.Within[uint64](t.b.Record(r), n.Progress) < uint64(all.len)
}

// Fetch puts the element at n's position in its variable, and reports whether there is one.
func (t Rules) Fetch(r Row, n *program.Node) bool {
	all, ok := t.formulas(n).list.elements(t.b, r)
	record := t.b.Record(r)
	index := *value.Within[uint64](record, n.Progress)
	if ok = ok && index < uint64(all.len); ok {
		all.read(n, int(index)).Store(n.As.Address(record), n.As.Type)
	}
	return ok
}

func (t Rules) formulas(n *program.Node) *formulas { return t.b.scope.tree.formulas[n.Index] }

// pickBest leaves the best element in n's variable, and reports whether there is one.
// A claim takes only those that it can have, and without scores the first.
func (t Rules) pickBest(r Row, n *program.Node) bool {
	b, f := t.b, t.formulas(n)
	all, ok := f.list.elements(b, r)
	if !ok {
		return false
	}
	variable, typ := n.As.Address(b.Record(r)), n.As.Type
	old, highest := value.Load(variable, typ), math.NaN()
	winner := old
	for i := range all.len {
		candidate := all.read(n, i)
		candidate.Store(variable, typ)
		if f.where != nil {
			if passes, ok := f.where(b, r); !ok || passes.X == 0 {
				continue
			}
		}
		if t.returnsTo(r, n, candidate) && t.vacant(r, n, candidate) {
			winner, highest = candidate, 0
			break
		}
		if score, ok := f.by(b, r); ok && (eval.Math{}).Leads(score.Float(), highest, 0) && (n.Held == 0 || t.vacant(r, n, candidate)) {
			winner, highest = candidate, score.Float()
		}
	}
	if winner.Store(variable, typ); winner != old && n.As.Watched {
		b.KeepAwake(r)
	}
	return !math.IsNaN(highest)
}
