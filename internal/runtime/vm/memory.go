package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// This file holds the engine's unchecked addressing. It rests on three rules:
//
//   - Every row in a list lies within a page that is mapped.
//   - The slot in such a row's place is a record of the block's pool: the current program's,
//     or in a call a shelf of its frames.
//   - Offsets come from that program's layout, and records hold no pointers.

func newRow(index int, cursor uint16) Row { return kernel.NewRow(index, cursor) }

func (b *Block) state(r Row) *State {
	return (*State)(unsafe.Add(b.states[r.Page()], r.Offset()*unsafe.Sizeof(State{})))
}

// place is where an agent stands in one tree: its record, and the cursor of the root's
// lane. In its own tree these are State.Slot and State.Node.
type place struct {
	slot   uint32
	cursor uint16
}

// places finds the place of each row, in elements that lie stride apart and have it where a State does.
type places struct {
	pages  *Pages
	stride uintptr
}

const placeOffset = unsafe.Offsetof(State{}.Slot)

func (ps places) of(r Row) *place {
	return (*place)(unsafe.Add(ps.pages[r.Page()], r.Offset()*ps.stride+placeOffset))
}

// Record returns the row's record in the current program's pool.
func (b *Block) Record(r Row) unsafe.Pointer {
	return unsafe.Add(b.pool.base(), uintptr(b.places.of(r).slot)*b.pool.stride)
}

// field returns the T at offset in the row's record.
func field[T any](b *Block, r Row, offset uint32) *T { return (*T)(unsafe.Add(b.Record(r), offset)) }

// within returns the T at offset in a record.
func within[T any](record unsafe.Pointer, offset uint32) *T {
	return (*T)(unsafe.Add(record, offset))
}

func bytesAt(record unsafe.Pointer, offset, size uint32) []byte {
	return unsafe.Slice(within[byte](record, offset), size)
}

// cursor returns where a lane's cursor is stored.
func (b *Block) cursor(lane uint32, r Row) *uint16 {
	at := b.places.of(r)
	if lane == 0 {
		return &at.cursor
	}
	return (*uint16)(unsafe.Add(b.pool.base(), uintptr(at.slot)*b.pool.stride+uintptr(lane)))
}

// element returns element i of the array that begins at first.
func element[T any](first *T, i int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(first), uintptr(i)*unsafe.Sizeof(*first)))
}

// bitset is a set of small numbers in a record.
type bitset struct{ first *uint8 }

func (b *Block) bitset(r Row, offset uint32) bitset { return bitset{field[uint8](b, r, offset)} }

func (s bitset) exists() bool   { return s.first != nil }
func (s bitset) has(i int) bool { return *element(s.first, i>>3)&(1<<(i&7)) != 0 }
func (s bitset) add(i int)      { *element(s.first, i>>3) |= 1 << (i & 7) }
func (s bitset) remove(i int)   { *element(s.first, i>>3) &^= 1 << (i & 7) }

// Recast views a slice as one of another pointer-free type of the same size.
func Recast[To, From any](s []From) []To {
	return *(*[]To)(unsafe.Pointer(&s))
}

// RecastFunc views a function as one whose arguments and results are laid out
// alike. A face's own Agent thus reaches the game's leaf with no call between.
func RecastFunc[To, From any](fn From) To { return unpack[To](pack(fn)) }

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
