package bind

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/runtime/world"
)

// WriteList writes the leaves file.
func (r *Registry) WriteList(w io.Writer) error {
	d := newDescriber(r, true)
	list := d.types(r.components(), r.World.Resources())
	list.Leaves, list.Variables = []catalog.Leaf{}, r.Variables.list()
	for _, name := range slices.Sorted(slices.Values(r.Leaves.order)) {
		if list.Leaves = append(list.Leaves, d.leaf(name)); r.Leaves.hooks[name] != nil {
			list.Leaves = append(list.Leaves, catalog.Leaf{Name: name, Kind: catalog.Hook})
		}
	}
	return list.Write(w)
}

// describer makes the catalog, both for the file and for adding trees.
type describer struct {
	*Registry
	// forFile gives the type any to what a file cannot describe.
	forFile bool
	// elements holds the elements of lists, since a type may hold a list of itself.
	elements map[reflect.Type]*catalog.Field
}

func newDescriber(r *Registry, forFile bool) describer {
	return describer{Registry: r, forFile: forFile, elements: map[reflect.Type]*catalog.Field{}}
}

// types returns a list with all but the leaves and the variables.
func (d describer) types(components []world.ComponentInfo, resources []world.Resource) *catalog.List {
	list := &catalog.List{Version: catalog.Version}
	for _, c := range components {
		f := d.field(d.nameOf(c.Type), c.Type)
		f.Relation = c.Relation
		list.Components = append(list.Components, f)
	}
	for _, r := range resources {
		list.Resources = append(list.Resources, d.field(d.nameOf(r.Type), r.Type))
	}
	list.Components, list.Resources = namedInOrder(list.Components), namedInOrder(list.Resources)
	for _, enum := range d.enums {
		list.Enums = append(list.Enums, catalog.Enum{Name: enum.Name, Values: enum.Values})
	}
	slices.SortFunc(list.Enums, func(a, b catalog.Enum) int { return cmp.Compare(a.Name, b.Name) })
	for _, name := range slices.Sorted(maps.Keys(d.signals)) {
		list.Signals = append(list.Signals, catalog.Signal{Name: name, Type: d.signals[name].String()})
	}
	return list
}

func namedInOrder(fields []catalog.Field) []catalog.Field {
	slices.SortStableFunc(fields, func(a, b catalog.Field) int { return cmp.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(fields, func(f catalog.Field) bool { return f.Name == "" })
}

func (d describer) field(name string, t reflect.Type) catalog.Field {
	f := catalog.Field{Name: name, GoType: t.String(), Enum: d.enumName(t)}
	if typ := d.Types.TypeOf(t); typ != blob.TypeAuto && t.Kind() != reflect.String {
		f.Type = typ.String()
	}
	if isList(t) {
		f.Element = d.element(t.Elem())
	}
	if t.Kind() == reflect.Array {
		f.Length = t.Len()
	}
	if t.Kind() != reflect.Struct {
		return f
	}
	for _, inner := range reflect.VisibleFields(t) {
		// An empty field, such as the mark of a relation, has nothing to read.
		if _, _, reachable := fieldOf(t, inner.Name); reachable && (inner.Type.Size() > 0 || isList(inner.Type)) {
			f.Fields = append(f.Fields, d.field(inner.Name, inner.Type))
		}
	}
	return f
}

// deepestList bounds the nesting of lists in a file, which would otherwise hold
// every path through types that have lists of each other.
const deepestList = 4

func (d describer) element(t reflect.Type) *catalog.Field {
	if known := d.elements[t]; known != nil {
		return known
	}
	if d.forFile && len(d.elements) == deepestList {
		return &catalog.Field{Type: catalog.Any}
	}
	if d.forFile {
		d.elements[t] = &catalog.Field{Type: catalog.Any}
		defer delete(d.elements, t)
		return new(d.field("", t))
	}
	f := &catalog.Field{}
	d.elements[t] = f
	*f = d.field("", t)
	return f
}

func (d describer) leaf(name string) catalog.Leaf {
	leaf := d.Leaves.byName[name]
	listed := catalog.Leaf{Name: name, Kind: string(leaf.Role)}
	if leaf.Params != nil {
		listed.Open = leaf.Params.Value.Kind() == reflect.Map
		for _, p := range d.Types.paramsOf(leaf.Params.Value.Type()) {
			listed.Params = append(listed.Params, d.param(p, leaf.Params.Value.FieldByIndex(p.index)))
		}
	}
	return listed
}

func (d describer) param(p param, value reflect.Value) catalog.Param {
	listed := catalog.Param{Name: p.name, Type: p.typ.String(), Out: p.out, Var: p.handle}
	if !p.handle {
		listed.Shape = d.Types.decoder().Shape(p.goType)
	}
	_, custom := reflect.PointerTo(p.goType).MethodByName("UnmarshalText")
	if custom && p.typ != blob.TypeSymbol || p.typ == blob.TypeAuto {
		listed.Type = catalog.Any
		return listed
	}
	if !custom {
		listed.Enum = d.enumName(p.goType)
	}
	switch {
	case p.handle || value.IsZero():
	case p.typ == blob.TypeDuration, p.typ == blob.TypeSymbol:
		listed.Default = fmt.Sprint(value.Interface())
	case p.typ == blob.TypeFloat && (math.IsInf(value.Float(), 0) || math.IsNaN(value.Float())):
	case p.typ == blob.TypeBool, p.typ == blob.TypeInt, p.typ == blob.TypeFloat:
		listed.Default = value.Interface()
	}
	return listed
}

// list returns the variables that have a handle, and the shared ones.
func (vs *Variables) list() (listed []catalog.Variable) {
	types := map[string]blob.Type{}
	for _, v := range vs.Shared {
		types[v.Name] = v.Type
	}
	for key := range vs.handles {
		types[key.name] = vs.handleType(key.name)
	}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		listed = append(listed, catalog.Variable{Name: name, Type: types[name].String()})
	}
	return listed
}
