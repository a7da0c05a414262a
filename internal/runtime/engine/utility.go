package engine

import "math"

// score rates one child of a utility node, by an expression or a leaf.
type score struct {
	value *expr
	leaf  *Leaf
}

// maxScores bounds the score table, so that a wide node takes its rows in parts.
const maxScores = 1 << 13

// ranking holds the scores of a utility node's children for some rows.
type ranking struct {
	// place gives a row's place in the tables, by its index.
	place  []uint16
	scores []float64
	tried  []bool
	rows   int
}

func (b *Block) utility(o *op, rows []Row, s, f *list) {
	// A shielded row resumes its child unscored, and is ranked only if that fails.
	var failedAt []uint16
	if o.shields {
		exposed, shielded := b.list(len(rows)), b.list(len(rows))
		failedAt = take[uint16](b, len(b.States))
		for _, r := range rows {
			if b.shielded(o, r) {
				failedAt[r.Index()] = r.Cursor()
				shielded.push(r)
			} else {
				failedAt[r.Index()] = Nowhere
				exposed.push(r)
			}
		}
		exposed.add(b.resume(o, shielded.rows(), s, &exposed, false))
		rows = exposed.rows()
	}
	part := max(1, maxScores/len(o.children))
	for len(rows) > 0 {
		n, top := min(part, len(rows)), b.stack.top
		b.tryBest(o, rows[:n], failedAt, s, f)
		rows, b.stack.top = rows[n:], top
	}
}

func (b *Block) tryBest(o *op, rows []Row, failedAt []uint16, s, f *list) {
	ranks := b.rank(o, rows, failedAt)
	failed, next, picks := b.list(len(rows)), b.list(len(rows)), take[uint32](b, len(rows))
	succeeded := s.n
	for len(rows) > 0 {
		for i, r := range rows {
			picks[i] = ranks.pick(o, r, b.number(&o.value, r))
		}
		next.n = 0
		b.route(o, rows, picks[:len(rows)], f, &next, s, true)
		failed, next = next, failed
		rows = failed.rows()
	}
	b.haltSpan(o, s.since(succeeded), o.descendants())
}

func (b *Block) rank(o *op, rows []Row, failedAt []uint16) ranking {
	n := len(rows)
	ranks := ranking{take[uint16](b, len(b.States)), take[float64](b, n*len(o.children)), take[bool](b, n*len(o.children)), n}
	for i, r := range rows {
		ranks.place[r.Index()] = uint16(i)
	}
	for c, child := range o.children {
		b.rate(child, o.scores[c], rows, ranks.scores[c*n:(c+1)*n])
		for i, r := range rows {
			ranks.tried[c*n+i] = failedAt != nil && child.contains(failedAt[r.Index()])
		}
	}
	return ranks
}

func (b *Block) rate(child *op, by score, rows []Row, scores []float64) {
	if by.leaf != nil {
		b.stir(rows)
		clear(scores)
		call(b, child, by.leaf, by.leaf.Score, rows, scores, math.NaN())
		return
	}
	top := b.stack.top
	void := b.voids(len(rows))
	if b.prepare(child, by.value, rows) {
		copy(scores, Recast[float64](b.eval(by.value, rows, void)))
	} else {
		fill(void, true)
	}
	for i := range rows {
		if void[i] {
			scores[i] = math.NaN()
		}
	}
	b.stack.top = top
}

// pick returns the best child that the row has not tried, and marks it tried.
func (ranks *ranking) pick(o *op, r Row, margin float64) uint32 {
	if margin < 0 || math.IsNaN(margin) {
		margin = 0 // only a variable can be either
	}
	place := int(ranks.place[r.Index()])
	best, running := -1, -1
	at := func(child int) int { return child*ranks.rows + place }
	for c, child := range o.children {
		switch {
		case ranks.tried[at(c)]:
		case child.span.Holds(r):
			running = c
		case best < 0 || leads(ranks.scores[at(c)], ranks.scores[at(best)], 0):
			best = c
		}
	}
	if running >= 0 && (best < 0 || !leads(ranks.scores[at(best)], ranks.scores[at(running)], margin)) {
		best = running
	}
	if best < 0 {
		return exhausted
	}
	ranks.tried[at(best)] = true
	return uint32(best)
}

// leads reports whether a beats b by more than margin. Any number beats NaN.
func leads(a, b, margin float64) bool {
	return a > b+margin || math.IsNaN(b) && !math.IsNaN(a)
}
