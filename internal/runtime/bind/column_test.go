package bind

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/internal/adapter/memory"
	"github.com/thicket/thicket/internal/runtime/value"
)

type (
	state  struct{}
	brain  struct{}
	body   struct{}
	health struct{ HP int }
)

func TestWithWorkersALookUpSeesTheStartOfTheFrame(t *testing.T) {
	w := memory.New()
	columns := &NewRegistry[state, brain, body, value.Symbol](w, nil).Columns
	column := Written[health](columns).Looked()
	assert.Same(t, column, columns.Read(reflect.TypeFor[health]()))
	agents := []value.Entity{w.Spawn(state{}, health{1}), w.Spawn(state{}, brain{}, health{2}), w.Spawn(state{}, health{3})}
	bystander := w.Spawn(health{4})
	seen := func() (all []int) {
		for _, e := range append(agents, bystander) {
			all = append(all, (*health)(column.Find(e)).HP)
		}
		return all
	}

	columns.BeginFrame(w.Query(columns.State.ID, nil).Open(columns.IDs), true)
	for _, e := range agents {
		(*health)(column.Of(e)).HP *= 10
	}
	assert.Equal(t, []int{1, 2, 3, 4}, seen())
	assert.Nil(t, column.Find(value.Entity{ID: 99}))
	columns.Thaw()
	assert.Equal(t, []int{10, 20, 30, 4}, seen())
}
