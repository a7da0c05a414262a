package host

import (
	"testing"
	"unsafe"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/engine/kernel"
)

func TestEntityHasArchesLayout(t *testing.T) {
	e := Entity(engine.Entity{ID: 7, Generation: 9})
	assert.Equal(t, []uint32{7, 9}, []uint32{e.ID(), e.Generation()})
	assert.Equal(t, unsafe.Sizeof(ecs.Entity{}), unsafe.Sizeof(engine.Entity{}))
}

func TestSieveReadsTheEnginesState(t *testing.T) {
	states := []engine.State{{System: 1, Flags: 2, Period: 3, Phase: 4, Tree: 5, Slot: 6, Node: 7, Wake: 8}}
	assert.Equal(t, unsafe.Sizeof(states[0]), unsafe.Sizeof(kernel.State{}))
	assert.Equal(t, kernel.State{System: 1, Flags: 2, Period: 3, Phase: 4, Tree: 5, Slot: 6, Node: 7, Wake: 8},
		engine.Recast[kernel.State](states)[0])
}
