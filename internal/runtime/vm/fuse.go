package vm

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// Most checks compare one field or variable with a constant. Every such comparison
// asks whether a number lies in a range, or outside it, which needs no evaluator.

// bounds is a range, both of whose ends belong to it.
type bounds struct {
	lo, hi  float64
	outside bool
}

// rangeTest compares one of the agent's own fields. One kernel can load and test
// it for a whole list.
type rangeTest struct {
	lo, hi float64
	// offset is the field's place in its component, whose size is stride.
	offset, stride uint32
	column         uint8
	kind           uint8 // a reflect.Kind
	outside        bool
	member         *Member
}

var mirrored = map[blob.Op]blob.Op{
	blob.OpEq: blob.OpEq, blob.OpNe: blob.OpNe,
	blob.OpLt: blob.OpGt, blob.OpLe: blob.OpGe, blob.OpGt: blob.OpLt, blob.OpGe: blob.OpLe,
}

// againstConstant takes a boolean expression apart into what it compares, how, and
// with which constant. Anything else is its own subject, and compared with true.
func (x *expr) againstConstant() (subject *expr, op blob.Op, constant value) {
	switch _, compares := mirrored[x.op]; {
	case compares && x.args[1].op == blob.OpConst:
		return x.args[0], x.op, x.args[1].constant
	case compares && x.args[0].op == blob.OpConst:
		return x.args[1], mirrored[x.op], x.args[0].constant
	}
	return x, blob.OpEq, boolValue(true)
}

// boundsOf returns the range of a comparison of a number of that kind, if it has one.
func boundsOf(kind reflect.Kind, op blob.Op, constant value) (_ bounds, ok bool) {
	v, lo, hi := constant.float(), math.Inf(-1), math.Inf(1)
	var below, above float64
	switch kind {
	case reflect.Float32:
		below, above = float64(math.Nextafter32(float32(v), float32(lo))), float64(math.Nextafter32(float32(v), float32(hi)))
		ok = v > lo && v < hi
	case reflect.Float64:
		below, above = math.Nextafter(v, lo), math.Nextafter(v, hi)
		ok = v > lo && v < hi
	case reflect.Int32:
		v, lo, hi = float64(constant.int()), math.MinInt32, math.MaxInt32
		below, above = v-1, v+1
		ok = v > lo && v < hi
	case reflect.Struct:
	default:
		// A larger number may be rounded, but stays on its side of such a constant.
		v = float64(constant.int())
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
	return bounds{lo: lo, hi: hi, outside: op == blob.OpNe}, ok
}

// fieldTest returns x as a range test, or nil.
func (x *expr) fieldTest() *rangeTest {
	field, op, constant := x.againstConstant()
	if field.op != blob.OpField || len(field.args) > 0 || len(field.member.Parts) != 1 {
		return nil
	}
	m, part := field.member, field.member.Parts[0]
	within, ok := boundsOf(part.Kind, op, constant)
	if !ok {
		return nil
	}
	return &rangeTest{
		lo: within.lo, hi: within.hi, outside: within.outside, member: m,
		offset: uint32(part.Offset), stride: uint32(m.Stride), column: m.Column, kind: uint8(part.Kind),
	}
}

// variableKinds says how the variables that a range can test are stored.
var variableKinds = map[blob.Type]reflect.Kind{
	blob.TypeBool: reflect.Bool, blob.TypeSymbol: reflect.Uint32, blob.TypeFloat: reflect.Float64,
	blob.TypeInt: reflect.Int64, blob.TypeDuration: reflect.Int64,
}

// variableTest returns x as a test of one of the agent's own variables, or nil.
func (x *expr) variableTest() (_ *variableTest, outside bool) {
	subject, op, constant := x.againstConstant()
	kind, scalar := variableKinds[subject.typ]
	if subject.op != blob.OpVar || subject.variable.Shared != nil || !scalar {
		return nil, false
	}
	within, ok := boundsOf(kind, op, constant)
	if !ok {
		return nil, false
	}
	return &variableTest{lo: within.lo, hi: within.hi, offset: subject.variable.Offset, kind: kind}, within.outside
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
	return float64(int64(Part{Kind: reflect.Kind(t.kind)}.load(at)))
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
			flags[i] = uint8(one(t.holds(t.number(t.field(column.Pages[r.Page()], r)))))
		}
	}
}
