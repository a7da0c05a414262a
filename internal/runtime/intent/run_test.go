package intent

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRunsAreNumberedApartBeyond32BitsOfFrames(t *testing.T) {
	for _, frame := range []uint64{1, 1<<31 + 1, 1<<32 + 1, 1<<40 + 1} {
		var run progress // a new record, as after a reload
		run.start(frame)
		assert.True(t, run.pending())
		assert.Equal(t, frame, run.number())
		run.start(frame)
		assert.Equal(t, frame+1, run.number(), "a second start in one frame")
	}
}

func TestASetOfIDsIsYieldedInOrderWhileItChanges(t *testing.T) {
	var set idSet
	set.reserve(10_000)
	for _, id := range []uint32{9999, 64, 4096, 1, 63} {
		set.add(id)
	}
	var met []uint32
	for id := range set.each {
		met = append(met, id)
		set.remove(id)
	}
	assert.Equal(t, []uint32{1, 63, 64, 4096, 9999}, met)
	assert.Equal(t, make([]uint64, len(set.groups)), set.groups)
}
