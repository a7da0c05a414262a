package source

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/base/suggest"
)

// end gives a function with //thicket:end to the leaves that it names.
func (r *reader) end(m marked) {
	hook := r.function(m)
	if hook == nil {
		return
	}
	signature := hook.Object.Signature()
	args := slices.Collect(signature.Params().Variables())
	if signature.Results().Len() > 0 {
		r.errorf(m.node.(*ast.FuncType).Results.Pos(), "an end hook returns nothing; remove the result of %s", m.name)
	}
	if !slices.ContainsFunc(args, func(v *types.Var) bool { return r.isBT(v.Type(), "Outcome") }) {
		r.errorf(m.name.Pos(), "an end hook is told why its leaf ended; give %s the argument why bt.Outcome", m.name)
	}
	leaves, memory := r.endedBy(m), r.memoryArg(m, signature)
	for _, leaf := range leaves {
		f := *hook
		for _, v := range args {
			isMemory := v == memory || slices.ContainsFunc(leaves, func(l *Leaf) bool { return r.isMemoryOf(l, v) })
			f.Args = append(f.Args, r.endArg(leaf, v, isMemory))
		}
		leaf.Ends = append(leaf.Ends, &f)
	}
}

func (r *reader) endedBy(m marked) (leaves []*Leaf) {
	words := m.words("end")
	if len(words) == 0 {
		r.errorf(m.directives["end"][0].pos, "//thicket:end needs the names of the leaves whose end %s handles", m.name)
	}
	for _, w := range words {
		name := strings.TrimSuffix(w.text, ",")
		switch leaf := r.byName[name]; {
		case leaf == nil:
			r.errorf(w.pos, "the package has no leaf %q%s; mark it with //thicket:leaf or //thicket:intent", name, suggest.Hint(name, slices.Sorted(maps.Keys(r.byName))))
		case leaf.Role == catalog.Condition, leaf.Role == catalog.Scorer:
			r.errorf(w.pos, "%s is a %s, and only actions and intents end; remove it here", name, leaf.Role)
		case slices.Contains(leaves, leaf):
			r.errorf(w.pos, "%s is named twice; remove one", name)
		case leaf.Role != "": // else its own mistake has been reported
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}

// isMemoryOf reports whether a hook's argument stands for a leaf's memory. It goes
// by type, and by name only if the leaf also has a component of that type.
func (r *reader) isMemoryOf(leaf *Leaf, v *types.Var) bool {
	t := pointee(v.Type())
	if t == nil || leaf.Memory == nil || !types.Identical(t, leaf.Memory) {
		return false
	}
	return v.Name() == r.memoryNames[leaf] ||
		!slices.ContainsFunc(leaf.Func.Args, func(a Arg) bool { return a.Kind == ComponentArg && types.Identical(a.Type, t) })
}

func (r *reader) endArg(leaf *Leaf, v *types.Var, isMemory bool) Arg {
	t, isIntent := v.Type(), leaf.Role == catalog.Intent
	isWhole := func(t types.Type) bool {
		return isIntent && t != nil && types.Identical(t, r.Types.Scope().Lookup(leaf.Name).Type())
	}
	switch p := findParam(leaf, v.Name()); {
	case r.isBT(t, "Agent"):
		return Arg{Kind: AgentArg, Type: t}
	case r.isBT(t, "Outcome"):
		return Arg{Kind: OutcomeArg, Type: t}
	case r.isBT(t, "Ticket") && isIntent:
		return Arg{Kind: TicketArg, Type: t}
	case r.isBT(t, "Ticket"):
		r.errorf(v.Pos(), "%s is no intent, so it has no ticket; remove the argument", leaf.Name)
	case isWhole(t):
		return Arg{Kind: IntentArg, Type: t}
	case isWhole(pointee(t)):
		r.errorf(v.Pos(), "a pointer stands for a component; take the intent %s by value", leaf.Name)
	case isMemory && leaf.Memory != nil && types.Identical(pointee(t), leaf.Memory):
		return Arg{Kind: MemoryArg, Type: leaf.Memory}
	case isMemory, pointee(t) != nil && leaf.Memory != nil && v.Name() == r.memoryNames[leaf]:
		r.errorf(v.Pos(), "%s has no memory of type %s; declare the same in both, or give it an end hook of its own", leaf.Name, r.show(pointee(t)))
	case p != nil && types.Identical(p.Type, t):
		return Arg{Kind: ParamArg, Type: t, Param: p}
	case pointee(t) != nil:
		return r.component(v)
	case p == nil:
		r.errorf(v.Pos(), "%s has no parameter %q%s; an end hook takes only those that all its leaves have", leaf.Name, v.Name(), paramHint(leaf, v.Name()))
	default:
		r.errorf(v.Pos(), "%s has type %s here, but %s in %s; use the same", v.Name(), r.show(t), r.show(p.Type), leaf.Name)
	}
	return Arg{}
}
