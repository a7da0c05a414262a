package compile

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// The decorators that hold a permit while their child runs.

func init() {
	rules[blob.KindSemaphore] = rule{prepare: (*compiler).semaphore, lower: (*lowering).semaphore, join: program.JoinWithPermit,
		reasons: []program.Reason{refusal("no permit of %s is free", program.ReadName)}}
	rules[blob.KindClaim] = rule{prepare: (*compiler).claim, lower: (*lowering).claim, join: program.JoinNever, resumes: true,
		reasons: []program.Reason{refusal("no element that fits has a permit of %s free", program.ReadName), remark("%s", program.ReadElement)}}
}

// permit gives n the storage for one that is for a value of per, which may be nil.
func (c *compiler) permit(n *node, per *eval.Expr) {
	c.Permits, n.Duty = append(c.Permits, n), program.ReturnPermit
	// Only permits of the agent's own are found by their name, and a symbol is never freed.
	if n.Semaphore == nil {
		n.Symbol = value.Intern(n.Name)
	}
	c.own.place(flagShape, false, &n.Held)
	if per != nil {
		n.Noted = hiddenLike(per)
		if n.Kind == blob.KindClaim && n.Resumer != nil {
			// The element is part of the place that a resumable goes back to.
			c.keep(&c.own, value.ShapeOf(per.Type), &n.Noted.Offset)
			return
		}
		cell := &program.Cell{Shape: value.ShapeOf(per.Type)}
		c.own.place(cell.Shape, false, &cell.Offset, &n.Noted.Offset)
		n.Running = append(n.Running, cell)
	}
}

func (c *compiler) semaphore(n *node) {
	n.Holder = c.operand(n, kinds.SlotPer, n.Per)
	c.permit(n, n.Per)
	c.settings(n)
	if n.Value.Op != blob.OpConst {
		n.Max = n.Value
	}
}

func (l *lowering) releasing(n *node, to exits) address {
	return l.node(n.Children[0], to.through(func(next address) address { return l.do(n, program.Release, next) }))
}

func (l *lowering) semaphore(n *node, to exits) address {
	child := l.releasing(n, to)
	gate := l.ask(n, program.Acquire, child, to.failure)
	if n.Semaphore != nil {
		gate = l.suspend(n, gate)
	}
	return l.unlessRunning(n, child, l.readSettings(n, gate, to.failure))
}

func (c *compiler) claim(n *node) {
	c.permit(n, eval.Variable(n.As))
	n.Pinned, n.Max, n.As.Watched = n.As, n.Upper, true
	n.Amount = eval.Variable(n.As)
}

func (l *lowering) claim(n *node, to exits) address {
	child, claimed := l.releasing(n, to), eval.Variable(n.Noted)
	running := l.ask(n, program.Unchanged, child, l.copyTo(n, n.As, claimed, child))
	if claimed.Type == blob.TypeEntity {
		alive := eval.Apply(blob.OpAlive, blob.TypeBool, claimed)
		alive.Worldly = true
		lost := l.explain(n, remark("its element is gone"), l.halt(n, n.Descendants(), l.do(n, program.Release, to.failure)))
		running = l.condition(n, alive, running, lost, lost)
	}
	return l.unlessRunning(n, running, l.suspend(n, l.ask(n, program.Claim, child, to.failure)))
}
