// Package wire reads and writes the numbers and texts of .btb files and saves.
//
// A uint is an unsigned varint and an int a zig-zag varint, as in
// encoding/binary. A text is its length as a uint, and its bytes.
package wire

import (
	"encoding/binary"
	"errors"
)

// ErrMalformed is the error of a [Reader] whose input does not hold what was asked for.
var ErrMalformed = errors.New("it is damaged: its content is malformed")

// Writer is what has been written.
type Writer []byte

// Uint writes a uint.
func (w *Writer) Uint(n uint64) { *w = binary.AppendUvarint(*w, n) }

// Count writes a length as a uint.
func (w *Writer) Count(n int) { w.Uint(uint64(n)) }

// Int writes an int.
func (w *Writer) Int(n int64) { *w = binary.AppendVarint(*w, n) }

// Text writes a text.
func (w *Writer) Text(s string) {
	w.Count(len(s))
	*w = append(*w, s...)
}

// Reader keeps its first error and reads zeros from then on, so that callers check only once.
type Reader struct {
	Rest []byte
	Err  error
}

// Fail ends the reading, unless err is nil.
func (r *Reader) Fail(err error) {
	if err != nil && r.Err == nil {
		r.Err = err
	}
	if r.Err != nil {
		r.Rest = nil
	}
}

// Take reads n bytes, or none if there are fewer.
func (r *Reader) Take(n int) []byte {
	if n > len(r.Rest) {
		r.Fail(ErrMalformed)
		return nil
	}
	taken := r.Rest[:n]
	r.Rest = r.Rest[n:]
	return taken
}

// Uint reads a uint.
func (r *Reader) Uint() uint64 {
	n, size := binary.Uvarint(r.Rest)
	r.skip(size)
	return n
}

// Int reads an int.
func (r *Reader) Int() int64 {
	n, size := binary.Varint(r.Rest)
	r.skip(size)
	return n
}

// skip passes a varint of the size that package binary has reported.
func (r *Reader) skip(size int) {
	if size <= 0 {
		r.Fail(ErrMalformed)
		return
	}
	r.Rest = r.Rest[size:]
}

// UpTo reads a uint that may not exceed most.
func (r *Reader) UpTo(most uint64) uint64 {
	n := r.Uint()
	if n > most {
		r.Fail(ErrMalformed)
		return 0
	}
	return n
}

// Count reads the number of things that follow, each at least a byte long.
func (r *Reader) Count() int {
	n := r.Uint()
	if n > uint64(len(r.Rest)) {
		r.Fail(ErrMalformed)
		return 0
	}
	return int(n)
}

// Bytes reads a text without copying it.
func (r *Reader) Bytes() []byte { return r.Take(r.Count()) }

// Text reads a text.
func (r *Reader) Text() string { return string(r.Bytes()) }
