package layout

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
)

type number uint32

type outer struct {
	flag  bool
	inner struct {
		count number
		pairs []struct{ a, b number }
		next  *outer
	}
}

var outerType = reflect.TypeFor[outer]()

func TestFieldsAreFoundByName(t *testing.T) {
	value := outer{flag: true}
	value.inner.count, value.inner.next = 7, &value
	value.inner.pairs = []struct{ a, b number }{{a: 1, b: 2}}
	base := unsafe.Pointer(&value)
	assert.Equal(t, uint32(7), *Find[uint32](outerType, "inner", "count").In(base))
	assert.Equal(t, base, *Find[unsafe.Pointer](outerType, "inner", "next").In(base))
	assert.Equal(t, []struct{ X, Y uint32 }{{1, 2}}, *Find[[]struct{ X, Y uint32 }](outerType, "inner", "pairs").In(base))
}

func TestAnotherLayoutIsRefused(t *testing.T) {
	assert.PanicsWithValue(t,
		"thicket: this version of "+outerType.PkgPath()+" is not supported: the field [inner size] of outer is missing; use the version in Thicket's go.mod",
		func() { Find[uint32](outerType, "inner", "size") })
	for name, find := range map[string]func(){
		"no struct":     func() { Find[bool](outerType, "flag", "set") },
		"wider":         func() { Find[uint64](outerType, "inner", "count") },
		"no pointer":    func() { Find[unsafe.Pointer](outerType, "inner", "count") },
		"other element": func() { Find[[]struct{ X uint64 }](outerType, "inner", "pairs") },
	} {
		assert.Panics(t, find, name)
	}
}
