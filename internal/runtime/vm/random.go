package vm

import (
	"unsafe"

	"github.com/thicket/thicket/blob"
)

func (c *compiler) random(n *node, _ blob.Data) error {
	c.whileTicking(scalar(2, Unsigned), &n.pick)
	return nil
}

func (l *lowering) random(n *node, to exits) address {
	entries := l.children(n, to)
	return l.resume(n, entries, l.draw(n, false, append(entries, to.failure)))
}

// A random sequence or selector draws each child when it gets there, so it has
// to store only which ones it has tried: a set of bits in node.at.
func (c *compiler) shuffled(n *node, data blob.Data) error {
	c.whileResuming(n, array(bitsetSize(len(n.children)), 1), &n.at)
	return c.random(n, data)
}

// shuffled lowers a random sequence, or with the results exchanged a selector.
func (l *lowering) shuffled(n *node, to exits) address {
	selector := n.kind == blob.KindRandomSelector
	to = to.invertedIf(selector)
	var entries []address
	head := l.loop(n, func(again address) address {
		entries = l.children(n, exits{success: again, failure: to.failure, running: to.running}.invertedIf(selector))
		return l.draw(n, true, append(entries, to.success))
	})
	return l.resume(n, entries, l.do(n, func(b *Block, r Row) { n.forgetTried(b.Record(r)) }, head))
}

func (n *node) forgetTried(record unsafe.Pointer) {
	clear(bytesAt(record, n.at, bitsetSize(len(n.children))))
}

// draw goes to the entry of a child that is drawn by weight, or to the last
// entry if none is left. With once, it draws no child twice.
func (l *lowering) draw(n *node, once bool, entries []address) address {
	return l.keepAwake(n, l.do(n, func(b *Block, r Row) {
		var tried bitset
		if once {
			tried = b.bitset(r, n.at)
		}
		*field[uint16](b, r, n.pick) = uint16(n.draw(&b.state(r).Random, tried))
	}, l.dispatch(n, entries)))
}

// draw returns the position of a child, or their number if none is left. Given a
// set, it leaves out the children in it, and adds its pick.
func (n *node) draw(stream *Stream, tried bitset) int {
	share := func(child int) float64 {
		if tried.exists() && tried.has(child) {
			return 0
		}
		return n.children[child].weight
	}
	total := 0.0
	for i := range n.children {
		total += share(i)
	}
	if total == 0 {
		return len(n.children)
	}
	// The conversion stops a fused multiply-add, which rounds differently.
	point, pick := float64(stream.Float64()*total), 0
	for i := 0; i < len(n.children) && point >= 0; i++ {
		if weight := share(i); weight > 0 {
			pick = i
			point -= weight
		}
	}
	if tried.exists() {
		tried.add(pick)
	}
	return pick
}
