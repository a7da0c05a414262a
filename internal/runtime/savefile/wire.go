package savefile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/wire"
	"github.com/thicket/thicket/internal/runtime/value"
)

// A save is a sealed body. Numbers are varints unless said otherwise, zigzag if
// signed, and a text or a section is its length and its bytes.
//
//	seal:  "THKS" for a world or "THKA" for one agent; the version as 2 bytes,
//	       little-endian; the number of symbols and their texts; the body;
//	       CRC-32C of all that, as 4 bytes, little-endian
//
// Stored numbers go by their class: a symbol is its index in that list, an
// entity its ID and generation, a float its bits with one NaN for all, and a time is 0 for never, 1
// for forever, or 2 and then its distance from the clock. write.go has the body.
const (
	worldMagic  = "THKS"
	agentMagic  = "THKA"
	saveVersion = 3
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

type writer struct {
	out     wire.Writer
	now     int64
	symbols []value.Symbol
	indexes map[value.Symbol]uint64
}

func (w *writer) uint(n uint64) { w.out.Uint(n) }
func (w *writer) count(n int)   { w.out.Count(n) }
func (w *writer) int(n int64)   { w.out.Int(n) }
func (w *writer) text(s string) { w.out.Text(s) }

func (w *writer) entity(e value.Entity) {
	w.uint(uint64(e.ID))
	w.uint(uint64(e.Generation))
}

// section writes what fn writes, so that a reader can skip it.
func (w *writer) section(fn func()) {
	start := len(w.out)
	fn()
	content := string(w.out[start:])
	w.out = w.out[:start]
	w.text(content)
}

func (w *writer) shape(at unsafe.Pointer, shape value.Shape) {
	for _, f := range shape.Fields {
		switch word := f.Load(at); f.Class {
		case value.Signed:
			w.int(int64(word))
		case value.EntityClass:
			w.entity(value.Entity{ID: uint32(word), Generation: uint32(word >> 32)})
		case value.SymbolClass:
			w.symbol(value.Symbol(word))
		case value.Time:
			w.time(int64(word))
		case value.Float32, value.Float64:
			w.uint(oneNaN(word, f.Class))
		default:
			w.uint(word)
		}
	}
}

func (w *writer) symbol(s value.Symbol) {
	index, known := w.indexes[s]
	if !known {
		index = uint64(len(w.symbols))
		w.indexes[s], w.symbols = index, append(w.symbols, s)
	}
	w.uint(index)
}

func (w *writer) time(t int64) {
	switch t {
	case math.MinInt64:
		w.uint(0)
	case math.MaxInt64:
		w.uint(1)
	default:
		w.uint(2)
		w.int(t - w.now)
	}
}

func (w *writer) seal(magic string) []byte {
	head := writer{out: binary.LittleEndian.AppendUint16([]byte(magic), saveVersion)}
	head.count(len(w.symbols))
	for _, s := range w.symbols {
		head.text(s.String())
	}
	sealed := append(head.out, w.out...)
	return binary.LittleEndian.AppendUint32(sealed, crc32.Checksum(sealed, castagnoli))
}

// reader gives zeros after its first error, so that callers check only once.
type reader struct {
	wire.Reader
	version uint16
	now     int64
	symbols []string
	// remap, if set, translates the entities in stored values.
	remap func(value.Entity) value.Entity
	// cleared counts those that it had no translation for.
	cleared int
	// overflowed names the latest node whose memory could not hold a number, and got 0.
	overflowed string
}

var errMalformed = wire.ErrMalformed

func unseal(data []byte, magic string) (*reader, error) {
	const head, tail = 6, 4
	switch {
	case len(data) < head+tail:
		return nil, fmt.Errorf("it is cut short, at %d bytes", len(data))
	case string(data[:4]) == worldMagic && magic == agentMagic:
		return nil, errors.New("it holds a world, which Restore reads")
	case string(data[:4]) == agentMagic && magic == worldMagic:
		return nil, errors.New("it holds one agent, which Import reads")
	case string(data[:4]) != magic:
		return nil, errors.New("it is not one of Thicket's")
	}
	version := binary.LittleEndian.Uint16(data[4:])
	if version == 0 || version > saveVersion {
		return nil, fmt.Errorf("it has format version %d, and this release of Thicket reads up to %d", version, saveVersion)
	}
	end := len(data) - tail
	if crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errors.New("it is damaged or cut short: its checksum does not match")
	}
	r := &reader{Reader: wire.Reader{Rest: data[head:end]}, version: version}
	for range r.count() {
		r.symbols = append(r.symbols, r.text())
	}
	return r, nil
}

