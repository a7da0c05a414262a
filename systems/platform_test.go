package systems_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

// make platforms runs these on 32 bits too.

func TestSavesHoldOneNaNAndBothZeros(t *testing.T) {
	type memory struct {
		Wide   float64
		Narrow [2]float32
	}
	saved := func(bits uint64) []byte {
		v := math.Float64frombits(bits)
		r := newRig(t)
		kept, params := bt.Scratch[memory](), bt.With(struct{ Value float64 }{})
		r.leaves.Action("Keep", func(a bt.Agent) bt.Status {
			*kept.Of(a) = memory{v, [2]float32{0, float32(v)}}
			return bt.Running
		}, kept, params, bt.OnEnd(func(bt.Agent, bt.Outcome) {}))
		signal := bt.NewSignal[float64](r.leaves, "noise")
		e := r.spawn(r.add(`
vars: {x: 0.0, at: [0, 0, 0], all: {type: float, scope: shared}}
root:
  sequence:
    - {restart_on: $x, do: {action: Keep, with: {value: $x}}}
    - {wait_for: noise, as: $x}`))
		require.NoError(t, bt.NewVar[float64](r.leaves, "x").Store(e, v))
		require.NoError(t, bt.NewVar[bt.Vec3](r.leaves, "at").Store(e, bt.Vec3{Z: v}))
		require.NoError(t, signal.Store(e, v))
		bt.NewShared[float64](r.leaves, "all").Store(v)
		r.tick(2)
		var save bytes.Buffer
		require.NoError(t, r.ai.Save(&save))
		exported, err := r.ai.Export(e)
		require.NoError(t, err)
		return append(save.Bytes(), exported...)
	}
	const armNaN, x86NaN, goNaN, minusZero = 0x7FF8 << 48, 0xFFF8 << 48, 0x7FF8<<48 | 1, 1 << 63
	assert.Equal(t, saved(armNaN), saved(x86NaN))
	assert.Equal(t, saved(armNaN), saved(goNaN))
	assert.NotEqual(t, saved(0), saved(minusZero))
}

func TestAnIntThatGoCannotHoldIsClamped(t *testing.T) {
	for text, n := range map[string]int64{"3000000000": 3_000_000_000, "-3000000000": -3_000_000_000, "-7": -7} {
		r := newRig(t)
		own, shared := bt.NewVar[int](r.leaves, "own"), bt.NewShared[int](r.leaves, "all")
		params := bt.With(struct {
			Plain int
			Bound bt.Var[int]
		}{})
		var got []int
		r.leaves.Action("Read", func(a bt.Agent) bt.Status {
			got = []int{own.Get(a), shared.Get(), params.Of(a).Plain, params.Of(a).Bound.Get(a)}
			return bt.Success
		}, params)
		e := r.spawn(r.add("vars: {own: " + text + ", all: {default: " + text + ", scope: shared}}\nroot: {action: Read, with: {plain: $own, bound: $own}}"))
		r.tick(1)
		loaded, err := own.Load(e)
		require.NoError(t, err)
		want := int(min(max(n, math.MinInt), math.MaxInt))
		assert.Equal(t, []int{want, want, want, want, want}, append(got, loaded), text)
	}
}

// Cut to 32 bits, $big would be 1.
func TestCountsAndIndexesKeepAllTheirBits(t *testing.T) {
	const win = "1:Win start, 1:Win succeeded"
	const lose = "1:Lose start, 1:Lose failed"
	for root, want := range map[string]string{
		"{sequence: [{repeat: $big, do: {action: Win}}, {action: Run}]}":                               win + ", " + win,
		"{sequence: [{repeat: [$big, $big + 2], do: {action: Win}}, {action: Run}]}":                   win + ", " + win,
		"{selector: [{retry: $big, do: {action: Lose}}, {action: Run}]}":                               lose + ", " + lose,
		"{limit: $big, do: {action: Win}}":                                                             win + ", " + win,
		"{sequence: [{check: 'Traits.Levels[$big] == 0'}, {action: Run}]}":                             "",
		"{parallel: [{always: success}, {action: Run}], succeed: $big}":                                "1:Run start",
		"{semaphore: s, max: $big, do: {semaphore: s, max: $big, do: {action: Run}}}":                  "1:Run start",
		"{switch: $big, cases: [{case: 1, action: Lose}, {case: 4294967297, action: Run}]}":            "1:Run start",
		"{sequence: [{check: 'floor($big * 1.0) == $big and $big % 4294967295 == 2'}, {action: Run}]}": "1:Run start",
	} {
		r := newRig(t)
		traits := ecs.ComponentID[Traits](r.world)
		r.spawn(r.add("vars: {big: 4294967297}\nroot: "+root), traits)
		assert.Equal(t, want, r.tick(2), root)
	}
}
