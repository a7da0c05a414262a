package resolve

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// settle gives a node its settings. The table of kinds says what each has to be.
func (r *resolver) settle(n *program.Node, data blob.Data) {
	row := kinds.Of(n.Kind)
	n.Name, n.Counts = data.Name, data.Count
	n.Force, n.SameTick, n.FromStart, n.Reactive, n.Restart = data.Force, data.SameTick, data.FromStart, data.Reactive, data.Restart
	if data.As != "" {
		n.As = r.variables[data.As]
		n.As.Written = true
	}
	for _, setting := range row.Own {
		r.setting(n, setting, data)
	}
	switch {
	case row.Calls != nil, row.Body:
		r.boundLeaf(n, data)
	case row.With:
		r.arguments(n, data)
	case row.Signal:
		r.signal(n)
	case row.Permit && !data.AgentScope:
		r.semaphore(n, row.Setting("max"), data)
	}
	r.cases(n, data.Cases)
	for i, score := range data.Scores {
		if child := n.Children[i]; score.Scorer == "" {
			child.Score = r.expression(child, score.Value, blob.TypeFloat)
		} else {
			child.Scorer = r.leaf(child, Site{Kind: blob.KindUtility, Name: score.Scorer, Args: r.args(score.Args)})
		}
	}
}

func (r *resolver) setting(n *program.Node, setting *kinds.Setting, data blob.Data) {
	if setting.Type == kinds.Assign {
		r.assignments(n, data.Args)
	}
	if !setting.Computed() {
		return
	}
	want := blob.Type(setting.Want())
	if want == blob.TypeAuto && setting.Gives != kinds.Elements {
		want = r.savedType(n, 0)
	}
	places := map[kinds.Slot]**eval.Expr{
		kinds.SlotValue: &n.Value, kinds.SlotUpper: &n.Upper, kinds.SlotPer: &n.Per, kinds.SlotBy: &n.By, kinds.SlotWhere: &n.Where,
	}
	*places[setting.Slot] = r.expression(n, *kinds.At[blob.Expr](&data, setting.Slot), want)
	if setting.Ranged() {
		n.Upper = r.expression(n, data.Upper, want)
	}
	if setting.Gives == kinds.Elements {
		r.elements(n)
	}
}

// expression binds e, which belongs to n, to give the type want. With auto it keeps
// its own. It gives nil for a missing setting, and after a problem one without a value.
func (r *resolver) expression(n *program.Node, e blob.Expr, want blob.Type) *eval.Expr {
	if e.Op == blob.OpNone {
		return nil
	}
	void := eval.Void(max(want, blob.TypeBool))
	if r.unfit[int(n.Index)] && e.Op != blob.OpConst && e.Op != blob.OpVar {
		return void
	}
	x, err := eval.Build(e, r)
	switch {
	case r.saved != nil && (err != nil || !want.Accepts(x.Type)):
		return void
	case err != nil:
		r.report(n, err)
		return void
	case want == blob.TypeFloat:
		return eval.Widen(x)
	}
	return x
}

// savedType returns the type that the save gives one of n's expressions, or else auto.
func (r *resolver) savedType(n *program.Node, i int) blob.Type {
	if r.saved == nil || i >= len(r.saved.Nodes[int(n.Index)].Types) {
		return blob.TypeAuto
	}
	return r.saved.Nodes[int(n.Index)].Types[i]
}

func (r *resolver) elements(n *program.Node) {
	if n.As.Shared != nil {
		r.report(n, fmt.Errorf("as: $%s is shared, but each agent needs its own", n.As.Name))
	}
	n.Element = n.Value.Member
	if n.Value.Op == eval.OpVoid {
		return
	}
	var err error
	if n.Element, err = n.Value.Member.List.Element(""); err == nil {
		n.As.Enum = cmp.Or(n.As.Enum, n.Element.Enum)
	}
	r.report(n, err)
}

func (r *resolver) assignments(n *program.Node, all []blob.Arg) {
	for _, arg := range all {
		to := r.variables[arg.Name]
		from := r.expression(n, arg.Value, to.Type)
		to.Enum, to.Written = cmp.Or(to.Enum, from.Enum()), true
		n.Assignments = append(n.Assignments, program.Assignment{To: to, From: from})
	}
}

