package bake

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// results is a set of what a node may give.
type results uint8

const (
	maySucceed results = 1 << iota
	mayFail
	mayRun
	mayFinish = maySucceed | mayFail
	anything  = mayFinish | mayRun
)

// linter finds what bakes but cannot be what was meant.
type linter struct {
	*baker
	tree    *blob.Tree
	results []results
}

func (b *baker) lint(t *blob.Tree) {
	l := linter{baker: b, tree: t, results: make([]results, t.Len())}
	for i := t.Len() - 1; i >= 0; i-- {
		children := t.Children(i)
		l.results[i] = l.resultsOf(i, children)
		if mayLackValue(t.Node(i).Type, t.Data(t.Node(i).DataID)) {
			l.results[i] |= mayFail
		}
		switch t.Node(i).Type {
		case blob.KindReactiveSequence:
			l.starved(children)
		case blob.KindSelector:
			l.idleGuards(children)
		case blob.KindGuard:
			l.fleetingSignal(i, children)
		}
	}
	l.idleForce()
}

func (l linter) warn(node int, format string, args ...any) {
	l.report(Warning, l.tree.Source(node).Position, format, args...)
}

// resultsOf errs towards more results, so that a warning is never wrong.
func (l linter) resultsOf(i int, children []int) results {
	n := l.tree.Node(i)
	var last results
	if len(children) > 0 {
		last = l.results[children[len(children)-1]]
	}
	switch n.Type {
	case blob.KindCondition, blob.KindSignal, blob.KindCheck, blob.KindInState, blob.KindRequestState, blob.KindBest:
		return mayFinish
	case blob.KindSet, blob.KindReset:
		return maySucceed
	case blob.KindWait, blob.KindWaitFor, blob.KindTimer:
		return maySucceed | mayRun
	case blob.KindAlways:
		return 1 << slices.Index([]string{"success", "failure", "running"}, l.tree.Data(n.DataID).Name)
	case blob.KindSequence, blob.KindReactiveSequence:
		return l.inOrder(i, children, maySucceed, "succeeds")
	case blob.KindSelector, blob.KindReactiveSelector:
		return l.inOrder(i, children, mayFail, "fails")
	case blob.KindInvert:
		return last&mayRun | last&maySucceed<<1 | last&mayFail>>1
	case blob.KindForceSuccess, blob.KindUntilFail:
		return maySucceed | mayRun
	case blob.KindForceFailure:
		return mayFail | mayRun
	case blob.KindRepeat, blob.KindRetry:
		counted := maySucceed
		if n.Type == blob.KindRetry {
			counted = mayFail
		}
		if l.tree.Data(n.DataID).Value.Op == blob.OpNone {
			last &^= counted
		}
		return last | mayRun
	case blob.KindUninterruptible, blob.KindDelay:
		return last | mayRun
	case blob.KindFinally:
		return l.results[children[0]]
	case blob.KindService, blob.KindRestartOn, blob.KindResumable:
		return last
	case blob.KindGuard, blob.KindOnSignal, blob.KindTimeout, blob.KindCooldown, blob.KindLimit, blob.KindChance, blob.KindSemaphore,
		blob.KindClaim:
		return last | mayFail
	}
	return anything
}

// mayLackValue says whether a node may fail because one of its expressions has no value.
func mayLackValue(kind blob.Kind, d blob.Data) bool {
	return slices.ContainsFunc(kinds.Of(kind).Own, func(s *kinds.Setting) bool {
		return s.Computed() && fallible(*kinds.At[blob.Expr](&d, s.Slot))
	}) || fallible(d.Upper) || slices.ContainsFunc(d.Args, func(a blob.Arg) bool { return fallible(a.Value) })
}

// fallible says whether x may read another entity, a resource or an element of a slice.
func fallible(x blob.Expr) bool {
	switch x.Op {
	case blob.OpField:
		return len(x.Args) > 0 || strings.Count(x.Name, ".") > 1 || strings.Contains(x.Name, "[")
	case blob.OpResource, blob.OpIndex, blob.OpTarget:
		return true
	}
	return slices.ContainsFunc(x.Args, fallible)
}

// fleetingSignal warns of a guard that passes for one tick only, over a child that needs more.
func (l linter) fleetingSignal(guard int, children []int) {
	if l.tree.Node(children[0]).Type == blob.KindSignal && l.results[children[1]]&mayRun != 0 {
		l.warn(guard, "this guard consumes its signal, so it halts its child at the next test; use on_signal, which runs the child to its end")
	}
}

// inOrder handles a composite that goes on to its next child on onward.
func (l linter) inOrder(parent int, children []int, onward results, verb string) (all results) {
	for i, child := range children {
		all |= l.results[child]
		if l.results[child]&onward == 0 {
			if i+1 < len(children) && !l.generated(children[i+1], parent) {
				l.warn(children[i+1], "this node is unreachable: the %v before it never %s", l.tree.Node(child).Type, verb)
			}
			return all &^ onward
		}
	}
	return all
}

// generated says that an importer made both nodes for one node of its file.
func (l linter) generated(node, parent int) bool {
	at := l.tree.Source(node).Position
	return at.Column > 0 && at == l.tree.Source(parent).Position
}

