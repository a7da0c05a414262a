package kernel

import (
	"encoding/binary"
	"unsafe"
)

// The loops that split write each row to both outputs and advance only one of
// them, since a branch on the data would be mispredicted. Those that find
// branch once for four rows, since they seldom find anything.

// outputs checks that two lists have room for n rows each, and returns their starts.
func outputs(yes, no []Row, n int) (_, _ unsafe.Pointer) {
	return unsafe.Pointer(unsafe.SliceData(yes[:n])), unsafe.Pointer(unsafe.SliceData(no[:n]))
}

// put writes a row at a position of a list.
func put(list unsafe.Pointer, at int, r Row) { *(*Row)(unsafe.Add(list, 4*at)) = r }

func splitFlags(rows []Row, flags []uint8, yes, no []Row) int {
	flags = flags[:len(rows)]
	first, second := outputs(yes, no, len(rows))
	n := 0
	for i, r := range rows {
		passed := int(flags[i] & 1) // before the stores, which a load may have to wait for
		put(first, n, r)
		put(second, i-n, r)
		n += passed
	}
	return n
}

func splitSpan(rows []Row, span Span, in, out []Row) int {
	first, second := outputs(in, out, len(rows))
	n := 0
	for i, r := range rows {
		put(first, n, r)
		put(second, i-n, r)
		n += count(span.Holds(r))
	}
	return n
}

func findSpan(rows []Row, span Span, found []uint32) int {
	n := 0
	note := func(i int) {
		found[n] = uint32(i)
		n += count(span.Holds(rows[i]))
	}
	i := 0
	for ; i < len(rows)-3; i += 4 {
		if min(rows[i]-span.from, rows[i+1]-span.from, rows[i+2]-span.from, rows[i+3]-span.from) < span.width {
			note(i)
			note(i + 1)
			note(i + 2)
			note(i + 3)
		}
	}
	for ; i < len(rows); i++ {
		note(i)
	}
	return n
}

func findUnsettled(rows []Row, results []uint8, cursor uint16, running uint8, found []uint32) int {
	results = results[:len(rows)]
	n, settled, allRunning := 0, NewRow(0, cursor), uint32(running)*0x01010101
	note := func(i int) {
		found[n] = uint32(i)
		n += count(rows[i].Cursor() != cursor) | count(results[i] != running)
	}
	i := 0
	for ; i < len(rows)-3; i += 4 {
		moved := (rows[i] ^ settled) | (rows[i+1] ^ settled) | (rows[i+2] ^ settled) | (rows[i+3] ^ settled)
		ended := binary.LittleEndian.Uint32(results[i:i+4:i+4]) ^ allRunning
		if uint32(moved.Cursor())|ended != 0 {
			note(i)
			note(i + 1)
			note(i + 2)
			note(i + 3)
		}
	}
	for ; i < len(rows); i++ {
		note(i)
	}
	return n
}

func flagBetween[T, Bound number](rows []Row, column Column, lo, hi Bound, flags []uint8) {
	flags = flags[:len(rows)]
	for i, r := range rows {
		v := Bound(*(*T)(unsafe.Add(column.Pages[r.Page()], r.Offset()*column.Stride+column.Offset)))
		flags[i] = uint8(count(v >= lo) & count(v <= hi))
	}
}

// Touch reads a byte of each cache line in some memory, which others may be writing.
// The result only keeps the compiler from dropping the reads.
//
//go:noinline
//go:norace
func Touch(start unsafe.Pointer, size uintptr) (sum byte) {
	for at := uintptr(0); at < size; at += 64 {
		sum += *(*byte)(unsafe.Add(start, at))
	}
	return sum
}

type number interface {
	float32 | float64 | int32 | int | uint8
}

// Column locates one number for each row of a block: at Offset in elements that
// lie Stride apart. Every row that is passed with it must have its page there.
type Column struct {
	Pages          *Pages
	Offset, Stride uintptr
	// Whole says that each page begins where the one before ends.
	Whole bool
	// Ahead is what the vector code prefetches meanwhile. The pure Go ignores it.
	Ahead Ahead
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
