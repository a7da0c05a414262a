package kernel

import "unsafe"

// These loops write each row to both outputs and advance only one of them,
// since a branch on the data would be mispredicted.

func splitFlags(rows []Row, flags []bool, yes, no []Row) int {
	flags = flags[:len(rows)]
	n := 0
	for i, r := range rows {
		yes[n], no[i-n] = r, r
		n += count(flags[i])
	}
	return n
}

func splitSpan(rows []Row, span Span, in, out []Row) int {
	n := 0
	for i, r := range rows {
		in[n], out[i-n] = r, r
		n += count(span.Holds(r))
	}
	return n
}

func findSpan(rows []Row, span Span, found []uint32) int {
	n := 0
	for i, r := range rows {
		found[n] = uint32(i)
		n += count(span.Holds(r))
	}
	return n
}

func findUnsettled(rows []Row, results []uint8, cursor uint16, running uint8, found []uint32) int {
	results = results[:len(rows)]
	n := 0
	for i, r := range rows {
		found[n] = uint32(i)
		n += count(r.Cursor() != cursor) | count(results[i] != running)
	}
	return n
}

func splitBetween[T float32 | float64 | int32](rows []Row, column Column, lo, hi T, in, out []Row) int {
	n := 0
	for i, r := range rows {
		v := *(*T)(unsafe.Add(column.Base, uintptr(r.Index())*column.Stride))
		in[n], out[i-n] = r, r
		n += count(v >= lo) & count(v <= hi)
	}
	return n
}

// Column locates one number for each row of a block. Every row that is passed
// with it must lie within the memory that Base points into.
type Column struct {
	Base   unsafe.Pointer
	Stride uintptr
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
