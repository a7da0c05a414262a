package bake

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Unbake returns the trees and machines of a store as authored ones, which bake
// to the same hashes. Subtrees stay inlined.
func Unbake(s *blob.Store) *File {
	f := &File{}
	for _, t := range s.Trees() {
		f.Trees = append(f.Trees, unbakeTree(t))
	}
	for _, m := range s.Machines() {
		f.Machines = append(f.Machines, unbakeMachine(m))
	}
	return f
}

func unbakeTree(t *blob.Tree) *Tree {
	out := &Tree{Name: t.Name(), Root: unbakeNode(t, 0), Position: t.Source(0).Position}
	for _, v := range t.Variables() {
		decl := Variable{Name: v.Name, Type: v.Default.Type, Shared: v.Shared}
		if v.Default != (blob.Value{Type: decl.Type}) {
			decl.Default = writtenConstant(v.Default)
		}
		out.Vars = append(out.Vars, decl)
	}
	return out
}

// unbakeNode returns the node at index i with all under it. Settings that have their default are left out.
func unbakeNode(t *blob.Tree, i int) *Node {
	baked, source := t.Node(i), t.Source(i)
	d := t.Data(baked.DataID)
	n := &Node{Kind: baked.Type.String(), Label: source.Label, Position: source.Position}
	settings(n, baked, d)
	if baked.Weight != 1 {
		n.Weight(writtenConstant(syntax.Float(baked.Weight)))
	}
	for c, index := range t.Children(i) {
		child := unbakeNode(t, index)
		if baked.Type == blob.KindUtility {
			child.Score(writtenScore(d.Scores[c]))
		}
		n.Children = append(n.Children, child)
	}
	return n
}

func settings(n *Node, baked blob.Node, d blob.Data) {
	set := func(key string, given bool, value any) {
		if given {
			n.Set(key, value)
		}
	}
	differs := func(x blob.Expr, usual blob.Value) bool { return x.Op == blob.OpVar || x.Const != usual }
	if d.Name != "" {
		n.Value = Text(d.Name)
	}
	switch baked.Type {
	case blob.KindWait:
		if n.Value = writtenValue(d.Value); d.Upper.Op != blob.OpNone {
			n.Value = []any{n.Value, writtenValue(d.Upper)}
		}
	case blob.KindCheck:
		n.Value = syntax.Format(d.Value)
	case blob.KindParallel:
		all := syntax.Int(int64(baked.ChildCount))
		set("succeed", differs(d.Value, all), writtenValue(d.Value))
		set("fail", differs(d.Upper, all), writtenValue(d.Upper))
	case blob.KindUtility:
		set("margin", differs(d.Value, syntax.Float(0)), writtenValue(d.Value))
	case blob.KindGuard:
		set("every", d.Value.Op != blob.OpNone, writtenValue(d.Value))
	case blob.KindUninterruptible:
		n.Value = true
	case blob.KindRepeat, blob.KindRetry:
		if n.Value = "forever"; d.Value.Op != blob.OpNone {
			n.Value = writtenValue(d.Value)
		}
	case blob.KindTimeout, blob.KindTimer, blob.KindDelay, blob.KindChance, blob.KindCooldown, blob.KindLimit:
		n.Value = writtenValue(d.Value)
		set("key", d.Name != "", Text(d.Name))
	case blob.KindSemaphore:
		set("max", differs(d.Value, syntax.Int(1)), writtenValue(d.Value))
		set("per", d.Per.Op != blob.OpNone, writtenValue(d.Per))
	}
	set("force", d.Force, true)
	set("same_tick", d.SameTick, true)
	set("from", d.FromStart, "start")
	set("scope", d.AgentScope, "agent")
	for _, arg := range d.Args {
		field := Field{Name: arg.Name, Value: writtenValue(arg.Value)}
		if baked.Type == blob.KindSet {
			field.Value = writtenExpression(arg.Value)
		}
		n.Args = append(n.Args, field)
	}
}

// writtenExpression keeps a bare field from being read as a symbol or a scorer.
func writtenExpression(x blob.Expr) string {
	source := syntax.Format(x)
	if x.Op == blob.OpField && syntax.IsWord(source) {
		return "(" + source + ")"
	}
	return source
}

func writtenScore(s blob.Score) any {
	switch {
	case s.Scorer == "":
		return writtenExpression(s.Value)
	case len(s.Args) == 0 && syntax.IsWord(s.Scorer):
		return s.Scorer
	}
	with := map[string]any{}
	for _, arg := range s.Args {
		with[arg.Name] = writtenValue(arg.Value)
	}
	return map[string]any{"scorer": Text(s.Scorer), "with": with}
}

// writtenValue returns a setting or a leaf's parameter.
func writtenValue(x blob.Expr) any {
	switch x.Op {
	case blob.OpVar:
		return Var(x.Name)
	case blob.OpList:
		list := make([]any, len(x.Args))
		for i, item := range x.Args {
			list[i] = writtenValue(item)
		}
		return list
	case blob.OpMap:
		values := map[string]any{}
		for i := 0; i < len(x.Args); i += 2 {
			values[x.Args[i].Const.Text] = writtenValue(x.Args[i+1])
		}
		return values
	}
	return writtenConstant(x.Const)
}

func writtenConstant(v blob.Value) any {
	switch v = syntax.Narrow(v); v.Type {
	case blob.TypeBool:
		return v.Int != 0
	case blob.TypeInt:
		return v.Int
	case blob.TypeFloat:
		return v.Float[0]
	case blob.TypeDuration, blob.TypeSymbol:
		return Text(syntax.Plain(v))
	case blob.TypeVec2, blob.TypeVec3:
		return syntax.Axes(v)
	}
	return nil
}

func unbakeMachine(m *blob.Machine) *Machine {
	name := func(i int32) string {
		if i == blob.None {
			return ""
		}
		return m.State(int(i)).Name
	}
	out := &Machine{Name: m.Name(), Initial: name(int32(m.Initial())), Position: m.Source(0).Position}
	next := 0
	var level func(parent int32) []State
	level = func(parent int32) (states []State) {
		for next < m.Len() && m.State(next).Parent == parent {
			i, s := next, m.State(next)
			state := State{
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
