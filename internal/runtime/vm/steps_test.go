package vm

import (
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

func TestEveryStepIsTheMethodOfItsName(t *testing.T) {
	for _, step := range program.Steps() {
		method, exists := reflect.TypeFor[Rules]().MethodByName(string(step))
		require.True(t, exists, step)
		rule := reflect.ValueOf(StepRule(step))
		assert.True(t, strings.HasSuffix(runtime.FuncForPC(rule.Pointer()).Name(), ".Rules."+string(step)), step)
		assert.Equal(t, step.Asks(), method.Type.NumOut() == 1 && method.Type.Out(0).Kind() == reflect.Bool, step)
	}
}

type panicCounter struct {
	World
	panics int
}

func (w *panicCounter) Recovered(any) bool {
	w.panics++
	return false
}

func TestFaultsAreCountedByPlaceAndOnlyTheFirstPlacesHaveStacks(t *testing.T) {
	var log FaultLog
	var world panicCounter
	for round := range uint32(3) {
		for node := range MaxStacks + 1 {
			log.Panicked(Place{Node: node}, value.Entity{ID: round + 1}, round, 2, &world)
		}
	}
	require.Len(t, log.All, MaxStacks+1)
	assert.Equal(t, 3*len(log.All), world.panics)
	for i, f := range log.All {
		assert.Equal(t, []any{6, value.Entity{ID: 1}, "panic: 0", i < MaxStacks}, []any{f.Count, f.Entity, f.Cause.Error(), f.Stack != nil})
	}
}
