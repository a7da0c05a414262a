package source

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
)

// describer says of go/types' types what package bind says of reflect's. A test
// compares the lists that the two write.
type describer struct {
	*unit
	ecs    ECS
	names  *Names
	byHand *catalog.List
	// enums has an entry, perhaps nil, for each type that has been asked about.
	enums map[*types.Named]*Enum
	// met collects the enums of what has been described.
	met []*Enum
	// singles holds the names of the types of fields that are a float32.
	singles map[string]bool
}

func isNamed(t types.Type, path, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path
}

func (d *describer) isBT(t types.Type, name string) bool { return isNamed(t, d.ecs.BT, name) }

// varOf returns T for bt.Var[T], and else nil.
func (d *describer) varOf(t types.Type) types.Type {
	if !d.isBT(t, "Var") {
		return nil
	}
	return types.Unalias(t).(*types.Named).TypeArgs().At(0)
}

// pointee returns T for *T, and else nil.
func pointee(t types.Type) types.Type {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		return p.Elem()
	}
	return nil
}

// show spells a type in a message.
func (d *describer) show(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		switch {
		case p == d.pkg:
			return ""
		case p.Path() == d.ecs.BT:
			return "bt"
		}
		return p.Name()
	})
}

func basicOf(t types.Type) *types.Basic {
	if b, ok := t.Underlying().(*types.Basic); ok {
		return types.Typ[b.Kind()] // byte and rune go by their other names
	}
	return types.Typ[types.Invalid]
}

func isBasic(t types.Type, info types.BasicInfo) bool {
	return basicOf(t).Info()&info != 0 && basicOf(t).Kind() != types.Uintptr
}

// scalarType returns the variable type of a Go type that is one value, or else auto.
func (d *describer) scalarType(t types.Type) blob.Type {
	switch {
	case isNamed(t, d.ecs.Native, "Entity"):
		return blob.TypeEntity
	case isNamed(t, "time", "Duration"):
		return blob.TypeDuration
	case d.isBT(t, "Symbol"), isBasic(t, types.IsString):
		return blob.TypeSymbol
	case isBasic(t, types.IsBoolean):
		return blob.TypeBool
	case isBasic(t, types.IsInteger):
		return blob.TypeInt
	case isBasic(t, types.IsFloat):
		return blob.TypeFloat
	}
	return blob.TypeAuto
}

// typeOf is scalarType, and knows vectors too.
func (d *describer) typeOf(t types.Type) blob.Type {
	axes := 0
	if array, ok := t.Underlying().(*types.Array); ok && isBasic(array.Elem(), types.IsFloat) {
		axes = int(min(array.Len(), 4))
	}
	fields := visibleFields(t)
	for _, name := range []string{"X", "Y", "Z"} {
		if !slices.ContainsFunc(fields, func(f field) bool { return f.Name() == name && isBasic(f.Type(), types.IsFloat) }) {
			break
		}
		axes++
	}
	if axes == 2 || axes == 3 {
		return blob.TypeVec2 + blob.Type(axes-2)
	}
	return d.scalarType(t)
}

var textUnmarshaler = func() *types.Interface {
	one := func(t types.Type) *types.Tuple { return types.NewTuple(types.NewParam(token.NoPos, nil, "", t)) }
	signature := types.NewSignatureType(nil, nil, nil, one(types.NewSlice(types.Typ[types.Byte])), one(types.Universe.Lookup("error").Type()), false)
	return types.NewInterfaceType([]*types.Func{types.NewFunc(token.NoPos, nil, "UnmarshalText", signature)}, nil).Complete()
}()

func (d *describer) decodesItself(t types.Type) bool {
	method, _ := types.MissingMethod(types.NewPointer(t), textUnmarshaler, true)
	return method == nil && !d.isBT(t, "Symbol")
}

// field is an exported field of a struct.
type field struct {
	*types.Var
	tag      reflect.StructTag
	promoted bool
}

// visibleFields returns a struct's exported fields, with those promoted without a pointer.
func visibleFields(t types.Type) (fields []field) {
	var walk func(inner types.Type, index []int)
	walk = func(inner types.Type, index []int) {
		s, _ := inner.Underlying().(*types.Struct)
		for i := 0; s != nil && i < s.NumFields(); i++ {
			v, at := s.Field(i), append(slices.Clip(index), i)
			// Without the type's methods, which hide a field from Go but not from reflect.
			if _, found, _ := types.LookupFieldOrMethod(t.Underlying(), false, nil, v.Name()); v.Exported() && slices.Equal(found, at) {
				fields = append(fields, field{v, reflect.StructTag(s.Tag(i)), len(index) > 0})
			}
			if v.Embedded() {
				walk(v.Type(), at)
			}
		}
	}
	walk(t, nil)
	return fields
}

// settable returns the fields of a struct that a tree can set.
func settable(t types.Type) (params []*Param) {
	for _, f := range visibleFields(t) {
		name, option, _ := strings.Cut(f.tag.Get("bt"), ",")
		if _, isStruct := f.Type().Underlying().(*types.Struct); name == "-" || f.Embedded() && isStruct {
			continue
		}
		if name == "" {
			name = snakeCase(f.Name())
		}
		params = append(params, &Param{Name: name, Field: f.Name(), Type: f.Type(), out: option == "out", promoted: f.promoted})
	}
	return params
}

// axesOf returns the floats X, Y and Z among a struct's fields, as far as it has them.
func axesOf(fields []*Param) (axes []*Param) {
	for _, name := range []string{"X", "Y", "Z"} {
		i := slices.IndexFunc(fields, func(f *Param) bool { return f.Field == name && isBasic(f.Type, types.IsFloat) })
		if i < 0 {
			break
		}
		axes = append(axes, fields[i])
	}
	return axes
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, c := range name {
		if i > 0 && c >= 'A' && c <= 'Z' && name[i-1] >= 'a' && name[i-1] <= 'z' {
			out.WriteByte('_')
		}
		out.WriteRune(c)
	}
	return strings.ToLower(out.String())
}

// unsavable returns a part of a type that scratch memory may not hold, or nil.
func (d *describer) unsavable(t types.Type) types.Type {
	if d.scalarType(t) != blob.TypeAuto && !isBasic(t, types.IsString) {
		return nil
	}
	switch under := t.Underlying().(type) {
	case *types.Array:
		return d.unsavable(under.Elem())
	case *types.Struct:
		for f := range under.Fields() {
			if part := d.unsavable(f.Type()); part != nil {
				return part
			}
		}
		return nil
	}
	return t
}

// isEmpty reports whether a type takes no memory.
func isEmpty(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return t.Len() == 0 || isEmpty(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !isEmpty(f.Type()) })
	}
	return false
}

// elementOf returns the element of an array or a slice, or nil.
func elementOf(t types.Type) (element types.Type, length int) {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return t.Elem(), int(t.Len())
	case *types.Slice:
		return t.Elem(), 0
	}
	return nil, 0
}
