package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
)

// This file holds the machine's unchecked addressing. It rests on three rules:
//
//   - Every row in a list lies within a page that is mapped.
//   - The slot in such a row's place is a record of the block's pool: the current tree's,
//     or in a call a shelf of its call records.
//   - Offsets come from that program's layout, and records hold no pointers.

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

const placeOffset = unsafe.Offsetof(value.State{}.Slot)

func (ps places) of(r Row) *place {
	return (*place)(unsafe.Add(ps.pages[r.Page()], r.Offset()*ps.stride+placeOffset))
}

// Record returns the row's record in the current tree.
func (b *Block) Record(r Row) unsafe.Pointer { return b.scope.records.At(b.places.of(r).slot) }

// cursor returns where a lane's cursor is stored.
func (b *Block) cursor(lane uint32, r Row) *uint16 {
	at := b.places.of(r)
	if lane == 0 {
		return &at.cursor
	}
	return value.Within[uint16](b.scope.records.At(at.slot), lane)
}

// element returns element i of the array that begins at first.
func element[T any](first *T, i int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(first), uintptr(i)*unsafe.Sizeof(*first)))
}

// Recast views a slice as one of another pointer-free type of the same size.
func Recast[To, From any](s []From) []To {
	return *(*[]To)(unsafe.Pointer(&s))
}

// RecastFunc views a function as one whose arguments and results are laid out
// alike. A face's own Agent thus reaches the game's leaf with no call between.
func RecastFunc[To, From any](fn From) To { return unpack[To](pack(fn)) }

// own returns the agent's own tree and its record there, also inside a callee.
func (b *Block) own(r Row) (*Tree, unsafe.Pointer) {
	if b.depth == 0 {
		return b.scope.tree, b.Record(r)
	}
	root := b.levels[0]
	return root.scope.tree, root.record(r)
}
