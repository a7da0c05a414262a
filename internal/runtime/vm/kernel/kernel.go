// Package kernel holds the engine's inner loops over lists of rows: in AVX2
// where the processor has it, and in pure Go elsewhere or with the purego tag.
//
// The vector code works on eight elements at a time and mostly has no scalar tail.
// Every input therefore needs [Pad] elements of spare capacity, every output
// needs room for the whole input plus Pad, and may share its memory with the
// input only if both begin at the same place. The lengths are checked; what lies beyond a result's end is garbage.
package kernel

import (
	"fmt"
	"unsafe"
)

// Pad is the spare room that every list needs behind its last element.
const Pad = 8

// Row is an agent in a list. The low half is its index in the block. The high
// half is its cursor, the node at which it is running, which travels with it so
// that routing a list reads no agent's memory.
type Row uint32

// NewRow returns the row with the given index and cursor.
func NewRow(index int, cursor uint16) Row { return Row(cursor)<<16 | Row(index) }

// Index returns the row's place in its block.
func (r Row) Index() int { return int(uint16(r)) }

// PageRows is the number of indexes in a page.
const PageRows = 256

// Pages holds an address for each page of a block.
type Pages [256]unsafe.Pointer

// Page returns the page that the row lies in.
func (r Row) Page() uint8 { return uint8(r >> 8) }

// Offset returns the row's place in its page.
func (r Row) Offset() uintptr { return uintptr(uint8(r)) }

// Cursor returns the node at which the row is running.
func (r Row) Cursor() uint16 { return uint16(r >> 16) }

// WithCursor returns the row with another cursor.
func (r Row) WithCursor(cursor uint16) Row { return Row(cursor)<<16 | r&0xFFFF }

// Span is a range of cursors, which may wrap around.
type Span struct{ from, width Row }

// NewSpan returns the cursors from first up to, but without, end.
func NewSpan(first, end uint16) Span { return Span{Row(first) << 16, Row(end-first) << 16} }

// Holds reports whether the row's cursor lies in the span.
func (s Span) Holds(r Row) bool { return r-s.from < s.width }

// Complement returns all other cursors. The span must not be empty.
func (s Span) Complement() Span { return Span{s.from + s.width, -s.width} }

// Empty reports whether the span holds no cursor.
func (s Span) Empty() bool { return s.width == 0 }

// String returns the first and the last cursor.
func (s Span) String() string {
	return fmt.Sprintf("%d..%d", s.from.Cursor(), (s.from+s.width).Cursor()-1)
}

// In reports whether the row's cursor is one from first up to, but without, end.
func (r Row) In(first, end Row) bool { return r-first<<16 < (end-first)<<16 }

// At reports whether the row's cursor is that node.
func (r Row) At(node Row) bool { return r-node<<16 < 1<<16 }
