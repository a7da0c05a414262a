package reference

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// isWord says whether e is one word that is no component with a value of its own.
func (p *Program) isWord(e blob.Expr) bool {
	component := p.host.World.Components[e.Name]
	return syntax.IsBareWord(e) && (component == nil || p.host.World.typeOf(component).typ == blob.TypeAuto)
}

// convert gives a constant the type of what it meets.
func (p *Program) convert(v blob.Value, meets expression) (blob.Value, error) {
	if v.Type == meets.typ {
		return v, nil
	}
	if number, named := meets.enum[v.Text]; named {
		return syntax.Int(number), nil
	}
	for _, enum := range p.host.World.Enums {
		if number, named := enum[v.Text]; named && meets.typ == blob.TypeInt && meets.enum == nil {
			return syntax.Int(number), nil
		}
	}
	return syntax.Parse(syntax.Plain(v), meets.typ)
}

// argument reads a constant under "with" as a value of a type.
func (p *Program) argument(e blob.Expr, t blob.Type) (Value, error) {
	if e.Op == blob.OpConst {
		v, err := p.convert(e.Const, expression{typ: t})
		return p.system.Constant(v), err
	}
	if e.Op != blob.OpList || len(e.Args) < 2 || len(e.Args) != floats(t) {
		return Value{}, fmt.Errorf("%s is no %v", syntax.Format(e), t)
	}
	var axes [3]float64
	for i, item := range e.Args {
		axis, err := p.argument(item, blob.TypeFloat)
		if err != nil {
			return Value{}, err
		}
		axes[i] = axis.X
	}
	return Value{X: axes[0], Y: axes[1], Z: axes[2]}, nil
}

// matcher returns a test for whether a value of subject equals one of the constants.
func (p *Program) matcher(subject expression, constants []blob.Value) (func(Value) bool, error) {
	var wanted []Value
	var fractions []float64
	for _, c := range constants {
		if subject.typ == blob.TypeInt && c.Type == blob.TypeFloat {
			fractions = append(fractions, c.Float[0])
			continue
		}
		converted, err := p.convert(c, subject)
		if err != nil {
			return nil, err
		}
		v := p.system.Constant(converted)
		if subject.isFloat32 {
			v = rounded(v)
		}
		wanted = append(wanted, v)
	}
	return func(v Value) bool { return slices.Contains(wanted, v) || slices.Contains(fractions, float64(v.Int)) }, nil
}

// rounded returns a constant as a field of float32 would hold it, so that a field set to 0.1 equals 0.1.
func rounded(v Value) Value {
	return Value{X: float64(float32(v.X)), Y: float64(float32(v.Y)), Z: float64(float32(v.Z))}
}
