package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// grouping is the space in which rows are sorted by tree.
type grouping struct {
	// counts is indexed by tree, and all zero between uses.
	counts  []int32
	present []uint32
	// ranks holds, for each row, how many rows before it have its tree.
	ranks  []uint16
	sorted []Row
}

func (g *grouping) init(rows int) {
	g.present, g.ranks, g.sorted = make([]uint32, rows), make([]uint16, rows), make([]Row, rows+kernel.Pad)
}

// each calls fn with the rows of each tree, in their order. The trees are numbers below bound.
func (g *grouping) each(rows []Row, trees []uint32, bound int, fn func(tree uint32, rows []Row)) {
	g.counts = grown(g.counts, bound-1)
	present, end := g.count(trees), int32(0)
	for _, tree := range present {
		end, g.counts[tree] = end+g.counts[tree], end
	}
	g.sort(rows, trees)
	for i, tree := range present {
		start, end := g.counts[tree], int32(len(rows))
		if i+1 < len(present) {
			end = g.counts[present[i+1]]
		}
		g.counts[tree] = 0
		fn(tree, g.sorted[start:end])
	}
}

// count counts and ranks the rows of each tree, and returns the trees that have some.
func (g *grouping) count(trees []uint32) []uint32 {
	counts, ranks, present, groups := g.counts, g.ranks[:len(trees)], unsafe.SliceData(g.present), 0
	for i := 0; i < len(trees); {
		tree := trees[i]
		count := counts[tree]
		if count == 0 {
			*element(present, groups) = tree
			groups++
		}
		// Counting a run in a register spares each row the wait for the one before.
		for ; uint(i) < uint(len(trees)) && trees[i] == tree; i++ {
			ranks[i] = uint16(count)
			count++
		}
		counts[tree] = count
	}
	return g.present[:groups]
}

// sort puts each row in its place, once counts holds the start of each tree.
func (g *grouping) sort(rows []Row, trees []uint32) {
	starts, sorted := unsafe.SliceData(g.counts), unsafe.SliceData(g.sorted)
	ranks, trees := g.ranks[:len(rows)], trees[:len(rows)]
	place := func(i int) *Row {
		return element(sorted, int(*element(starts, int(*element(&trees[0], i))))+int(*element(&ranks[0], i)))
	}
	i := 0
	for ; i+4 <= len(rows); i += 4 {
		p0, p1, p2, p3 := place(i), place(i+1), place(i+2), place(i+3)
		four := (*[4]Row)(rows[i:])
		*p0, *p1, *p2, *p3 = four[0], four[1], four[2], four[3]
	}
	for ; i < len(rows); i++ {
		*place(i) = rows[i]
	}
}
