package engine

import (
	"slices"
	"unsafe"
)

// bit returns the byte and the mask of one bit in a record's set at offset.
func bit(record unsafe.Pointer, offset uint32, index int) (*uint8, uint8) {
	return within[uint8](record, offset+uint32(index>>3)), 1 << (index & 7)
}

// Raise gives the agent a signal, unless the tree never tests it.
func (p *Program) Raise(record unsafe.Pointer, signal Symbol) {
	if index := slices.Index(p.Signals, signal); index >= 0 {
		set, mask := bit(record, p.signals, index)
		*set |= mask
	}
}

// Raised reports whether the agent has the signal at index in p.Signals.
func (p *Program) Raised(record unsafe.Pointer, index int) bool {
	set, mask := bit(record, p.signals, index)
	return *set&mask != 0
}

func (b *Block) consumeSignal(o *op, rows []Row, s, f *list) {
	for _, r := range rows {
		if set, mask := bit(b.Record(r), b.Program.signals, o.signal); *set&mask != 0 {
			*set &^= mask
			b.Rouse(r)
			s.push(b.vacate(o, r))
		} else {
			f.push(r)
		}
	}
}

func (b *Block) waitFor(o *op, rows []Row, s *list) {
	waiting := b.list(len(rows))
	b.consumeSignal(o, rows, s, &waiting)
	b.rest(o, waiting.rows())
}
