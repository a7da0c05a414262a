package typing

import (
	"maps"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// infer returns the tree's variables with every type decided: by the game's
// handles and the settings that they are bound to, else by their parameters,
// else by what is written to them, else by what they meet in expressions, else as float.
func (b *binder) infer(known func(blob.Variable) blob.Type) []blob.Variable {
	variables := b.tree.Variables()
	b.survey(variables, known)
	for _, v := range variables {
		b.types[v.Name] = v.Default.Type
		b.decide(v.Name, b.usages[v.Name].held)
	}
	b.loosenText(variables)
	if slices.ContainsFunc(variables, func(v blob.Variable) bool { return b.types[v.Name] == blob.TypeAuto }) {
		b.inferring = true
		b.inferOpen(variables)
		b.inferring, b.guessing = false, false
	}
	for i, v := range variables {
		b.decide(v.Name, blob.TypeFloat)
		variables[i].Default = b.initial(v)
	}
	return variables
}

func (b *binder) inferOpen(variables []blob.Variable) {
	b.eachNode(b.fromSettings)
	decided := maps.Clone(b.types)
	b.propagate(false)
	assigned := b.types
	b.types = decided
	for _, v := range variables {
		if u := b.usages[v.Name]; len(u.reads) > 0 {
			b.decide(v.Name, u.readAs(assigned[v.Name]))
		}
	}
	b.propagate(false)
	b.propagate(true)

	b.changed = false
	for _, v := range variables {
		if word, capitalised := b.enumName(v); len(b.numbers[word]) == 1 {
			b.decide(v.Name, blob.TypeInt)
		} else if capitalised {
			b.decide(v.Name, blob.TypeSymbol)
		}
	}
	if b.changed {
		b.propagate(true)
	}
	// A parameter that decodes text itself takes a variable of its own kind too.
	b.changed = false
	for _, v := range variables {
		for _, p := range b.usages[v.Name].reads {
			b.decide(v.Name, variableType(p))
		}
	}
	if b.changed {
		b.propagate(true)
	}
}

func (b *binder) propagate(guessing bool) {
	b.guessing = guessing
	for b.changed = true; b.changed; {
		b.changed = false
		b.eachNode(b.settings)
	}
}

func (b *binder) eachNode(visit func(*kinds.Kind, *blob.Data)) {
	for b.node = 0; b.node < b.tree.Len(); b.node++ {
		if n := b.tree.Node(b.node); n.DataID != blob.None {
			d := b.tree.Data(n.DataID)
			visit(kinds.Of(n.Type), &d)
		}
	}
}

func (b *binder) decide(name string, t blob.Type) {
	if t != blob.TypeAuto && b.types[name] == blob.TypeAuto {
		b.types[name], b.changed = t, true
	}
}

func (b *binder) want(x blob.Expr, t blob.Type) {
	if x.Op == blob.OpVar {
		b.decide(x.Name, t)
	}
}

func (b *binder) fromSettings(k *kinds.Kind, d *blob.Data) {
	for _, s := range k.Own {
		// An int will do for a float, so that decides nothing.
		if t := blob.Type(s.Want()); s.Computed() && t != blob.TypeFloat {
			b.want(*kinds.At[blob.Expr](d, s.Slot), t)
		}
		if s.Ranged() {
			b.want(d.Upper, blob.Type(s.Want()))
		}
	}
}

// guess types the variables among the operands of x by what they meet.
func (b *binder) guess(x blob.Expr, types []blob.Type) {
	for i, arg := range x.Args {
		switch {
		case x.Op == blob.OpNot, x.Op == blob.OpAnd, x.Op == blob.OpOr, x.Op == blob.OpCond && i == 0:
			b.want(arg, blob.TypeBool)
		case x.Op == blob.OpAlive:
			b.want(arg, blob.TypeEntity)
		case x.Op == blob.OpIn:
			b.want(arg, b.looksLike(x.Args[1]))
		case len(x.Args) != 2, x.Op == blob.OpMul, x.Op == blob.OpDiv, x.Op == blob.OpCurve:
		case b.isWord(x.Args[1-i]):
			b.want(arg, b.looksLike(x.Args[1-i]))
		default:
			b.want(arg, types[1-i])
		}
	}
}

// looksLike returns the type of a constant or a word that meets nothing of a known type.
func (b *binder) looksLike(x blob.Expr) blob.Type {
	if syntax.IsBareWord(x) {
		x = syntax.Const(syntax.Symbol(x.Name))
	}
	if len(b.numbers[x.Const.Text]) > 0 {
		return blob.TypeInt
	}
	return x.Const.Type
}
