package compile

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// The decorators that start their child again.

func init() {
	done := []program.Reason{remark("%s of %s done", program.ReadProgress, program.ReadAmount)}
	repeat := rule{prepare: (*compiler).repeat, lower: (*lowering).repeat, resumes: true, reasons: done}
	retry := repeat
	retry.reasons = []program.Reason{remark("%s of %s attempts failed", program.ReadProgress, program.ReadAmount)}
	rules[blob.KindRepeat], rules[blob.KindRetry] = repeat, retry
	rules[blob.KindUntilFail] = rule{prepare: func(_ *compiler, n *node) { n.Stays = true }, lower: (*lowering).untilFail}
	rules[blob.KindForEach] = rule{prepare: (*compiler).forEach, lower: (*lowering).forEach, resumes: true, join: program.JoinNever,
		reasons: []program.Reason{remark("%s of %s done", program.ReadProgress, program.ReadLength), remark("its list has no value")}}
	rules[blob.KindRestartOn] = rule{prepare: (*compiler).restartOn, lower: (*lowering).restartOn, join: program.JoinNever,
		reasons: []program.Reason{remark("%s", program.ReadOperands)}}
}

func (l *lowering) untilFail(n *node, to exits) address {
	return l.node(n.Children[0], exits{success: l.rest(n, to.running), failure: l.vacate(n, to.success), running: to.running})
}

// onceMore leads to again at once if the node has same_tick and the agent has repeats
// left, and else gives Running.
func (l *lowering) onceMore(n *node, again, running address) address {
	if n.SameTick {
		return l.ask(n, program.SpendRepeat, again, l.rest(n, running))
	}
	return l.rest(n, running)
}

func (c *compiler) repeat(n *node) {
	n.Stays, c.Loops = true, c.Loops || n.SameTick
	c.settings(n)
	if n.Amount != nil {
		c.whileResuming(n, countShape, &n.Progress)
	}
	if n.Most != nil {
		n.Drawn, n.Join = hiddenLike(n.Amount), program.JoinNever
		c.whileResuming(n, countShape, &n.Drawn.Offset)
	}
}

// repeat lowers a repeat, or with the results exchanged a retry.
func (l *lowering) repeat(n *node, to exits) address {
	retry, void := n.Kind == blob.KindRetry, to.failure
	to = to.invertedIf(retry)
	head := l.loop(n, func(again address) address {
		ran := l.onceMore(n, again, to.running)
		if n.Progress != 0 {
			ran = l.apply(n, program.Count, n.Progress, nil, l.test(n, program.Below, n.Progress, amount(n), ran, l.vacate(n, to.success)))
		}
		if n.Drawn == nil && n.Computed != nil {
			ran = l.readSettings(n, ran, l.vacate(n, void))
		}
		after := exits{success: ran, failure: l.vacate(n, to.failure), running: to.running}
		return l.node(n.Children[0], after.invertedIf(retry))
	})
	if n.Progress == 0 {
		return head
	}
	start := l.apply(n, program.Store, n.Progress, eval.Int(0), head)
	if n.Drawn != nil {
		start = l.readSettings(n, l.draw(n, start), void)
	}
	return l.unlessRunning(n, head, l.unlessResumed(n, head, start))
}

func (c *compiler) forEach(n *node) {
	c.whileResuming(n, value.Scalar(8, value.Unsigned), &n.Progress)
	n.Stays, c.Loops = true, c.Loops || n.SameTick
}

func (l *lowering) forEach(n *node, to exits) address {
	failed := l.vacate(n, to.failure)
	over := l.ask(n, program.HasList, l.vacate(n, to.success), failed)
	var child address
	fetch := l.loop(n, func(again address) address {
		done := l.apply(n, program.Count, n.Progress, nil, l.ask(n, program.HasElement, l.onceMore(n, again, to.running), over))
		child = l.node(n.Children[0], exits{success: done, failure: failed, running: to.running})
		return l.ask(n, program.Fetch, child, over)
	})
	start := l.unlessResumed(n, fetch, l.apply(n, program.Store, n.Progress, eval.Int(0), fetch))
	return l.branch(n, n.Descendants(), child, l.unlessRunning(n, fetch, start))
}

func (c *compiler) restartOn(n *node) {
	c.settings(n)
	n.Noted = hiddenLike(n.Value)
	c.own.whileRunning(n, value.ShapeOf(n.Noted.Type), &n.Noted.Offset)
	// Pinning a shared variable makes agents take turns, which only a finally is worth.
	if n.Value.Op == blob.OpVar && (n.Value.Variable.Shared == nil || hasFinally(n)) {
		n.Pinned = n.Value.Variable
	}
}

func hasFinally(n *node) bool {
	return n.Kind == blob.KindFinally || slices.ContainsFunc(n.Children, hasFinally)
}

func (l *lowering) restartOn(n *node, to exits) address {
	l.code.Exclusive = l.code.Exclusive || n.Pinned != nil && n.Pinned.Shared != nil
	child := l.node(n.Children[0], to)
	start := l.halt(n, n.Descendants(), l.copyTo(n, n.Noted, n.Amount, child))
	entry := l.unlessRunning(n, l.ask(n, program.Unchanged, child, start), start)
	return l.unlessShielded(n, child, l.assign(n, n.Computed, entry, l.halt(n, n.Descendants(), to.failure)))
}
