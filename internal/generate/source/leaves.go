package source

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/base/suggest"
)

// reader makes leaves of the marked declarations.
type reader struct {
	*Package
	byName    map[string]*Leaf
	receivers map[*types.TypeName]*Receiver
	// memoryNames holds the name of the argument that is a leaf's memory.
	memoryNames map[*Leaf]string
}

func (r *reader) read() {
	r.byName, r.receivers, r.memoryNames = map[string]*Leaf{}, map[*types.TypeName]*Receiver{}, map[*Leaf]string{}
	for _, name := range []string{"RegisterLeaves", "Trees"} {
		if o := r.Types.Scope().Lookup(name); o != nil {
			r.errorf(o.Pos(), "%s declares %s; give this one another name", OutputFile, name)
		}
	}
	marks := r.marks()
	for _, m := range marks {
		switch has := func(verb string) bool { return m.directives[verb] != nil }; {
		case has("leaf") && has("end"):
			r.errorf(m.name.Pos(), "%s cannot be both a leaf and an end hook; write two functions", m.name)
		case has("leaf"):
			r.add(m, r.leaf)
		case has("intent"):
			r.add(m, r.intent)
		case !has("end"):
			r.errorf(m.directives["memory"][0].pos, "%s has memory but is no leaf; add //thicket:leaf", m.name)
		}
	}
	for _, m := range marks {
		if m.directives["end"] != nil && m.directives["leaf"] == nil {
			r.end(m)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.byName)) {
		r.Leaves = append(r.Leaves, r.byName[name])
	}
	for _, t := range slices.SortedFunc(maps.Keys(r.receivers), func(a, b *types.TypeName) int { return cmp.Compare(a.Name(), b.Name()) }) {
		r.receivers[t].Ident = r.Names.Fresh(Lower(t.Name()))
		r.Receivers = append(r.Receivers, r.receivers[t])
	}
}

func (r *reader) add(m marked, fill func(*Leaf, marked)) {
	if first := r.byName[m.name.Name]; first != nil {
		r.errorf(m.name.Pos(), "there is a leaf named %s already, at %s; rename one", m.name, first.Position)
		return
	}
	leaf := &Leaf{Name: m.name.Name, Position: r.position(m.name.Pos())}
	r.byName[leaf.Name] = leaf
	fill(leaf, m)
}

// function returns a marked function without its arguments, or nil if generated code cannot call it.
func (r *reader) function(m marked) *Func {
	object, _ := r.info.Defs[m.name].(*types.Func)
	if object == nil || object.Type() == nil {
		r.errorf(m.name.Pos(), "%s is declared twice; rename one", m.name)
		return nil
	}
	signature := object.Signature()
	var all []types.Type
	for _, v := range slices.Concat(slices.Collect(signature.Params().Variables()), slices.Collect(signature.Results().Variables()), []*types.Var{signature.Recv()}) {
		if v != nil {
			all = append(all, v.Type())
		}
	}
	switch name := object.Name(); {
	case name == "_", signature.Recv() == nil && (name == "init" || name == "main"):
		r.errorf(m.name.Pos(), "generated code cannot call %s; give it another name", name)
		return nil
	case signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0:
		r.errorf(m.name.Pos(), "%s is generic, and a tree cannot choose its types; mark a plain function that calls it", name)
		return nil
	case !r.valid(m.node, all...):
		return nil
	}
	f := &Func{Object: object}
	if recv := signature.Recv(); recv != nil {
		named, _ := types.Unalias(cmp.Or(pointee(recv.Type()), recv.Type())).(*types.Named)
		if named == nil {
			r.errorf(recv.Pos(), "the receiver of %s must be a type of this package", m.name)
			return nil
		}
		f.Receiver = cmp.Or(r.receivers[named.Obj()], &Receiver{Type: named})
		r.receivers[named.Obj()] = f.Receiver
		if pointee(recv.Type()) != nil {
			f.Receiver.Type = types.NewPointer(named)
		}
	}
	return f
}

func (r *reader) leaf(leaf *Leaf, m marked) {
	if leaf.Func = r.function(m); leaf.Func == nil {
		return
	}
	signature := leaf.Func.Object.Signature()
	r.result(leaf, signature.Results(), m.node.(*ast.FuncType))
	memory := r.memoryArg(m, signature)
	for v := range signature.Params().Variables() {
		arg := Arg{Kind: ParamArg, Type: v.Type()}
		switch {
		case v == memory:
			arg = Arg{Kind: MemoryArg, Type: pointee(v.Type())}
			r.memory(leaf, v)
		case r.isBT(v.Type(), "Agent"):
			arg.Kind = AgentArg
		case pointee(v.Type()) != nil:
			arg = r.component(v)
		default:
			arg.Param = r.param(leaf, v)
		}
		leaf.Func.Args = append(leaf.Func.Args, arg)
	}
	if len(leaf.Params) > 0 {
		leaf.ParamsType = r.Names.Fresh("thicket" + Upper(leaf.Name) + "Params")
	}
	r.defaults(leaf, m.words("leaf"))
}

