package behavior3

import (
	"slices"

	"github.com/thicket/thicket/bake"
)

// noteDifferences says which rule a translated node follows, where
// behavior3js, behavior3go and Thicket do not all agree.
func (r *reader) noteDifferences(t *tree, n *node) {
	note := func(at *node, format string, args ...any) { r.problems.Addf(bake.Note, at.pos, format, args...) }
	kind := n.out.Kind
	n.acts = slices.Contains([]string{"action", "leaf", "subtree"}, kind)
	n.mayRun = n.acts || kind == "wait" || kind == "custom" && n.name != "Repeater" && n.name != "MaxTime" || n.name == "Runner"

	reactive, earlierRuns := kind == "reactive_sequence" || kind == "reactive_selector", false
	for i, id := range n.children {
		child := t.nodes[id]
		if child == nil || child.out == nil { // which has been reported
			continue
		}
		if reactive && earlierRuns && child.mayRun && child.keepsProgress() {
			note(child, "when an earlier sibling starts to run, this %s later starts anew, as in behavior3go; behavior3js would go on where it was", child.name)
		}
		if reactive && i > 0 && child.acts && !t.interrupts {
			t.interrupts = true
			note(n, "an action that a %s interrupts is halted at once; Behavior3 closes it at the end of the tick", n.name)
		}
		earlierRuns = earlierRuns || child.mayRun
		n.acts, n.mayRun = n.acts || child.acts, n.mayRun || child.mayRun
	}

	switch {
	case kind == "limit":
		note(n, "this Limiter counts for the agent's whole life, as in behavior3go; in behavior3js it never limits")
	case n.out.Value == "forever" && builtins[n.name].setting == "maxLoop":
		note(n, "this %s has no limit, so it gives running once the agent's same-tick repeats are used up; Behavior3 would stay in the loop", n.name)
	}
}

// keepsProgress says whether n is a built-in node with a position, a count or a clock that opening it resets.
func (n *node) keepsProgress() bool {
	return n.name == "MemSequence" || n.name == "MemPriority" || builtins[n.name].setting != "" && n.name != "Limiter"
}
