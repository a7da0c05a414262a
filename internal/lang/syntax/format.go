package syntax

import (
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
)

// How tightly each form binds.
const (
	levelCond = iota
	levelOr
	levelAnd
	levelCompare
	levelSum
	levelProduct
	levelUnary
	levelAtom
)

var binaryLevels = map[blob.Op]int{
	blob.OpOr: levelOr, blob.OpAnd: levelAnd,
	blob.OpEq: levelCompare, blob.OpNe: levelCompare, blob.OpLt: levelCompare,
	blob.OpLe: levelCompare, blob.OpGt: levelCompare, blob.OpGe: levelCompare,
	blob.OpAdd: levelSum, blob.OpSub: levelSum,
	blob.OpMul: levelProduct, blob.OpDiv: levelProduct, blob.OpMod: levelProduct,
}

// Format spells an expression so that it bakes to itself. The lists and maps
// of a leaf's parameters are spelt for people only.
func Format(x blob.Expr) string { return operand(x, levelCond) }

// operand spells x, in parentheses if it binds less tightly than least.
func operand(x blob.Expr, least int) string {
	text, level := spell(x)
	if level < least {
		return "(" + text + ")"
	}
	return text
}

func spell(x blob.Expr) (text string, level int) {
	if level, binary := binaryLevels[x.Op]; binary && len(x.Args) == 2 {
		left := level
		if level == levelCompare {
			left++ // a < b < c would be read as a chain
		}
		return operand(x.Args[0], left) + " " + x.Op.String() + " " + operand(x.Args[1], level+1), level
	}
	switch n := len(x.Args); {
	case x.Op == blob.OpNone:
		return "", levelAtom
	case x.Op == blob.OpConst:
		// No dot may follow a bare constant.
		return literal(x.Const), levelUnary
	case x.Op == blob.OpVar:
		return Var(x.Name), levelAtom
	case x.Op == blob.OpField && n == 0:
		return x.Name, levelAtom
	case (x.Op == blob.OpField || x.Op == blob.OpAxis) && n == 1:
		return operand(x.Args[0], levelAtom) + "." + x.Name, levelAtom
	case x.Op == blob.OpHas || x.Op == blob.OpTarget:
		return x.Op.String() + "(" + Format(blob.Expr{Op: blob.OpField, Name: x.Name, Args: x.Args}) + ")", levelAtom
	case x.Op == blob.OpResource:
		name := WordLength(x.Name)
		return "resource(" + x.Name[:name] + ")" + x.Name[name:], levelAtom
	case x.Op == blob.OpIndex && n == 2:
		return strings.TrimSuffix(operand(x.Args[0], levelAtom)+"["+Format(x.Args[1])+"]."+x.Name, "."), levelAtom
	case x.Op == blob.OpIn && n > 0:
		return operand(x.Args[0], levelSum) + " in [" + join(x.Args[1:], ", ") + "]", levelCompare
	case x.Op == blob.OpCurve && n > 0:
		return "curve(" + Format(x.Args[0]) + ", [" + join(x.Args[1:], ", ") + "])", levelAtom
	case x.Op == blob.OpNot && n == 1:
		return "not " + operand(x.Args[0], levelUnary), levelUnary
	case x.Op == blob.OpNeg && n == 1:
		return "-" + operand(x.Args[0], levelAtom), levelUnary
	case x.Op == blob.OpCond && n == 3:
		return operand(x.Args[0], levelOr) + " ? " + operand(x.Args[1], levelOr) + " : " + Format(x.Args[2]), levelCond
	case x.Op == blob.OpList:
		return "[" + join(x.Args, ", ") + "]", levelAtom
	case x.Op == blob.OpMap:
		return "{" + join(x.Args, ": ") + "}", levelAtom
	}
	return x.Op.String() + "(" + join(x.Args, ", ") + ")", levelAtom
}

// join puts first after the first item of each pair, and a comma after the second.
func join(items []blob.Expr, first string) string {
	var b strings.Builder
	for i, item := range items {
		if i%2 == 1 {
			b.WriteString(first)
		} else if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(Format(item))
	}
	return b.String()
}

func literal(v blob.Value) string {
	if axes := Axes(v); axes != nil {
		items := make([]blob.Expr, len(axes))
		for i, f := range axes {
			items[i] = Const(Narrow(Float(f)))
		}
		return "[" + join(items, ", ") + "]"
	}
	text := Plain(v)
	switch {
	case v.Type == blob.TypeSymbol:
		return strconv.Quote(text)
	case v.Type == blob.TypeFloat && !strings.ContainsAny(text, ".e"):
		return text + ".0"
	}
	return text
}

// IsBareWord says whether x is one word, which may be a component, a symbol or an enum's value.
func IsBareWord(x blob.Expr) bool { return x.Op == blob.OpField && len(x.Args) == 0 && IsWord(x.Name) }

// IsPath says whether x reads a component or a resource, and so may be a list or have fields.
func IsPath(x blob.Expr) bool {
	return x.Op == blob.OpField || x.Op == blob.OpResource || x.Op == blob.OpIndex
}
