package engine

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/engine/kernel"
)

// This file holds the engine's unchecked addressing. It rests on three rules:
//
//   - The index of every row in a list lies within Block.States.
//   - Such a row's Slot is a record of the current program's pool, which does
//     not grow while a block runs.
//   - Offsets come from that program's layout, and records hold no pointers.

func newRow(index int, cursor uint16) Row { return kernel.NewRow(index, cursor) }

func (b *Block) state(r Row) *State {
	return (*State)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b.States)), uintptr(r.Index())*unsafe.Sizeof(State{})))
}

// Record returns the row's record in the current program's pool.
func (b *Block) Record(r Row) unsafe.Pointer {
	return unsafe.Add(b.records, uintptr(b.state(r).Slot)*b.stride)
}

// field returns the T at offset in the row's record.
func field[T any](b *Block, r Row, offset uint32) *T {
	return (*T)(unsafe.Add(b.records, uintptr(b.state(r).Slot)*b.stride+uintptr(offset)))
}

// within returns the T at offset in a record.
func within[T any](record unsafe.Pointer, offset uint32) *T {
	return (*T)(unsafe.Add(record, offset))
}

func bytesAt(record unsafe.Pointer, offset, size uint32) []byte {
	return unsafe.Slice(within[byte](record, offset), size)
}

// cursor returns where a lane's cursor is stored.
func (b *Block) cursor(lane uint32, r Row) *uint16 {
	if lane == 0 {
		return &b.state(r).Node
	}
	return field[uint16](b, r, lane)
}

// stack is the scratch space of a tick. Block.tick frees what each node took.
type stack struct {
	words []uint64
	top   int
}

// listSlack is the most words that take adds to a slice.
const listSlack = kernel.Pad + 1

func (s *stack) reserve(words int) {
	if words > len(s.words) {
		// Slices that were taken keep the old array alive, so nothing is copied.
		s.words = make([]uint64, max(words, len(s.words)*3/2))
	}
}

// take returns n elements of garbage, with the padding that kernels need. T
// must hold no pointers.
func take[T any](b *Block, n int) []T {
	var zero T
	s := &b.stack
	start := s.top
	s.top += ((n+kernel.Pad)*int(unsafe.Sizeof(zero)) + 7) >> 3
	if s.top > len(s.words) {
		s.reserve(s.top)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&s.words[start])), n+kernel.Pad)[:n]
}

// Recast views a slice as one of another pointer-free type of the same size.
func Recast[To, From any](s []From) []To {
	return *(*[]To)(unsafe.Pointer(&s))
}
