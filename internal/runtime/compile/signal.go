package compile

import (
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// The nodes that take a signal.

func init() {
	absent := program.Reason{For: []value.Status{value.Failure, value.Running}, Format: "no signal %s", Readings: []program.Reading{program.ReadName}}
	rules[blob.KindSignal] = rule{prepare: (*compiler).receiver, lower: (*lowering).signal, reasons: []program.Reason{absent}}
	rules[blob.KindWaitFor] = rule{prepare: (*compiler).waitFor, lower: (*lowering).waitFor, reasons: []program.Reason{absent}}
	rules[blob.KindOnSignal] = rule{prepare: (*compiler).receiver, lower: (*lowering).onSignal, takesOver: true,
		reasons: []program.Reason{refusal("no signal %s", program.ReadName)}}
}

func (c *compiler) receiver(n *node) {
	c.Receivers, n.Symbol = append(c.Receivers, n), value.Intern(n.Name)
	if n.Value != nil {
		c.own.place(countShape, false, &n.Sent)
	}
	if n.Received != blob.TypeAuto {
		c.own.place(value.ShapeOf(n.Received), false, &n.Content)
		c.own.place(flagShape, false, &n.Flag)
	}
	c.settings(n)
}

func (c *compiler) waitFor(n *node) {
	n.Stays = true
	c.receiver(n)
}

// consume takes n's signal. One that is too old is gone too, but counts as absent.
// If "within" has no value, the signal stays.
func (l *lowering) consume(n *node, got, absent, void address) address {
	if n.Sent != 0 {
		stale := l.explain(n, remark("signal %s was %s old", program.ReadName, program.ReadSignalAge), absent)
		got = l.test(n, program.IsFresh, n.Sent, n.Amount, got, stale)
	}
	entry := l.ask(n, program.TakeSignal, got, absent)
	if n.Computed != nil {
		entry = l.ask(n, program.HasSignal, l.readSettings(n, entry, void), absent)
	}
	// Most agents hold nothing at all, which their own record tells at a glance.
	return l.ifCalled(n, entry, l.test(n, program.HoldsAny, uint32(unsafe.Offsetof(value.Header{}.Attached)), nil, entry, absent))
}

// receive puts the value of the signal that n has consumed in its variable.
func (l *lowering) receive(n *node, next address) address {
	if n.Content == 0 {
		return next
	}
	return l.test(n, program.IsSet, n.Flag, nil, l.do(n, program.Receive, next), next)
}

func (l *lowering) signal(n *node, to exits) address {
	return l.consume(n, l.receive(n, to.success), to.failure, to.failure)
}

func (l *lowering) waitFor(n *node, to exits) address {
	return l.consume(n, l.receive(n, l.vacate(n, to.success)), l.rest(n, to.running), l.vacate(n, to.failure))
}

func (l *lowering) onSignal(n *node, to exits) address {
	child := l.node(n.Children[0], to)
	start, running := l.receive(n, child), child
	if n.Restart && n.Rests {
		running = l.unlessShielded(n, child, l.consume(n, l.halt(n, n.Descendants(), start), child, l.halt(n, n.Descendants(), to.failure)))
	}
	return l.unlessRunning(n, running, l.consume(n, start, to.failure, to.failure))
}
