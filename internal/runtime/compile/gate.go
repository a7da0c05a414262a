package compile

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// The decorators that decide whether their child may run.

func init() {
	rules[blob.KindGuard] = rule{prepare: (*compiler).guard, lower: (*lowering).guard, takesOver: true, reasons: []program.Reason{
		{Untested: true, Format: "keeps its last test for %s", Readings: []program.Reading{program.ReadKeptFor}},
		{Untested: true, Format: "not tested: its child is uninterruptible"},
	}}
	rules[blob.KindCooldown] = rule{prepare: (*compiler).cooldown, lower: (*lowering).cooldown,
		reasons: []program.Reason{refusal("cooling down, %s left", program.ReadCooldownLeft)}}
	rules[blob.KindLimit] = rule{prepare: (*compiler).limit, lower: (*lowering).limit,
		reasons: []program.Reason{remark("%s of %s used", program.ReadCounter, program.ReadAmount)}}
	rules[blob.KindReset] = rule{prepare: (*compiler).reset, lower: func(l *lowering, n *node, to exits) address {
		return l.do(n, program.Reset, to.success)
	}}
	rules[blob.KindChance] = rule{prepare: (*compiler).settings, lower: (*lowering).chance, reasons: []program.Reason{refusal("lost the draw")}}
}

func (c *compiler) guard(n *node) {
	if n.Value != nil {
		c.keep(&c.own, timeShape, &n.Since).Initial = value.Never
		c.keep(&c.own, flagShape, &n.Flag)
	}
	c.drawnSettings(n)
	n.Decorates = true
}

func (l *lowering) guard(n *node, to exits) address {
	test, body, after := n.Children[0], n.Children[1], to
	if n.Since != 0 {
		// A kept pass would start the finished child again and again.
		after = to.through(func(next address) address { return l.apply(n, program.Expire, n.Since, nil, next) })
	}
	tested := exits{success: l.node(body, after), failure: to.failure}
	if body.Rests {
		tested.failure = l.halt(n, body.Subtree(), to.failure)
	}
	var entry address
	if n.Since != 0 {
		entry = l.testEvery(n, tested)
	} else {
		entry = l.node(test, tested)
	}
	if n.Force {
		return entry
	}
	return l.unlessShielded(n, tested.success, entry)
}

// testEvery answers a guard's test from the last result, while that is fresh.
func (l *lowering) testEvery(n *node, to exits) address {
	keep := func(passed int64, next address) address {
		noted := l.apply(n, program.StoreFlag, n.Flag, eval.Int(passed), next)
		return l.readSettings(n, l.draw(n, l.apply(n, program.Schedule, n.Since, amount(n), noted)), to.failure)
	}
	kept := exits{failure: keep(0, to.failure), success: keep(1, to.success)}
	l.kept++
	stale := l.node(n.Children[0], kept)
	l.kept--
	return l.test(n, program.Due, n.Since, nil, stale, l.test(n, program.IsSet, n.Flag, nil, to.success, to.failure))
}

func cellKey(kind blob.Kind, key string) string { return kind.String() + " " + key }

// sharedCell returns a number that a node shares with those that have its key, if it has one. role tells a key's numbers apart.
func (c *compiler) sharedCell(n *node, role string, shape value.Shape) *program.Cell {
	key := role + cellKey(n.Kind, n.Name)
	cell := c.keyed[key]
	if cell == nil {
		cell = c.keep(&c.own, shape)
	}
	if n.Name != "" {
		c.keyed[key], cell.Key = cell, value.Intern(key)
	}
	return cell
}

func (c *compiler) cooldown(n *node) {
	n.Counter = c.sharedCell(n, "", timeShape)
	n.Counter.Initial = value.Never
	if c.drawnSettings(n); n.Drawn != nil {
		n.LastDraw = c.sharedCell(n, "the draw of ", countShape)
	}
}

func (l *lowering) cooldown(n *node, to exits) address {
	stamp := func(next address) address { return l.apply(n, program.Stamp, n.Counter.Offset, nil, next) }
	draw := func(next address) address {
		if n.Drawn == nil {
			return next
		}
		return l.draw(n, l.do(n, program.KeepDraw, next))
	}
	if !n.FromStart {
		to.success = stamp(to.success)
		if n.Drawn != nil {
			to.success = l.assign(n, n.Computed, draw(to.success), to.success)
		}
	}
	child := l.node(n.Children[0], to)
	start := child
	if n.FromStart {
		start = draw(stamp(child))
	}
	gate := l.test(n, program.Cooled, n.Counter.Offset, amount(n), start, to.failure)
	if n.Drawn != nil {
		gate = l.do(n, program.RecallDraw, gate)
	}
	return l.unlessRunning(n, child, l.readSettings(n, gate, to.failure))
}

func (c *compiler) limit(n *node) {
	n.Counter = c.sharedCell(n, "", countShape)
	c.settings(n)
}

func (l *lowering) limit(n *node, to exits) address {
	count := func(next address) address { return l.apply(n, program.Count, n.Counter.Offset, nil, next) }
	after := to
	switch n.Counts {
	case "":
		after = to.through(count)
	case kinds.Successes:
		after.success = count(to.success)
	}
	child := l.node(n.Children[0], after)
	start := child
	if n.Counts == kinds.Starts {
		start = count(child)
	}
	return l.unlessRunning(n, child, l.readSettings(n, l.test(n, program.Below, n.Counter.Offset, n.Amount, start, to.failure), to.failure))
}

func (*compiler) reset(n *node) {
	n.Resets = []value.Symbol{value.Intern(cellKey(blob.KindCooldown, n.Name)), value.Intern(cellKey(blob.KindLimit, n.Name))}
}

func (l *lowering) chance(n *node, to exits) address {
	child := l.node(n.Children[0], to)
	return l.unlessRunning(n, child, l.readSettings(n, l.test(n, program.Lucky, 0, n.Amount, child, to.failure), to.failure))
}
