package recording

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/thicket/thicket/workbench/internal/picture"
)

// A checksum says only that a file is as it was written. These checks make sure
// that all it refers to is there.

func (r *reader) addTree(t *picture.Tree) error {
	if r.nodes[t.Version] > 0 {
		return nil
	}
	count := 0
	var whole func(n *picture.Node) bool
	whole = func(n *picture.Node) bool {
		if n == nil || n.ID != strconv.Itoa(count) || n.Fields == nil || n.Children == nil {
			return false
		}
		count++
		return !slices.ContainsFunc(n.Children, func(child *picture.Node) bool { return !whole(child) })
	}
	if !whole(t.Root) {
		return fmt.Errorf("node %d of tree %q is missing or incomplete", count, t.Name)
	}
	r.nodes[t.Version], r.Trees = count, append(r.Trees, *t)
	return nil
}

func (r *reader) addMachine(m *picture.Machine) error {
	seen := map[string]bool{"": true}
	named := append([]string{m.Initial}, m.Any...)
	for _, st := range m.States {
		if seen[st.Name] || !seen[st.Parent] {
			return fmt.Errorf("state %q of machine %q is repeated, or comes before its parent", st.Name, m.Name)
		}
		seen[st.Name] = true
		named = append(append(named, st.Initial, st.Next), st.To...)
	}
	if len(m.States) == 0 || slices.ContainsFunc(named, func(name string) bool { return !seen[name] }) {
		return fmt.Errorf("machine %q lacks a state", m.Name)
	}
	if !r.machines[m.Version] {
		r.machines[m.Version], r.Machines = true, append(r.Machines, *m)
	}
	return nil
}

func (r *reader) checkFrame(f *picture.Frame) error {
	// sizes counts the nodes of the agent's own tree, and then of each call's.
	sizes := []int{r.nodes[f.Version]}
	found := true
	need := func(call, node int) {
		found = found && call >= 0 && call < len(sizes) && node >= 0 && node < sizes[call]
	}
	for _, c := range f.Calls {
		need(c.Call, c.Node)
		sizes = append(sizes, r.nodes[c.Version])
	}
	for _, v := range f.Visits {
		need(v.Call, v.Node)
		if !picture.IsStatus(v.Status) {
			return fmt.Errorf("%q is no status", v.Status)
		}
	}
	for _, s := range f.Scores {
		need(s.Call, s.Node)
	}
	for _, fault := range f.Faults {
		need(fault.Call, max(fault.Node, 0))
	}
	switch {
	case slices.Contains(sizes, 0) || f.Body != nil && !r.machines[f.Body.Version]:
		return errors.New("its tree or its machine is not in the file")
	case !found:
		return errors.New("it names a node that its tree does not have")
	case f.Visits == nil || f.Facts == nil || f.Body != nil && f.Body.States == nil,
		slices.ContainsFunc(f.Facts, func(fact picture.Fact) bool { return fact.Group == "" }):
		return errors.New("it is incomplete")
	}
	return nil
}
