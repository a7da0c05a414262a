package kernel

import "encoding/binary"

// SplitFlags copies the rows whose flag is odd to yes and the others to no, in
// order, and returns the number in yes. It then does what [FindSpan] does for no.
// It may overwrite the padding of flags.
func SplitFlags(rows []Row, flags []uint8, yes, no []Row, span Span, found []uint32, ahead Ahead) (passed, finds int) {
	n := len(rows)
	if vectored(n) {
		return splitFlagsAVX2(padded(rows, n), n, padded(flags, n), padded(yes, n), padded(no, n), span.from, span.width, padded(found, n), ahead)
	}
	passed = splitFlags(rows, flags, yes, no)
	if span.Empty() {
		return passed, 0
	}
	return passed, findSpan(no[:n-passed], span, found)
}

// SplitSpan copies the rows whose cursor lies in span to in and the others to out,
// in order, and returns the number in the first.
func SplitSpan(rows []Row, span Span, in, out []Row) int {
	if n := len(rows); vectored(n) {
		return splitSpanAVX2(padded(rows, n), n, span.from, span.width, padded(in, n), padded(out, n))
	}
	return splitSpan(rows, span, in, out)
}

// FindSpan writes the positions of the rows whose cursor lies in span to
// found, and returns their number.
func FindSpan(rows []Row, span Span, found []uint32) int {
	if n := len(rows); vectored(n) {
		return findSpanAVX2(padded(rows, n), n, span.from, span.width, padded(found, n))
	}
	return findSpan(rows, span, found)
}

// FindUnsettled is [FindSpan] for the rows that did not simply go on running
// at cursor.
func FindUnsettled(rows []Row, results []uint8, cursor uint16, running uint8, found []uint32, ahead Ahead) int {
	if n := len(rows); vectored(n) {
		return findUnsettledAVX2(padded(rows, n), n, padded(results, n), uint32(cursor), uint32(running), padded(found, n), ahead)
	}
	return findUnsettled(rows, results, cursor, running, found)
}

// FlagFloat32 gives an odd flag to the rows whose number lies from lo to hi
// inclusive, and an even one to the others. NaN lies nowhere.
func FlagFloat32(rows []Row, column Column, lo, hi float32, flags []uint8) {
	n := whole(len(rows))
	if n > 0 {
		pages, offset := column.vectorStart()
		flagFloat32AVX2(&rows[0], n, pages, offset, column.Stride, lo, hi, &flags[:n][0], column.Ahead)
	}
	flagBetween[float32](rows[n:], column, lo, hi, flags[n:])
}

// FlagFloat64 is [FlagFloat32] for a column of float64.
func FlagFloat64(rows []Row, column Column, lo, hi float64, flags []uint8) {
	n := whole(len(rows))
	if n > 0 {
		flagFloat64AVX2(&rows[0], n, column.Pages, column.Offset, column.Stride, lo, hi, &flags[:n][0], column.Ahead)
	}
	flagBetween[float64](rows[n:], column, lo, hi, flags[n:])
}

// FlagInt32 is [FlagFloat32] for a column of int32. lo must not exceed hi.
func FlagInt32(rows []Row, column Column, lo, hi int32, flags []uint8) {
	n := whole(len(rows))
	if n > 0 {
		pages, offset := column.vectorStart()
		flagInt32AVX2(&rows[0], n, pages, offset, column.Stride, lo, hi, &flags[:n][0], column.Ahead)
	}
	flagBetween[int32](rows[n:], column, lo, hi, flags[n:])
}

// FlagNumbers is [FlagFloat32] for a column of T, which has no vector code.
func FlagNumbers[T int | uint8](rows []Row, column Column, lo, hi float64, flags []uint8) {
	flagBetween[T](rows, column, lo, hi, flags)
}

// vectorStart returns the column as the code for four-byte numbers takes it: a
// whole one has no pages, and the address of its first number as its offset.
func (c Column) vectorStart() (*Pages, uintptr) {
	if c.Whole {
		return nil, uintptr(c.Pages[0]) + c.Offset
	}
	return c.Pages, c.Offset
}

// FirstInvalid returns the position of the first number that is no status,
// which lies from 1 to 3, or else -1.
func FirstInvalid(numbers []uint8) int {
	const ones = 0x0101010101010101
	i := 0
	for ; i+8 <= len(numbers); i += 8 {
		word := binary.LittleEndian.Uint64(numbers[i:])
		if word&^(3*ones) != 0 || (word|word>>1)&ones != ones {
			break
		}
	}
	for ; i < len(numbers); i++ {
		if numbers[i]-1 > 2 {
			return i
		}
	}
	return -1
}

// whole returns how many of n elements fill whole vectors, if there are vectors.
func whole(n int) int {
	if HasAVX2 {
		return n &^ 7
	}
	return 0
}

// vectored reports whether a list of n rows repays a call into assembly.
func vectored(n int) bool { return n > 3 && HasAVX2 }

// padded returns the start of s, and panics unless it has room for n+Pad elements.
func padded[T any](s []T, n int) *T { return &s[:n+Pad][0] }
