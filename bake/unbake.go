// Package unbake turns baked trees back into authored ones that bake to the
// same hash. Subtrees stay inlined.
package unbake

import (
	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Store returns all trees and machines of s.
func Store(s *blob.Store) *bake.File {
	f := &bake.File{}
	for _, t := range s.Trees() {
		f.Trees = append(f.Trees, Tree(t))
	}
	for _, m := range s.Machines() {
		f.Machines = append(f.Machines, machine(m))
	}
	return f
}

// Tree returns t as an authored tree.
func Tree(t *blob.Tree) *bake.Tree {
	out := &bake.Tree{Name: t.Name(), Root: Node(t, 0), Position: t.Source(0).Position}
	for _, v := range t.Variables() {
		decl := bake.Variable{Name: v.Name, Type: v.Default.Type, Shared: v.Shared}
		if v.Default != (blob.Value{Type: decl.Type}) {
			decl.Default = constant(v.Default)
		}
		out.Vars = append(out.Vars, decl)
	}
	return out
}

// Node returns the node at index i with all under it. Settings that have their default are left out.
func Node(t *blob.Tree, i int) *bake.Node {
	baked, source := t.Node(i), t.Source(i)
	d := t.Data(baked.DataID)
	n := &bake.Node{Kind: baked.Type.String(), Label: source.Label, Position: source.Position}
	settings(n, baked, d)
	if baked.Weight != 1 {
		n.Weight(constant(syntax.Float(baked.Weight)))
	}
	for c, index := range t.Children(i) {
		child := Node(t, index)
		if baked.Type == blob.KindUtility {
			child.Score(score(d.Scores[c]))
		}
		n.Children = append(n.Children, child)
	}
	return n
}

func settings(n *bake.Node, baked blob.Node, d blob.Data) {
	set := func(key string, given bool, value any) {
		if given {
			n.Set(key, value)
		}
	}
	differs := func(x blob.Expr, usual blob.Value) bool { return x.Op == blob.OpVar || x.Const != usual }
	if d.Name != "" {
		n.Value = bake.Text(d.Name)
	}
	switch baked.Type {
	case blob.KindWait:
		if n.Value = value(d.Value); d.Upper.Op != blob.OpNone {
			n.Value = []any{n.Value, value(d.Upper)}
		}
	case blob.KindCheck:
		n.Value = syntax.Format(d.Value)
	case blob.KindParallel:
		all := syntax.Int(int64(baked.ChildCount))
		set("succeed", differs(d.Value, all), value(d.Value))
		set("fail", differs(d.Upper, all), value(d.Upper))
	case blob.KindUtility:
		set("margin", differs(d.Value, syntax.Float(0)), value(d.Value))
	case blob.KindGuard:
		set("every", d.Value.Op != blob.OpNone, value(d.Value))
	case blob.KindUninterruptible:
		n.Value = true
	case blob.KindRepeat, blob.KindRetry:
		if n.Value = "forever"; d.Value.Op != blob.OpNone {
			n.Value = value(d.Value)
		}
	case blob.KindTimeout, blob.KindTimer, blob.KindDelay, blob.KindChance, blob.KindCooldown, blob.KindLimit:
		n.Value = value(d.Value)
		set("key", d.Name != "", bake.Text(d.Name))
	case blob.KindSemaphore:
		set("max", differs(d.Value, syntax.Int(1)), value(d.Value))
		set("per", d.Per.Op != blob.OpNone, value(d.Per))
	}
	set("force", d.Force, true)
	set("same_tick", d.SameTick, true)
	set("from", d.FromStart, "start")
	set("scope", d.AgentScope, "agent")
	for _, arg := range d.Args {
		field := bake.Field{Name: arg.Name, Value: value(arg.Value)}
		if baked.Type == blob.KindSet {
			field.Value = expression(arg.Value)
		}
		n.Args = append(n.Args, field)
	}
}

// expression keeps a bare field from being read as a symbol or a scorer.
func expression(x blob.Expr) string {
	source := syntax.Format(x)
	if x.Op == blob.OpField && syntax.IsWord(source) {
		return "(" + source + ")"
	}
	return source
}

func score(s blob.Score) any {
	switch {
	case s.Scorer == "":
		return expression(s.Value)
	case len(s.Args) == 0 && syntax.IsWord(s.Scorer):
		return s.Scorer
	}
	with := map[string]any{}
	for _, arg := range s.Args {
		with[arg.Name] = value(arg.Value)
	}
	return map[string]any{"scorer": bake.Text(s.Scorer), "with": with}
}

// value returns a setting or a leaf's parameter.
func value(x blob.Expr) any {
	switch x.Op {
	case blob.OpVar:
		return bake.Var(x.Name)
	case blob.OpList:
		list := make([]any, len(x.Args))
		for i, item := range x.Args {
			list[i] = value(item)
		}
		return list
	case blob.OpMap:
		values := map[string]any{}
		for i := 0; i < len(x.Args); i += 2 {
			values[x.Args[i].Const.Text] = value(x.Args[i+1])
		}
		return values
	}
	return constant(x.Const)
}

func constant(v blob.Value) any {
	switch v = syntax.Narrow(v); v.Type {
	case blob.TypeBool:
		return v.Int != 0
	case blob.TypeInt:
		return v.Int
	case blob.TypeFloat:
		return v.Float[0]
	case blob.TypeDuration, blob.TypeSymbol:
		return bake.Text(syntax.Plain(v))
	case blob.TypeVec2, blob.TypeVec3:
		return syntax.Axes(v)
	}
	return nil
}

func machine(m *blob.Machine) *bake.Machine {
	name := func(i int32) string {
		if i == blob.None {
			return ""
		}
		return m.State(int(i)).Name
	}
	out := &bake.Machine{Name: m.Name(), Initial: name(int32(m.Initial())), Position: m.Source(0).Position}
	next := 0
	var level func(parent int32) []bake.State
	level = func(parent int32) (states []bake.State) {
		for next < m.Len() && m.State(next).Parent == parent {
			i, s := next, m.State(next)
			state := bake.State{
				Name: s.Name, Enter: s.Enter, Update: s.Update, Exit: s.Exit, Lock: s.Lock, Duration: s.Duration,
				Next: name(s.Next), Final: s.Final, Initial: name(s.Initial), Position: m.Source(i).Position,
			}
			if s.Restricted {
				state.To = []string{}
			}
			for _, to := range s.To {
				state.To = append(state.To, name(to))
			}
			if s.FromAny {
				out.Any = append(out.Any, s.Name)
			}
			next++
			state.States = level(int32(i))
			states = append(states, state)
		}
		return states
	}
	out.States = level(blob.None)
	return out
}
