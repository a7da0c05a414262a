package source

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"math"
	"reflect"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/lang/typing"
)

// TypeOf returns the variable type as which trees see a Go type, or auto.
func (g *Game) TypeOf(t types.Type) blob.Type { return g.typeOf(t) }

// IsPlain reports whether a parameter of that type takes a tree's value as it is.
func (g *Game) IsPlain(t types.Type) bool { return g.typeOf(t) != blob.TypeAuto && !g.decodesItself(t) }

// IsFloat32 reports whether a field of the List is one, under any name.
func (g *Game) IsFloat32(f *catalog.Field) bool { return f.GoType == "float32" || g.singles[f.GoType] }

// Literal spells a parameter that is a bool or a finite number, given what a node says of
// it, which may be nil. It gives "" for any other, and where a running game has a say.
func (g *Game) Literal(p *Param, given *blob.Expr) string {
	if !g.IsPlain(p.Type) || !isBasic(p.Type, types.IsBoolean|types.IsNumeric) || g.isBT(p.Type, "Symbol") {
		return ""
	}
	v := reflect.New(params.TypeFor(catalog.Param{Shape: g.shape(p.Type)})).Elem()
	if given == nil {
		return cmp.Or(p.Default, fmt.Sprint(v.Convert(plainTypeOf(v))))
	}
	noWords := func(string) (int64, error) { return 0, errors.ErrUnsupported }
	if params.Listed(noWords).Decode(v, *given) != nil || v.CanFloat() && !IsLiteral(v.Float()) {
		return ""
	}
	return fmt.Sprint(v.Convert(plainTypeOf(v)))
}

// plainTypeOf keeps a duration from being printed with its unit.
func plainTypeOf(v reflect.Value) reflect.Type {
	if v.CanInt() {
		return reflect.TypeFor[int64]()
	}
	return v.Type()
}

// IsLiteral reports whether Go has a constant for a float.
func IsLiteral(x float64) bool {
	return !math.IsNaN(x) && !math.IsInf(x, 0) && (x != 0 || !math.Signbit(x))
}

// VariableType returns that of the game's handle for a variable, or auto.
func (g *Game) VariableType(name string) blob.Type { return variableType(g.List, name) }

func variableType(list *catalog.List, name string) blob.Type {
	if i := slices.IndexFunc(list.Variables, func(known catalog.Variable) bool { return known.Name == name }); i >= 0 {
		return typing.TypeNamed(list.Variables[i].Type)
	}
	return blob.TypeAuto
}
