package bind

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/lang/typing"
	"github.com/thicket/thicket/internal/runtime/vm"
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

func (ts Types) paramsOf(t reflect.Type) (list []param) {
	for _, field := range params.Fields(t) {
		p := param{name: field.Name, index: field.Index, goType: field.Type, out: field.Out}
		outer := t
		for _, i := range field.Index {
			p.offset, outer = p.offset+outer.Field(i).Offset, outer.Field(i).Type
		}
		if v, ok := reflect.New(field.Type).Interface().(anyVar); ok {
			p.handle, p.goType = true, v.valueType()
		}
		p.typ = ts.TypeOf(p.goType)
		list = append(list, p)
	}
	return list
}

// decoder returns what makes Go values of a tree's. It knows no enums.
func (ts Types) decoder() params.Decoder {
	return params.Decoder{Entity: ts.Entity, Symbol: ts.Symbol, Intern: func(text string) uint64 { return uint64(vm.Intern(text)) }}
}

// Site is a tree while its leaves are bound.
type Site struct {
	Program *vm.Program
	Bound   *typing.Bound
}

// bindParams decodes a node's arguments into a leaf's parameter struct.
func (r *Registry) bindParams(site Site, key *TypeKey, args []blob.Arg) (bound vm.Params, _ error) {
	if key == nil {
		if len(args) > 0 {
			return bound, fmt.Errorf("the leaf takes no parameters, but is given %q", args[0].Name)
		}
		return bound, nil
	}
	bound.Value = reflect.New(key.Value.Type()).Elem()
	if open, ok := key.Value.Interface().(map[string]any); ok {
		all := map[string]any{}
		maps.Copy(all, open)
		for _, arg := range site.Program.Spelt(args) {
			all[arg.Name] = params.Plain(arg.Value)
		}
		bound.Value.Set(reflect.ValueOf(all))
		return bound, nil
	}
	bound.Value.Set(key.Value)
	fields := r.Types.paramsOf(key.Value.Type())
	names, given := make([]string, len(fields)), make([]bool, len(fields))
	for i, field := range fields {
		names[i] = field.name
	}
	var problems []error
	for _, arg := range args {
		i, err := params.Find(names, arg.Name)
		if err == nil && given[i] {
			err = fmt.Errorf("parameter %q is given twice", names[i])
		} else if err == nil {
			given[i] = true
			err = r.bindParam(site, &bound, fields[i], arg.Value)
			if err != nil {
				err = fmt.Errorf("parameter %q: %w", arg.Name, err)
			}
		}
		problems = append(problems, err)
	}
	for _, field := range fields {
		if field.handle && *handleIn(bound.Value, field) == nil {
			*handleIn(bound.Value, field) = r.Variables.paramHandle(site.Program, unstored(field.typ, vm.Unbound))
		}
	}
	return bound, errors.Join(problems...)
}

func (r *Registry) bindParam(site Site, bound *vm.Params, field param, arg blob.Expr) error {
	decoder := r.Types.decoder()
	decoder.Number = r.index.game.Numbers(r.enumName(field.goType))
	if arg.Op == blob.OpVar {
		return r.bindVariable(site, bound, field, site.Program.Variable(arg.Name), decoder)
	}
	switch {
	case field.out:
		return errors.New("the leaf writes it, so it needs a $variable")
	case !field.handle:
		return decoder.Decode(bound.Value.FieldByIndex(field.index), arg)
	}
	h := r.Variables.paramHandle(site.Program, unstored(field.typ, vm.Constant))
	*handleIn(bound.Value, field) = h
	goType := field.goType
	if field.typ == blob.TypeInt {
		goType = reflect.TypeFor[int64]()
	}
	return decoder.Decode(reflect.NewAt(goType, unsafe.Pointer(&h.fixed.Shared.Value)).Elem(), arg)
}

func (r *Registry) bindVariable(site Site, bound *vm.Params, field param, v *vm.Variable, decoder params.Decoder) error {
	if err := fitHidden(v, field); err != nil {
		return err
	}
	if v.Type == blob.TypeInt && v.Enum == nil {
		v.Enum = r.enums[field.goType]
	}
	switch {
	case field.handle && v.Type != field.typ:
		return fmt.Errorf("$%s has type %s, want %s", v.Name, v.Type, field.typ)
	case field.handle:
		*handleIn(bound.Value, field) = r.Variables.paramHandle(site.Program, v)
	case decoder.Fits(v.Type, field.goType):
		_, parts := r.Types.partsOf(field.goType, field.offset)
		bound.Inputs = append(bound.Inputs, vm.Input{Variable: v, Parts: parts})
	default:
		values := site.Bound.Values(v.Name)
		if err := decoder.Check(values, field.goType); err != nil || values.Unwritten && v.Type != blob.TypeSymbol && field.typ == blob.TypeAuto {
			return err
		}
		c := newConversion(decoder, values, field, bound.Value.FieldByIndex(field.index))
		bound.Inputs = append(bound.Inputs, vm.Input{Variable: v, Conversion: c})
	}
	return nil
}

// fitHidden checks a variable that stands for an expression under "bind", and
// gives it the parameter's type.
func fitHidden(v *vm.Variable, field param) error {
	switch {
	case v.Source == "":
		return nil
	case field.out:
		return errors.New("the leaf writes it, so it needs a $variable")
	case field.typ == blob.TypeAuto:
		return fmt.Errorf("an expression cannot give a %s", field.goType)
	case !field.typ.Accepts(v.Type):
		return fmt.Errorf("%s has type %s, want %s", v.Source, v.Type, field.typ)
	}
	v.Type = field.typ
	return nil
}

func handleIn(value reflect.Value, field param) **Handle {
	return value.FieldByIndex(field.index).Addr().Interface().(anyVar).handleField()
}

func (vs *Variables) paramHandle(p *vm.Program, v *vm.Variable) *Handle {
	return &Handle{variables: vs, fixed: v, program: p}
}

// unstored returns a variable that lies in no record: a constant, or nothing.
func unstored(typ blob.Type, index int) *vm.Variable {
	return &vm.Variable{Type: typ, Shared: &vm.Shared{Type: typ, Index: index}}
}
