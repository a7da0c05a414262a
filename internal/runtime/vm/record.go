package vm

import (
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
)

// The steps that most ticks take on records have instructions of their own, so that
// a list pays no call for each row.

// records finds the records of a block's rows, while the pool stays as it is.
type records struct {
	places places
	base   unsafe.Pointer
	stride uintptr
}

// recordsAt returns the records of the current pool, moved by an offset.
func (b *Block) recordsAt(offset uint32) records {
	all := b.scope.records
	return records{places: b.places, base: unsafe.Add(all.Base, offset), stride: all.Stride}
}

func (rs records) of(r Row) unsafe.Pointer {
	return unsafe.Add(rs.base, uintptr(rs.places.of(r).slot)*rs.stride)
}

// variableTest asks whether one of the agent's variables lies in a range.
type variableTest struct {
	lo, hi float64
	offset uint32
	kind   reflect.Kind
}

func (t *variableTest) passes(b *Block, r Row) bool {
	var v float64
	switch at := unsafe.Add(b.Record(r), t.offset); t.kind {
	case reflect.Float64:
		v = *(*float64)(at)
	case reflect.Int64:
		v = float64(*(*int64)(at))
	case reflect.Bool:
		v = float64(*(*uint8)(at))
	default:
		v = float64(*(*uint32)(at))
	}
	return v >= t.lo && v <= t.hi
}

// testAll is passes for a list.
func (t *variableTest) testAll(b *Block, rows []Row, flags []uint8) {
	switch rs := b.recordsAt(t.offset); t.kind {
	case reflect.Float64:
		flagBetween[float64](rs, rows, t.lo, t.hi, flags)
	case reflect.Int64:
		flagBetween[int64](rs, rows, t.lo, t.hi, flags)
	case reflect.Bool:
		flagBetween[uint8](rs, rows, t.lo, t.hi, flags)
	default:
		flagBetween[uint32](rs, rows, t.lo, t.hi, flags)
	}
}

func flagBetween[T uint8 | uint32 | int64 | float64](rs records, rows []Row, lo, hi float64, flags []uint8) {
	flags = flags[:len(rows)]
	for i, r := range rows {
		v := float64(*(*T)(rs.of(r)))
		flags[i] = uint8(value.One(v >= lo) & value.One(v <= hi))
	}
}

// flagDue is Rules.Due for a list, with the time at an offset in each record.
func (b *Block) flagDue(offset uint32, rows []Row, flags []uint8) {
	rs, now := b.recordsAt(offset), b.Now
	flags = flags[:len(rows)]
	for i, r := range rows {
		flags[i] = uint8(value.One(*(*int64)(rs.of(r)) <= now))
	}
	for i := 0; b.scope.sleeps && i < len(rows); i++ {
		if b.State(rows[i]).Flags&value.Asleep != 0 {
			Rules{b}.Due(rows[i], (*int64)(rs.of(rows[i])))
		}
	}
}

// enterLaneAll gives rows the cursors of a lane.
func (b *Block) enterLaneAll(lane uint32, rows []Row) {
	rs := b.recordsAt(lane)
	if lane == 0 {
		for i, r := range rows {
			rows[i] = r.WithCursor(rs.places.of(r).cursor)
		}
		return
	}
	for i, r := range rows {
		rows[i] = r.WithCursor(*(*uint16)(rs.of(r)))
	}
}
