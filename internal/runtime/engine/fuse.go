package engine

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/engine/kernel"
)

// rangeTest compares one of the agent's own fields with a constant. Every such
// comparison asks whether the field lies in a range, or outside it, which one
// kernel can load, test and split in a single pass.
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

// fuse gives x a range test if it can have one.
func (x *expr) fuse() {
	op := x.op
	if _, compares := mirrored[op]; !compares {
		return
	}
	field, constant := x.args[0], x.args[1]
	if field.op == blob.OpConst {
		field, constant, op = constant, field, mirrored[op]
	}
	if field.op != blob.OpField || len(field.args) > 0 || constant.op != blob.OpConst || len(field.member.Parts) != 1 {
		return
	}
	v := constant.constant.float()
	lo, hi := math.Inf(-1), math.Inf(1)
	var below, above float64
	switch field.member.Parts[0].Kind {
	case reflect.Float32:
		below, above = float64(math.Nextafter32(float32(v), float32(lo))), float64(math.Nextafter32(float32(v), float32(hi)))
	case reflect.Float64:
		below, above = math.Nextafter(v, lo), math.Nextafter(v, hi)
	case reflect.Int32:
		v, lo, hi = float64(constant.constant.int()), math.MinInt32, math.MaxInt32
		below, above = v-1, v+1
	default:
		return
	}
	// At the ends of the type a strict comparison has no inclusive twin.
	if inside := v > lo && v < hi; !inside {
		return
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
	m := field.member
	x.fused = &rangeTest{
		lo: lo, hi: hi, outside: op == blob.OpNe, member: m,
		offset: uint32(m.Parts[0].Offset), stride: uint32(m.Stride), column: m.Column, kind: uint8(m.Parts[0].Kind),
	}
}

// passes reports whether a row's field lies in the range. first is the component
// at the start of the row's page.
func (t *rangeTest) passes(first unsafe.Pointer, r Row) bool {
	at := unsafe.Add(first, r.Offset()*uintptr(t.stride)+uintptr(t.offset))
	var v float64
	switch reflect.Kind(t.kind) {
	case reflect.Float32:
		v = float64(*(*float32)(at))
	case reflect.Float64:
		v = *(*float64)(at)
	default:
		v = float64(*(*int32)(at))
	}
	return v >= t.lo && v <= t.hi
}

// split is passes for a list.
func (t *rangeTest) split(pages *Pages, rows, in, out []Row) int {
	column := kernel.Column{Pages: pages, Offset: uintptr(t.offset), Stride: uintptr(t.stride)}
	switch reflect.Kind(t.kind) {
	case reflect.Float32:
		return kernel.SplitFloat32(rows, column, float32(t.lo), float32(t.hi), in, out)
	case reflect.Float64:
		return kernel.SplitFloat64(rows, column, t.lo, t.hi, in, out)
	}
	return kernel.SplitInt32(rows, column, int32(t.lo), int32(t.hi), in, out)
}
