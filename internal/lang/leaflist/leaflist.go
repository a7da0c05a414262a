// Package leaflist reads the list of leaves that a game writes, and checks
// baked trees against it.
package leaflist

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/lang/textfile"
)

// Parse reads a leaves file. Errors start with the file's name.
func Parse(name string, data []byte) (*catalog.List, error) {
	text, err := textfile.Decode(data)
	var list catalog.List
	if err == nil {
		err = json.Unmarshal(textfile.PlainJSON(text), &list)
	}
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		line, column := textfile.Place(text, int(syntaxErr.Offset)-1)
		name = fmt.Sprintf("%s:%d:%d", name, line, column)
	} else if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line, _ := textfile.Place(text, int(typeErr.Offset)-1)
		name, err = fmt.Sprintf("%s:%d", name, line), fmt.Errorf("%q cannot take the %s", typeErr.Field, typeErr.Value)
	}
	if err == nil {
		err = validate(&list)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: not a valid list of leaves: %w", name, err)
	}
	return &list, nil
}

func validate(l *catalog.List) error {
	if l.Version < 1 || l.Version > catalog.Version {
		return fmt.Errorf("it has version %d, and this release reads versions 1 to %d", l.Version, catalog.Version)
	}
	kinds, types := []string{catalog.Action, catalog.Condition, catalog.Scorer, catalog.Parent, catalog.Intent, catalog.Hook}, append(syntax.TypeNames(), catalog.Any)
	for _, leaf := range l.Leaves {
		if !slices.Contains(kinds, leaf.Kind) {
			return fmt.Errorf("%q has the unknown kind %q%s", leaf.Name, leaf.Kind, suggest.Hint(leaf.Kind, kinds))
		}
		for _, p := range leaf.Params {
			if !slices.Contains(types, p.Type) {
				return fmt.Errorf("the parameter %q of %q has the unknown type %q%s", p.Name, leaf.Name, p.Type, suggest.Hint(p.Type, types))
			}
		}
	}
	for _, s := range l.Signals {
		if !slices.Contains(types, s.Type) {
			return fmt.Errorf("the signal %q has the unknown type %q%s", s.Name, s.Type, suggest.Hint(s.Type, types))
		}
	}
	return cmp.Or(validateFields(slices.Concat(l.Components, l.Resources), append(types, "")), validateNames(l))
}

func validateNames(l *catalog.List) error {
	errs := []error{
		nameless(`"leaves"`, l.Leaves, func(leaf catalog.Leaf) string { return leaf.Name }),
		nameless(`"components"`, l.Components, func(f catalog.Field) string { return f.Name }),
		nameless(`"resources"`, l.Resources, func(f catalog.Field) string { return f.Name }),
		nameless(`"enums"`, l.Enums, func(e catalog.Enum) string { return e.Name }),
		nameless(`"signals"`, l.Signals, func(s catalog.Signal) string { return s.Name }),
		nameless(`"variables"`, l.Variables, func(v catalog.Variable) string { return v.Name }),
	}
	for _, leaf := range l.Leaves {
		errs = append(errs, nameless(fmt.Sprintf("the parameters of %q", leaf.Name), leaf.Params, func(p catalog.Param) string { return p.Name }))
	}
	return cmp.Or(errs...)
}

func nameless[T any](part string, entries []T, name func(T) string) error {
	if i := slices.IndexFunc(entries, func(entry T) bool { return name(entry) == "" }); i >= 0 {
		return fmt.Errorf(`entry %d of %s has no "name"`, i+1, part)
	}
	return nil
}

func validateFields(fields []catalog.Field, types []string) error {
	for _, f := range fields {
		if !slices.Contains(types, f.Type) {
			return fmt.Errorf("the field %q has the unknown type %q%s", f.Name, f.Type, suggest.Hint(f.Type, types))
		}
		parts := f.Fields
		if f.Element != nil {
			parts = append(slices.Clip(parts), *f.Element)
		}
		if err := validateFields(parts, types); err != nil {
			return err
		}
	}
	return nil
}
