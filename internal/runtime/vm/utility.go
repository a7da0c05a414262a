package vm

import (
	"math"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// score rates one child of a utility node, by an expression or a leaf.
type score struct {
	value *expr
	leaf  *Leaf
}

// During its tick, a utility node keeps its children's scores in node.extra.
// node.at has a bit for each child that was tried, and one more that says
// whether they have been scored.
func (c *compiler) utility(n *node, data blob.Data) error {
	n.scores = make([]score, len(data.Scores))
	for i, given := range data.Scores {
		var err error
		if child := n.children[i]; given.Scorer == "" {
			n.scores[i].value, err = c.expression(child, given.Value, blob.TypeFloat)
		} else {
			n.scores[i].leaf, err = c.hostLeaf(child, blob.KindUtility, blob.Data{Name: given.Scorer, Args: given.Args})
		}
		c.report(n.children[i], err)
	}
	c.whileTicking(array(bitsetSize(len(n.children)+1), 1), &n.at)
	c.whileTicking(array(uint32(len(n.children)), 8), &n.extra)
	c.whileTicking(scalar(2, Unsigned), &n.pick)
	return c.settings(n, data, blob.TypeFloat)
}

func (l *lowering) utility(n *node, to exits) address {
	scored := len(n.children)
	void := l.halt(n, n.descendants(), to.failure)
	var tryPick, rank address
	l.loop(n, func(failed address) address {
		won := l.halt(n, n.descendants(), to.success)
		tryPick = l.dispatch(n, append(l.children(n, exits{success: won, failure: failed, running: to.running}), to.failure))
		tryBest := l.do(n, func(b *Block, r Row) { b.try(n, r, b.bestChild(n, r)) }, tryPick)
		rank = tryBest
		for i := len(n.children) - 1; i >= 0; i-- {
			rank = l.rate(n, i, rank)
		}
		tryNext := l.readSettings(n, tryBest, void)
		rank = l.readSettings(n, rank, void)
		if !n.shields {
			return tryNext
		}
		rank = l.do(n, func(b *Block, r Row) { b.bitset(r, n.at).add(scored) }, rank)
		return l.decide(n, func(b *Block, r Row) bool { return b.bitset(r, n.at).has(scored) }, tryNext, rank)
	})
	if n.shields {
		// A shielded agent resumes its child unscored, and is ranked only if that fails.
		resume := l.do(n, func(b *Block, r Row) {
			b.try(n, r, slices.IndexFunc(n.children, func(child *node) bool { return child.contains(r.Cursor()) }))
		}, tryPick)
		rank = l.unlessShielded(n, resume, rank)
	}
	return l.do(n, func(b *Block, r Row) { clear(bytesAt(b.Record(r), n.at, bitsetSize(scored+1))) }, rank)
}

// rate stores the score of one child.
func (l *lowering) rate(n *node, child int, next address) address {
	by, offset := n.scores[child], n.extra+8*uint32(child)
	if l.marked {
		next = l.do(n, func(b *Block, r Row) { b.Trace.scored(n.children[child], *field[float64](b, r, offset)) }, next)
	}
	if by.leaf != nil {
		return l.keepAwake(n, l.noteClamps(n, by.leaf, l.move(n, func(b *Block, r Row) Row {
			score := b.score(by.leaf, r)
			*field[float64](b, r, offset) = score
			return r
		}, next)))
	}
	eval := by.value.eval
	return l.keepAwakeFor(n, by.value, l.move(n, func(b *Block, r Row) Row {
		v, ok := eval(b, r)
		if !ok {
			v = floatValue(math.NaN())
		}
		*field[uint64](b, r, offset) = v.x
		return r
	}, next))
}

// score calls a scorer, whose fault gives NaN.
func (b *Block) score(leaf *Leaf, r Row) (score float64) {
	defer func() {
		if cause := recover(); cause != nil {
			b.panicked(leaf.node, r, cause)
			score = math.NaN()
		}
	}()
	return leaf.Score(b.agent(leaf, r))
}

// try makes a child the pick, and notes that it was tried.
func (b *Block) try(n *node, r Row, child int) {
	*field[uint16](b, r, n.pick) = uint16(child)
	b.bitset(r, n.at).add(child)
}

func (b *Block) scoresOf(n *node, r Row) []float64 {
	return unsafe.Slice(field[float64](b, r, n.extra), len(n.children))
}

// bestChild returns the best child that the row has not tried, or else their number.
func (b *Block) bestChild(n *node, r Row) int {
	margin := b.number(&n.value, r)
	if margin < 0 || math.IsNaN(margin) {
		margin = 0 // no constant is either
	}
	scores, tried := b.scoresOf(n, r), b.bitset(r, n.at)
	none := len(n.children)
	best, running := none, none
	for i, child := range n.children {
		switch {
		case tried.has(i):
		case child.contains(r.Cursor()):
			running = i
		case best == none || leads(scores[i], scores[best], 0):
			best = i
		}
	}
	if running != none && (best == none || !leads(scores[best], scores[running], margin)) {
		return running
	}
	return best
}

// leads reports whether a beats b by more than margin. Any number beats NaN.
func leads(a, b, margin float64) bool {
	return a > b+margin || math.IsNaN(b) && !math.IsNaN(a)
}
