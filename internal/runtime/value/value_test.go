package value

import (
	"math"
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
)

func TestEveryTypeSurvivesItsStorageAndHasItsSpelling(t *testing.T) {
	for typ, c := range map[blob.Type]struct {
		Value
		text string
	}{
		blob.TypeBool: {OfBool(true), "true"}, blob.TypeInt: {OfInt(-3), "-3"}, blob.TypeFloat: {OfFloat(0.5), "0.5"},
		blob.TypeDuration: {OfInt(1.5e9), "1.5s"}, blob.TypeEntity: {Value{X: Entity{4, 2}.Bits()}, "entity 4 (generation 2)"},
		blob.TypeSymbol: {Value{X: uint64(Intern("horn"))}, `"horn"`},
		blob.TypeVec2:   {Vector{X: 1, Y: 2}.Value(), "[1, 2]"}, blob.TypeVec3: {Vector{1, 2, 3}.Value(), "[1, 2, 3]"},
	} {
		bytes := Storage{math.MaxUint64, math.MaxUint64, math.MaxUint64}
		c.Store(unsafe.Pointer(&bytes), typ)
		assert.Equal(t, c.Value, bytes.Load(typ))
		assert.Equal(t, c.text, c.Format(typ, nil))
		for _, beyond := range BytesAt(unsafe.Pointer(&bytes), 0, 24)[ShapeOf(typ).Size:] {
			assert.EqualValues(t, 0xFF, beyond, "%s is stored beyond its shape", typ)
		}
	}
}

func TestFloatsThatAreTheSameHaveOneKey(t *testing.T) {
	for _, pair := range [][2]Value{{OfFloat(0), OfFloat(math.Copysign(0, -1))}, {OfFloat(math.NaN()), {X: 0xFFF8000000000000}}} {
		assert.True(t, pair[0].Same(pair[1], blob.TypeFloat))
		assert.Equal(t, pair[0].Key(blob.TypeFloat), pair[1].Key(blob.TypeFloat))
		assert.False(t, pair[0].Same(pair[1], blob.TypeInt))
	}
}

func TestAnIntIsClampedToItsField(t *testing.T) {
	for kind, want := range map[reflect.Kind][2]int64{
		reflect.Uint8: {0, 255}, reflect.Int16: {-32768, 32767}, reflect.Uint32: {0, math.MaxUint32}, reflect.Uint64: {0, 1 << 40},
	} {
		for i, n := range []int64{-1 << 40, 1 << 40} {
			at, part := unsafe.Pointer(new(uint64)), Part{Kind: kind}
			part.Store(at, uint64(n), blob.TypeInt)
			assert.Equal(t, want[i], int64(part.Load(at)), kind)
		}
	}
}

// These are the first outputs of SplitMix64 from the state 0.
func TestAStreamIsSplitMix64(t *testing.T) {
	var s Stream
	assert.Equal(t, []uint64{0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4}, []uint64{s.Uint64(), s.Uint64()})
}

func TestATimerTakesTheStepsThatItIsMeantTo(t *testing.T) {
	steps := func(step, d time.Duration) int64 {
		return (ShortfallOf(int64(step)).Trim(int64(d)) + int64(step) - 1) / int64(step)
	}
	for rate := time.Duration(1); rate <= 1000; rate++ {
		require.EqualValues(t, rate, steps(time.Second/rate, time.Second))
		require.EqualValues(t, 60*rate, steps(time.Second/rate, time.Minute))
	}
	assert.EqualValues(t, 6, steps(time.Second/60, 100*time.Millisecond))
	for step := time.Millisecond; step < 2*time.Second; step += time.Millisecond {
		require.Zero(t, ShortfallOf(int64(step)), step)
	}
}

func TestTimesDoNotOverflow(t *testing.T) {
	assert.Equal(t, []int64{Forever, 5}, []int64{Later(5, Forever), Later(5, -9)})
	times := []int64{Never, Forever, Forever - 1, 5}
	for i := range times {
		Postpone(&times[i], 2)
	}
	assert.Equal(t, []int64{Never, Forever, Forever - 1, 7}, times)
}

func TestASleeperIsDueAcrossTheWrapOfTheBeat(t *testing.T) {
	const now = 1<<(16+beatShift) - 1
	s := State{Wake: Beat(now + MaxSleep)}
	assert.Equal(t, []bool{false, true, true}, []bool{s.Due(Beat(now)), s.Due(Beat(now + MaxSleep)), s.Due(Beat(now + 2*MaxSleep))})
}
