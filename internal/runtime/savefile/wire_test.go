package savefile

import (
	"math"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/value"
)

type stored struct {
	Small  int16
	Name   value.Symbol
	Foe    value.Entity
	Due    int64
	Never  int64
	Factor float32
}

var storedShape = value.Shape{Fields: []value.Field{
	{Offset: uint32(unsafe.Offsetof(stored{}.Small)), Size: 2, Class: value.Signed},
	{Offset: uint32(unsafe.Offsetof(stored{}.Name)), Size: 4, Class: value.SymbolClass},
	{Offset: uint32(unsafe.Offsetof(stored{}.Foe)), Size: 8, Class: value.EntityClass},
	{Offset: uint32(unsafe.Offsetof(stored{}.Due)), Size: 8, Class: value.Time},
	{Offset: uint32(unsafe.Offsetof(stored{}.Never)), Size: 8, Class: value.Time},
	{Offset: uint32(unsafe.Offsetof(stored{}.Factor)), Size: 4, Class: value.Float32},
}}

func TestValuesMoveToTheReadersClockAndEntities(t *testing.T) {
	in := stored{Small: -300, Name: value.Intern("horn"), Foe: value.Entity{ID: 7, Generation: 2}, Due: 150, Never: math.MinInt64, Factor: 0.1}
	w := newWriter(100)
	w.shape(unsafe.Pointer(&in), storedShape)
	r, err := unseal(w.seal(agentMagic), agentMagic)
	require.NoError(t, err)
	r.now, r.remap = 1000, func(e value.Entity) value.Entity { return value.Entity{ID: e.ID + e.Generation} }
	var out stored
	r.shape(unsafe.Pointer(&out), storedShape)
	require.NoError(t, r.Err)
	assert.Empty(t, r.Rest)
	in.Due, in.Foe = 1050, value.Entity{ID: 9}
	assert.Equal(t, in, out)
}

func TestMalformedContentIsRefused(t *testing.T) {
	readField := func(i int) func(*reader) {
		return func(r *reader) {
			r.shape(unsafe.Pointer(new(stored)), value.Shape{Fields: storedShape.Fields[i : i+1]})
		}
	}
	for name, c := range map[string]struct {
		write func(*writer)
		read  func(*reader)
	}{
		"too large for its field": {func(w *writer) { w.int(1 << 15) }, readField(0)},
		"an unlisted symbol":      {func(w *writer) { w.uint(0) }, readField(1)},
		"half an entity":          {func(w *writer) { w.uint(1) }, readField(2)},
		"no kind of time":         {func(w *writer) { w.uint(3) }, readField(3)},
		"more items than bytes":   {func(w *writer) { w.uint(1 << 40) }, func(r *reader) { r.count() }},
		"a section left unread":   {func(w *writer) { w.text("ab") }, func(r *reader) { r.section(func() { r.uint() }) }},
	} {
		w := newWriter(0)
		c.write(w)
		r, err := unseal(w.seal(worldMagic), worldMagic)
		require.NoError(t, err)
		c.read(r)
		assert.ErrorIs(t, r.Err, errMalformed, name)
	}
}
