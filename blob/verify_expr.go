package blob

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	errDeepExpr = fmt.Errorf("an expression is deeper than the limit of %d", MaxDepth)
	errNoList   = errors.New("want a list in a component or a resource")
)

func finite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

func (v Value) valid() bool {
	used := Value{Type: v.Type}
	switch row := v.Type.row(); {
	case v.Type == TypeBool:
		used.Int = v.Int & 1
	case row.Int:
		used.Int = v.Int
	case row.Text:
		used.Text = v.Text
	}
	for i, f := range v.Float[:v.Type.row().Floats] {
		if finite(f) {
			used.Float[i] = f
		}
	}
	return v == used && v.Type.valid() && utf8.ValidString(v.Text)
}

// Accepts says whether a value of type from may stand where t is wanted: it is
// the same, an int for a float, or one of them is not known yet.
func (t Type) Accepts(from Type) bool {
	return t == from || t == TypeAuto || from == TypeAuto || t == TypeFloat && from == TypeInt
}

// wellFormed says whether e has just the fields that its operation uses.
func (e *Expr) wellFormed() bool {
	switch e.Op {
	case OpConst:
		return e.Const.valid() && e.Const.Type != TypeAuto && e.Name == "" && len(e.Args) == 0
	case OpVar:
		return e.Const == Value{} && len(e.Args) == 0
	case OpField, OpResource:
		return e.Const == Value{} && validPath(e.Name)
	case OpIndex:
		return e.Const == Value{} && (e.Name == "" || validPath(e.Name))
	case OpHas, OpTarget:
		return e.Const == Value{} && validPath(e.Name) && !strings.ContainsAny(e.Name, ".[")
	case OpIn, OpCurve:
		return e.Const == Value{} && e.Name == "" && len(e.Args) > 1 && constants(e.Args[1:], e.Op == OpCurve)
	case OpAxis:
		return e.Const == Value{} && (e.Name == "X" || e.Name == "Y" || e.Name == "Z")
	}
	return e.Const == Value{} && e.Name == ""
}

// constants says whether all are constants and, if they are points, ascend in X.
func constants(all []Expr, points bool) bool {
	for i := range all {
		if all[i].Op != OpConst || points && i > 0 && all[i].Const.Float[0] <= all[i-1].Const.Float[0] {
			return false
		}
	}
	return true
}

// validPath accepts identifiers joined by dots, each followed by any number of
// indexes such as "[3]".
func validPath(path string) bool {
	const mostDigits = 9 // fits an int everywhere
	for step := range strings.SplitSeq(path, ".") {
		rest := strings.TrimLeftFunc(step, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		if first, _ := utf8.DecodeRuneInString(step); rest == step || unicode.IsDigit(first) {
			return false
		}
		for rest != "" {
			index, after, closed := strings.Cut(rest[1:], "]")
			if rest[0] != '[' || !closed || index == "" || len(index) > mostDigits || strings.Trim(index, "0123456789") != "" {
				return false
			}
			rest = after
		}
	}
	return true
}

// expr returns the type of an expression at the given depth.
func (v *verifier) expr(x *Expr, depth int) (Type, error) {
	switch {
	case depth > MaxDepth:
		return 0, errDeepExpr
	case !x.wellFormed():
		return 0, fmt.Errorf("malformed %v", x.Op)
	case x.Op == OpConst:
		return x.Const.Type, nil
	case x.Op == OpVar:
		t, declared := v.types[x.Name]
		if !declared {
			return 0, fmt.Errorf("unknown variable %q", x.Name)
		}
		return t, nil
	}
	if x.Op > OpAlive {
		v.version = max(v.version, 2)
	}
	types := make([]Type, len(x.Args))
	for i := range x.Args {
		var err error
		if types[i], err = v.expr(&x.Args[i], depth+1); err != nil {
			return 0, err
		}
	}
	if x.Op == OpAxis && x.Name == "Z" && types[0] == TypeVec2 {
		return 0, errors.New("a vec2 has no Z")
	}
	if (x.Op == OpIndex || x.Op == OpLen) && len(x.Args) > 0 && !x.Args[0].mayBeList() {
		return 0, errNoList
	}
	return x.Op.Result(types...)
}

func (v *verifier) typed(x *Expr, want Type) error {
	got, err := v.expr(x, 1)
	if err == nil && !want.Accepts(got) {
		return fmt.Errorf("want %v, not %v", want, got)
	}
	return err
}

func verifyArgs(args []Arg, verify func(*Arg) error) error {
	for i := range args {
		if !validName(args[i].Name) {
			return fmt.Errorf("argument %q: %w", args[i].Name, errBadName)
		}
		if i > 0 && args[i].Name <= args[i-1].Name {
			return errors.New("the names of its arguments are malformed or out of order")
		}
		if err := verify(&args[i]); err != nil {
			return fmt.Errorf("%q: %w", args[i].Name, err)
		}
	}
	return nil
}

func (v *verifier) assignment(a *Arg) error {
	t, declared := v.types[a.Name]
	if !declared {
		return errors.New("unknown variable")
	}
	return v.typed(&a.Value, t)
}

func (v *verifier) parameter(a *Arg) error {
	if a.Value.Op == OpVar {
		return v.typed(&a.Value, TypeAuto)
	}
	return verifyConstant(&a.Value, 1)
}

func verifyConstant(x *Expr, depth int) error {
	switch t := x.Const.Type; {
	case depth > MaxDepth:
		return errDeepExpr
	case !x.wellFormed(), x.Op != OpConst && x.Op != OpList && x.Op != OpMap, x.Op == OpMap && len(x.Args)%2 != 0:
		return errors.New("not a constant")
	case t == TypeDuration || t.vector():
		return fmt.Errorf("a parameter cannot be a %v constant", t)
	}
	for i := range x.Args {
		key := x.Args[i].Const
		if x.Op == OpMap && i%2 == 0 && (key.Type != TypeSymbol || i > 0 && key.Text <= x.Args[i-2].Const.Text) {
			return errors.New("the keys of a map are malformed or out of order")
		}
		if err := verifyConstant(&x.Args[i], depth+1); err != nil {
			return err
		}
	}
	return nil
}
