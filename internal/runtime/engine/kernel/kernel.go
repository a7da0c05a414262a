// Package kernel holds the engine's inner loops over lists of rows: in AVX2
// where the processor has it, and in pure Go elsewhere or with the purego tag.
//
// The vector code works on eight elements at a time and mostly has no scalar tail.
// Every input therefore needs [Pad] elements of spare capacity, every output
// needs room for the whole input plus Pad, and none of them may overlap. The
// lengths are checked; what lies beyond a result's end is garbage.
package kernel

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
