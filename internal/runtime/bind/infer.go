package bind

import "github.com/thicket/thicket/blob"

// inference decides the types of a tree's variables of type auto.
type inference struct {
	registry *Registry
	types    map[string]blob.Type
	changed  bool
}

// InferTypes returns the tree's variables with every type decided: by the
// game's handles, else by the parameters and settings that they are bound to,
// else by the expressions that they stand in, else as float. Compiling the tree
// then finds any use that disagrees.
func (r *Registry) InferTypes(tree *blob.Tree) []blob.Variable {
	variables := tree.Variables()
	in := inference{registry: r, types: map[string]blob.Type{}}
	open := false
	for _, v := range variables {
		in.types[v.Name], open = v.Default.Type, open || v.Default.Type == blob.TypeAuto
		in.decide(v.Name, r.Variables.handleType(v.Name))
		if shared := r.Variables.SharedNamed(v.Name); v.Shared && shared != nil {
			in.decide(v.Name, shared.Type)
		}
	}
	if !open {
		return variables
	}
	nodes := make([]blob.Data, tree.Len())
	for i := range nodes {
		nodes[i] = tree.Data(tree.Node(i).DataID)
		in.fromBindings(tree.Node(i).Type, nodes[i])
	}
	for _, guessing := range []bool{false, true} {
		for in.changed = true; in.changed; {
			in.changed = false
			for i, data := range nodes {
				in.fromExpressions(tree.Node(i).Type, data, guessing)
			}
		}
	}
	for i, v := range variables {
		in.decide(v.Name, blob.TypeFloat)
		variables[i].Default.Type = in.types[v.Name]
	}
	return variables
}

func (vs *Variables) handleType(name string) blob.Type {
	for typ := blob.TypeBool; typ <= blob.TypeVec3; typ++ {
		if vs.handles[handleKey{name, typ}] != nil {
			return typ
		}
	}
	return blob.TypeAuto
}

func (in *inference) decide(name string, typ blob.Type) {
	if typ != blob.TypeAuto && in.types[name] == blob.TypeAuto {
		in.types[name], in.changed = typ, true
	}
}

func (in *inference) want(e blob.Expr, typ blob.Type) {
	if e.Op == blob.OpVar {
		in.decide(e.Name, typ)
	}
}

func (in *inference) fromBindings(kind blob.Kind, data blob.Data) {
	switch kind {
	case blob.KindCondition, blob.KindAction, blob.KindLeaf, blob.KindCustom:
		in.fromParams(data.Name, data.Args)
	case blob.KindCheck:
		in.want(data.Value, blob.TypeBool)
	case blob.KindParallel, blob.KindRepeat, blob.KindRetry, blob.KindLimit, blob.KindSemaphore:
		in.want(data.Value, blob.TypeInt)
		in.want(data.Upper, blob.TypeInt)
	case blob.KindChance, blob.KindUtility:
		for _, score := range data.Scores {
			in.fromParams(score.Scorer, score.Args)
		}
	default:
		in.want(data.Value, blob.TypeDuration)
		in.want(data.Upper, blob.TypeDuration)
	}
}

func (in *inference) fromParams(name string, args []blob.Arg) {
	if leaf := in.registry.Leaves.byName[name]; leaf != nil && leaf.Params != nil {
		params := in.registry.Types.paramsOf(leaf.Params.Value.Type())
		for _, arg := range args {
			field, _ := findParam(params, arg.Name)
			in.want(arg.Value, field.typ)
		}
	}
}

// fromExpressions types the targets of assignments. When guessing, it also
// types operands by what they meet.
func (in *inference) fromExpressions(kind blob.Kind, data blob.Data, guessing bool) {
	switch kind {
	case blob.KindSet:
		for _, arg := range data.Args {
			in.decide(arg.Name, in.typeOf(arg.Value, guessing))
			in.want(arg.Value, in.types[arg.Name])
		}
	case blob.KindCheck:
		in.typeOf(data.Value, guessing)
	}
}

func (in *inference) typeOf(e blob.Expr, guessing bool) blob.Type {
	types := make([]blob.Type, len(e.Args))
	for i, arg := range e.Args {
		types[i] = in.typeOf(arg, guessing)
	}
	switch e.Op {
	case blob.OpConst:
		return e.Const.Type
	case blob.OpVar:
		return in.types[e.Name]
	case blob.OpField:
		if member, err := in.registry.Member(e.Name, false); err == nil {
			return member.Type
		}
	}
	for i := 0; guessing && i < len(e.Args); i++ {
		switch {
		case e.Op == blob.OpNot, e.Op == blob.OpAnd, e.Op == blob.OpOr, e.Op == blob.OpCond && i == 0:
			in.want(e.Args[i], blob.TypeBool)
		case e.Op == blob.OpAlive:
			in.want(e.Args[i], blob.TypeEntity)
		case len(e.Args) == 2 && e.Op != blob.OpMul && e.Op != blob.OpDiv:
			in.want(e.Args[i], types[1-i])
		}
	}
	result, _ := e.Op.Result(types...)
	return result
}
