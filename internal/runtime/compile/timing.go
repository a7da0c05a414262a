package compile

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/program"
)

// The nodes that have a deadline.

func init() {
	left := whileRunning("%s left", program.ReadTimeLeft)
	rules[blob.KindWait] = rule{prepare: (*compiler).wait, lower: (*lowering).wait, reasons: []program.Reason{left}}
	rules[blob.KindDelay] = rule{prepare: (*compiler).wait, lower: (*lowering).delay, reasons: []program.Reason{left}, join: program.JoinDue}
	rules[blob.KindTimer] = rule{prepare: (*compiler).timer, lower: (*lowering).timer, reasons: []program.Reason{left}, join: program.JoinTiming}
	rules[blob.KindTimeout] = rule{prepare: (*compiler).deadline, lower: (*lowering).timeout,
		reasons: []program.Reason{left, refusal("timed out")}, join: program.JoinTiming}
	rules[blob.KindService] = rule{prepare: (*compiler).service, lower: (*lowering).service, coexist: true,
		reasons: []program.Reason{whileRunning("serves again in %s", program.ReadTimeLeft)}, join: program.JoinDue}
}

func (c *compiler) deadline(n *node) {
	c.own.whileRunning(n, timeShape, &n.Deadline)
	c.drawnSettings(n)
}

func (c *compiler) wait(n *node) {
	n.Stays, n.Delays = true, true
	c.deadline(n)
}

// startTimer sets n's deadline for the agents that start it.
func (l *lowering) startTimer(n *node, next, void address) address {
	start := l.apply(n, program.StartTimer, n.Deadline, amount(n), l.clearLanes(n, next))
	return l.unlessRunning(n, next, l.readSettings(n, l.draw(n, start), void))
}

// restUntilDue gives Running at n until its deadline.
func (l *lowering) restUntilDue(n *node, due, running address) address {
	return l.test(n, program.Due, n.Deadline, nil, l.vacate(n, due), l.rest(n, running))
}

func (l *lowering) wait(n *node, to exits) address {
	return l.startTimer(n, l.restUntilDue(n, to.success, to.running), to.failure)
}

func (l *lowering) delay(n *node, to exits) address {
	return l.startTimer(n, l.restUntilDue(n, l.node(n.Children[0], to), to.running), to.failure)
}

func (l *lowering) timeout(n *node, to exits) address {
	child := l.node(n.Children[0], to)
	return l.startTimer(n, l.test(n, program.Due, n.Deadline, nil, l.halt(n, n.Descendants(), to.failure), child), to.failure)
}

func (c *compiler) timer(n *node) {
	n.Stays, n.Duty = true, program.EndLanes
	c.deadline(n)
	c.own.openLanes(n, n.Children)
}

func (l *lowering) timer(n *node, to exits) address {
	ticked := l.enterLane(n, l.restUntilDue(n, l.do(n, program.HaltLanes, to.success), to.running))
	child := n.Children[0]
	return l.startTimer(n, l.enterLane(child, l.node(child, always(ticked))), to.failure)
}

func (c *compiler) service(n *node) {
	c.setAside(n, 0)
	c.deadline(n)
	n.Decorates = true
}

func (l *lowering) service(n *node, to exits) address {
	child := l.node(n.Children[1], to)
	schedule := l.draw(n, l.apply(n, program.Schedule, n.Deadline, amount(n), child))
	served := l.do(n, program.HaltLanes, l.enterLane(n, l.readSettings(n, schedule, l.halt(n, n.Descendants(), to.failure))))
	serve := l.clearLanes(n, l.enterLane(n.Aside, l.node(n.Aside, always(served))))
	return l.unlessRunning(n, l.test(n, program.Due, n.Deadline, nil, serve, child), serve)
}
