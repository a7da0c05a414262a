package host

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// param is an exported field of a parameter struct.
type param struct {
	name   string
	index  []int
	offset uintptr
	goType reflect.Type
	// typ is TypeAuto for a list, a map or a struct that is no vector.
	typ blob.Type
	// handle says that the field is a Var; out, that the leaf writes it.
	handle, out bool
}

func (r *Registry) paramsOf(t reflect.Type) (params []param) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(t) {
		name, option, _ := strings.Cut(field.Tag.Get("bt"), ",")
		_, offset, reachable := fieldOf(t, field.Name)
		if !reachable || name == "-" || field.Anonymous && field.Type.Kind() == reflect.Struct {
			continue
		}
		if name == "" {
			name = snakeCase(field.Name)
		}
		p := param{name: name, index: field.Index, offset: offset, goType: field.Type, out: option == "out"}
		// A Var[T] is a struct of [0]T and a *Handle.
		if ft := field.Type; ft.Kind() == reflect.Struct && ft.NumField() == 2 && ft.Field(1).Type == reflect.TypeFor[*Handle]() {
			p.handle, p.goType = true, ft.Field(0).Type.Elem()
		}
		p.typ = r.TypeOf(p.goType)
		params = append(params, p)
	}
	return params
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

func findParam(params []param, name string) (param, error) {
	names := make([]string, len(params))
	for i, p := range params {
		if names[i] = p.name; suggest.Fold(p.name) == suggest.Fold(name) {
			return p, nil
		}
	}
	return param{}, fmt.Errorf("there is no parameter %q%s", name, suggest.Hint(name, names))
}

// bindParams decodes a node's arguments into a leaf's parameter struct.
func (r *Registry) bindParams(p *engine.Program, key *TypeKey, args []blob.Arg, workers int) (bound engine.Params, _ error) {
	if key == nil {
		if len(args) > 0 {
			return bound, fmt.Errorf("the leaf takes no parameters, but is given %q", args[0].Name)
		}
		return bound, nil
	}
	value := reflect.New(key.Value.Type()).Elem()
	var problems []error
	if value.Kind() == reflect.Map {
		value.Set(reflect.ValueOf(looseArgs(key.Value.Interface().(map[string]any), args)))
	} else {
		value.Set(key.Value)
		params := r.paramsOf(value.Type())
		var given []string
		for _, arg := range args {
			field, err := findParam(params, arg.Name)
			if err == nil && slices.Contains(given, field.name) {
				err = fmt.Errorf("parameter %q is given twice", field.name)
			} else if err == nil {
				given = append(given, field.name)
				if err = r.bindParam(p, &bound, value, field, arg.Value); err != nil {
					err = fmt.Errorf("parameter %q: %w", arg.Name, err)
				}
			}
			problems = append(problems, err)
		}
		for _, field := range params {
			if field.handle && *handleIn(value, field) == nil {
				*handleIn(value, field) = r.paramHandle(p, unstored(field.typ, engine.Unbound))
			}
		}
	}
	if len(bound.Inputs) == 0 {
		workers = 1
	}
	for range workers {
		own := reflect.New(value.Type())
		own.Elem().Set(value)
		bound.Copies = append(bound.Copies, own.UnsafePointer())
	}
	return bound, errors.Join(problems...)
}

func (r *Registry) bindParam(p *engine.Program, bound *engine.Params, params reflect.Value, field param, arg blob.Expr) error {
	if arg.Op == blob.OpVar {
		v := p.Variable(arg.Name)
		if v.Type != field.typ && (field.handle || !field.typ.Accepts(v.Type)) {
			return fmt.Errorf("$%s has type %s, want %s", v.Name, v.Type, describe(field.typ, field.goType))
		}
		if field.handle {
			*handleIn(params, field) = r.paramHandle(p, v)
		} else {
			_, parts := r.partsOf(field.goType, field.offset)
			bound.Inputs = append(bound.Inputs, engine.Input{Variable: v, Parts: parts})
		}
		return nil
	}
	switch {
	case field.out:
		return errors.New("the leaf writes it, so it needs a $variable")
	case !field.handle:
		return r.decode(params.FieldByIndex(field.index), arg)
	}
	h := r.paramHandle(p, unstored(field.typ, engine.Constant))
	*handleIn(params, field) = h
	goType := field.goType
	if field.typ == blob.TypeInt {
		goType = reflect.TypeFor[int64]()
	}
	return r.decode(reflect.NewAt(goType, unsafe.Pointer(&h.fixed.Shared.Value)).Elem(), arg)
}

func handleIn(params reflect.Value, field param) **Handle {
	return (**Handle)(unsafe.Add(params.Addr().UnsafePointer(), field.offset))
}

func (r *Registry) paramHandle(p *engine.Program, v *engine.Variable) *Handle {
	return &Handle{registry: r, fixed: v, program: p}
}

// unstored returns a variable that lies in no record: a constant, or nothing.
func unstored(typ blob.Type, index int) *engine.Variable {
	return &engine.Variable{Type: typ, Shared: &engine.Shared{Type: typ, Index: index}}
}

func describe(typ blob.Type, goType reflect.Type) string {
	if typ == blob.TypeAuto {
		return goType.String()
	}
	return typ.String()
}
