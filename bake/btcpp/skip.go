package btcpp

import (
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/blob"
)

// Thicket has no SKIPPED. A parent tells each child which result to give in its
// place: success under a sequence, failure under a fallback. Where the parent
// must pass the skip on, its children also count their skips in a variable.
// Trees in which nothing can be skipped pay nothing.

// skip says what a node does when it is skipped.
type skip struct {
	result string
	// counter is the variable to add 1 to, if any.
	counter string
}

func (s skip) count() *bake.Node { return set(s.counter, bake.Var(s.counter)+" + 1") }

func (s skip) node() *bake.Node {
	switch {
	case s.counter == "":
		return authored.Always(s.result)
	case s.result == success:
		return s.count()
	}
	return parent("force_failure", s.count())
}

// give returns a node with a result that may be skipped.
func (s skip) give(result string) *bake.Node {
	if result == skipped {
		return s.node()
	}
	return authored.Always(result)
}

// skipCounter names the parameter through which a tree reports that it was skipped.
func (t *tree) skipCounter() string { return t.unusedName("_skipped") }

func (l *lowering) maySkip(e *element) bool {
	return e.value("_skipIf") != "" || e.value("_while") != "" || l.coreMaySkip(e)
}

// coreMaySkip says whether a node may be skipped although its guards let it run.
func (l *lowering) coreMaySkip(e *element) bool {
	known, seen := l.skippable[e]
	if seen {
		return known
	}
	if name, calls := l.tree.callee(e); calls {
		callee := l.project.find(name)
		known = callee != nil && callee.skips
	} else if b, ok := l.builtin(e); ok && b.skips != nil {
		known = b.skips(l, e)
	}
	l.skippable[e] = known
	return known
}

func anyChildSkips(l *lowering, e *element) bool { return slices.ContainsFunc(e.children, l.maySkip) }

func allChildrenSkip(l *lowering, e *element) bool {
	return len(e.children) > 0 && !slices.ContainsFunc(e.children, func(c *element) bool { return !l.maySkip(c) })
}

func anyBranchSkips(l *lowering, e *element) bool {
	return len(e.children) > 1 && slices.ContainsFunc(e.children[1:], l.maySkip)
}

// relay builds a node that is skipped once its children have been skipped n
// times. The children give result for a skip, and the node then gives it too.
func (l *lowering) relay(e *element, s skip, result string, n int, build func(skip) *bake.Node) *bake.Node {
	if !l.coreMaySkip(e) {
		return build(skip{result: result})
	}
	if s.result == result && (s.counter == "" || n == 1) {
		return build(s)
	}
	counter := l.helper("skips", blob.TypeInt)
	inner := build(skip{result, counter})
	ran := parent("sequence", set(counter, "0"), inner, holds("%s < %d", counter, n))
	if inner.Kind == "reactive_sequence" || inner.Kind == "reactive_selector" {
		// These meet their children anew in each tick, so the count starts anew.
		restart := set(counter, "0")
		if result == failure {
			restart = parent("force_failure", restart)
		}
		inner.Children, ran.Children = slices.Insert(inner.Children, 0, restart), ran.Children[1:]
	}
	if s == (skip{result: failure}) {
		return ran
	}
	return parent("selector", ran, all(holds("%s >= %d", counter, n), s.node()))
}

// unskipped translates the children of a parent that cannot learn of a skip.
func (l *lowering) unskipped(e *element, name, result string) []*bake.Node {
	if anyChildSkips(l, e) {
		l.warn(e.pos, "%s sees a skipped child as a %s", name, result)
	}
	return l.children(e, skip{result: result})
}

// pending translates a child that is tried in every tick until it is not skipped.
func (l *lowering) pending(e *element) *bake.Node {
	if !l.maySkip(e) {
		return l.node(e, skip{result: failure})
	}
	counter := l.helper("skips", blob.TypeInt)
	// -1 stands for a failure, so that only a skip is retried.
	attempt := parent("selector",
		all(set(counter, "0"), l.node(e, skip{failure, counter})),
		all(holds("%s == 0", counter), set(counter, "-1")))
	n := all(await(attempt), holds("%s == 0", counter))
	authored.Place(n, e.pos)
	return n
}
