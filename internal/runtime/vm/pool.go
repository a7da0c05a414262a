package vm

import (
	"math/bits"
	"slices"
	"unsafe"
)

// Pool holds a program's records, one for each agent. A record begins with its
// owner. A free one has no owner's ID, and links to the next free one instead.
// Slot 0 is the pattern for new records.
type Pool struct {
	words []uint64
	// stride is the size of a record in bytes, or 0 if the tree needs none.
	stride uintptr
	free   uint32
	used   int
	// taken has a bit for each slot that has an owner.
	taken []uint64
}

const headerSize = uint32(unsafe.Sizeof(Entity{}))

// RecordSize returns the bytes that each agent takes.
func (p *Pool) RecordSize() int { return int(p.stride) }

// Used returns the number of records that have an owner.
func (p *Pool) Used() int { return p.used }

// Slots returns the end of the slots, which begin at 1.
func (p *Pool) Slots() uint32 {
	if p.stride == 0 {
		return 0
	}
	return uint32(len(p.words) / p.width())
}

func (p *Pool) width() int { return int(p.stride / 8) }

func (p *Pool) base() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(p.words)) }

// Record returns the record in a slot, until the pool grows.
func (p *Pool) Record(slot uint32) unsafe.Pointer {
	if p.stride == 0 {
		return nil
	}
	return unsafe.Pointer(&p.words[int(slot)*p.width()])
}

// Owner returns who owns a slot; its ID is 0 if nobody does.
func (p *Pool) Owner(slot uint32) Entity { return *(*Entity)(p.Record(slot)) }

// Owns reports whether the state's record is really its own. It is not if the
// game has written back a state that Thicket had let go.
func (p *Pool) Owns(s *State) bool {
	at := uint64(s.Slot) * uint64(p.width())
	return p.stride == 0 || at < uint64(len(p.words)) && *(*Entity)(unsafe.Pointer(&p.words[at])) == s.Owner
}

// Allocate returns the slot of a new record, or 0 if the tree needs none.
func (p *Pool) Allocate(owner Entity) uint32 {
	if p.stride == 0 {
		return 0
	}
	slot, width := p.free, p.width()
	if slot == 0 {
		slot = p.Slots()
		p.words = append(p.words, p.words[:width]...)
	} else {
		p.free = p.Owner(slot).Generation
		copy(p.words[int(slot)*width:], p.words[:width])
	}
	*(*Entity)(p.Record(slot)) = owner
	if int(slot/64) == len(p.taken) {
		p.taken = append(p.taken, 0)
	}
	p.taken[slot/64] |= 1 << (slot % 64)
	p.used++
	return slot
}

// Adopt is Allocate for a copy of a record in another pool of the same program.
func (p *Pool) Adopt(owner Entity, from *Pool, slot uint32) uint32 {
	own, width := p.Allocate(owner), p.width()
	if own != 0 {
		copy(p.words[int(own)*width+1:], from.words[int(slot)*width+1:][:width-1])
	}
	return own
}

// Free takes back a record.
func (p *Pool) Free(slot uint32) {
	if slot != 0 {
		*(*Entity)(p.Record(slot)) = Entity{Generation: p.free}
		p.free = slot
		p.taken[slot/64] &^= 1 << (slot % 64)
		p.used--
	}
}

func (p *Pool) pattern() []uint64 { return p.words[:p.width()] }

// widen lengthens all records to a pattern that begins like the pool's own.
func (p *Pool) widen(pattern []uint64) {
	width := p.width()
	if len(pattern) == width {
		return
	}
	words := make([]uint64, 0, int(p.Slots())*len(pattern))
	for record := range slices.Chunk(p.words, width) {
		words = append(append(words, record...), pattern[width:]...)
	}
	p.words, p.stride = words, uintptr(8*len(pattern))
}

// Blank returns an empty pool for the same records.
func (p *Pool) Blank() Pool {
	return Pool{words: append([]uint64(nil), p.words[:p.width()]...), stride: p.stride}
}

// CopyFrom makes p a copy of other, in the space that it has.
func (p *Pool) CopyFrom(other *Pool) {
	words, taken := append(p.words[:0], other.words...), append(p.taken[:0], other.taken...)
	*p = *other
	p.words, p.taken = words, taken
}

// Slots is a set of a pool's slots.
type Slots []uint64

// Taken returns the slots that have an owner, in the space of into.
func (p *Pool) Taken(into Slots) Slots { return append(into[:0], p.taken...) }

func (s Slots) add(slots []uint32) {
	for _, slot := range slots {
		s[slot/64] |= 1 << (slot % 64)
	}
}

// Remove takes a slot out of the set.
func (s Slots) Remove(slot uint32) {
	if int(slot/64) < len(s) {
		s[slot/64] &^= 1 << (slot % 64)
	}
}

// All yields the slots in the set.
func (s Slots) All(yield func(uint32) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(uint32(64*i + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}
