package reference

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// evaluator computes an expression for one agent.
type evaluator func(*Agent) Value

// expression is an evaluator with its type.
type expression struct {
	typ  blob.Type
	eval evaluator
	// isFloat32 marks a field of that precision.
	isFloat32 bool
	// enum has the names of a field's values, if it is one.
	enum map[string]int64
}

// evaluate reports false if the expression has no value.
func (a *Agent) evaluate(eval evaluator) (Value, bool) {
	a.vanished = false
	value := eval(a)
	return value, !a.vanished
}

func (p *Program) compileAs(e blob.Expr, want expression) (evaluator, error) {
	x, err := p.compile(e, want)
	if err != nil {
		return nil, err
	}
	if want.typ == blob.TypeFloat {
		x = x.widened()
	}
	if x.typ != want.typ {
		return nil, fmt.Errorf("the expression is of type %s, not %s", x.typ, want.typ)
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

// compile compiles an expression. What it meets says how to read a word.
func (p *Program) compile(e blob.Expr, meets expression) (expression, error) {
	switch {
	case meets.typ != blob.TypeAuto && p.isWord(e), meets.enum != nil && e.Const.Type == blob.TypeSymbol:
		v, err := p.convert(syntax.Symbol(e.Name+e.Const.Text), meets)
		value := p.system.Constant(v)
		return expression{typ: v.Type, enum: meets.enum, eval: func(*Agent) Value { return value }}, err
	case e.Op == blob.OpConst:
		value := p.system.Constant(e.Const)
		return expression{typ: e.Const.Type, eval: func(*Agent) Value { return value }}, nil
	case e.Op == blob.OpVar && p.variables[e.Name].Type == blob.TypeAuto:
		return expression{}, fmt.Errorf("nothing gives variable %q a type", e.Name)
	case e.Op == blob.OpVar:
		return expression{typ: p.variables[e.Name].Type, eval: p.variables[e.Name].Get}, nil
	case syntax.IsPath(e):
		at, err := p.locate(e)
		if err != nil {
			return expression{}, err
		}
		return p.read(at)
	case e.Op == blob.OpLen:
		eval, err := p.length(e.Args[0])
		return expression{typ: blob.TypeInt, eval: eval}, err
	case e.Op == blob.OpIn:
		return p.among(e)
	}
	return p.computed(e, meets)
}

func (p *Program) among(e blob.Expr) (expression, error) {
	subject, err := p.compile(e.Args[0], expression{})
	if err != nil {
		return subject, err
	}
	var constants []blob.Value
	for _, arg := range e.Args[1:] {
		constants = append(constants, arg.Const)
	}
	matches, err := p.matcher(subject, constants)
	return expression{typ: blob.TypeBool, eval: func(a *Agent) Value { return truth(matches(subject.eval(a))) }}, err
}

// operands compiles the arguments of e, those that may be words last.
func (p *Program) operands(e blob.Expr, meets expression) (args []expression, err error) {
	args = make([]expression, len(e.Args))
	if e.Op != blob.OpCond {
		meets = expression{}
	}
	for _, words := range []bool{false, true} {
		for i, arg := range e.Args {
			if words != (p.isWord(arg) || arg.Const.Type == blob.TypeSymbol) {
				continue
			}
			if e.Op == blob.OpCond && i == 0 {
				args[i], err = p.compile(arg, expression{})
			} else {
				args[i], err = p.compile(arg, meets)
				if meets.enum == nil {
					meets = args[i]
				}
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return args, nil
}

// computed compiles an operation on values.
func (p *Program) computed(e blob.Expr, meets expression) (expression, error) {
	args, err := p.operands(e, meets)
	if err != nil {
		return expression{}, err
	}
	types := make([]blob.Type, len(args))
	for i, arg := range args {
		types[i] = arg.typ
	}
	var x expression
	x.typ, err = e.Op.Result(types...)
	if err != nil {
		return x, err
	}
	if floats(x.typ) > 0 || slices.Contains(types, blob.TypeFloat) {
		for i := range args {
			args[i] = args[i].widened()
		}
	}
	for i, arg := range e.Args {
		if compares := e.Op >= blob.OpEq && e.Op <= blob.OpGe; compares && arg.Op == blob.OpConst && args[1-i].isFloat32 {
			v := rounded(args[i].eval(nil))
			args[i].eval = func(*Agent) Value { return v }
		}
	}
	switch e.Op {
	case blob.OpHas, blob.OpTarget:
		x.eval, err = p.relation(e, args)
	case blob.OpCurve:
		x.eval = curve(args[0].eval, e.Args[1:])
	case blob.OpFloor:
		x.eval = floor(args[0])
	case blob.OpCond:
		x.eval, x.enum = p.operation(e, x.typ, args), args[1].enum
	default:
		x.eval = p.operation(e, x.typ, args)
	}
	return x, err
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
	case blob.OpNow:
		return func(*Agent) Value { return Value{Int: p.system.now} }
	case blob.OpAlive:
		return func(a *Agent) Value { return truth(p.host.World.Alive(Entity(x(a).Int))) }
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
	return arithmetic(e.Op, typ, x, y, z)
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
