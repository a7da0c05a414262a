package sim

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/engine/kernel"
)

func TestSieveReadsTheEnginesState(t *testing.T) {
	states := []engine.State{{System: 1, Flags: 2, Period: 3, Phase: 4, Tree: 5, Slot: 6, Node: 7, Wake: 8}}
	assert.Equal(t, unsafe.Sizeof(states[0]), unsafe.Sizeof(kernel.State{}))
	assert.Equal(t, kernel.State{System: 1, Flags: 2, Period: 3, Phase: 4, Tree: 5, Slot: 6, Node: 7, Wake: 8},
		engine.Recast[kernel.State](states)[0])
}