// starved warns of a node that a reactive sequence starts anew while a later one runs.
func (l linter) starved(children []int) {
	laterRuns := false
	for _, child := range slices.Backward(children) {
		if laterRuns {
			l.restarts(child)
		}
		laterRuns = laterRuns || l.results[child]&mayRun != 0
	}
}

func (l linter) restarts(node int) {
	at := l.tree.Source(node).Position
	terms := l.terms[at.File]
	reactive, resuming := cmp.Or(terms["reactive_sequence"], "reactive_sequence"), cmp.Or(terms["sequence"], "sequence")
	severity, advice := Warning, ", or a guard for the test"
	if terms != nil {
		advice = ""
	}
	switch kind := l.tree.Node(node).Type; kind {
	case blob.KindAction:
		if terms != nil {
			severity = Note // their trees often start with an action that is instant
		}
		l.report(severity, at, "this action restarts on every tick of its %s, which is harmless if it finishes at once and may be repeated; "+
			"if it takes longer, it interrupts what follows it, so use a %s%s", reactive, resuming, advice)
	case blob.KindWait, blob.KindDelay, blob.KindTimer, blob.KindWaitFor:
		l.warn(node, "this %v restarts on every tick of its %s, and starves what follows it whenever it runs; use a %s%s", kind, reactive, resuming, advice)
	}
}

// idleGuards warns where a guard looks like a priority but is none.
func (l linter) idleGuards(children []int) {
	laterRuns := false
	for _, child := range slices.Backward(children) {
		if laterRuns && l.tree.Node(child).Type == blob.KindGuard {
			l.warn(child, "this guard can never interrupt its later siblings, since a selector resumes its running child; use a reactive_selector")
		}
		laterRuns = laterRuns || l.results[child]&mayRun != 0
	}
}

// idleForce warns of a forced guard that no uninterruptible node of the tree gives way to.
func (l linter) idleForce() {
	shields, yieldedTo := make([]bool, l.tree.Len()), make([]bool, l.tree.Len())
	parents := make([]int, l.tree.Len())
	for i := l.tree.Len() - 1; i >= 0; i-- {
		kind := l.tree.Node(i).Type
		for _, child := range slices.Backward(l.tree.Children(i)) {
			if shields[i] && (kind == blob.KindReactiveSelector || kind == blob.KindReactiveSequence) {
				yieldedTo[child] = true
			}
			parents[child] = i
			shields[i] = shields[i] || shields[child]
		}
		shields[i] = shields[i] || kind == blob.KindUninterruptible
	}
	for i := 0; shields[0] && i < l.tree.Len(); i++ {
		if n := l.tree.Node(i); n.Type == blob.KindGuard && l.tree.Data(n.DataID).Force && !shields[i] && !yieldedTo[i] {
			fork := parents[i]
			for !shields[fork] {
				fork = parents[fork]
			}
			l.warn(i, "force has no effect here: %s", l.forceAdvice(fork))
		}
	}
}

// forceAdvice says where a forced guard belongs whose branch parts from that of an uninterruptible node at fork.
func (l linter) forceAdvice(fork int) string {
	const goal = "to end an uninterruptible node, "
	kind := l.tree.Node(fork).Type
	place := "the " + kind.String()
	if at := l.tree.Source(fork).Position; at.Line > 0 {
		place += " on line " + strconv.Itoa(at.Line)
	}
	if kind == blob.KindReactiveSelector || kind == blob.KindReactiveSequence {
		return goal + "make this guard a direct child of " + place + ", before the branch that holds that node"
	}
	return goal + "write a reactive_selector whose first child is this guard, and whose second is " + place
}

// lintRuns warns of typos in the run nodes that name their tree by a constant.
// That tree may well be in another bake.
func (b *baker) lintRuns(store *blob.Store) {
	var trees []string
	for _, t := range store.Trees() {
		trees = append(trees, t.Name())
	}
	for _, t := range store.Trees() {
		for i := range t.Len() {
			if n := t.Node(i); n.Type == blob.KindRun {
				b.lintRun(store, trees, t.Data(n.DataID), t.Source(i).Position)
			}
		}
	}
}

func (b *baker) lintRun(store *blob.Store, trees []string, d blob.Data, at blob.Position) {
	if d.Value.Op != blob.OpConst {
		return
	}
	name := d.Value.Const.Text
	callee := store.Named(name)
	if callee == nil {
		if hint := b.hint(name, slices.Values(trees)); hint != "" {
			b.report(Warning, at, "this bake has no tree %.200q%s", name, hint)
		}
		return
	}
	for _, arg := range d.Bind {
		if param, _ := callee.Param(arg.Name); param.Out && arg.Value.Op == blob.OpVar {
			b.report(Warning, at, notWrittenBack, arg.Name)
		}
	}
	for _, arg := range slices.Concat(d.Args, d.Bind) {
		if _, takes := callee.Param(arg.Name); !takes {
			hint := b.hint(arg.Name, func(yield func(string) bool) {
				for _, p := range callee.Params() {
					if !yield(p.Name) {
						return
					}
				}
			})
			b.report(Warning, at, "%s has no parameter %.200q, so it is ignored%s", name, arg.Name, hint)
		}
	}
}