func (r *reader) result(leaf *Leaf, results *types.Tuple, decl *ast.FuncType) {
	is := func(kind types.BasicKind) bool { return types.Identical(results.At(0).Type(), types.Typ[kind]) }
	switch one := results.Len() == 1; {
	case results.Len() == 0:
		leaf.Role, leaf.Result = catalog.Action, NoResult
	case one && r.isBT(results.At(0).Type(), "Status"):
		leaf.Role, leaf.Result = catalog.Action, StatusResult
	case one && is(types.Bool):
		leaf.Role, leaf.Result = catalog.Condition, BoolResult
	case one && is(types.Float64):
		leaf.Role, leaf.Result = catalog.Scorer, FloatResult
	default:
		got := r.show(results)
		if one {
			got = r.show(results.At(0).Type())
		}
		r.errorf(decl.Results.Pos(), "%s returns %s; return bool for a condition, bt.Status or nothing for an action, or float64 for a scorer", leaf.Name, got)
	}
}

// memoryArg returns the argument that //thicket:memory names, or nil.
func (r *reader) memoryArg(m marked, signature *types.Signature) *types.Var {
	if m.directives["memory"] == nil {
		return nil
	}
	words := m.words("memory")
	if len(words) != 1 {
		r.errorf(m.directives["memory"][0].pos, "//thicket:memory takes the name of one argument; put several values in a struct")
		return nil
	}
	var names []string
	for v := range signature.Params().Variables() {
		if names = append(names, v.Name()); v.Name() != words[0].text {
			continue
		}
		if pointee(v.Type()) == nil {
			r.errorf(v.Pos(), "the memory %s must be a pointer; write %s *%s", v.Name(), v.Name(), r.show(v.Type()))
			return nil
		}
		return v
	}
	r.errorf(words[0].pos, "%s has no argument %q%s; name the pointer that is its memory", m.name, words[0].text, suggest.Hint(words[0].text, names))
	return nil
}

func (r *reader) memory(leaf *Leaf, v *types.Var) {
	leaf.Memory, r.memoryNames[leaf] = pointee(v.Type()), v.Name()
	if leaf.Role == catalog.Condition || leaf.Role == catalog.Scorer {
		r.errorf(v.Pos(), "%s is a %s, and only an action has memory; keep the value in a component or a variable", leaf.Name, leaf.Role)
	} else if part := r.unsavable(leaf.Memory); part != nil {
		r.errorf(v.Pos(), "the memory %s holds a %s, but it is saved with the agent; use only numbers, bools, entities and symbols, in structs and arrays", v.Name(), r.show(part))
	}
}

func (r *reader) component(v *types.Var) Arg {
	t := pointee(v.Type())
	switch named, _ := types.Unalias(t).(*types.Named); {
	case r.isBT(t, "Agent"):
		r.errorf(v.Pos(), "a pointer stands for a component; take bt.Agent by value")
	case named != nil && !r.inEveryBuild(named.Obj()):
		r.errorf(v.Pos(), "%s is only in some builds, but %s is in all; move it to a file without build tags", r.show(t), OutputFile)
	case named == nil, types.IsInterface(t):
		r.errorf(v.Pos(), "a pointer stands for a component, and %s is none; take a parameter by value, or write //thicket:memory %s", r.show(t), cmp.Or(v.Name(), "NAME"))
	case isNamed(t, r.ecs.Native, "World"), r.isBT(t, "Leaves"), r.isBT(t, "Rand"), r.isBT(t, "Var"):
		r.errorf(v.Pos(), "a pointer stands for a component, and %s is none; reach it through bt.Agent, a parameter or a method's receiver", r.show(t))
	}
	return Arg{Kind: ComponentArg, Type: t}
}

