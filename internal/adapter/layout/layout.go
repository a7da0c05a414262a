// Package layout finds unexported fields of an ECS's types, for what its API
// offers only a row at a time, or not safely.
package layout

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Field is a field of type T in some struct.
type Field[T any] struct{ offset uintptr }

// In returns the field of the struct at base.
func (f Field[T]) In(base unsafe.Pointer) *T { return (*T)(unsafe.Add(base, f.offset)) }

// Slice stands for a slice whose elements are of a type that cannot be named.
type Slice struct {
	First    unsafe.Pointer
	Len, Cap int
}

// Find returns the field at a path of names through nested structs. It panics
// if there is none that is laid out like T: the ECS is then of a version that
// Thicket does not know, and guessing would corrupt the game's memory.
func Find[T any](in reflect.Type, path ...string) Field[T] {
	found, offset := lookUp(in, path)
	if want := reflect.TypeFor[T](); !alike(found, want) {
		panic(unsupported(in, path, fmt.Sprintf("has type %s, which is not laid out like %s", found, want)))
	}
	return Field[T]{offset: offset}
}

// Bytes is a field that holds no pointer, of a type that cannot be named.
type Bytes struct{ offset, size uintptr }

// In returns the field of the struct at base.
func (f Bytes) In(base unsafe.Pointer) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(base, f.offset)), f.size)
}

// FindBytes is [Find] for a set of bits: a struct of one word, or of four.
func FindBytes(in reflect.Type, path ...string) Bytes {
	found, offset := lookUp(in, path)
	if !alike(found, reflect.TypeFor[struct{ bits uint64 }]()) && !alike(found, reflect.TypeFor[struct{ bits [4]uint64 }]()) {
		panic(unsupported(in, path, fmt.Sprintf("has type %s, which is no set of bits", found)))
	}
	return Bytes{offset: offset, size: found.Size()}
}

// TypeOf returns the type of the field at a path, or panics like [Find].
func TypeOf(in reflect.Type, path ...string) reflect.Type {
	found, _ := lookUp(in, path)
	return found
}

func lookUp(in reflect.Type, path []string) (found reflect.Type, offset uintptr) {
	found = in
	for _, name := range path {
		field, ok := reflect.StructField{}, false
		if found.Kind() == reflect.Struct {
			field, ok = found.FieldByName(name)
		}
		if !ok || len(field.Index) != 1 {
			panic(unsupported(in, path, "is missing"))
		}
		found, offset = field.Type, offset+field.Offset
	}
	return found, offset
}

// alike reports whether a value of type found can be read as one of type want.
func alike(found, want reflect.Type) bool {
	switch {
	case found == want:
		return true
	case want.Kind() == reflect.UnsafePointer:
		return found.Kind() == reflect.Pointer || found.Kind() == reflect.UnsafePointer
	case want == reflect.TypeFor[Slice]():
		return found.Kind() == reflect.Slice
	case found.Kind() != want.Kind() || found.Size() != want.Size():
		return false
	case want.Kind() == reflect.Slice:
		return alike(found.Elem(), want.Elem())
	case want.Kind() == reflect.Struct:
		same := found.NumField() == want.NumField()
		for i := 0; same && i < want.NumField(); i++ {
			same = alike(found.Field(i).Type, want.Field(i).Type)
		}
		return same
	}
	return want.Kind() >= reflect.Bool && want.Kind() <= reflect.Uintptr
}

func unsupported(in reflect.Type, path []string, why string) string {
	return fmt.Sprintf("thicket: this version of %s is not supported: the field %v of %s %s; use the version in Thicket's go.mod",
		in.PkgPath(), path, in.Name(), why)
}
