package vm

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Params is a leaf's decoded parameter struct.
type Params struct {
	// Value is the struct with its constants, and addressable, unless the leaf has none.
	Value reflect.Value
	// Constants points at Value.
	Constants unsafe.Pointer
	// Inputs are the fields that follow a variable.
	Inputs []Input
	// Vars are the offsets of the fields that are bound to a variable.
	Vars []uintptr
	// offset is where the struct lies behind a call.
	offset uintptr
}

// Input is a field of a parameter struct that is filled from a variable.
type Input struct {
	Variable *value.Variable
	// Parts has an element for each axis of a vector, else one.
	Parts []value.Part
	// Conversion, in place of Parts, fills a field of another type.
	Conversion *Conversion
}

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
		value.Part{Offset: c.Offset, Kind: c.Counts}.Store(params, uint64(int64(x)), blob.TypeInt)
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

// Fill writes the inputs of the agent with that record into a parameter struct.
// A field whose value does not convert gets its default.
func (p *Params) Fill(params, record unsafe.Pointer) (err error) {
	for i := range p.Inputs {
		in := &p.Inputs[i]
		v := in.Variable.Load(record)
		words := [...]uint64{v.X, v.Y, v.Z}
		for axis, part := range in.Parts {
			part.Store(params, words[axis], in.Variable.Type)
		}
		if in.Conversion != nil {
			err = cmp.Or(err, in.Conversion.store(params, v.X))
		}
	}
	return err
}

// sameInputs reports whether two records would fill a struct alike.
func (p *Params) sameInputs(a, b unsafe.Pointer) bool {
	return !slices.ContainsFunc(p.Inputs, func(in Input) bool { return in.Variable.Load(a) != in.Variable.Load(b) })
}

// Clamps describes the ints that a leaf's parameters are too small for.
func (p *Params) Clamps(record unsafe.Pointer) (texts []string) {
	for _, in := range p.Inputs {
		v := in.Variable
		if v.Type != blob.TypeInt || len(in.Parts) != 1 || !in.Parts[0].IsInteger() {
			continue
		}
		var field value.Storage
		part, given := value.Part{Kind: in.Parts[0].Kind}, v.Load(record).X
		part.Store(unsafe.Pointer(&field), given, v.Type)
		if held := part.Load(unsafe.Pointer(&field)); held != given {
			texts = append(texts, fmt.Sprintf("%s is %d, clamped to %d for %s", v.Spelling(), int64(given), int64(held), part.Kind))
		}
	}
	return texts
}
