package bake

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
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
	listsParams := len(t.Params()) > 0
	for _, v := range t.Variables() {
		decl := Variable{Name: v.Name, Type: v.Default.Type, Shared: v.Shared}
		if v.Default != (blob.Value{Type: decl.Type}) {
			decl.Default = writtenConstant(v.Default)
		}
		param, isParam := t.Param(v.Name)
		if !isParam || !listsParams {
			out.Vars = append(out.Vars, decl)
			continue
		}
		decl.Default, decl.Out = writtenConstant(v.Default), param.Out
		out.Params = append(out.Params, decl)
	}
	return out
}

// unbakeNode returns the node at index i with all under it. Settings that have their default are left out.
func unbakeNode(t *blob.Tree, i int) *Node {
	baked, source := t.Node(i), t.Source(i)
	d := t.Data(baked.DataID)
	n := &Node{Kind: baked.Type.String(), Label: source.Label, Position: source.Position}
	writeSettings(n, kinds.Of(baked.Type), &d, baked.ChildCount)
	if baked.Weight != 1 {
		n.Weight(writtenConstant(syntax.Float(baked.Weight)))
	}
	for c, index := range t.Children(i) {
		child := unbakeNode(t, index)
		if len(d.Scores) > 0 {
			child.Score(writtenScore(d.Scores[c]))
		}
		if len(d.Cases) > 0 && len(d.Cases[c]) > 0 {
			child.Set(kinds.Case.Key, writtenCase(d.Cases[c]))
		}
		n.Children = append(n.Children, child)
	}
	return n
}

func writeSettings(n *Node, k *kinds.Kind, d *blob.Data, children int32) {
	for _, s := range k.Own {
		value := writtenSetting(s, d, children)
		if s == k.Value {
			n.Value = value
		} else if value != nil {
			n.Set(s.Key, value)
		}
	}
	for _, arg := range d.Args {
		if k.With {
			n.Args = append(n.Args, Field{Name: arg.Name, Value: writtenValue(arg.Value)})
		} else {
			n.Args = append(n.Args, Field{Name: arg.Name, Value: syntax.Format(arg.Value)})
		}
	}
	for _, arg := range d.Bind {
		n.Bindings = append(n.Bindings, Field{Name: arg.Name, Value: syntax.Format(arg.Value)})
	}
}

// writtenSetting returns nil for a setting that is missing or has its default.
func writtenSetting(s *kinds.Setting, d *blob.Data, children int32) any {
	switch {
	case s.Slot == kinds.NoSlot:
		return true
	case s.Slot == kinds.SlotName && d.Name != "":
		return Text(d.Name)
	case s.Type == kinds.Variable && d.As != "":
		return Var(d.As)
	case s.Type == kinds.Bool && *kinds.At[bool](d, s.Slot):
		return true
	case s.Worded() && *kinds.At[string](d, s.Slot) != "":
		return *kinds.At[string](d, s.Slot)
	case s.Type == kinds.Choice && !s.Worded() && *kinds.At[bool](d, s.Slot):
		return s.Words[1-slices.Index(s.Words, s.Default)]
	case !s.Computed():
		return nil
	}
	switch x := *kinds.At[blob.Expr](d, s.Slot); {
	case x.Op == blob.OpNone && s.Takes(kinds.Forever):
		return kinds.Forever
	case x.Op == blob.OpNone:
		return nil
	case !s.Quantity():
		return syntax.Format(x)
	case s.Ranged() && d.Upper.Op != blob.OpNone:
		return []any{writtenQuantity(x), writtenQuantity(d.Upper)}
	case x.Op == blob.OpConst && (syntax.Plain(x.Const) == s.Default || s.Default == kinds.AllOf && x.Const.Int == int64(children)):
		return nil
	default:
		return writtenQuantity(x)
	}
}

func writtenQuantity(x blob.Expr) any {
	if x.Op == blob.OpConst {
		return writtenConstant(x.Const)
	}
	return writtenExpression(x)
}

func writtenCase(values []blob.Value) any {
	list := make([]any, len(values))
	for i, v := range values {
		list[i] = writtenConstant(v)
	}
	if len(list) == 1 && list[0] != nil {
		return list[0]
	}
	return list
}

// writtenExpression keeps a bare field from being read as a scorer or a mistaken constant.
func writtenExpression(x blob.Expr) string {
	source := syntax.Format(x)
	if syntax.IsBareWord(x) {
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

// writtenValue returns a leaf's parameter.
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
