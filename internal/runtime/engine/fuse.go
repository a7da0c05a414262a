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
	member  *Member
	lo, hi  float64
	outside bool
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
	if field.op != blob.OpField || field.fallible || constant.op != blob.OpConst || len(field.member.Parts) != 1 {
		return
	}
	v := math.Float64frombits(constant.constant[0])
	lo, hi := math.Inf(-1), math.Inf(1)
	var below, above float64
	switch field.member.Parts[0].Kind {
	case reflect.Float32:
		below, above = float64(math.Nextafter32(float32(v), float32(lo))), float64(math.Nextafter32(float32(v), float32(hi)))
	case reflect.Float64:
		below, above = math.Nextafter(v, lo), math.Nextafter(v, hi)
	case reflect.Int32:
		v, lo, hi = float64(int64(constant.constant[0])), math.MinInt32, math.MaxInt32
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
	x.fused = &rangeTest{field.member, lo, hi, op == blob.OpNe}
}

func (b *Block) splitRange(t *rangeTest, rows []Row, in, out *list) {
	if t.outside {
		in, out = out, in
	}
	part := t.member.Parts[0]
	column := kernel.Column{Base: unsafe.Add(b.Columns[t.member.Column], part.Offset), Stride: t.member.Stride}
	var n int
	switch part.Kind {
	case reflect.Float32:
		n = kernel.SplitFloat32(rows, column, float32(t.lo), float32(t.hi), in.free(), out.free())
	case reflect.Float64:
		n = kernel.SplitFloat64(rows, column, t.lo, t.hi, in.free(), out.free())
	default:
		n = kernel.SplitInt32(rows, column, int32(t.lo), int32(t.hi), in.free(), out.free())
	}
	divided(in, out, len(rows), n)
}
