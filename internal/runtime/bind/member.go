package bind

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// Member resolves a path such as "Senses.V[3]" in the world's components.
func (r *Registry) Member(path string, other bool) (*engine.Member, error) {
	steps := strings.Split(strings.ReplaceAll(path, "[", ".["), ".")
	component, err := r.Columns.componentNamed(steps[0])
	if err != nil {
		return nil, err
	}
	t, offset := component, uintptr(0)
	for _, step := range steps[1:] {
		inner, at, err := descend(t, step)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		t, offset = inner, offset+at
	}
	typ, parts := r.Types.partsOf(t, offset)
	if typ == blob.TypeAuto || t.Kind() == reflect.String {
		return nil, fmt.Errorf("%s has type %s; an expression can read a bool, number, duration, entity, Symbol or vector", path, t)
	}
	column := r.Columns.Read(component)
	column.looked = column.looked || other
	return &engine.Member{
		Path: path, Type: typ, Parts: parts, Column: column.Index, Stride: column.Size, Missing: column.Missing,
		Find: column.Find,
	}, nil
}

func (cs *Columns) componentNamed(name string) (found reflect.Type, _ error) {
	var names []string
	for _, info := range cs.world.Components() {
		// Thicket's own have no fields to read, and a game may well have a Body too.
		if info.ID == cs.State.ID || info.ID == cs.Brain.ID || info.ID == cs.Body.ID {
			continue
		}
		names = append(names, info.Type.Name())
		if info.Type.Name() != name {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("the name %s stands for two components, %s and %s", name, found, info.Type)
		}
		found = info.Type
	}
	if found == nil {
		return nil, fmt.Errorf("the world has no component %s%s; register it before adding the tree", name, suggest.Hint(name, names))
	}
	return found, nil
}

// descend takes one step of a path: a field's name, or an index in brackets.
func descend(t reflect.Type, step string) (reflect.Type, uintptr, error) {
	if digits, indexed := strings.CutPrefix(step, "["); indexed {
		i, err := strconv.Atoi(strings.TrimSuffix(digits, "]"))
		switch {
		case t.Kind() != reflect.Array:
			return nil, 0, fmt.Errorf("%s is not an array", t)
		case err != nil || i < 0 || i >= t.Len():
			return nil, 0, fmt.Errorf("index %s is outside %s", step, t)
		}
		return t.Elem(), uintptr(i) * t.Elem().Size(), nil
	}
	var names []string
	if t.Kind() == reflect.Struct {
		if field, offset, ok := fieldOf(t, step); ok {
			return field, offset, nil
		}
		for _, field := range reflect.VisibleFields(t) {
			if field.IsExported() {
				names = append(names, field.Name)
			}
		}
	}
	return nil, 0, fmt.Errorf("%s has no exported field %s%s", t, step, suggest.Hint(step, names))
}
