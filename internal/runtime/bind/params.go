package bind

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/runtime/resolve"
	"github.com/thicket/thicket/internal/runtime/value"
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
	return params.Decoder{Entity: ts.Entity, Symbol: ts.Symbol, Intern: func(text string) uint64 { return uint64(value.Intern(text)) }}
}

// bindParams decodes a node's arguments into a leaf's parameter struct.
func (b *Binding) bindParams(key *TypeKey, args []resolve.Arg) (bound vm.Params, _ error) {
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
		for _, arg := range args {
			all[arg.Name] = params.Plain(arg.Value)
			if arg.Variable != nil && arg.Variable.Source != "" {
				all[arg.Name] = arg.Variable.Source
			}
		}
		bound.Value.Set(reflect.ValueOf(all))
		return bound, nil
	}
	bound.Value.Set(key.Value)
	fields := b.Types.paramsOf(key.Value.Type())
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
			err = b.bindParam(&bound, fields[i], arg)
			if err != nil {
				err = fmt.Errorf("parameter %q: %w", arg.Name, err)
			}
		}
		problems = append(problems, err)
	}
	for _, field := range fields {
		if field.handle && *handleIn(bound.Value, field) == nil {
			*handleIn(bound.Value, field) = b.paramHandle(field, unstored(field.typ, value.Unbound))
		}
	}
	for _, field := range fields {
		if field.handle {
			bound.Vars = append(bound.Vars, field.offset)
		}
	}
	return bound, errors.Join(problems...)
}

func (b *Binding) bindParam(bound *vm.Params, field param, arg resolve.Arg) error {
	decoder := b.Types.decoder()
	decoder.Number = b.index.game.Numbers(b.enumName(field.goType))
	if arg.Variable != nil {
		return b.bindVariable(bound, field, arg.Variable, decoder)
	}
	switch {
	case field.out:
		return errors.New("the leaf writes it, so it needs a $variable")
	case !field.handle:
		return decoder.Decode(bound.Value.FieldByIndex(field.index), arg.Value)
	}
	h := b.paramHandle(field, unstored(field.typ, value.Constant))
	*handleIn(bound.Value, field) = h
	goType := field.goType
	if field.typ == blob.TypeInt {
		goType = reflect.TypeFor[int64]()
	}
	return decoder.Decode(reflect.NewAt(goType, unsafe.Pointer(&h.fixed.Shared.Value)).Elem(), arg.Value)
}

func (b *Binding) bindVariable(bound *vm.Params, field param, v *value.Variable, decoder params.Decoder) error {
	if err := fitHidden(v, field); err != nil {
		return err
	}
	if v.Type == blob.TypeInt && v.Enum == nil {
		v.Enum = b.enums[field.goType]
	}
	switch {
	case field.handle && v.Type != field.typ:
		return fmt.Errorf("$%s has type %s, want %s", v.Name, v.Type, field.typ)
	case field.handle:
		*handleIn(bound.Value, field), v.Written = b.paramHandle(field, v), true
	case decoder.Fits(v.Type, field.goType):
		_, parts := b.Types.partsOf(field.goType, field.offset)
		bound.Inputs = append(bound.Inputs, vm.Input{Variable: v, Parts: parts})
	default:
		values := b.Bound.Values(v.Name)
		if err := decoder.Check(values, field.goType); err != nil || values.Unwritten && v.Type != blob.TypeSymbol && field.typ == blob.TypeAuto {
			return err
		}
		c := newConversion(b.World, decoder, values, field, bound.Value.FieldByIndex(field.index))
		bound.Inputs = append(bound.Inputs, vm.Input{Variable: v, Conversion: c})
	}
	return nil
}

// fitHidden checks a variable that stands for an expression under "bind", and
// gives it the parameter's type.
func fitHidden(v *value.Variable, field param) error {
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

// unstored returns a variable that lies in no record: a constant, or nothing.
func unstored(typ blob.Type, index int) *value.Variable {
	return &value.Variable{Type: typ, Shared: &value.Shared{Type: typ, Index: index}}
}

func (b *Binding) paramHandle(field param, v *value.Variable) *Handle {
	h := &Handle{variables: &b.Variables, fixed: v, field: field.offset}
	b.handles = append(b.handles, h)
	return h
}
