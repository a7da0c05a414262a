package reference

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/thicket/thicket/blob"
)

// World is what expressions can read. They go through it by reflection.
type World struct {
	// Components and Resources give the Go types by their names in expressions.
	Components, Resources map[string]reflect.Type
	Enums                 map[reflect.Type]map[string]int64
	// EntityType and SymbolType are the game's. The latter is a [fmt.Stringer].
	EntityType, SymbolType reflect.Type
	// Entity converts a value of EntityType.
	Entity func(any) Entity

	Alive func(Entity) bool
	// Component returns a pointer to a living entity's component, or nil.
	Component func(e Entity, name string) any
	// Target returns the target of a relation that the living entity has.
	Target func(e Entity, relation string) Entity
	// Resource returns a pointer to a resource, or nil.
	Resource func(name string) any
}

func (w *World) component(e Entity, name string) reflect.Value {
	if !w.Alive(e) {
		return reflect.Value{}
	}
	return reflect.Indirect(reflect.ValueOf(w.Component(e, name)))
}

// typeOf returns how an expression reads a Go type. The type is auto if it cannot.
func (w *World) typeOf(t reflect.Type) (x expression) {
	switch zero := reflect.Zero(t); {
	case t == w.EntityType:
		x.typ = blob.TypeEntity
	case t == w.SymbolType:
		x.typ = blob.TypeSymbol
	case t == reflect.TypeFor[time.Duration]():
		x.typ = blob.TypeDuration
	case t.Kind() == reflect.Bool:
		x.typ = blob.TypeBool
	case zero.CanInt() || zero.CanUint():
		x.typ, x.enum = blob.TypeInt, w.Enums[t]
	default:
		if axes := axesOf(zero); len(axes) > 0 {
			x.typ = []blob.Type{blob.TypeFloat, blob.TypeVec2, blob.TypeVec3}[len(axes)-1]
			x.isFloat32 = axes[0].Kind() == reflect.Float32
		}
	}
	return x
}

// axesOf returns a float itself, or the two or three floats of a vector.
func axesOf(v reflect.Value) (axes []reflect.Value) {
	switch {
	case v.CanFloat():
		return []reflect.Value{v}
	case v.Kind() == reflect.Array && v.Len() <= 3:
		for i := 0; i < v.Len() && v.Index(i).CanFloat(); i++ {
			axes = append(axes, v.Index(i))
		}
	case v.Kind() == reflect.Struct:
		for i := 0; i < 3 && v.FieldByName("XYZ"[i:i+1]).CanFloat(); i++ {
			axes = append(axes, v.FieldByName("XYZ"[i:i+1]))
		}
	}
	if len(axes) < 2 {
		return nil
	}
	return axes
}

// valueOf converts what the game holds.
func (p *Program) valueOf(v reflect.Value) Value {
	switch w := &p.host.World; {
	case v.Type() == w.EntityType:
		return Value{Int: int64(w.Entity(v.Interface()))}
	case v.Type() == w.SymbolType:
		return p.system.Constant(blob.Value{Type: blob.TypeSymbol, Text: fmt.Sprint(v.Interface())})
	case v.Kind() == reflect.Bool:
		return truth(v.Bool())
	case v.CanInt():
		return Value{Int: v.Int()}
	case v.CanUint():
		return Value{Int: int64(v.Uint())}
	}
	var axes [3]float64
	for i, axis := range axesOf(v) {
		axes[i] = axis.Float()
	}
	return Value{X: axes[0], Y: axes[1], Z: axes[2]}
}

// place is a part of a component or a resource.
type place struct {
	typ reflect.Type
	// find returns the zero Value if the part is not there.
	find func(*Agent) reflect.Value
}

// read returns the expression for what a place holds.
func (p *Program) read(at place) (expression, error) {
	x := p.host.World.typeOf(at.typ)
	if x.typ == blob.TypeAuto {
		return x, fmt.Errorf("an expression cannot read a %v", at.typ)
	}
	x.eval = func(a *Agent) Value {
		v := at.find(a)
		if !v.IsValid() {
			a.vanished = true
			return Value{}
		}
		return p.valueOf(v)
	}
	return x, nil
}