func (r *reader) param(leaf *Leaf, v *types.Var) *Param {
	p := &Param{Name: snakeCase(v.Name()), Field: Upper(v.Name()), Type: v.Type(), Var: r.varOf(v.Type())}
	if !token.IsExported(p.Field) {
		p.Field = "P" + p.Field
	}
	for slices.ContainsFunc(leaf.Params, func(other *Param) bool { return other.Field == p.Field }) {
		p.Field += "_"
	}
	switch why := r.unfit(v.Type()); {
	case why != "":
		r.errorf(v.Pos(), "%s", why)
	case suggest.Fold(v.Name()) == "":
		r.errorf(v.Pos(), "this argument of %s is a parameter, which trees set by its name; give it one", leaf.Name)
	case findParam(leaf, p.Name) != nil:
		r.errorf(v.Pos(), "trees cannot tell the parameter %s from %s, since case and _ do not count; rename one", v.Name(), findParam(leaf, p.Name).Name)
	}
	leaf.Params = append(leaf.Params, p)
	return p
}

// unfit says why a type cannot be a parameter's, or gives "".
func (r *reader) unfit(t types.Type) string {
	other := map[ECS]ECS{Arche: Ark, Ark: Arche}[r.ecs]
	switch {
	case r.isBT(t, "Outcome"), r.isBT(t, "Ticket"):
		return fmt.Sprintf("only an end hook takes %s; move it to a function with //thicket:end", r.show(t))
	case r.isBT(t, "Batch"), r.isBT(t, "Children"):
		return fmt.Sprintf("a marked function cannot take %s; register batches and custom parents by hand, and declare them with --leaves", r.show(t))
	case isNamed(t, other.BT, "Agent"), isNamed(t, other.Native, "Entity"):
		return fmt.Sprintf("this type is for the other ECS; use %s and %s", r.ecs.BT, r.ecs.Native)
	case slices.ContainsFunc([]string{"Column", "Finder", "Event", "Signal", "Shared", "Spawner", "Editor", "Intent"}, func(name string) bool { return r.isBT(t, name) }):
		return fmt.Sprintf("a tree cannot give a %s; make the leaf a method, and keep the handle in its receiver", r.show(t))
	}
	shape := r.shape(t)
	for shape.Element != nil && !shape.Text {
		shape = shape.Element
	}
	if shape.Kind == "none" && !shape.Text {
		return fmt.Sprintf("a tree cannot give a %s; use a number, a bool, text, or a list, map or struct of those, or keep it in a method's receiver", r.show(t))
	}
	return ""
}

func findParam(leaf *Leaf, name string) *Param {
	if i := slices.IndexFunc(leaf.Params, func(p *Param) bool { return suggest.Fold(p.Name) == suggest.Fold(name) }); i >= 0 {
		return leaf.Params[i]
	}
	return nil
}

func paramHint(leaf *Leaf, name string) string {
	var names []string
	for _, p := range leaf.Params {
		names = append(names, p.Name)
	}
	return suggest.Hint(name, names)
}

func (r *reader) intent(leaf *Leaf, m marked) {
	object := r.info.Defs[m.name]
	if object == nil || m.name.Name == "_" {
		r.errorf(m.name.Pos(), "an intent needs a name of its own; rename %s", m.name)
		return
	}
	if !r.valid(m.node, object.Type().Underlying()) {
		return
	}
	if _, isStruct := object.Type().Underlying().(*types.Struct); !isStruct || m.node.(*ast.TypeSpec).TypeParams != nil {
		r.errorf(m.name.Pos(), "an intent is a struct type without type parameters; write type %s struct{ … }", m.name)
		return
	}
	leaf.Role, leaf.ParamsType = catalog.Intent, leaf.Name
	for _, p := range settable(object.Type()) {
		p.Var = r.varOf(p.Type)
		leaf.Params = append(leaf.Params, p)
	}
	r.defaults(leaf, m.words("intent"))
}

func (r *reader) defaults(leaf *Leaf, words []word) {
	for _, w := range words {
		name, text, ok := strings.Cut(w.text, "=")
		switch p := findParam(leaf, name); {
		case !ok || name == "" || text == "":
			r.errorf(w.pos, "%q is no default; write name=value, with quotes around text that has spaces", w.text)
		case p == nil:
			r.errorf(w.pos, "%s has no parameter %q%s; only parameters have defaults", leaf.Name, name, paramHint(leaf, name))
		case p.Default != "":
			r.errorf(w.pos, "%s has a default already; remove one", name)
		default:
			if err := r.setDefault(p, text); err != nil {
				r.errorf(w.pos, "the default of %s: %v", name, err)
			}
		}
	}
	if leaf.ParamsType != "" {
		leaf.Defaults = r.structLiteral(leaf.ParamsType, leaf.Params)
	}
}