func (r *resolver) cases(n *program.Node, cases [][]blob.Value) {
	for child, constants := range cases {
		for _, constant := range constants {
			x := eval.Constant(constant.Type, value.OfConstant(constant))
			eval.MatchPrecision(n.Value, x)
			n.Cases = append(n.Cases, program.Case{Key: x.Constant.Key(x.Type), Child: child})
		}
		n.Otherwise = child + value.One(len(constants) > 0)
	}
	slices.SortStableFunc(n.Cases, func(a, b program.Case) int { return cmp.Compare(a.Key, b.Key) })
}

func (r *resolver) signal(n *program.Node) {
	if n.As == nil {
		return
	}
	// A saved tree may name a signal that the game has dropped since.
	if n.Received = r.SignalType(n.Name); n.Received == blob.TypeAuto && r.saved == nil {
		r.report(n, fmt.Errorf("the game has no signal %q that carries a value; call NewSignal before adding the tree", n.Name))
	}
}

// semaphore finds the node's. Only a max that stands in Value is that of the whole semaphore.
func (r *resolver) semaphore(n *program.Node, most *kinds.Setting, data blob.Data) {
	var limit int64
	if most.Slot == kinds.SlotValue {
		limit = data.Value.Const.Int
	}
	var err error
	n.Semaphore, err = r.Semaphore(n.Name, limit)
	r.report(n, err)
}

func (r *resolver) arguments(n *program.Node, data blob.Data) {
	for i, given := range slices.Concat(data.Args, data.Bind) {
		arg, with := program.Argument{Name: value.Intern(given.Name)}, i < len(data.Args)
		if with && given.Value.Op == blob.OpVar {
			arg.Variable = r.variables[given.Value.Name]
		}
		if with && arg.Variable == nil {
			arg.Constants = new([blob.TypeVec3 + 1]program.TypedConstant)
			for t := blob.TypeBool; t <= blob.TypeVec3; t++ {
				constant, err := r.Constant(given.Value, t)
				arg.Constants[t] = program.TypedConstant{Value: value.OfConstant(constant), Err: err}
			}
		} else {
			arg.From = r.expression(n, given.Value, blob.TypeAuto)
		}
		n.Arguments = append(n.Arguments, arg)
	}
}

func (r *resolver) args(given []blob.Arg) (args []Arg) {
	for _, arg := range given {
		args = append(args, Arg{Name: arg.Name, Value: arg.Value})
		if arg.Value.Op == blob.OpVar {
			args[len(args)-1].Variable = r.variables[arg.Value.Name]
		}
	}
	return args
}

// boundLeaf gives a node its leaf. Each expression under "bind" is computed into a
// hidden variable just before a call, and from there on read as any variable is.
func (r *resolver) boundLeaf(n *program.Node, data blob.Data) {
	site := Site{Kind: n.Kind, Name: data.Name, Force: data.Force, Args: r.args(data.Args)}
	for i, arg := range data.Bind {
		from := r.expression(n, arg.Value, r.savedType(n, i))
		to := &value.Variable{Name: arg.Name, Type: from.Type, Source: syntax.Format(arg.Value), Enum: from.Enum()}
		n.Computed = append(n.Computed, program.Assignment{To: to, From: from})
		// One that was refused has no type to hold against its parameter.
		if from.Op != eval.OpVoid || r.saved != nil {
			site.Args = append(site.Args, Arg{Name: arg.Name, Variable: to})
		}
	}
	n.Leaf = r.leaf(n, site)
	for i, bound := range n.Computed {
		if bound.To.Type = cmp.Or(r.savedType(n, i), bound.To.Type); bound.To.Type == blob.TypeFloat {
			n.Computed[i].From = eval.Widen(bound.From)
		}
	}
}

func (r *resolver) leaf(n *program.Node, site Site) *program.Leaf {
	site.Node = int(n.Index)
	leaf, err := r.Leaf(site)
	if err != nil {
		r.report(n, err)
		return nil
	}
	leaf.Name, leaf.Number = site.Name, len(r.program.Leaves)
	r.program.Leaves = append(r.program.Leaves, leaf)
	r.program.Timed = r.program.Timed || leaf.Timed
	return leaf
}
