package blob

import (
	"fmt"
	"slices"
	"strings"
)

// Result returns the type that the operation gives for arguments of the given
// types, or an error if it does not take them. An int widens to a float where
// it meets one, and dividing two ints gives a float. An argument of [TypeAuto]
// may turn out to be anything, and so may an [OpField], an [OpResource] or an
// [OpIndex]. A list is given as TypeAuto.
func (op Op) Result(args ...Type) (Type, error) {
	if result, ok := op.resolve(slices.Clone(args)); ok {
		return result, nil
	}
	names := make([]string, len(args))
	for i, t := range args {
		names[i] = t.String()
	}
	return TypeAuto, fmt.Errorf("%q does not take (%s)", op.String(), strings.Join(names, ", "))
}

// resolve tries every type in place of each unknown argument.
func (op Op) resolve(args []Type) (result Type, ok bool) {
	const mostArgs = 3
	if (op == OpIn || op == OpCurve) && len(args) > 2 {
		for _, constant := range args[1:] {
			result, ok = op.resolve([]Type{args[0], constant})
			if !ok {
				break
			}
		}
		return result, ok
	}
	unknown := slices.Index(args, TypeAuto)
	if unknown < 0 || len(args) > mostArgs {
		return op.result(args)
	}
	for t := TypeAuto + 1; t.valid(); t++ {
		args[unknown] = t
		if r, fits := op.resolve(args); fits {
			if ok && r != result {
				r = TypeAuto
			}
			result, ok = r, true
		}
	}
	args[unknown] = TypeAuto
	return result, ok
}

func (op Op) result(args []Type) (Type, bool) {
	n, all := len(args), commonType(args)
	switch op {
	case OpField:
		return TypeAuto, n == 0 || n == 1 && all == TypeEntity
	case OpHas:
		return TypeBool, n == 0 || n == 1 && all == TypeEntity
	case OpTarget:
		return TypeEntity, n == 0 || n == 1 && all == TypeEntity
	case OpResource:
		return TypeAuto, n == 0
	case OpIndex:
		return TypeAuto, n == 2 && args[1] == TypeInt
	case OpLen:
		return TypeInt, n == 1
	case OpNow:
		return TypeDuration, n == 0
	case OpLength:
		return TypeFloat, n == 1 && all.vector()
	case OpNormalize:
		return all, n == 1 && all.vector()
	case OpFloor:
		return TypeInt, n == 1 && all.number()
	case OpCurve:
		return TypeFloat, n == 2 && args[0].number() && args[1] == TypeVec2
	case OpSelf:
		return TypeEntity, n == 0
	case OpAxis:
		return TypeFloat, n == 1 && all.vector()
	case OpList:
		if n == 2 {
			return TypeVec2, all.number()
		}
		return TypeVec3, n == 3 && all.number()
	case OpNot:
		return TypeBool, n == 1 && all == TypeBool
	case OpAnd, OpOr:
		return TypeBool, n == 2 && all == TypeBool
	case OpEq, OpNe, OpIn:
		return TypeBool, n == 2 && all != TypeAuto
	case OpLt, OpLe, OpGt, OpGe:
		return TypeBool, n == 2 && all.ordered()
	case OpNeg:
		return all, n == 1 && (all.ordered() || all.vector())
	case OpAdd, OpSub:
		return all, n == 2 && (all.ordered() || all.vector())
	case OpMul, OpDiv:
		if n == 2 {
			return productType(op, args[0], args[1])
		}
	case OpMod, OpMin, OpMax:
		return all, n == 2 && all.ordered()
	case OpAbs:
		return all, n == 1 && all.ordered()
	case OpClamp:
		return all, n == 3 && all.ordered()
	case OpCond:
		if n == 3 && args[0] == TypeBool {
			t := commonType(args[1:])
			return t, t != TypeAuto
		}
	case OpDistance, OpDot:
		return TypeFloat, n == 2 && all.vector()
	case OpAlive:
		return TypeBool, n == 1 && all == TypeEntity
	}
	return TypeAuto, false
}

func productType(op Op, a, b Type) (Type, bool) {
	switch {
	case op == OpMul && a == TypeInt && b == TypeInt:
		return TypeInt, true
	case a.number() && b.number(), op == OpDiv && a == TypeDuration && b == TypeDuration:
		return TypeFloat, true
	case b.number():
		return a, a == TypeDuration || a.vector()
	}
	return b, op == OpMul && a.number() && (b == TypeDuration || b.vector())
}

// commonType returns the one type that all of types have or widen to, or TypeAuto.
func commonType(types []Type) Type {
	common := TypeAuto
	for i, t := range types {
		switch {
		case i == 0 || t == common:
			common = t
		case t.number() && common.number():
			common = TypeFloat
		default:
			return TypeAuto
		}
	}
	return common
}
