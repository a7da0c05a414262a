package value

import (
	"math/bits"
	"slices"
	"unsafe"
)

// Header is what every record begins with.
type Header struct {
	// Owner is no entity in a free record, where its Generation links to the next free one.
	Owner Entity
	// Attached is the first of the agent's [Attachments], or 0.
	Attached uint32
	// Cursor repeats State.Node, so that it is known what ran for an agent whose
	// state the game has removed or overwritten.
	Cursor uint16
	// Repeats counts the same-tick repeats of the present tick.
	Repeats uint16
}

// HeaderSize is where a record's own storage begins.
const HeaderSize = uint32(unsafe.Sizeof(Header{}))

// HeaderOf returns a record's header.
func HeaderOf(record unsafe.Pointer) *Header { return (*Header)(record) }

// Pool holds a tree's records, one for each agent. Slot 0 is the pattern for new ones.
type Pool struct {
	// Records is valid until the pool grows.
	Records
	// Slots is where they end.
	Slots uint32
	// Optional says that the tree needs no record. An agent then has slot 0, until
	// something is attached to it.
	Optional bool

	words []uint64
	free  uint32
	used  int
	// taken has a bit for each slot that has an owner.
	taken []uint64
}

// NewPool returns a pool whose new records are like pattern.
func NewPool(pattern []uint64, optional bool) Pool {
	p := Pool{Records: Records{Stride: uintptr(8 * len(pattern))}, Optional: optional}
	p.use(slices.Clone(pattern))
	return p
}

// RecordSize returns the bytes that each agent takes.
func (p *Pool) RecordSize() int { return int(p.Stride) * One(!p.Optional) }

// Used returns the number of records that have an owner.
func (p *Pool) Used() int { return p.used }

func (p *Pool) width() int { return int(p.Stride / 8) }

// Records locates records that lie side by side.
type Records struct {
	Base   unsafe.Pointer
	Stride uintptr
}

// At returns the record in a slot, which must exist.
func (rs Records) At(slot uint32) unsafe.Pointer { return unsafe.Add(rs.Base, uintptr(slot)*rs.Stride) }

// Record returns the record in a slot, until the pool grows.
func (p *Pool) Record(slot uint32) unsafe.Pointer {
	return unsafe.Pointer(&p.words[int(slot)*p.width()])
}

// Owns reports whether the state's record is really its own. It is not if the
// game has written back a state that Thicket had let go.
func (p *Pool) Owns(s *State) bool {
	if s.Slot == 0 {
		return p.Optional
	}
	return s.Slot < p.Slots && HeaderOf(p.At(s.Slot)).Owner == s.Owner
}

// Agrees reports whether the state owns its record, and runs where that says. It
// does not if the game has overwritten it with an earlier copy.
func (p *Pool) Agrees(s *State) bool {
	return p.Owns(s) && (p.Optional || HeaderOf(p.At(s.Slot)).Cursor == s.Node)
}

// Allocate returns the slot of a new record.
func (p *Pool) Allocate(owner Entity) uint32 {
	slot, width := p.free, p.width()
	if slot == 0 {
		slot = p.Slots
		p.use(append(p.words, p.words[:width]...))
	} else {
		p.free = HeaderOf(p.Record(slot)).Owner.Generation
		copy(p.words[int(slot)*width:], p.words[:width])
	}
	HeaderOf(p.Record(slot)).Owner = owner
	if int(slot/64) == len(p.taken) {
		p.taken = append(p.taken, 0)
	}
	p.taken[slot/64] |= 1 << (slot % 64)
	p.used++
	return slot
}

// Free takes back a record.
func (p *Pool) Free(slot uint32) {
	HeaderOf(p.Record(slot)).Owner = Entity{Generation: p.free}
	p.free = slot
	p.taken[slot/64] &^= 1 << (slot % 64)
	p.used--
}

// Empty frees all records, and keeps their room.
func (p *Pool) Empty() {
	p.use(p.words[:p.width()])
	p.taken, p.free, p.used = p.taken[:0], 0, 0
}

// CopyFrom makes p a copy of other, in the space that it has.
func (p *Pool) CopyFrom(other *Pool) {
	words, taken := append(p.words[:0], other.words...), append(p.taken[:0], other.taken...)
	*p = *other
	p.taken = taken
	p.use(words)
}

// Slots is a set of a pool's slots.
type Slots []uint64

// Taken returns the slots that have an owner, in the space of into.
func (p *Pool) Taken(into Slots) Slots { return append(into[:0], p.taken...) }

// Add puts slots in a set that has room for them.
func (s Slots) Add(slots []uint32) {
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

func (p *Pool) use(words []uint64) {
	p.words, p.Base, p.Slots = words, unsafe.Pointer(unsafe.SliceData(words)), uint32(len(words)/max(p.width(), 1))
}
