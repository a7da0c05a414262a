package btcpp

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// composite translates a control that goes on to its next child on a result.
func composite(kind string, goesOn string) translation {
	return func(l *lowering, e *element, s skip) *bake.Node {
		return l.relay(e, s, goesOn, len(e.children), func(inner skip) *bake.Node {
			return parent(kind, l.children(e, inner)...)
		})
	}
}

// yielding is composite for the controls that end the tick between children.
func yielding(name string, goesOn string) translation {
	return func(l *lowering, e *element, s skip) *bake.Node {
		if slices.ContainsFunc(e.children[:len(e.children)-1], l.maySkip) {
			l.warn(e.pos, "%s spends a tick on a skipped child, as on any other", name)
		}
		return l.relay(e, s, goesOn, len(e.children), func(inner skip) *bake.Node {
			return foreign(name, l.children(e, inner)...)
		})
	}
}

func sequenceStar(l *lowering, e *element, s skip) *bake.Node {
	if l.format3() {
		return yielding("SequenceStar", success)(l, e, s)
	}
	return yielding("SequenceWithMemory", success)(l, e, s)
}

// threshold reads a number of children, of which -1 is all.
func (l *lowering) threshold(e *element, otherwise int64, names ...string) (c count, fromEnd bool) {
	c, n := l.integer(e, otherwise, names...), int64(len(e.children))
	if c.n > n {
		a, _ := port(e, names...)
		l.refuse(a.pos, "%s=%q is more than the %d children of %s", a.name, a.value, n, e.tag)
	}
	if fromEnd = c.n < 0; fromEnd {
		c.n = max(0, n+1+c.n)
	}
	return c, fromEnd
}

func parallel(l *lowering, e *element, _ skip) *bake.Node {
	succeed, fromEnd := l.threshold(e, -1, "success_count", "success_threshold", "threshold")
	failures := int64(1)
	if e.value("threshold") != "" {
		failures = -1 // the oldest form fails only when success is out of reach
	}
	fail, _ := l.threshold(e, failures, "failure_count", "failure_threshold")

	var children []*bake.Node
	if fromEnd {
		children = l.unskipped(e, "Parallel", success)
	} else {
		if allChildrenSkip(l, e) {
			l.warn(e.pos, "Parallel keeps running, and is not itself skipped, while all its children are skipped")
		}
		for _, child := range e.children {
			children = append(children, l.pending(child))
		}
	}
	n := int64(len(children))
	// Format 3 counts a finished child only when it comes to it again. That cannot
	// show where each result is decided by one child, or else by all of them.
	plain := func(count int64) bool { return count == 1 || count == n }
	if succeed.within(1, n) && fail.within(1, n) && (!l.format3() || plain(succeed.n) && plain(min(fail.n, n-succeed.n+1))) {
		return parent("parallel", children...).Set("succeed", succeed.n).Set("fail", fail.n)
	}
	out := foreign("Parallel", children...).With("success_count", succeed.value()).With("failure_count", fail.value())
	if l.format3() {
		out.Value = "btcpp.RecountingParallel"
		out.With("children", n)
	}
	return out
}

func parallelAll(l *lowering, e *element, s skip) *bake.Node {
	limit, _ := l.threshold(e, 1, "max_failures")
	if anyChildSkips(l, e) {
		l.warn(e.pos, "ParallelAll does not try a skipped child again while the others run")
	}
	return l.relay(e, s, success, len(e.children), func(inner skip) *bake.Node {
		return foreign("ParallelAll", l.children(e, inner)...).With("max_failures", limit.value())
	})
}

// branches translates a test and the one or two nodes that it chooses between.
func (l *lowering) branches(e *element, s skip) []*bake.Node {
	if l.maySkip(e.children[0]) {
		l.warn(e.children[0].pos, "when this test is skipped it counts as a failure; BehaviorTree.CPP would throw")
	}
	nodes := []*bake.Node{l.child(e, skip{result: failure})}
	if name, _ := typeOf(e); nodes[0].Kind == "action" && (name == "WhileDoElse" || len(e.children) == 2) {
		l.problems.Addf(bake.Note, e.children[0].pos, "this action is called anew for each test; BehaviorTree.CPP would repeat the last result of a stateful one")
	}
	for _, branch := range e.children[1:] {
		nodes = append(nodes, l.node(branch, s))
	}
	return nodes
}

func ifThenElse(l *lowering, e *element, s skip) *bake.Node {
	if len(e.children) == 2 {
		return parent("sequence", l.branches(e, s)...)
	}
	return foreign("IfThenElse", l.branches(e, s)...)
}

func whileDoElse(l *lowering, e *element, s skip) *bake.Node {
	return foreign("WhileDoElse", l.branches(e, s)...)
}

func switchOn(l *lowering, e *element, s skip) *bake.Node {
	variable, given := port(e, "variable")
	if !given {
		l.warn(e.pos, "%s has no variable, so it always runs its last child", e.tag)
	}
	// The choice is made once, since halting the previous child may change the variable.
	chosen, children := l.helper("case", blob.TypeInt), l.children(e, s)
	last, equals := len(children)-1, matches
	if l.format3() {
		equals = "=="
	}
	choice, n := &term{value: intValue(int64(last))}, children[last]
	for i := last - 1; i >= 0; i-- {
		if a, listed := port(e, fmt.Sprint("case_", i+1)); listed && given {
			tested := l.operand(variable)
			choice = operation("?", l.comparing(operation(equals, tested, l.caseOf(tested, a)), variable, a), &term{value: intValue(int64(i))}, choice)
		}
		n = foreign("WhileDoElse", holds("%s == %d", chosen, i), children[i], n)
	}
	l.observe(choice)
	return parent("reactive_sequence", set(chosen, l.expression(variable, choice, blob.TypeInt)), n)
}

func tryCatch(l *lowering, e *element, _ skip) *bake.Node {
	if allChildrenSkip(l, &element{children: e.children[:len(e.children)-1]}) {
		l.warn(e.pos, "TryCatch succeeds, and is not itself skipped, when all that it tries is skipped")
	}
	children := l.children(e, skip{result: success})
	last := len(children) - 1
	try, catch := all(children[:last]...), children[last]
	if l.flag(e, "catch_on_halt", false) {
		try = l.whenHalted(try, catch)
	}
	return parent("selector", try, parent("force_failure", catch))
}
