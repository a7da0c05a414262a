package typing

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/syntax"
)

const readable = "an expression can read a bool, number, duration, entity, Symbol or vector"

// read resolves a path that must end in a value.
func (b *binder) read(x blob.Expr) (blob.Expr, term) {
	resolved, field := b.path(x)
	if field == nil {
		return resolved, term{}
	}
	if field.Type == "" {
		advice := readable
		if syntax.IsBareWord(x) && len(field.Fields) == 0 && field.Element == nil {
			advice = "to ask whether the agent has it, write has(" + x.Name + ")"
		}
		b.report(fmt.Errorf("%s has type %s; %s", syntax.Format(x), spell(field), advice))
	}
	return resolved, term{typ: TypeNamed(field.Type), enum: field.Enum}
}

// list resolves a path that must end in an array or a slice, and returns its element if that is known.
func (b *binder) list(x blob.Expr) (blob.Expr, *catalog.Field) {
	resolved, field := b.path(x)
	if field == nil {
		return resolved, nil
	}
	if field.Element == nil {
		b.report(fmt.Errorf("%s is not an array or a slice", syntax.Format(x)))
	}
	return resolved, field.Element
}

// path resolves an OpField, an OpResource or an OpIndex. The field at its end
// is nil after a problem, or where the game does not describe it.
func (b *binder) path(written blob.Expr) (blob.Expr, *catalog.Field) {
	steps := syntax.Steps(written.Name)
	x := blob.Expr{Op: written.Op}
	var field *catalog.Field
	var err error
	switch written.Op {
	case blob.OpIndex:
		x.Args, field = b.element(written)
	case blob.OpResource:
		x.Name, steps = steps[0], steps[1:]
		field, err = root(b.resources, "resource", x.Name)
	default:
		x.Name, x.Args, steps = steps[0], b.entity(written), steps[1:]
		field, err = root(b.components, "component", x.Name)
	}
	for _, step := range steps {
		if field == nil || field.Type == catalog.Any {
			x.Name, field = extend(x.Name, step), nil
			continue
		}
		x, field, err = b.step(x, field, step)
		if err != nil {
			err = fmt.Errorf("%s: %w", syntax.Format(written), err)
		}
	}
	b.report(err)
	if field != nil && field.Type == catalog.Any {
		return x, nil
	}
	return x, field
}

// element resolves the list and the index of an OpIndex.
func (b *binder) element(x blob.Expr) ([]blob.Expr, *catalog.Field) {
	list, element := b.list(x.Args[0])
	if b.guessing {
		b.want(x.Args[1], blob.TypeInt)
	}
	index, t := b.value(x.Args[1], term{typ: blob.TypeInt})
	if !blob.TypeInt.Accepts(t.typ) {
		b.report(fmt.Errorf("the index of %s has type %v, want int", syntax.Format(x.Args[0]), t.typ))
	}
	return []blob.Expr{list, index}, element
}

func extend(path, step string) string {
	if path == "" || step[0] == '[' {
		return path + step
	}
	return path + "." + step
}

// step goes on from x, which ends in field, by a name or an index in brackets.
func (b *binder) step(x blob.Expr, field *catalog.Field, step string) (blob.Expr, *catalog.Field, error) {
	if step[0] == '[' {
		return pick(x, field, step)
	}
	if i := slices.IndexFunc(field.Fields, func(f catalog.Field) bool { return f.Name == step }); i >= 0 {
		x.Name = extend(x.Name, step)
		return x, &field.Fields[i], nil
	}
	t := TypeNamed(field.Type)
	if t == blob.TypeEntity {
		component, err := root(b.components, "component", step)
		return blob.Expr{Op: blob.OpField, Name: step, Args: []blob.Expr{x}}, component, err
	}
	if axis := slices.Index([]string{"X", "Y", "Z"}, step); axis >= 0 && axis < len(syntax.Axes(blob.Value{Type: t})) {
		return blob.Expr{Op: blob.OpAxis, Name: step, Args: []blob.Expr{x}}, &catalog.Field{Name: step, Type: blob.TypeFloat.String()}, nil
	}
	names := make([]string, len(field.Fields))
	for i, f := range field.Fields {
		names[i] = f.Name
	}
	return x, nil, fmt.Errorf("%s has no exported field %s%s", spell(field), step, suggest.Hint(step, names))
}

func pick(x blob.Expr, field *catalog.Field, step string) (blob.Expr, *catalog.Field, error) {
	i, _ := strconv.Atoi(strings.Trim(step, "[]")) // a verified path has a few digits here
	switch {
	case field.Element == nil:
		return x, nil, fmt.Errorf("%s is not an array or a slice", spell(field))
	case field.Length == 0 || x.Name == "":
		return blob.Expr{Op: blob.OpIndex, Args: []blob.Expr{x, syntax.Const(syntax.Int(int64(i)))}}, field.Element, nil
	case i >= field.Length:
		return x, nil, fmt.Errorf("index %s is outside %s", step, spell(field))
	}
	x.Name += step
	return x, field.Element, nil
}
