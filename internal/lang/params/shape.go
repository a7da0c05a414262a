package params

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
)

// The tools have only a list of the game's leaves, so they decode into types
// that they build from its shapes.

type (
	listedEntity struct{ _ int }
	listedSymbol uint32
	// These stand for types that decode themselves, which the tools cannot run.
	anyText  struct{ _ int }
	intText  int64
	realText float64
	boolText bool
	wordText string
)

func (*anyText) UnmarshalText([]byte) error  { return nil }
func (*intText) UnmarshalText([]byte) error  { return nil }
func (*realText) UnmarshalText([]byte) error { return nil }
func (*boolText) UnmarshalText([]byte) error { return nil }
func (*wordText) UnmarshalText([]byte) error { return nil }

var plainTypes = map[string]reflect.Type{
	"entity": reflect.TypeFor[listedEntity](), "duration": durationType, "symbol": reflect.TypeFor[string](),
	"vec2": reflect.TypeFor[struct{ X, Y float64 }](), "vec3": reflect.TypeFor[struct{ X, Y, Z float64 }](),
	"bool": reflect.TypeFor[bool](), "float": reflect.TypeFor[float64](), "float32": reflect.TypeFor[float32](),
	"int": reflect.TypeFor[int](), "int8": reflect.TypeFor[int8](), "int16": reflect.TypeFor[int16](),
	"int32": reflect.TypeFor[int32](), "int64": reflect.TypeFor[int64](),
	"uint": reflect.TypeFor[uint](), "uint8": reflect.TypeFor[uint8](), "uint16": reflect.TypeFor[uint16](),
	"uint32": reflect.TypeFor[uint32](), "uint64": reflect.TypeFor[uint64](),
	"none": reflect.TypeFor[func()](),
}

var textTypes = map[string]reflect.Type{
	"int": reflect.TypeFor[intText](), "float": reflect.TypeFor[realText](),
	"bool": reflect.TypeFor[boolText](), "symbol": reflect.TypeFor[wordText](),
}

// Listed returns the decoder for the types that [TypeFor] builds.
func Listed(number func(word string) (int64, error)) Decoder {
	return Decoder{
		Entity: plainTypes["entity"], Symbol: reflect.TypeFor[listedSymbol](),
		Intern: func(string) uint64 { return 0 }, Number: number,
	}
}

// Shape describes a Go type, or is nil if the name of its variable type says all.
func (d Decoder) Shape(t reflect.Type) *catalog.Shape {
	shape, typ := d.shape(t, nil, new(mostParts)), d.TypeOf(t)
	if plain := plainTypes[typ.String()]; plain != nil && reflect.DeepEqual(shape, Listed(nil).shape(plain, nil, new(mostParts))) {
		return nil
	}
	return shape
}

// mostParts bounds a shape, since a pointer among the parameters may lead to the whole game.
const mostParts = 256

func (d Decoder) shape(t reflect.Type, open []reflect.Type, parts *int) *catalog.Shape {
	*parts--
	if slices.Contains(open, t) || *parts < 0 {
		return &catalog.Shape{Kind: catalog.Any}
	}
	open = append(open, t)
	s := &catalog.Shape{Kind: t.Kind().String(), Text: d.DecodesItself(t)}
	switch typ, kind := d.scalarType(t), t.Kind(); {
	case typ != blob.TypeAuto && (s.Text || typ != blob.TypeInt && kind != reflect.Float32):
		s.Kind = typ.String()
	case typ != blob.TypeAuto:
	case kind == reflect.Array, kind == reflect.Slice, kind == reflect.Pointer, kind == reflect.Map && t.Key().Kind() == reflect.String:
		s.Element = d.shape(t.Elem(), open, parts)
		if kind == reflect.Array {
			s.Length = t.Len()
		}
	case kind == reflect.Struct:
		fields := Fields(t)
		vector := axes(fields)
		for _, f := range fields {
			member := d.shape(f.Type, open, parts)
			member.Name = f.Name
			if slices.ContainsFunc(vector, func(axis Field) bool { return axis.goName == f.goName }) {
				member.Axis = f.goName
			}
			s.Fields = append(s.Fields, *member)
		}
	case kind == reflect.Interface && t.NumMethod() == 0:
		s.Kind = catalog.Any
	default:
		s.Kind = "none"
	}
	return s
}

// TypeFor builds a type that takes the values that a listed parameter does. It
// is nil where the list does not tell.
func TypeFor(p catalog.Param) reflect.Type {
	if p.Shape == nil {
		return plainTypes[p.Type]
	}
	t, _ := build(p.Shape)
	return t
}

// Structure is TypeFor for the lists and mappings that a parameter takes, which
// even a type that decodes text itself takes by its fields.
func Structure(p catalog.Param) reflect.Type {
	if p.Shape != nil {
		plain := *p.Shape
		plain.Text, p.Shape = false, &plain
	}
	return TypeFor(p)
}

// build also returns how many values the type holds, to keep a faulty list from asking for a huge one.
func build(s *catalog.Shape) (_ reflect.Type, values int) {
	const mostValues = 1 << 16
	if s.Text && textTypes[s.Kind] != nil {
		return textTypes[s.Kind], 1
	} else if s.Text {
		return reflect.TypeFor[anyText](), 1
	} else if t := plainTypes[s.Kind]; t != nil {
		return t, 1
	}
	if s.Kind == "struct" {
		return buildStruct(s.Fields)
	}
	if s.Element != nil {
		switch element, n := build(s.Element); {
		case s.Kind == "slice":
			return reflect.SliceOf(element), 1
		case s.Kind == "ptr":
			return reflect.PointerTo(element), n
		case s.Kind == "map":
			return reflect.MapOf(plainTypes["symbol"], element), 1
		case s.Kind == "array" && s.Length >= 0 && s.Length <= mostValues/n:
			return reflect.ArrayOf(s.Length, element), max(n*s.Length, 1)
		}
	}
	return reflect.TypeFor[any](), 1
}

func buildStruct(members []catalog.Shape) (_ reflect.Type, values int) {
	fields, unused := make([]reflect.StructField, len(members)), map[string]bool{"X": true, "Y": true, "Z": true}
	for i, member := range members {
		t, n := build(&member)
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: t, Tag: reflect.StructTag(fmt.Sprintf("bt:%q", member.Name))}
		if unused[member.Axis] {
			fields[i].Name, unused[member.Axis] = member.Axis, false
		}
		values += n
	}
	return reflect.StructOf(fields), max(values, 1)
}
