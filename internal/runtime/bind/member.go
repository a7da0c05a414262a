package bind

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

// The paths here have passed [Registry.Fit], which explains an author's mistakes.

// Member resolves a path such as "Senses.V[3]" in the world's components.
func (r *Registry) Member(path string, other bool) (*value.Member, error) {
	steps := syntax.Steps(path)
	i := slices.IndexFunc(r.index.components, func(c world.ComponentInfo) bool { return r.nameOf(c.Type) == steps[0] })
	if i < 0 {
		return nil, fmt.Errorf("the world has no component %s", steps[0])
	}
	component := r.index.components[i]
	var unkept error
	if !r.World.KeepsPointers() && !r.keptAlive[component.Type] {
		unkept = fmt.Errorf("%s leads into a slice in a component, whose elements arche lets the collector free; use an array, keep the slice "+
			"in a resource, or hold on to it elsewhere and say so with bt.KeptAlive[%s](leaves)", path, component.Type.Name())
	}
	m, err := r.member(component.Type, steps[1:], unkept)
	if err != nil {
		return nil, err
	}
	column := r.Columns.Read(component.Type)
	column.looked = column.looked || other
	m.Whole, m.Column, m.Missing, m.Find = component.Type, column.Column, column.Missing, column.Find
	if component.Relation {
		m.Target = column.target
	}
	return m, nil
}

// Resource resolves a path such as "Weather.Night" in the world's resources.
func (r *Registry) Resource(path string) (*value.Member, error) {
	steps := syntax.Steps(path)
	i := slices.IndexFunc(r.index.resources, func(c world.Resource) bool { return r.nameOf(c.Type) == steps[0] })
	if i < 0 {
		return nil, fmt.Errorf("the world has no resource %s", steps[0])
	}
	m, err := r.member(r.index.resources[i].Type, steps[1:], nil)
	if err != nil {
		return nil, err
	}
	m.Whole, m.Resource = r.index.resources[i].Type, r.index.resources[i].Get
	return m, nil
}

// target returns an entity's target for the column's relation. One ECS forgets
// a target that dies and the other does not, so a dead one counts as none.
func (c *Column) target(e value.Entity) value.Entity {
	if target := c.world.Target(e, c.ID); c.world.Alive(target) {
		return target
	}
	return value.Entity{}
}

// member describes what some steps lead to within a type. A slice is refused with unkept, if that is set.
func (r *Registry) member(t reflect.Type, steps []string, unkept error) (*value.Member, error) {
	offset := uintptr(0)
	for _, step := range steps {
		inner, at, ok := descend(t, step)
		if !ok {
			return nil, fmt.Errorf("%s has no %s", t, step)
		}
		t, offset = inner, offset+at
	}
	if t.Kind() == reflect.Slice && unkept != nil {
		return nil, unkept
	}
	m := &value.Member{Enum: r.enums[t]}
	if t.Kind() != reflect.String {
		m.Type, m.Parts = r.Types.partsOf(t, offset)
	}
	if isList(t) {
		m.List = &value.List{
			Offset: offset, Stride: t.Elem().Size(), Slice: t.Kind() == reflect.Slice,
			Element: func(path string) (*value.Member, error) { return r.member(t.Elem(), syntax.Steps(path), unkept) },
		}
	}
	if t.Kind() == reflect.Array {
		m.List.Length = t.Len()
	}
	return m, nil
}

func isList(t reflect.Type) bool { return t.Kind() == reflect.Array || t.Kind() == reflect.Slice }

// descend takes one step of a path: a field's name, or an array's index in brackets.
func descend(t reflect.Type, step string) (_ reflect.Type, offset uintptr, ok bool) {
	if t.Kind() == reflect.Struct {
		return fieldOf(t, step)
	}
	i, err := strconv.Atoi(strings.Trim(step, "[]"))
	if t.Kind() != reflect.Array || err != nil || i < 0 || i >= t.Len() {
		return nil, 0, false
	}
	return t.Elem(), uintptr(i) * t.Elem().Size(), true
}
