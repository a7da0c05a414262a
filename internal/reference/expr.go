package reference

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
)

// evaluator computes an expression for one agent.
type evaluator func(*Agent) Value

// expression is an evaluator with its type.
type expression struct {
	typ  blob.Type
	eval evaluator
	// isFloat32 marks a field of that precision.
	isFloat32 bool
}

// evaluate reports false if the expression read an entity that is not there.
func (a *Agent) evaluate(eval evaluator) (Value, bool) {
	a.vanished = false
	value := eval(a)
	return value, !a.vanished
}

func (p *Program) compileAs(e blob.Expr, want blob.Type) (evaluator, error) {
	x, err := p.compile(e)
	if err != nil {
		return nil, err
	}
	if want == blob.TypeFloat {
		x = x.widened()
	}
	if x.typ != want {
		return nil, fmt.Errorf("the expression is of type %s, not %s", x.typ, want)
	}
	return x.eval, nil
}

// widened returns an int as a float, and anything else as it is.
func (x expression) widened() expression {
	if x.typ != blob.TypeInt {
		return x
	}
	return expression{typ: blob.TypeFloat, eval: func(a *Agent) Value { return Value{X: float64(x.eval(a).Int)} }}
}

func (p *Program) compile(e blob.Expr) (expression, error) {
	args, types := make([]expression, len(e.Args)), make([]blob.Type, len(e.Args))
	for i, arg := range e.Args {
		var err error
		if args[i], err = p.compile(arg); err != nil {
			return expression{}, err
		}
		types[i] = args[i].typ
	}
	switch e.Op {
	case blob.OpConst:
		value := p.system.Constant(e.Const)
		return expression{typ: e.Const.Type, eval: func(*Agent) Value { return value }}, nil
	case blob.OpVar:
		v := p.variables[e.Name]
		if v.Type == blob.TypeAuto {
			return expression{}, fmt.Errorf("nothing gives variable %q a type", e.Name)
		}
		return expression{typ: v.Type, eval: v.Get}, nil
	}
	typ, err := e.Op.Result(types...)
	if err != nil {
		return expression{}, err
	}
	if e.Op == blob.OpField {
		return p.compileField(e.Name, args)
	}
	if floats(typ) > 0 || slices.Contains(types, blob.TypeFloat) {
		for i := range args {
			args[i] = args[i].widened()
		}
	}
	for i, arg := range e.Args {
		if compares := e.Op >= blob.OpEq && e.Op <= blob.OpGe; compares && arg.Op == blob.OpConst && args[1-i].isFloat32 {
			v := args[i].eval(nil)
			v = Value{X: float64(float32(v.X)), Y: float64(float32(v.Y)), Z: float64(float32(v.Z))}
			args[i].eval = func(*Agent) Value { return v }
		}
	}
	return expression{typ: typ, eval: p.operation(e, typ, args)}, nil
}

func (p *Program) compileField(path string, args []expression) (expression, error) {
	if p.host.Field == nil {
		return expression{}, fmt.Errorf("the host has no field %s", path)
	}
	field, err := p.host.Field(path)
	if err != nil || len(args) == 0 {
		return expression{typ: field.Type, isFloat32: field.Float32, eval: field.Own}, err
	}
	entity := args[0].eval
	return expression{typ: field.Type, isFloat32: field.Float32, eval: func(a *Agent) Value {
		value, found := field.Of(Entity(entity(a).Int))
		a.vanished = a.vanished || !found
		return value
	}}, nil
}

// operation builds all but the expressions that read something.
func (p *Program) operation(e blob.Expr, typ blob.Type, args []expression) evaluator {
	var operands [3]evaluator
	for i, arg := range args {
		operands[i] = arg.eval
	}
	x, y, z := operands[0], operands[1], operands[2]
	switch e.Op {
	case blob.OpSelf:
		return func(a *Agent) Value { return Value{Int: int64(a.Entity)} }
	case blob.OpAlive:
		return func(a *Agent) Value { return truth(p.host.Alive(Entity(x(a).Int))) }
	case blob.OpAxis:
		axis := e.Name[0] - 'X'
		return func(a *Agent) Value { v := x(a); return Value{X: [...]float64{v.X, v.Y, v.Z}[axis]} }
	case blob.OpList:
		if z == nil {
			return func(a *Agent) Value { return Value{X: x(a).X, Y: y(a).X} }
		}
		return func(a *Agent) Value { return Value{X: x(a).X, Y: y(a).X, Z: z(a).X} }
	case blob.OpNot:
		return func(a *Agent) Value { return truth(x(a).Int == 0) }
	case blob.OpAnd:
		return func(a *Agent) Value { return truth(x(a).Int != 0 && y(a).Int != 0) }
	case blob.OpOr:
		return func(a *Agent) Value { return truth(x(a).Int != 0 || y(a).Int != 0) }
	case blob.OpCond:
		return func(a *Agent) Value {
			if x(a).Int != 0 {
				return y(a)
			}
			return z(a)
		}
	case blob.OpEq:
		return func(a *Agent) Value { return truth(x(a) == y(a)) }
	case blob.OpNe:
		return func(a *Agent) Value { return truth(x(a) != y(a)) }
	case blob.OpGt, blob.OpGe:
		return ordering(e.Op == blob.OpGe, args[0].typ, y, x)
	case blob.OpLt, blob.OpLe:
		return ordering(e.Op == blob.OpLe, args[0].typ, x, y)
	case blob.OpMul, blob.OpDiv:
		return product(e.Op, typ, args[0], args[1])
	}
	return arithmetic(e.Op, x, y, z)
}

func truth(b bool) (v Value) {
	if b {
		v.Int = 1
	}
	return v
}

func ordering(orEqual bool, typ blob.Type, low, high evaluator) evaluator {
	switch isFloat := typ == blob.TypeFloat; {
	case isFloat && orEqual:
		return func(a *Agent) Value { return truth(low(a).X <= high(a).X) }
	case isFloat:
		return func(a *Agent) Value { return truth(low(a).X < high(a).X) }
	case orEqual:
		return func(a *Agent) Value { return truth(low(a).Int <= high(a).Int) }
	}
	return func(a *Agent) Value { return truth(low(a).Int < high(a).Int) }
}