// locate compiles an OpField, an OpResource or an OpIndex.
func (p *Program) locate(e blob.Expr) (at place, err error) {
	w := &p.host.World
	steps := strings.FieldsFunc(e.Name, func(r rune) bool { return strings.ContainsRune(".[]", r) })
	switch e.Op {
	case blob.OpResource:
		name := steps[0]
		at, steps = place{typ: w.Resources[name]}, steps[1:]
		at.find = func(*Agent) reflect.Value { return reflect.Indirect(reflect.ValueOf(w.Resource(name))) }
		if at.typ == nil {
			err = fmt.Errorf("there is no resource %s", name)
		}
	case blob.OpIndex:
		at, err = p.indexed(e.Args[0], e.Args[1])
	default:
		var owner evaluator
		if len(e.Args) > 0 {
			owner, err = p.compileAs(e.Args[0], expression{typ: blob.TypeEntity})
		}
		if err == nil {
			at, err = p.componentOf(owner, steps[0])
		}
		steps = steps[1:]
	}
	for i := 0; i < len(steps) && err == nil; i++ {
		at, err = p.descend(at, steps[i])
	}
	return at, err
}

// componentOf locates a component of an entity or, without one, of the agent.
func (p *Program) componentOf(owner evaluator, name string) (place, error) {
	w := &p.host.World
	if w.Components[name] == nil {
		return place{}, fmt.Errorf("there is no component %s", name)
	}
	return place{typ: w.Components[name], find: func(a *Agent) reflect.Value {
		if owner != nil {
			return w.component(Entity(owner(a).Int), name)
		}
		own := reflect.Indirect(reflect.ValueOf(w.Component(a.Entity, name)))
		if !own.IsValid() && !a.vanished {
			p.system.Faults++
		}
		return own
	}}, nil
}

func (p *Program) indexed(list, index blob.Expr) (place, error) {
	at, err := p.locate(list)
	if err != nil {
		return at, err
	}
	i, err := p.compileAs(index, expression{typ: blob.TypeInt})
	if err != nil {
		return at, err
	}
	return elementOf(at, i)
}

func elementOf(list place, index evaluator) (place, error) {
	if list.typ.Kind() != reflect.Array && list.typ.Kind() != reflect.Slice {
		return place{}, fmt.Errorf("a %v is no list", list.typ)
	}
	return place{typ: list.typ.Elem(), find: func(a *Agent) reflect.Value {
		v, i := list.find(a), index(a).Int
		if !v.IsValid() || i < 0 || i >= int64(v.Len()) {
			return reflect.Value{}
		}
		return v.Index(int(i))
	}}, nil
}

// descend takes one step of a path: an index, a field, or an entity's component.
func (p *Program) descend(from place, step string) (place, error) {
	if from.typ == p.host.World.EntityType {
		owner, _ := p.read(from) // an entity can be read
		return p.componentOf(owner.eval, step)
	}
	i, err := strconv.Atoi(step)
	if axis := strings.Index("XYZ", step); from.typ.Kind() == reflect.Array && axis >= 0 {
		i, err = axis, nil
	}
	if err == nil {
		return elementOf(from, func(*Agent) Value { return Value{Int: int64(i)} })
	}
	if from.typ.Kind() != reflect.Struct {
		return place{}, fmt.Errorf("a %v has no fields", from.typ)
	}
	field, found := from.typ.FieldByName(step)
	if !found {
		return place{}, fmt.Errorf("%v has no field %s", from.typ, step)
	}
	return place{typ: field.Type, find: func(a *Agent) reflect.Value {
		v := from.find(a)
		if !v.IsValid() {
			return v
		}
		return v.FieldByIndex(field.Index)
	}}, nil
}

// relation compiles has and target, which take a dead entity for one without the component.
func (p *Program) relation(e blob.Expr, args []expression) (evaluator, error) {
	w := &p.host.World
	if w.Components[e.Name] == nil {
		return nil, fmt.Errorf("there is no component %s", e.Name)
	}
	return func(a *Agent) Value {
		owner := a.Entity
		if len(args) > 0 {
			owner = Entity(args[0].eval(a).Int)
		}
		has := w.component(owner, e.Name).IsValid()
		if has && e.Op == blob.OpTarget {
			return Value{Int: int64(w.Target(owner, e.Name))}
		}
		return truth(has)
	}, nil
}

// length compiles len.
func (p *Program) length(list blob.Expr) (evaluator, error) {
	at, err := p.locate(list)
	if err == nil {
		_, err = elementOf(at, nil)
	}
	return func(a *Agent) Value {
		v := at.find(a)
		if !v.IsValid() {
			a.vanished = true
			return Value{}
		}
		return Value{Int: int64(v.Len())}
	}, err
}
