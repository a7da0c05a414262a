package vm

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

func poolOfOneWord() *CallPool {
	p := &program.Program{Layout: program.Layout{Pattern: []uint64{7}}}
	return newCallPool(&Tree{Program: p, Pool: value.NewPool(p.Pattern, false), library: &Library{Workers: 1}})
}

func TestEachRoundDealsTheFreeSlotsInOrder(t *testing.T) {
	f, rng := poolOfOneWord(), rand.New(rand.NewPCG(5, 6))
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

func TestACopiedPoolFreesTheSlotsThatWereFreeThen(t *testing.T) {
	f, busy := poolOfOneWord(), map[uint32]bool{}
	h := &f.hands[0]
	for range 50 {
		busy[h.take()] = true
	}
	for slot := range uint32(10) {
		h.give(3 * slot)
		delete(busy, 3*slot)
	}
	var before CallPoolCopy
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
