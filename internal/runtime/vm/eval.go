package vm

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// value is what an expression gives: a word in x, or a vector with a float for
// each axis and zero for an axis that it lacks. It stays in registers.
type value struct{ x, y, z uint64 }

func floatValue(f float64) value { return value{x: math.Float64bits(f)} }
func intValue(n int64) value     { return value{x: uint64(n)} }
func boolValue(b bool) value     { return value{x: uint64(one(b))} }

func (v value) float() float64 { return math.Float64frombits(v.x) }
func (v value) int() int64     { return int64(v.x) }

func (v value) axes() (x, y, z float64) {
	return math.Float64frombits(v.x), math.Float64frombits(v.y), math.Float64frombits(v.z)
}

func valueOf(words []uint64) value {
	var all [3]uint64
	copy(all[:], words)
	return value{x: all[0], y: all[1], z: all[2]}
}

func (v value) words(t blob.Type) []uint64 { return []uint64{v.x, v.y, v.z}[:width(t)] }

// loadValue reads storage that is laid out as the type's [ShapeOf].
func loadValue(at unsafe.Pointer, t blob.Type) (v value) {
	v.x = loadWord(at, t, 0)
	if width(t) > 1 {
		v.y = loadWord(at, t, 1)
	}
	if width(t) > 2 {
		v.z = loadWord(at, t, 2)
	}
	return v
}

func (v value) store(at unsafe.Pointer, t blob.Type) {
	storeWord(at, t, 0, v.x)
	if width(t) > 1 {
		storeWord(at, t, 1, v.y)
	}
	if width(t) > 2 {
		storeWord(at, t, 2, v.z)
	}
}

// evaluator computes an expression for one agent. It reports false if there is
// no value, as when the expression reads an entity that is gone.
type evaluator func(*Block, Row) (value, bool)

// evaluator builds that of x, whose arguments have theirs. Faults are n's.
func (c *compiler) evaluator(n *node, x *expr) evaluator {
	switch x.op {
	case blob.OpConst:
		constant := x.constant
		return func(*Block, Row) (value, bool) { return constant, true }
	case opVoid:
		return func(*Block, Row) (value, bool) { return value{}, false }
	case blob.OpVar:
		return variableEvaluator(x.variable)
	case blob.OpSelf:
		return func(b *Block, r Row) (value, bool) { return value{x: b.state(r).Owner.Bits()}, true }
	case blob.OpField, blob.OpResource, blob.OpIndex:
		return pathEvaluator(n, x)
	case blob.OpHas:
		return hasEvaluator(x)
	case blob.OpTarget:
		return targetEvaluator(x)
	case blob.OpLen:
		return lenEvaluator(x.args[0])
	case blob.OpNow:
		return func(b *Block, _ Row) (value, bool) { return intValue(b.Now), true }
	case blob.OpAlive:
		alive := c.alive
		return unary(x.args[0], func(v value) value { return boolValue(alive(entityOf(v.x))) })
	case blob.OpAnd:
		return shortCircuit(x.args[0].eval, x.args[1].eval, 0)
	case blob.OpOr:
		return shortCircuit(x.args[0].eval, x.args[1].eval, 1)
	case blob.OpCond:
		return conditional(x.args[0].eval, x.args[1].eval, x.args[2].eval)
	}
	return operator(x)
}

//go:noinline
func variableEvaluator(v *Variable) evaluator {
	offset := v.Offset
	if v.Shared == nil && v.size() == 8 && v.Type != blob.TypeEntity {
		return func(b *Block, r Row) (value, bool) { return value{x: *field[uint64](b, r, offset)}, true }
	}
	return func(b *Block, r Row) (value, bool) { return loadValue(v.Address(b.Record(r)), v.Type), true }
}

// shortCircuit is and or or: the right side counts unless the left gives decisive.
//
//go:noinline
func shortCircuit(left, right evaluator, decisive uint64) evaluator {
	return func(b *Block, r Row) (value, bool) {
		v, ok := left(b, r)
		if !ok || v.x == decisive {
			return v, ok
		}
		return right(b, r)
	}
}

//go:noinline
func conditional(test, then, otherwise evaluator) evaluator {
	return func(b *Block, r Row) (value, bool) {
		switch v, ok := test(b, r); {
		case !ok:
			return v, false
		case v.x != 0:
			return then(b, r)
		}
		return otherwise(b, r)
	}
}

//go:noinline
func unary(arg *expr, fn func(value) value) evaluator {
	eval := arg.eval
	return func(b *Block, r Row) (value, bool) {
		v, ok := eval(b, r)
		if !ok {
			return v, false
		}
		return fn(v), true
	}
}

//go:noinline
func binary(left, right *expr, fn func(a, b value) value) evaluator {
	first, second := left.eval, right.eval
	if right.op == blob.OpConst {
		constant := right.constant
		return func(b *Block, r Row) (value, bool) {
			v, ok := first(b, r)
			return fn(v, constant), ok
		}
	}
	return func(b *Block, r Row) (value, bool) {
		v, ok := first(b, r)
		if !ok {
			return v, false
		}
		w, ok := second(b, r)
		return fn(v, w), ok
	}
}

// load reads the part of a struct as a word.
func (p Part) load(base unsafe.Pointer) uint64 {
	switch at := unsafe.Add(base, p.Offset); p.Kind {
	case reflect.Float32:
		return math.Float64bits(float64(*(*float32)(at)))
	case reflect.Bool, reflect.Uint8:
		return uint64(*(*uint8)(at))
	case reflect.Uint16:
		return uint64(*(*uint16)(at))
	case reflect.Uint32:
		return uint64(*(*uint32)(at))
	case reflect.Uint:
		return uint64(*(*uint)(at))
	case reflect.Int8:
		return uint64(*(*int8)(at))
	case reflect.Int16:
		return uint64(*(*int16)(at))
	case reflect.Int32:
		return uint64(*(*int32)(at))
	case reflect.Int:
		return uint64(*(*int)(at))
	case reflect.Struct:
		return (*Entity)(at).Bits()
	default:
		return *(*uint64)(at)
	}
}
