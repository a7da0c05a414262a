package blob

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Param marks a variable as one that a run node may pass. The hash does not cover it.
type Param struct {
	Name string
	// Out says that the value goes back to the caller's variable.
	Out bool
}

// Call is one subtree node that baking has replaced by its tree. The hash does
// not cover it.
type Call struct {
	Subtree string
	// Label is that of the subtree node, or else that of the subtree's root.
	Label string
	// Node is the index of the inlined root. Where that is a call too, several
	// calls have one Node, the outermost first.
	Node int32
	// Prefix starts the names of the call's private variables, as in "look#2.".
	// [NewTree] derives it from the order of the calls.
	Prefix string
}

// Params returns the tree's declared parameters, sorted by name.
func (t *Tree) Params() []Param { return slices.Clone(t.params) }

// Param returns the parameter with that name. A .btb file of version 1 lists no
// parameters, so each unshared variable of its trees counts as one.
func (t *Tree) Param(name string) (Param, bool) {
	if t.unlisted {
		return Param{Name: name}, isPrivate(t.body.vars, name)
	}
	i, found := slices.BinarySearchFunc(t.params, name, func(p Param, name string) int { return cmp.Compare(p.Name, name) })
	if !found {
		return Param{}, false
	}
	return t.params[i], true
}

// Calls returns the inlined calls of subtrees, in the order of their nodes.
func (t *Tree) Calls() []Call { return slices.Clone(t.calls) }

func isPrivate(vars []Variable, name string) bool {
	i, found := slices.BinarySearchFunc(vars, name, func(v Variable, name string) int { return cmp.Compare(v.Name, name) })
	return found && !vars[i].Shared
}

// callsIn returns the calls that the sources show, which are all but those
// that share their node with an outer one.
func callsIn(sources []Source) []Call {
	var calls []Call
	for i, s := range sources {
		if s.Subtree != "" {
			calls = append(calls, Call{Subtree: s.Subtree, Label: s.Label, Node: int32(i)})
		}
	}
	return numbered(calls)
}

func numbered(calls []Call) []Call {
	uses := map[string]int{}
	for i := range calls {
		c := &calls[i]
		uses[c.Subtree]++
		c.Prefix = c.Subtree + "."
		if n := uses[c.Subtree]; n > 1 {
			c.Prefix = c.Subtree + "#" + strconv.Itoa(n) + "."
		}
	}
	return calls
}

func verifyParamsAndCalls(spec *TreeSpec) error {
	for i, p := range spec.Params {
		if !isPrivate(spec.Variables, p.Name) || i > 0 && p.Name <= spec.Params[i-1].Name {
			return fmt.Errorf("parameter %q is no unshared variable, or is out of order", p.Name)
		}
	}
	previous := int32(0)
	for _, c := range spec.Calls {
		if c.Node < previous || int(c.Node) >= len(spec.Nodes) {
			return errors.New("a call's node is out of range or out of order")
		}
		previous = c.Node
	}
	return nil
}
