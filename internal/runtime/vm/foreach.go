package vm

import (
	"cmp"
	"fmt"
	"math"

	"github.com/thicket/thicket/blob"
)

func (c *compiler) elements(n *node, data blob.Data) (err error) {
	n.as = c.variables[data.As]
	if n.as.Shared != nil {
		return fmt.Errorf("as: $%s is shared, so it changes only when the frame ends", n.as.Name)
	}
	n.list, err = c.list(n, data.Value, n.as.Type)
	if err == nil {
		n.as.Enum = cmp.Or(n.as.Enum, n.list.element.Enum)
	}
	return err
}

// A for_each keeps the index of its element in node.at.
func (c *compiler) forEach(n *node, data blob.Data) error {
	c.whileResuming(n, scalar(8, Unsigned), &n.at)
	n.rests = true
	c.loops = c.loops || n.sameTick
	return c.elements(n, data)
}

func (l *lowering) forEach(n *node, to exits) address {
	failed := l.vacate(n, to.failure)
	over := l.decide(n, func(b *Block, r Row) bool {
		_, ok := n.list.elements(b, r)
		return ok
	}, l.vacate(n, to.success), failed)
	left := func(b *Block, r Row) bool {
		all, ok := n.list.elements(b, r)
		return ok && *field[uint64](b, r, n.at) < uint64(all.len)
	}
	var child address
	fetch := l.loop(n, func(again address) address {
		next := l.rest(n, to.running)
		if n.sameTick {
			next = l.decide(n, (*Block).spendRepeat, again, next)
		}
		done := l.do(n, func(b *Block, r Row) { *field[uint64](b, r, n.at)++ }, l.decide(n, left, next, over))
		child = l.node(n.children[0], exits{success: l.keepAwake(n, done), failure: failed, running: to.running})
		return l.keepAwake(n, l.decide(n, func(b *Block, r Row) bool { return b.fetch(n, r) }, child, over))
	})
	start := l.atStart(n, func(b *Block, r Row) {
		if !b.resumes(n, r) {
			*field[uint64](b, r, n.at) = 0
		}
	}, fetch)
	return l.branch(n, n.descendants(), child, start)
}

// fetch puts a for_each's element in its variable, and reports whether there is one.
func (b *Block) fetch(n *node, r Row) bool {
	all, ok := n.list.elements(b, r)
	index := *field[uint64](b, r, n.at)
	if !ok || index >= uint64(all.len) {
		return false
	}
	n.list.at(all, int(index)).store(b.Target(n.as, r), n.as.Type)
	return true
}

// A best has its where, if any, in node.test, and its by in node.rank.
func (c *compiler) best(n *node, data blob.Data) (err error) {
	if data.Where.Op != blob.OpNone {
		n.test, err = c.expression(n, data.Where, blob.TypeBool)
	}
	if err == nil {
		n.rank, err = c.expression(n, data.By, blob.TypeFloat)
	}
	if err != nil {
		return err
	}
	return c.elements(n, data)
}

func (l *lowering) best(n *node, to exits) address {
	return l.keepAwake(n, l.decide(n, func(b *Block, r Row) bool { return b.pickBest(n, r) }, to.success, to.failure))
}

// pickBest leaves the best element in n's variable, and reports whether there is one.
func (b *Block) pickBest(n *node, r Row) bool {
	all, ok := n.list.elements(b, r)
	if !ok {
		return false
	}
	variable, t := n.as.Address(b.Record(r)), n.as.Type
	old, highest := loadValue(variable, t), math.NaN()
	winner := old
	for i := range all.len {
		candidate := n.list.at(all, i)
		candidate.store(variable, t)
		if n.test != nil {
			if passes, ok := n.test.eval(b, r); !ok || passes.x == 0 {
				continue
			}
		}
		if score, ok := n.rank.eval(b, r); ok && leads(score.float(), highest, 0) {
			winner, highest = candidate, score.float()
		}
	}
	if winner != old {
		variable = b.Target(n.as, r)
	}
	winner.store(variable, t)
	return !math.IsNaN(highest)
}
