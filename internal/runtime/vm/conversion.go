package vm

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// Conversion fills a parameter from a variable of another type, which is no vector.
type Conversion struct {
	Offset uintptr
	// Counts says that the variable is a float and the field a plain integer of
	// that kind. Scripts compute with reals, so this is how a count usually arrives.
	Counts reflect.Kind
	// Value returns the field for a word of the variable. Any goroutine may call it.
	Value func(word uint64) (reflect.Value, error)
}

func (c *Conversion) store(params unsafe.Pointer, word uint64) error {
	if x := math.Float64frombits(word); c.Counts != reflect.Invalid && x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		Part{Offset: c.Offset, Kind: c.Counts}.store(params, uint64(int64(x)), blob.TypeInt)
		return nil
	}
	value, err := c.Value(word)
	// reflect keeps no pointer to the struct, which the compiler cannot see. It
	// would move the struct of each intent to the heap.
	field := uintptr(unsafe.Add(params, c.Offset))
	at := *(*unsafe.Pointer)(unsafe.Pointer(&field))
	reflect.NewAt(value.Type(), at).Elem().Set(value)
	return err
}
