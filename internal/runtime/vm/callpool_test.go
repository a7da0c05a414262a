package vm

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func framesOfOneWord() *Frames {
	p := &Program{Pool: Pool{stride: 8}}
	p.pattern, p.library = []uint64{7}, &Library{Workers: 1}
	return newFrames(p)
}

func TestEachRoundDealsTheFreeFramesInOrder(t *testing.T) {
	f, rng := framesOfOneWord(), rand.New(rand.NewPCG(5, 6))
	h := &f.hands[0]
	for slot := range uint32(1000) {
		require.Equal(t, slot, h.take())
	}
	for range 20 {
		given := rng.Perm(1000)[:rng.IntN(200)]
		for _, slot := range given {
			h.give(uint32(slot))
		}
		f.library.Settle()
		slices.Sort(given)
		for _, slot := range given {
			require.Equal(t, uint32(slot), h.take())
		}
	}
}

func TestCopiedFramesFreeTheSlotsThatWereFreeThen(t *testing.T) {
	f, busy := framesOfOneWord(), map[uint32]bool{}
	h := &f.hands[0]
	for range 50 {
		busy[h.take()] = true
	}
	for slot := range uint32(10) {
		h.give(3 * slot)
		delete(busy, 3*slot)
	}
	var before FramesCopy
	f.CopyTo(&before)
	for range 200 {
		h.take()
	}

	f.CopyFrom(&before)
	require.Equal(t, 40, f.Used())
	for range 256 - 40 {
		slot := h.take()
		require.False(t, busy[slot], "slot %d is taken twice", slot)
		require.Less(t, slot, uint32(256))
		busy[slot] = true
	}
}
