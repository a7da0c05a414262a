package patch

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// CarryVariables copies those that two trees have in common, by name and type.
func CarryVariables(from *program.Program, old unsafe.Pointer, to *program.Program, record unsafe.Pointer) {
	for _, v := range to.Variables {
		if was := namesake(from, v); was != nil {
			copy(v.Bytes(record), was.Bytes(old))
		}
	}
}

func namesake(in *program.Program, v *value.Variable) *value.Variable {
	if other := in.Variable(v.Name); other != nil && other.Type == v.Type && other.Shared == nil && v.Shared == nil {
		return other
	}
	return nil
}

// LeavesBehind reports whether an agent that goes from one tree to another has
// something in the first that no name takes along. That includes knowing of its moments.
func LeavesBehind(from, to *program.Program, moments Moments) bool {
	return slices.ContainsFunc(from.Variables, func(v *value.Variable) bool { return v.Shared == nil && (moments[v] || namesake(to, v) == nil) }) ||
		slices.ContainsFunc(from.Kept, func(cell *program.Cell) bool { return cell.Key == 0 && cell.Offset != from.LastTick })
}

// Moments is a set of variables that hold a reading of now().
type Moments map[*value.Variable]bool

// MomentsOf returns those of a program, given some that are known.
func MomentsOf(p *program.Program, known Moments) Moments {
	moments := Moments{}
	maps.Copy(moments, known)
	for found := -1; found != len(moments); {
		found = len(moments)
		for i := range p.Nodes {
			n := &p.Nodes[i]
			all := slices.Concat(n.Assignments, n.Computed)
			if n.Noted != nil && n.Held == 0 {
				all = append(all, program.Assignment{To: n.Noted, From: n.Value})
			}
			for _, a := range all {
				if moments.Holds(a.From) {
					moments[a.To] = true
				}
			}
		}
	}
	return moments
}

// Holds reports whether an expression, which may be nil, is a point on the clock.
func (m Moments) Holds(x *eval.Expr) bool { return x != nil && m.clocks(x) == 1 }

// clocks counts how often the clock's reading goes into a duration: once for now() + 1s, and not at all for now() - $start.
func (m Moments) clocks(x *eval.Expr) (count int) {
	switch {
	case x.Type != blob.TypeDuration:
	case x.Op == blob.OpNow, x.Op == blob.OpVar && m[x.Variable]:
		return 1
	case x.Op == blob.OpAdd:
		return m.clocks(x.Args[0]) + m.clocks(x.Args[1])
	case x.Op == blob.OpSub:
		return m.clocks(x.Args[0]) - m.clocks(x.Args[1])
	case x.Op == blob.OpMin, x.Op == blob.OpMax, x.Op == blob.OpClamp, x.Op == blob.OpCond:
		for _, arg := range x.Args {
			count = max(count, m.clocks(arg))
		}
	}
	return count
}

// Shift moves the moments in a record to a clock that is d ahead. One that still has its default was never set.
func (m Moments) Shift(p *program.Program, cursor uint16, record unsafe.Pointer, d int64) {
	shift := func(v, like *value.Variable) {
		if m[like] && v.Shared == nil && v.Load(record) != like.Default {
			value.Postpone((*int64)(v.Address(record)), d)
		}
	}
	for _, v := range p.Variables {
		shift(v, v)
	}
	p.EachRunning(cursor, record, func(node int) {
		n := &p.Nodes[node]
		if n.Noted != nil {
			shift(n.Noted, n.Noted)
		}
		if n.Leaf == nil {
			return
		}
		for _, bound := range n.Computed {
			shift(bound.To, bound.To)
		}
		for _, memo := range n.Leaf.Remembered {
			shift(memo.Copy, memo.Of)
		}
	})
}
