package bind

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

func (ts Types) paramsOf(t reflect.Type) (params []param) {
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
		if v, ok := reflect.New(field.Type).Interface().(anyVar); ok {
			p.handle, p.goType = true, v.valueType()
		}
		p.typ = ts.TypeOf(p.goType)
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
		names[i] = p.name
		if suggest.Fold(p.name) == suggest.Fold(name) {
			return p, nil
		}
	}
	return param{}, fmt.Errorf("there is no parameter %q%s", name, suggest.Hint(name, names))
}

// bindParams decodes a node's arguments into a leaf's parameter struct.
func (r *Registry) bindParams(p *engine.Program, key *TypeKey, args []blob.Arg) (bound engine.Params, _ error) {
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
		params := r.Types.paramsOf(value.Type())
		var given []string
		for _, arg := range args {
			field, err := findParam(params, arg.Name)
			if err == nil && slices.Contains(given, field.name) {
				err = fmt.Errorf("parameter %q is given twice", field.name)
			} else if err == nil {
				given = append(given, field.name)
				err = r.bindParam(p, &bound, value, field, arg.Value)
				if err != nil {
					err = fmt.Errorf("parameter %q: %w", arg.Name, err)
				}
			}
			problems = append(problems, err)
		}
		for _, field := range params {
			if field.handle && *handleIn(value, field) == nil {
				*handleIn(value, field) = r.Variables.paramHandle(p, unstored(field.typ, engine.Unbound))
			}
		}
	}
	bound.Value = value
	return bound, errors.Join(problems...)
}

func (r *Registry) bindParam(p *engine.Program, bound *engine.Params, params reflect.Value, field param, arg blob.Expr) error {
	if arg.Op == blob.OpVar {
		v := p.Variable(arg.Name)
		if v.Type != field.typ && (field.handle || !field.typ.Accepts(v.Type)) {
			return fmt.Errorf("$%s has type %s, want %s", v.Name, v.Type, describe(field.typ, field.goType))
		}
		if field.handle {
			*handleIn(params, field) = r.Variables.paramHandle(p, v)
		} else {
			_, parts := r.Types.partsOf(field.goType, field.offset)
			bound.Inputs = append(bound.Inputs, engine.Input{Variable: v, Parts: parts})
		}
		return nil
	}
	switch {
	case field.out:
		return errors.New("the leaf writes it, so it needs a $variable")
	case !field.handle:
		return r.Types.decode(params.FieldByIndex(field.index), arg)
	}
	h := r.Variables.paramHandle(p, unstored(field.typ, engine.Constant))
	*handleIn(params, field) = h
	goType := field.goType
	if field.typ == blob.TypeInt {
		goType = reflect.TypeFor[int64]()
	}
	return r.Types.decode(reflect.NewAt(goType, unsafe.Pointer(&h.fixed.Shared.Value)).Elem(), arg)
}

func handleIn(params reflect.Value, field param) **Handle {
	return params.FieldByIndex(field.index).Addr().Interface().(anyVar).handleField()
}

func (vs *Variables) paramHandle(p *engine.Program, v *engine.Variable) *Handle {
	return &Handle{variables: vs, fixed: v, program: p}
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
