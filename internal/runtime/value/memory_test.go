package value

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFreedSlotComesBackAsThePatternWithANewOwner(t *testing.T) {
	p := NewPool([]uint64{0, 0, 7}, false)
	first, second := State{Owner: Entity{ID: 1}}, State{Owner: Entity{ID: 2}}
	first.Slot = p.Allocate(first.Owner)
	*Within[uint64](p.Record(first.Slot), HeaderSize) = 99
	var before Pool
	before.CopyFrom(&p)

	p.Free(first.Slot)
	assert.False(t, p.Owns(&first))
	second.Slot = p.Allocate(second.Owner)
	assert.Equal(t, first.Slot, second.Slot)
	assert.EqualValues(t, 7, *Within[uint64](p.Record(second.Slot), HeaderSize))
	assert.Equal(t, []bool{false, true, false}, []bool{p.Owns(&first), p.Owns(&second), p.Owns(&State{Slot: 1000})})

	p.CopyFrom(&before)
	assert.True(t, p.Owns(&first))
	assert.EqualValues(t, 99, *Within[uint64](p.Record(first.Slot), HeaderSize))
	assert.Equal(t, []uint32{first.Slot}, slices.Collect(p.Taken(nil).All))
}

func TestASemaphoreCountsLikeAMap(t *testing.T) {
	s, out, rng := Semaphore{}, map[uint64]int64{}, rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		if key := rng.Uint64N(100); out[key] > 0 && rng.IntN(3) > 0 {
			s.Give(key)
			out[key]--
		} else {
			require.Equal(t, out[key] < 2, s.Take(key, 2))
			out[key] = min(out[key]+1, 2)
		}
		key := rng.Uint64N(100)
		require.Equal(t, out[key], s.OutFor(key))
	}
}

func TestAttachmentsKeepTheirOrderAndTheirPlaceAsOthersComeAndGo(t *testing.T) {
	var all, copied Attachments
	var list uint32
	words := func(in *Attachments) (found []int64) {
		in.Each(list, func(a *Attachment) { found = append(found, a.Word) })
		return found
	}
	signal := all.Put(&list, Attachment{Kind: Signal, Key: 1, Word: 1})
	cooldown := all.Put(&list, Attachment{Kind: Cooldown, Key: 1, Word: 2})
	for range 500 {
		all.Put(new(uint32), Attachment{})
	}
	all.Put(&list, Attachment{Kind: Signal, Key: 2, Word: 3})
	assert.Same(t, signal, all.Put(&list, Attachment{Kind: Signal, Key: 1, Word: 4}))
	copied.CopyFrom(&all)

	all.Remove(&list, cooldown)
	assert.Equal(t, []int64{4, 3}, words(&all))
	assert.Equal(t, []int64{4, 2, 3}, words(&copied))
	assert.Nil(t, all.Find(list, Cooldown, 1))
	assert.Same(t, cooldown, all.Put(new(uint32), Attachment{}), "its room is used again")
}
