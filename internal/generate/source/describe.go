package source

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/params"
)

// These bound the description of types that lead to each other, as in the list that a game writes.
const (
	deepestList = 4
	mostParts   = 256
)

func goType(t types.Type) string { return types.TypeString(types.Unalias(t), (*types.Package).Name) }

func containsType(all []types.Type, t types.Type) bool {
	return slices.ContainsFunc(all, func(other types.Type) bool { return types.Identical(other, t) })
}

// field describes a component, a resource or a part of one, inside lists of the open types.
func (d *describer) field(name string, t types.Type, open []types.Type) catalog.Field {
	f := catalog.Field{Name: name, GoType: goType(t), Enum: d.enumName(t)}
	if typ := d.typeOf(t); typ != blob.TypeAuto && !isBasic(t, types.IsString) {
		f.Type = typ.String()
	}
	d.singles[f.GoType] = basicOf(t).Kind() == types.Float32
	if element, length := elementOf(t); element != nil {
		f.Element, f.Length = &catalog.Field{Type: catalog.Any}, length
		if len(open) < deepestList && !containsType(open, element) {
			*f.Element = d.field("", element, append(open, element))
		}
	}
	for _, inner := range visibleFields(t) {
		if element, _ := elementOf(inner.Type()); element != nil || !isEmpty(inner.Type()) {
			f.Fields = append(f.Fields, d.field(inner.Name(), inner.Type(), open))
		}
	}
	return f
}

func (d *describer) isRelation(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && s.NumFields() > 0 && s.Field(0).Name() == d.ecs.relation && isNamed(s.Field(0).Type(), d.ecs.Native, d.ecs.relation)
}

func (d *describer) listLeaf(leaf *Leaf) catalog.Leaf {
	listed := catalog.Leaf{Name: leaf.Name, Kind: leaf.Role}
	for _, p := range leaf.Params {
		if leaf.Role != catalog.Hook {
			listed.Params = append(listed.Params, d.listParam(p))
		}
	}
	return listed
}

func (d *describer) listParam(p *Param) catalog.Param {
	if p.Var != nil {
		return catalog.Param{Name: p.Name, Type: d.typeOf(p.Var).String(), Out: p.out, Var: true}
	}
	typ, custom := d.typeOf(p.Type), d.decodesItself(p.Type)
	listed := catalog.Param{Name: p.Name, Type: typ.String(), Out: p.out}
	if shape := d.shape(p.Type); !reflect.DeepEqual(shape, plainShape(typ)) {
		listed.Shape = shape
	}
	if custom && typ != blob.TypeSymbol || typ == blob.TypeAuto {
		listed.Type = catalog.Any
		return listed
	}
	listed.Enum, listed.Default = d.enumName(p.Type), p.listed
	return listed
}

// plainShape returns the shape that the name of a variable type implies.
func plainShape(typ blob.Type) *catalog.Shape {
	plain := params.TypeFor(catalog.Param{Type: typ.String()})
	if plain == nil {
		return nil
	}
	return params.Listed(nil).Shape(reflect.SliceOf(plain)).Element
}

func (d *describer) shape(t types.Type) *catalog.Shape { return d.shapeWithin(t, nil, new(mostParts)) }

func (d *describer) shapeWithin(t types.Type, open []types.Type, parts *int) *catalog.Shape {
	*parts--
	if containsType(open, t) || *parts < 0 {
		return &catalog.Shape{Kind: catalog.Any}
	}
	open = append(open, t)
	s := &catalog.Shape{Kind: "none", Text: d.decodesItself(t)}
	d.enumName(t) // a word in a list or a mapping may stand for one of its values
	if typ := d.scalarType(t); typ != blob.TypeAuto {
		s.Kind = typ.String()
		if !s.Text && (typ == blob.TypeInt || basicOf(t).Kind() == types.Float32) {
			s.Kind = basicOf(t).Name()
		}
		return s
	}
	switch under := t.Underlying().(type) {
	case *types.Array:
		s.Kind, s.Element, s.Length = "array", d.shapeWithin(under.Elem(), open, parts), int(under.Len())
	case *types.Slice:
		s.Kind, s.Element = "slice", d.shapeWithin(under.Elem(), open, parts)
	case *types.Pointer:
		s.Kind, s.Element = "ptr", d.shapeWithin(under.Elem(), open, parts)
	case *types.Map:
		if isBasic(under.Key(), types.IsString) {
			s.Kind, s.Element = "map", d.shapeWithin(under.Elem(), open, parts)
		}
	case *types.Interface:
		if under.Empty() {
			s.Kind = catalog.Any
		}
	case *types.Struct:
		s.Kind = "struct"
		fields := settable(t)
		axes := axesOf(fields)
		for _, f := range fields {
			member := d.shapeWithin(f.Type, open, parts)
			member.Name = f.Name
			if slices.Contains(axes, f) {
				member.Axis = f.Field
			}
			s.Fields = append(s.Fields, *member)
		}
	}
	return s
}
