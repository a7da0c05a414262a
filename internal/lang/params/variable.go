package params

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Variable is what a tree shows about the values of one of its variables.
type Variable struct {
	Name string
	Type blob.Type
	// Converts says that it may reach a parameter of another type, by its value.
	Converts bool
	// Unwritten says that it is of type auto, and that nothing can give it a value.
	Unwritten bool
	// Given are the constants that the tree puts in it.
	Given []blob.Value
	// Fractional says that it is computed from a number that is not whole.
	Fractional bool
}

// Fits says whether a variable can fill a parameter of a Go type as it is.
func (d Decoder) Fits(variable blob.Type, t reflect.Type) bool {
	typ := d.TypeOf(t)
	return typ != blob.TypeAuto && typ.Accepts(variable)
}

// Check says why a variable that does not fit a parameter cannot be converted for it either.
func (d Decoder) Check(v Variable, t reflect.Type) error {
	mismatch := fmt.Errorf("%s has type %v, want %s", syntax.Var(v.Name), v.Type, d.describe(t))
	typ := d.TypeOf(t)
	switch {
	case typ == blob.TypeAuto && (v.Unwritten || v.Type == blob.TypeSymbol):
	case !v.Converts, v.Type > blob.TypeFloat && v.Type != blob.TypeSymbol, typ == blob.TypeEntity:
		return mismatch
	case v.Fractional && typ == blob.TypeInt:
		return fmt.Errorf("%w, and is computed from numbers that are not whole", mismatch)
	case v.Type != blob.TypeSymbol && !d.DecodesItself(t):
		// Any number will show whether the parameter takes numbers at all.
		if d.Convert(reflect.New(t).Elem(), blob.Value{Type: v.Type, Int: 1, Float: [3]float64{1}}) != nil {
			return mismatch
		}
	}
	for _, value := range v.Given {
		if err := d.Convert(reflect.New(t).Elem(), value); err != nil {
			return fmt.Errorf("%w, and the tree gives it a value that does not convert: %w", mismatch, err)
		}
	}
	return nil
}

// Convert sets a Go value from the value of a variable of another type. Empty
// text is an entry that was never written, and changes nothing.
func (d Decoder) Convert(to reflect.Value, from blob.Value) error {
	switch typ := d.scalarType(to.Type()); {
	case from == syntax.Symbol(""):
		return nil
	case typ == blob.TypeBool && from.Type != blob.TypeSymbol:
		from = syntax.Bool(from.Int != 0 || from.Float[0] != 0)
	case from.Type == blob.TypeBool && (typ == blob.TypeInt || typ == blob.TypeFloat):
		from = syntax.Int(from.Int)
	case from.Type == blob.TypeFloat && typ == blob.TypeSymbol:
		// Importers keep text as a float only where this is its spelling.
		text := syntax.Plain(from)
		if !strings.ContainsAny(text, ".eIN") {
			text += ".0"
		}
		from = syntax.Symbol(text)
	case from.Type == blob.TypeSymbol && d.isList(to.Type()):
		if number := syntax.Infer(from.Text); number.Type == blob.TypeInt && syntax.Plain(number) == from.Text {
			from = number // as in a baked constant, which is then no hex
		}
	}
	return d.Decode(to, syntax.Const(from))
}

// As gives a constant another variable type, as Convert would.
func (d Decoder) As(from blob.Value, typ blob.Type) (blob.Value, error) {
	v := blob.Value{Type: typ}
	var truth bool
	target := map[blob.Type]any{
		blob.TypeBool: &truth, blob.TypeInt: &v.Int, blob.TypeFloat: &v.Float[0], blob.TypeSymbol: &v.Text,
		blob.TypeDuration: (*time.Duration)(&v.Int), blob.TypeVec2: (*[2]float64)(v.Float[:2]), blob.TypeVec3: &v.Float,
	}[typ]
	if target == nil || syntax.IsVector(from.Type) {
		return v, fmt.Errorf("want %v, not %v", typ, from.Type)
	}
	err := d.Convert(reflect.ValueOf(target).Elem(), from)
	if truth {
		v.Int = 1
	}
	return v, err
}
