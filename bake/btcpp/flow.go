package btcpp

import (
	"math/big"
	"slices"
	"strings"
)

// This file follows every way through a tree and its subtrees, to find the uses
// of an entry that may come before anything has written it. An entry is never
// unwritten again, so only the first time that a node is reached counts.

// cellSet is the set of cells that surely hold a value at some point. It is nil
// at a point that is never reached, and is never changed.
type cellSet = *big.Int

// meet returns what holds on all the ways that lead to one point.
func meet(sets ...cellSet) (common cellSet) {
	for _, s := range sets {
		if common == nil {
			common = s
		} else if s != nil && s != common {
			common = new(big.Int).And(common, s)
		}
	}
	return common
}

// exits holds what is written when a node gives each result.
type exits struct{ success, failure, running, skipped cellSet }

func (x exits) any() cellSet { return meet(x.success, x.failure, x.running, x.skipped) }

func (x exits) or(y exits) exits {
	return exits{meet(x.success, y.success), meet(x.failure, y.failure), meet(x.running, y.running), meet(x.skipped, y.skipped)}
}

func (x exits) inverted() exits { return exits{x.failure, x.success, x.running, x.skipped} }

// giving returns the exits of a node that gives a result at once.
func giving(result string, in cellSet) exits {
	switch result {
	case success:
		return exits{success: in}
	case failure:
		return exits{failure: in}
	case running:
		return exits{running: in}
	case skipped:
		return exits{skipped: in}
	}
	return exits{in, in, in, in}
}

// board is the blackboard of one call of a tree.
type board struct {
	*survey
	tree   *tree
	caller *board
	call   *element
	byKey  map[string]*cell
}

// node follows an element with its guards and hooks.
func (b *board) node(e *element, in cellSet) (x exits) {
	if in == nil || !b.step(in) {
		return x
	}
	for _, guard := range [][2]string{{"_failureIf", failure}, {"_successIf", success}, {"_skipIf", skipped}, {"_while", skipped}} {
		if _, given := port(e, guard[0]); given {
			in = b.script(e, guard[0], in)
			x = x.or(giving(guard[1], in))
		}
	}
	x = x.or(b.core(e, in))
	b.script(e, "_onHalted", x.running)
	x.success = b.script(e, "_post", b.script(e, "_onSuccess", x.success))
	x.failure = b.script(e, "_post", b.script(e, "_onFailure", x.failure))
	return x
}

// script follows the accesses in a guard or a hook, or with "", in the ports.
func (b *board) script(e *element, name string, in cellSet) cellSet {
	for _, a := range b.tree.accesses[e] {
		if in != nil && (a.attr.name == name || name == "" && !slices.Contains(scriptAttributes, a.attr.name)) && b.step(in) {
			in = b.cell(a.entry).visit(site{b.tree, a}, in)
		}
	}
	return in
}

// assuming adds the entries of an element that it accesses in some way.
func (b *board) assuming(e *element, how accessKind, in cellSet) cellSet {
	for _, a := range b.tree.accesses[e] {
		if a.kind == how && in != nil && !strings.HasPrefix(a.attr.name, "case_") {
			in = b.cell(a.entry).addTo(in)
		}
	}
	return in
}

func (b *board) core(e *element, in cellSet) exits {
	in = b.script(e, "", in)
	name, calls := b.tree.callee(e)
	if callee := b.tree.project.find(name); calls && callee != nil && len(callee.element.children) == 1 {
		inner := &board{survey: b.survey, tree: callee, caller: b, call: e, byKey: map[string]*cell{}}
		return inner.node(callee.element.children[0], in)
	}
	name, _ = typeOf(e)
	if builtin, ok := (&lowering{project: b.tree.project, tree: b.tree}).builtin(e); ok && !calls &&
		builtin.least <= len(e.children) && len(e.children) <= builtin.most {
		return b.builtin(name, e, in)
	}
	// Nothing is known of the game's node, but that it comes to its children in order.
	done := b.assuming(e, outputs, in)
	if len(e.children) > 0 {
		in = b.node(e.children[0], done).any()
		done = in
		for i, next := 1, in; i < len(e.children); i++ {
			next = b.node(e.children[i], next).any()
		}
	}
	return exits{success: done, failure: in, running: done}
}

