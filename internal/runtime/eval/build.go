package eval

import (
	"math"
	"reflect"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Scope resolves the names in an expression.
type Scope interface {
	Variable(name string) *value.Variable
	// Member resolves a path such as "Health.HP", of the agent or of another entity.
	Member(path string, other bool) (*value.Member, error)
	// Resource resolves a path such as "Weather.Night".
	Resource(path string) (*value.Member, error)
}

// Build resolves an expression that package typing has checked. The variables
// that it reads become Watched.
func Build(e blob.Expr, scope Scope) (x *Expr, err error) {
	args, types := make([]*Expr, len(e.Args)), make([]blob.Type, len(e.Args))
	for i, arg := range e.Args {
		if args[i], err = Build(arg, scope); err != nil {
			return nil, err
		}
		types[i] = args[i].Type
	}
	x = Apply(e.Op, blob.TypeAuto, args...)
	x.Name = e.Name
	switch e.Op {
	case blob.OpConst:
		x = Constant(e.Const.Type, value.OfConstant(e.Const))
	case blob.OpVar:
		x = Variable(scope.Variable(e.Name))
		x.Variable.Watched = true
	case blob.OpField, blob.OpResource, blob.OpIndex, blob.OpHas, blob.OpTarget:
		err = x.findMember(e, scope)
	case blob.OpLen:
		x.Type, x.Text = blob.TypeInt, syntax.Format(e)
	case blob.OpNow:
		x.Type, x.Text, x.Worldly = blob.TypeDuration, syntax.Format(e), true
	case blob.OpAxis:
		x.Type, x.Axis = blob.TypeFloat, strings.Index("XYZ", e.Name)
	default:
		x.Worldly = x.Worldly || e.Op == blob.OpAlive
		x.Type, err = e.Op.Result(types...)
		x.widenArgs()
	}
	return x, err
}

func (x *Expr) findMember(e blob.Expr, scope Scope) (err error) {
	switch e.Op {
	case blob.OpResource:
		x.Member, err = scope.Resource(e.Name)
	case blob.OpIndex:
		x.Member, err = x.Args[0].Member.List.Element(e.Name)
	default:
		x.Member, err = scope.Member(e.Name, e.Op == blob.OpField && len(e.Args) > 0)
	}
	if err != nil {
		return err
	}
	x.Worldly, x.Text = true, syntax.Format(e)
	if x.IsPath() {
		x.Type, x.Fallible = x.Member.Type, true
		return nil
	}
	x.Type, err = e.Op.Result()
	return err
}

// widenArgs makes floats of the ints that meet anything but other ints.
func (x *Expr) widenArgs() {
	operands := x.Args
	if x.Op == blob.OpCond {
		operands = operands[1:]
	}
	scaling := x.Op == blob.OpMul || x.Op == blob.OpDiv
	mixed := x.Op == blob.OpList || x.Op == blob.OpDiv
	for _, a := range operands {
		mixed = mixed || a.Type != blob.TypeInt
	}
	// A duration times or by an int stays exact.
	if !mixed || scaling && x.Type == blob.TypeDuration {
		return
	}
	for i, a := range operands {
		operands[i] = Widen(a)
	}
	if x.Op >= blob.OpEq && x.Op <= blob.OpGe {
		MatchPrecision(x.Args[0], x.Args[1])
		MatchPrecision(x.Args[1], x.Args[0])
	}
	if x.Op == blob.OpIn {
		for _, constant := range x.Args[1:] {
			MatchPrecision(x.Args[0], constant)
		}
	}
}

// MatchPrecision rounds a constant that is compared with a float32 field, as Go
// does, so that a field set to 0.1 equals 0.1.
func MatchPrecision(field, constant *Expr) {
	if !field.IsPath() || constant.Op != blob.OpConst {
		return
	}
	words := [...]*uint64{&constant.Constant.X, &constant.Constant.Y, &constant.Constant.Z}
	for axis, part := range field.Member.Parts {
		if part.Kind == reflect.Float32 {
			*words[axis] = math.Float64bits(float64(float32(math.Float64frombits(*words[axis]))))
		}
	}
}