func (r *reader) fail(err error)          { r.Fail(err) }
func (r *reader) uint() uint64            { return r.Uint() }
func (r *reader) int() int64              { return r.Int() }
func (r *reader) upTo(most uint64) uint64 { return r.UpTo(most) }
func (r *reader) count() int              { return r.Count() }
func (r *reader) bytes() []byte           { return r.Bytes() }
func (r *reader) text() string            { return r.Text() }

func (r *reader) entity() value.Entity {
	return value.Entity{ID: uint32(r.upTo(math.MaxUint32)), Generation: uint32(r.upTo(math.MaxUint32))}
}

// section lets fn read a section, of which nothing may be left over.
func (r *reader) section(fn func()) {
	content := r.bytes()
	rest := r.Rest
	r.Rest = content
	fn()
	if len(r.Rest) > 0 {
		r.fail(errMalformed)
	}
	if r.Err == nil {
		r.Rest = rest
	}
}

// shape reads stored numbers, and drops them if at is nil.
func (r *reader) shape(at unsafe.Pointer, shape value.Shape) {
	for _, f := range shape.Fields {
		word := r.word(f.Class)
		if at == nil {
			continue
		}
		f.Store(at, word)
		switch {
		case f.Load(at) == word:
		case shape.Owner != "" && (f.Class == value.Signed || f.Class == value.Unsigned):
			f.Store(at, 0)
			r.overflowed = shape.Owner
		default:
			r.fail(errMalformed) // it does not fit
		}
	}
}

func (r *reader) word(class value.Class) uint64 {
	switch class {
	case value.Signed:
		return uint64(r.int())
	case value.EntityClass:
		e := r.entity()
		if r.remap != nil && e.ID != 0 {
			e = r.remap(e)
			r.cleared += value.One(e.ID == 0)
		}
		return uint64(e.Generation)<<32 | uint64(e.ID)
	case value.SymbolClass:
		if index := r.uint(); index < uint64(len(r.symbols)) {
			return uint64(value.Intern(r.symbols[index]))
		}
		r.fail(errMalformed)
		return 0
	case value.Time:
		return uint64(r.time())
	}
	return r.uint()
}

func (r *reader) time() int64 {
	switch r.upTo(2) {
	case 0:
		return math.MinInt64
	case 1:
		return math.MaxInt64
	}
	return r.now + min(r.int(), math.MaxInt64-r.now)
}

// oneNaN hides which one a processor has made.
func oneNaN(bits uint64, class value.Class) uint64 {
	switch {
	case class == value.Float32 && math.IsNaN(float64(math.Float32frombits(uint32(bits)))):
		return 0x7FC00000
	case class == value.Float64 && math.IsNaN(math.Float64frombits(bits)):
		return 0x7FF8000000000000
	}
	return bits
}

func (w *writer) flag(set bool) { w.count(value.One(set)) }

func (r *reader) flag() bool { return r.upTo(1) == 1 }

func (r *reader) symbol() value.Symbol { return value.Symbol(r.word(value.SymbolClass)) }

func (w *writer) storage(s value.Storage, t blob.Type) { w.shape(unsafe.Pointer(&s), value.ShapeOf(t)) }

func (r *reader) storage(t blob.Type) (s value.Storage) {
	r.shape(unsafe.Pointer(&s), value.ShapeOf(t))
	return s
}