func (b *board) builtin(name string, e *element, in cellSet) (x exits) {
	switch last := len(e.children) - 1; {
	case name == "AlwaysFailure":
		return exits{failure: in}
	case name == "ScriptCondition":
		return exits{success: in, failure: in}
	case name == "WasEntryUpdated":
		return exits{success: b.assuming(e, peeks, in), failure: in}
	case name == "Sleep":
		return exits{success: in, running: in}
	case last < 0:
		return exits{success: in}
	case strings.Contains(name, "Sequence"):
		return b.inOrder(e.children, in, func(x exits) exits { return x })
	case strings.Contains(name, "Fallback"):
		return b.inOrder(e.children, in, exits.inverted).inverted()
	case strings.HasPrefix(name, "Parallel"):
		return b.parallel(e, in)
	case name == "TryCatch":
		x = b.inOrder(e.children[:last], in, func(x exits) exits { return x })
		caught := b.node(e.children[last], meet(x.failure, x.running))
		return exits{success: meet(x.success, x.skipped), failure: caught.any(), running: meet(x.running, caught.running)}
	case name == "IfThenElse" || name == "WhileDoElse":
		test := b.node(e.children[0], in)
		otherwise := exits{failure: meet(test.failure, test.skipped)}
		if last == 2 {
			otherwise = b.node(e.children[2], otherwise.failure)
		}
		return b.node(e.children[1], test.success).or(otherwise).or(exits{running: test.running})
	case strings.HasPrefix(name, "Switch"):
		matched := b.assuming(e, compares, in)
		for _, child := range e.children[:last] {
			x = x.or(b.node(child, matched))
		}
		return x.or(b.node(e.children[last], in))
	}
	return b.decorator(name, e, in)
}

func (b *board) decorator(name string, e *element, in cellSet) exits {
	x := b.node(e.children[0], b.assuming(e, compares, b.assuming(e, peeks, in)))
	finished := meet(x.success, x.failure)
	otherwise := func(port string) exits {
		result, _ := status(e, port, failure)
		return x.or(giving(result, in))
	}
	switch {
	case name == "Inverter":
		return x.inverted()
	case name == "ForceSuccess":
		x.success, x.failure = finished, nil
	case name == "ForceFailure":
		x.success, x.failure = nil, finished
	case name == "KeepRunningUntilFailure":
		return exits{failure: x.failure, running: x.any()}
	case name == "Timeout":
		x.failure = meet(x.failure, x.running)
	case name == "Delay":
		x.running = in
	case name == "RunOnce":
		x.skipped = meet(x.skipped, finished)
	case name == "Repeat" || strings.HasPrefix(name, "Retry"):
		// The count is taken to be at least 1.
		x.running, x.success, x.failure = x.any(), meet(x.success, x.skipped), meet(x.failure, x.skipped)
	case name == "Precondition":
		return otherwise("else")
	case strings.HasPrefix(name, "BlackboardCheck"):
		return otherwise("return_on_mismatch")
	default:
		return giving("", in)
	}
	return x
}

// inOrder follows a sequence or, if each child is turned round, a fallback.
func (b *board) inOrder(children []*element, in cellSet, turn func(exits) exits) (all exits) {
	skips := true
	for _, child := range children {
		x := turn(b.node(child, in))
		in, skips = meet(x.success, x.skipped), skips && x.skipped != nil
		all = all.or(exits{failure: x.failure, running: x.running})
	}
	if all.success = in; skips {
		all.skipped = in
	}
	return all
}

func (b *board) parallel(e *element, in cellSet) (all exits) {
	wanted, given := port(e, "success_count", "success_threshold", "threshold", "max_failures")
	needsAll := !given || wanted.value == "-1" && wanted.name != "max_failures"
	tolerated, _ := port(e, "failure_count", "failure_threshold", "threshold")
	endsOnFailure := e.tag == "Parallel" && tolerated.name != "threshold" && (tolerated.value == "" || tolerated.value == "1")
	each := in
	for _, child := range e.children {
		x := b.node(child, in)
		ticked := x.any()
		all = all.or(exits{success: ticked, failure: ticked, running: ticked, skipped: x.skipped})
		if done := meet(x.success, x.skipped); done != nil {
			each = new(big.Int).Or(each, done)
		}
		if in = ticked; endsOnFailure {
			in = meet(x.success, x.running, x.skipped)
		}
	}
	if needsAll {
		all.success = each
	}
	return all
}
