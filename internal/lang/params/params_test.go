package params

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// What each kind of text gives a leaf is tested with the importers.

type waypoint struct {
	X, Y  float32
	Pause time.Duration `bt:"wait"`
	Tags  map[string]uint8
	Sides [2]bool
	Limit *int16
}

type endless *endless

var samples = []any{int8(0), uint64(0), float32(0), waypoint{}, []waypoint{}, []byte{}, [][]int{}, map[int]int{}, endless(nil), func() {}}

// listed returns the type that the tools build for t.
func listed(t testing.TB, goType reflect.Type) reflect.Type {
	d := Listed(nil)
	file, err := json.Marshal(catalog.Param{Type: d.TypeOf(goType).String(), Shape: d.Shape(goType)})
	require.NoError(t, err)
	var p catalog.Param
	require.NoError(t, json.Unmarshal(file, &p))
	return TypeFor(p)
}

func FuzzListedTypesTakeWhatTheGamesDo(f *testing.F) {
	for _, text := range []string{
		"1", "-129", "1e39", "1;2", "10", "0aff", "json:[[1],[2,3]]", `json:[{"x":1,"wait":"2s","tags":{"a":256}}]`,
		`json:{"sides":[1,0],"limit":7}`, `json:{"limit":70000}`, `json:{"pause":"1s"}`, "1;2;3s;;;", "json:{",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, value := Listed(nil), syntax.Const(syntax.Symbol(text))
		for _, sample := range samples[:len(samples)-2] {
			own := reflect.TypeOf(sample)
			fits, fitsListed := d.Decode(reflect.New(own).Elem(), value), d.Decode(reflect.New(listed(t, own)).Elem(), value)
			assert.Equal(t, fits == nil, fitsListed == nil, "%v: %v, but listed: %v", own, fits, fitsListed)
		}
	})
}

func TestTypesThatTakeNothingAreRefused(t *testing.T) {
	for _, sample := range samples[len(samples)-2:] {
		assert.Error(t, Listed(nil).Decode(reflect.New(reflect.TypeOf(sample)).Elem(), syntax.Const(syntax.Int(1))))
	}
}

func TestAFaultyListAsksForNoHugeType(t *testing.T) {
	shape := &catalog.Shape{Kind: "int"}
	for range 8 {
		shape = &catalog.Shape{Kind: "array", Length: 60000, Element: shape}
	}
	assert.Less(t, TypeFor(catalog.Param{Shape: shape}).Size(), uintptr(4<<20))
}

func TestPlainTypesNeedNoShape(t *testing.T) {
	for _, sample := range []any{0, 0.5, "", true, time.Second, struct{ X, Y float64 }{}} {
		assert.Nil(t, Listed(nil).Shape(reflect.TypeOf(sample)), "%T", sample)
	}
}

func TestTextBecomesAValueOfAnyVariableType(t *testing.T) {
	for text, want := range map[string]blob.Value{
		"007": syntax.Int(7), "0.50": syntax.Float(0.5), "True": syntax.Bool(true), "2s": syntax.Duration(2 * time.Second),
		"1;2": {Type: blob.TypeVec2, Float: [3]float64{1, 2}}, "1;2;3": {Type: blob.TypeVec3, Float: [3]float64{1, 2, 3}},
	} {
		got, err := Listed(nil).As(syntax.Symbol(text), want.Type)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}
