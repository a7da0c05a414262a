package compile

import (
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// The nodes that order their children, or change their results.

func init() {
	sequence := rule{lower: (*lowering).sequence, resumes: true}
	reactive := rule{lower: (*lowering).reactive, coexist: true}
	rules[blob.KindSequence], rules[blob.KindSelector] = sequence, sequence
	rules[blob.KindReactiveSequence], rules[blob.KindReactiveSelector] = reactive, reactive
	rules[blob.KindAlways] = rule{prepare: func(_ *compiler, n *node) { n.Stays = n.Name == "running" }, lower: (*lowering).always}
	rules[blob.KindInvert] = rule{lower: rerouting(exits.inverted)}
	rules[blob.KindForceSuccess] = rule{lower: rerouting(func(to exits) exits { return exits{to.success, to.success, to.running} })}
	rules[blob.KindForceFailure] = rule{lower: rerouting(func(to exits) exits { return exits{to.failure, to.failure, to.running} })}
	rules[blob.KindUninterruptible] = rule{
		prepare: func(_ *compiler, n *node) { n.Shields = true },
		lower:   rerouting(func(to exits) exits { return to }),
	}
	rules[blob.KindParallel] = rule{prepare: (*compiler).parallel, lower: (*lowering).parallel, coexist: true, resumes: true}
	rules[blob.KindFinally] = rule{prepare: (*compiler).finally, lower: (*lowering).finally}
}

// rerouting lowers a decorator that only changes where its child's results lead.
func rerouting(change func(exits) exits) func(*lowering, *node, exits) address {
	return func(l *lowering, n *node, to exits) address { return l.node(n.Children[0], change(to)) }
}

func (l *lowering) always(n *node, to exits) address {
	switch n.Name {
	case "success":
		return to.success
	case "failure":
		return to.failure
	}
	return l.rest(n, to.running)
}

// sequence lowers a sequence, or with the results exchanged a selector.
func (l *lowering) sequence(n *node, to exits) address {
	selector := n.Kind == blob.KindSelector
	to = to.invertedIf(selector)
	entries := make([]address, len(n.Children))
	for i, child := range slices.Backward(n.Children) {
		entries[i] = l.node(child, to.invertedIf(selector))
		to.success = entries[i]
	}
	return l.resume(n, entries, entries[0])
}

// reactive lowers a reactive sequence or selector.
func (l *lowering) reactive(n *node, to exits) address {
	selector := n.Kind == blob.KindReactiveSelector
	to = to.invertedIf(selector)
	next := to.success
	for _, child := range slices.Backward(n.Children) {
		after := exits{success: next, failure: to.failure, running: to.running}
		if child.RestsBehind {
			after.failure = l.halt(n, child.Behind(), to.failure)
		}
		entry := l.node(child, after.invertedIf(selector))
		if forced := child.Kind == blob.KindGuard && child.Force; n.Shields && child.RestsBehind && !forced {
			entry = l.branch(n, child.Behind(), l.ask(n, program.Shielded, next, entry), entry)
		}
		next = entry
	}
	return next
}

func (c *compiler) parallel(n *node) {
	c.whileResuming(n, value.Array(2, 2), &n.Tally)
	c.own.openLanes(n, n.Children)
	n.Duty = program.EndLanes
	c.settings(n)
}

func (l *lowering) parallel(n *node, to exits) address {
	successes, failures := n.Tally, n.Tally+uint32(unsafe.Offsetof(program.Tally{}.Failures))
	settled := to.through(func(next address) address { return l.do(n, program.HaltLanes, l.enterLane(n, l.vacate(n, next))) })
	one, children := eval.Int(1), int64(len(n.Children))
	needed := eval.OnInts(blob.OpMin, eval.OnInts(blob.OpMax, n.Amount, one), eval.Int(children))
	fatal := eval.OnInts(blob.OpMin, eval.OnInts(blob.OpMax, n.Most, one), eval.OnInts(blob.OpSub, eval.Int(children+1), needed))

	next := l.enterLane(n, l.rest(n, to.running))
	for _, child := range slices.Backward(n.Children) {
		lost := l.test(n, program.AtLeast, failures, fatal, settled.failure, next)
		judge := l.readSettings(n, l.test(n, program.AtLeast, successes, needed, settled.success, lost), settled.failure)
		finished := l.apply(n, program.StoreSmall, child.Lane, eval.Int(int64(n.Index)), judge)
		entry := l.node(child, exits{
			failure: l.apply(n, program.CountSmall, failures, nil, finished),
			success: l.apply(n, program.CountSmall, successes, nil, finished),
			running: next,
		})
		next = l.enterLane(child, l.branch(n, n.Here(), next, entry))
	}
	zero := eval.Int(0)
	start := l.apply(n, program.StoreSmall, successes, zero, l.apply(n, program.StoreSmall, failures, zero, next))
	if n.Bookmark != 0 {
		start = l.unlessResumed(n, l.do(n, program.SkipFinished, next), start)
	}
	return l.unlessRunning(n, next, l.clearLanes(n, start))
}

func (c *compiler) finally(n *node) {
	c.setAside(n, 1)
	n.Duty = program.RunCleanUp
}

func (l *lowering) finally(n *node, to exits) address {
	l.nest(n.Aside)
	return l.node(n.Children[0], to.through(func(next address) address { return l.do(n, program.CleanUp, next) }))
}
