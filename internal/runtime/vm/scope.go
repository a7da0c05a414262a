package vm

import (
	"slices"
	"unsafe"
)

// scope is the program that rows are in, with the code that they follow and the
// pool that has their records.
type scope struct {
	Program *Program
	code    *code
	pool    *Pool
}

func (p *Program) ownScope() scope { return scope{Program: p, code: &p.plain, pool: &p.Pool} }

// opening is all that a walk needs to begin an agent's tick. Those of all trees lie
// side by side, which spares an agent the wait for its Program's cache line.
type opening struct {
	scope
	instructions *instruction
	start        address
	// testsBatches says that the tree has a batch condition.
	testsBatches bool
}

func (p *Program) opening() opening {
	all := p.plain.instructions
	return opening{
		scope: p.ownScope(), instructions: unsafe.SliceData(all), start: p.plain.start,
		testsBatches: slices.ContainsFunc(all, func(in instruction) bool { return in.opcode == opTestBatch }),
	}
}

func (b *Block) use(p *Program) {
	b.scope = p.ownScope()
	if b.Trace != nil || p.Profile != nil {
		b.observe()
	}
}

// SetLibrary gives the block the programs that a library has installed so far.
func (b *Block) SetLibrary(lib *Library) {
	b.openings = lib.openings
	b.grouping.counts = grown(b.grouping.counts, len(b.openings)-1)
}

// Trees returns a number above the index of every installed program.
func (b *Block) Trees() int { return len(b.openings) }

// program returns the program that is installed at an index, or nil.
func (b *Block) program(tree uint32) *Program { return b.openings[tree].Program }
