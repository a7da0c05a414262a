package vm

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// Most checks compare one field or variable with a constant. Every such comparison
// asks whether a number lies in a range, which needs no evaluator.

// rangeTest compares one of the agent's own fields. One kernel can load and test
// it for a whole list.
type rangeTest struct {
	lo, hi float64
	// offset is the field's place in its component, whose size is stride.
	offset, stride uint32
	column         uint16
	kind           uint8 // a reflect.Kind
	member         *value.Member
}

var mirrored = map[blob.Op]blob.Op{
	blob.OpEq: blob.OpEq,
	blob.OpLt: blob.OpGt, blob.OpLe: blob.OpGe, blob.OpGt: blob.OpLt, blob.OpGe: blob.OpLe,
}

// boundsOf returns the range of a comparison of a number of that kind, if it has one.
func boundsOf(kind reflect.Kind, op blob.Op, constant value.Value) (lo, hi float64, ok bool) {
	v := constant.Float()
	lo, hi = math.Inf(-1), math.Inf(1)
	var below, above float64
	switch kind {
	case reflect.Float32:
		below, above = float64(math.Nextafter32(float32(v), float32(lo))), float64(math.Nextafter32(float32(v), float32(hi)))
		ok = v > lo && v < hi
	case reflect.Float64:
		below, above = math.Nextafter(v, lo), math.Nextafter(v, hi)
		ok = v > lo && v < hi
	case reflect.Int32:
		v, lo, hi = float64(constant.Int()), math.MinInt32, math.MaxInt32
		below, above = v-1, v+1
		ok = v > lo && v < hi
	case reflect.Struct:
	default:
		// A larger number may be rounded, but stays on its side of such a constant.
		v = float64(constant.Int())
		below, above = v-1, v+1
		ok = math.Abs(v) < 1<<52
	}
	switch op {
	case blob.OpLt:
		hi = below
	case blob.OpLe:
		hi = v
	case blob.OpGt:
		lo = above
	case blob.OpGe:
		lo = v
	default:
		lo, hi = v, v
	}
	return lo, hi, ok
}

// variableKinds says how the variables that a range can test are stored.
var variableKinds = map[blob.Type]reflect.Kind{
	blob.TypeBool: reflect.Bool, blob.TypeSymbol: reflect.Uint32, blob.TypeFloat: reflect.Float64,
	blob.TypeInt: reflect.Int64, blob.TypeDuration: reflect.Int64,
}

// field returns the row's number, in a page that begins at first.
func (t *rangeTest) field(first unsafe.Pointer, r Row) unsafe.Pointer {
	return unsafe.Add(first, r.Offset()*uintptr(t.stride)+uintptr(t.offset))
}

func (t *rangeTest) isFloat32() bool { return reflect.Kind(t.kind) == reflect.Float32 }

func (t *rangeTest) holds(v float64) bool { return v >= t.lo && v <= t.hi }

// number returns a field that is no float32.
func (t *rangeTest) number(at unsafe.Pointer) float64 {
	if reflect.Kind(t.kind) == reflect.Float64 {
		return *(*float64)(at)
	}
	return float64(int64(value.Part{Kind: reflect.Kind(t.kind)}.Load(at)))
}

// testAll flags the rows that pass.
func (t *rangeTest) testAll(b *Block, rows []Row, flags []uint8) {
	column := kernel.Column{Pages: b.Columns[t.column], Offset: uintptr(t.offset), Stride: uintptr(t.stride), Whole: b.mapping.whole}
	column.Ahead = b.Upcoming.Take(rows)
	switch reflect.Kind(t.kind) {
	case reflect.Float32:
		kernel.FlagFloat32(rows, column, float32(t.lo), float32(t.hi), flags)
	case reflect.Float64:
		kernel.FlagFloat64(rows, column, t.lo, t.hi, flags)
	case reflect.Int32:
		kernel.FlagInt32(rows, column, int32(t.lo), int32(t.hi), flags)
	case reflect.Int:
		kernel.FlagNumbers[int](rows, column, t.lo, t.hi, flags)
	case reflect.Bool, reflect.Uint8:
		kernel.FlagNumbers[uint8](rows, column, t.lo, t.hi, flags)
	default:
		for i, r := range rows {
			flags[i] = uint8(value.One(t.holds(t.number(t.field(column.Pages[r.Page()], r)))))
		}
	}
}

// check chooses the opcode and the operand for a boolean expression.
func (t *Tree) check(n *program.Node, x *eval.Expr) (opcode, unsafe.Pointer) {
	// Anything but a comparison with a constant is its own subject, and compared with true.
	subject, op, constant := x, blob.OpEq, value.OfBool(true)
	if _, compares := mirrored[x.Op]; compares && x.Args[1].Op == blob.OpConst {
		subject, op, constant = x.Args[0], x.Op, x.Args[1].Constant
	} else if compares && x.Args[0].Op == blob.OpConst {
		subject, op, constant = x.Args[1], mirrored[x.Op], x.Args[0].Constant
	}
	switch kind, scalar := variableKinds[subject.Type]; {
	case x.Op == blob.OpHas && len(x.Args) == 0:
		return opHas, unsafe.Pointer(x.Member)
	case subject.Op == blob.OpVar && subject.Variable.Shared == nil && scalar:
		if lo, hi, ok := boundsOf(kind, op, constant); ok {
			return opVariable, unsafe.Pointer(&variableTest{lo: lo, hi: hi, offset: subject.Variable.Offset, kind: kind})
		}
	case subject.IsOwnField() && len(subject.Member.Parts) == 1:
		m, part := subject.Member, subject.Member.Parts[0]
		if lo, hi, ok := boundsOf(part.Kind, op, constant); ok {
			return opCompare, unsafe.Pointer(&rangeTest{
				lo: lo, hi: hi, member: m, offset: uint32(part.Offset), stride: uint32(m.Column.Size), column: m.Column.Index, kind: uint8(part.Kind),
			})
		}
	}
	return opCheck, pack(t.evaluator(n, x))
}
