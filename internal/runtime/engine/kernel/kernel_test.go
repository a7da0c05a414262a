package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

type fields struct {
	f32 float32
	i32 int32
	f64 float64
}

// Both implementations are held to a plain filter, at every length around the
// vector width and with garbage in the padding.
func TestKernelsAgreeWithAFilter(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	numbers := []float64{math.NaN(), math.Inf(-1), -3, -1, 0, 1, 2, 3, math.Inf(1)}
	table := make([]fields, 300)
	for i := range table {
		v := numbers[rng.IntN(len(numbers))]
		table[i] = fields{float32(v), rng.Int32N(9) - 4, v}
	}
	column := func(first unsafe.Pointer) Column { return Column{first, unsafe.Sizeof(fields{})} }
	f32, i32, f64 := column(unsafe.Pointer(&table[0].f32)), column(unsafe.Pointer(&table[0].i32)), column(unsafe.Pointer(&table[0].f64))

	for n := range len(table) {
		rows, flags, results := make([]Row, n+Pad), make([]bool, n+Pad), make([]uint8, n+Pad)
		for i := range rows {
			rows[i], flags[i], results[i] = Row(rng.Uint32()), rng.IntN(2) == 0, uint8(rng.IntN(4))
			if i < n {
				rows[i] = NewRow(rng.IntN(len(table)), uint16(rng.IntN(8)-1))
			}
		}
		rows = rows[:n]
		yes, no, found := make([]Row, n+Pad), make([]Row, n+Pad), make([]uint32, n+Pad)
		splits := func(keep func(i int) bool, count int) {
			t.Helper()
			wantYes, wantNo := []Row{}, []Row{}
			for i, r := range rows {
				if keep(i) {
					wantYes = append(wantYes, r)
				} else {
					wantNo = append(wantNo, r)
				}
			}
			require.Equal(t, wantYes, yes[:count])
			require.Equal(t, wantNo, no[:n-count])
		}
		finds := func(keep func(i int) bool, count int) {
			t.Helper()
			want := []uint32{}
			for i := range rows {
				if keep(i) {
					want = append(want, uint32(i))
				}
			}
			require.Equal(t, want, found[:count])
		}

		flagged := func(i int) bool { return flags[i] }
		splits(flagged, SplitFlags(rows, flags, yes, no))
		splits(flagged, splitFlags(rows, flags, yes, no))

		span := NewSpan(2, 5)
		inside := func(i int) bool { return rows[i].Cursor() >= 2 && rows[i].Cursor() < 5 }
		outside := func(i int) bool { return !inside(i) }
		splits(inside, SplitSpan(rows, span, yes, no))
		splits(outside, splitSpan(rows, span.Complement(), yes, no))
		finds(outside, FindSpan(rows, span.Complement(), found))
		finds(inside, findSpan(rows, span, found))

		unsettled := func(i int) bool { return rows[i].Cursor() != 1 || results[i] != 3 }
		finds(unsettled, FindUnsettled(rows, results, 1, 3, found))
		finds(unsettled, findUnsettled(rows, results, 1, 3, found))

		floats := func(i int) bool { v := table[rows[i].Index()].f64; return v >= -1 && v <= 2 }
		splits(floats, SplitFloat32(rows, f32, -1, 2, yes, no))
		splits(floats, SplitFloat64(rows, f64, -1, 2, yes, no))
		splits(floats, splitBetween[float32](rows, f32, -1, 2, yes, no))
		ints := func(i int) bool { v := table[rows[i].Index()].i32; return v >= -1 && v <= 2 }
		splits(ints, SplitInt32(rows, i32, -1, 2, yes, no))
	}
}

func TestSieveAgreesWithItsScalarLoop(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	gates := Gates{Awake: Gate(9, 0), Asleep: Gate(9, 8), Beat: 65530, Phases: &[256]uint8{2: 1}}
	for n := range 300 {
		states := make([]State, n)
		for i := range states {
			s := &states[i]
			*s = State{System: 9, Flags: 8 * uint8(rng.IntN(2)), Wake: uint16(65531 + rng.IntN(99))}
			s.Tree, s.Node, s.Slot, s.Phase = uint16(rng.Uint32()), uint16(rng.Uint32()), rng.Uint32N(3), uint8(rng.IntN(2))
			switch rng.IntN(120) {
			case 1:
				s.System++
			case 2:
				s.Flags |= 1
			case 3:
				s.Period = 2
			case 4:
				s.Wake = gates.Beat - uint16(rng.IntN(2))
			}
		}
		fast, plain := NewSieve(n), NewSieve(n)
		fast.Gates, plain.Gates = gates, gates
		for i := 0; i < n; i++ {
			want := plain.sift(states, i)
			i = fast.Sift(states, i)
			require.Equal(t, want, i)
		}
		require.Equal(t, plain.Rows[:plain.Due], fast.Rows[:fast.Due])
		require.Equal(t, plain.Trees[:plain.Due], fast.Trees[:fast.Due])
		require.Equal(t, plain.Slots, fast.Slots)
	}
}
