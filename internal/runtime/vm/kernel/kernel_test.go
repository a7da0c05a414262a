package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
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
	// The second page shows the rows before those of the first, as another table would.
	pages := &Pages{unsafe.Pointer(&table[len(table)-PageRows]), unsafe.Pointer(&table[0])}
	at := func(r Row) fields { return table[(r.Index()+len(table)-PageRows)%len(table)] }
	column := func(offset uintptr) Column {
		return Column{Pages: pages, Offset: offset, Stride: unsafe.Sizeof(fields{})}
	}
	f32, i32, f64 := column(unsafe.Offsetof(table[0].f32)), column(unsafe.Offsetof(table[0].i32)), column(unsafe.Offsetof(table[0].f64))

	for n := range len(table) {
		rows, flags, results := make([]Row, n+Pad), make([]uint8, n+Pad), make([]uint8, n+Pad)
		for i := range rows {
			rows[i], flags[i], results[i] = Row(rng.Uint32()), uint8(rng.Uint32()), uint8(rng.IntN(4))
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

		span, ahead := NewSpan(2, 5), Ahead(rng.Uint64())
		flagged := func(i int) bool { return flags[i]%2 == 1 }
		splits(flagged, splitFlags(rows, flags, yes, no))
		for _, input := range [][]Row{slices.Clone(rows[:n+Pad]), yes, no} {
			passed, running := SplitFlags(input[:copy(input, rows)], flags, yes, no, span, found, ahead)
			splits(flagged, passed)
			want := make([]uint32, n)
			require.Equal(t, want[:findSpan(no[:n-passed], span, want)], found[:running])
		}

		inside := func(i int) bool { return rows[i].Cursor() >= 2 && rows[i].Cursor() < 5 }
		outside := func(i int) bool { return !inside(i) }
		splits(inside, SplitSpan(rows, span, yes, no))
		splits(outside, splitSpan(rows, span.Complement(), yes, no))
		finds(outside, FindSpan(rows, span.Complement(), found))
		finds(inside, findSpan(rows, span, found))

		unsettled := func(i int) bool { return rows[i].Cursor() != 1 || results[i] != 3 }
		finds(unsettled, FindUnsettled(rows, results, 1, 3, found, ahead))
		finds(unsettled, findUnsettled(rows, results, 1, 3, found))

		flagsOnly := func(keep func(i int) bool) {
			t.Helper()
			for i := range rows {
				if keep(i) != flagged(i) {
					t.Fatalf("row %d of %d has the flag %d", i, n, flags[i])
				}
				flags[i]++ // so that the next kernel cannot pass on this one's work
			}
		}
		floats := func(i int) bool { v := at(rows[i]).f64; return v >= -1 && v <= 2 }
		FlagFloat32(rows, f32, -1, 2, flags)
		flagsOnly(floats)
		FlagFloat64(rows, f64, -1, 2, flags)
		flagsOnly(floats)
		flagBetween[float32, float32](rows, f32, -1, 2, flags)
		flagsOnly(floats)
		FlagInt32(rows, i32, -1, 2, flags)
		flagsOnly(func(i int) bool { v := at(rows[i]).i32; return v >= -1 && v <= 2 })

		whole := i32
		whole.Pages, whole.Whole = &Pages{unsafe.Pointer(&table[0]), unsafe.Pointer(&table[PageRows])}, true
		FlagInt32(rows, whole, 1, 9, flags)
		flagsOnly(func(i int) bool { return table[rows[i].Index()].i32 >= 1 })
	}
}

// The random lists above have finds everywhere, so they skip next to nothing.
func TestALoneRowIsFoundAtEachPosition(t *testing.T) {
	const n, resting, running = 11, 1, 3
	for at := range n {
		rows, results, found := make([]Row, n), make([]uint8, n), make([]uint32, n)
		for i := range rows {
			rows[i], results[i] = NewRow(i, resting), running
		}
		want := []uint32{uint32(at)}
		results[at] = 1
		require.Equal(t, want, found[:findUnsettled(rows, results, resting, running, found)])
		results[at], rows[at] = running, NewRow(at, 4)
		require.Equal(t, want, found[:findUnsettled(rows, results, resting, running, found)])
		require.Equal(t, want, found[:findSpan(rows, NewSpan(2, 5), found)])
	}
}

func TestUpcomingHandsOutEachRangeInTurn(t *testing.T) {
	var u Upcoming
	space := make([]Row, 1<<16) // too large for the stack, which may move
	memory, rows := space[10:], space[:10]
	u.Add(unsafe.Pointer(&memory[125]), 100)
	u.Add(unsafe.Pointer(&memory[0]), 40)
	for _, want := range []int{125, 135, 145, 0} {
		require.Equal(t, uintptr(unsafe.Pointer(&memory[want])), uintptr(unsafe.Pointer(&rows[0]))+uintptr(u.Take(rows)))
	}
	require.Zero(t, u.Take(rows))
}

func TestFirstInvalid(t *testing.T) {
	for n := range 20 {
		statuses := make([]uint8, n)
		for i := range statuses {
			statuses[i] = uint8(1 + i%3)
		}
		require.Equal(t, -1, FirstInvalid(statuses))
		for i := range statuses {
			for _, invalid := range []uint8{0, 4, 7, 255} {
				damaged := slices.Clone(statuses)
				damaged[i] = invalid
				require.Equal(t, i, FirstInvalid(damaged))
			}
		}
	}
}
