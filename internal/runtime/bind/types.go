package bind

import (
	"fmt"
	"reflect"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Types maps Go types to those of a tree. It holds the two that differ between
// the ECSs' public packages.
type Types struct{ Entity, Symbol reflect.Type }

var durationType = reflect.TypeFor[time.Duration]()

// TypeOf returns the tree's type for a Go type, or TypeAuto if there is none.
func (ts Types) TypeOf(t reflect.Type) blob.Type {
	typ, _ := ts.partsOf(t, 0)
	return typ
}

// partsOf is TypeOf, and also locates the numbers of a value at offset.
func (ts Types) partsOf(t reflect.Type, offset uintptr) (blob.Type, []vm.Part) {
	whole := []vm.Part{{Offset: offset, Kind: t.Kind()}}
	switch kind := t.Kind(); {
	case t == ts.Entity:
		return blob.TypeEntity, whole
	case t == durationType:
		return blob.TypeDuration, whole
	case t == ts.Symbol, kind == reflect.String:
		return blob.TypeSymbol, whole
	case kind == reflect.Bool:
		return blob.TypeBool, whole
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return blob.TypeInt, whole
	case isFloat(kind):
		return blob.TypeFloat, whole
	}
	switch axes := axesOf(t, offset); len(axes) {
	case 2:
		return blob.TypeVec2, axes
	case 3:
		return blob.TypeVec3, axes
	}
	return blob.TypeAuto, nil
}

func isFloat(kind reflect.Kind) bool { return kind == reflect.Float32 || kind == reflect.Float64 }

// axesOf returns the floats of a short array, or a struct's X, Y and Z.
func axesOf(t reflect.Type, offset uintptr) (axes []vm.Part) {
	switch {
	case t.Kind() == reflect.Array && t.Len() <= 3 && isFloat(t.Elem().Kind()):
		for i := range uintptr(t.Len()) {
			axes = append(axes, vm.Part{Offset: offset + i*t.Elem().Size(), Kind: t.Elem().Kind()})
		}
	case t.Kind() == reflect.Struct:
		for _, name := range []string{"X", "Y", "Z"} {
			field, at, ok := fieldOf(t, name)
			if !ok || !isFloat(field.Kind()) {
				break
			}
			axes = append(axes, vm.Part{Offset: offset + at, Kind: field.Kind()})
		}
	}
	return axes
}

// fieldOf finds an exported field, also one promoted from an embedded struct.
func fieldOf(t reflect.Type, name string) (_ reflect.Type, offset uintptr, ok bool) {
	field, found := t.FieldByName(name)
	if !found || !field.IsExported() {
		return nil, 0, false
	}
	for _, i := range field.Index {
		if t.Kind() != reflect.Struct {
			return nil, 0, false
		}
		offset, t = offset+t.Field(i).Offset, t.Field(i).Type
	}
	return t, offset, true
}

// describeMemory gives a leaf its memory, which saves must be able to carry.
func (ts Types) describeMemory(leaf *vm.Leaf, t reflect.Type) error {
	leaf.Memory, leaf.MemoryNames = vm.Shape{Size: uint32(t.Size()), Align: uint32(t.Align())}, nil
	if err := ts.addFields(leaf, t, 0, ""); err != nil {
		return fmt.Errorf("its memory of type %s %w", t, err)
	}
	return nil
}

func (ts Types) addFields(leaf *vm.Leaf, t reflect.Type, offset uintptr, name string) error {
	class := vm.Unsigned
	switch kind := t.Kind(); {
	case t == ts.Entity:
		class = vm.EntityClass
	case t == ts.Symbol:
		class = vm.SymbolClass
	case kind == reflect.Bool:
		class = vm.Bool
	case kind >= reflect.Int && kind <= reflect.Int64:
		class = vm.Signed
	case kind == reflect.Float32:
		class = vm.Float32
	case kind == reflect.Float64:
		class = vm.Float64
	case kind == reflect.Array:
		for i := range uintptr(t.Len()) {
			if err := ts.addFields(leaf, t.Elem(), offset+i*t.Elem().Size(), name); err != nil {
				return err
			}
		}
		return nil
	case kind == reflect.Struct:
		for field := range t.Fields() {
			if err := ts.addFields(leaf, field.Type, offset+field.Offset, name+"."+field.Name); err != nil {
				return err
			}
		}
		return nil
	case kind < reflect.Uint || kind > reflect.Uint64:
		return fmt.Errorf("holds a %s, but may hold only numbers, bools, entities and symbols", t)
	}
	leaf.MemoryNames = append(leaf.MemoryNames, name)
	leaf.Memory.Fields = append(leaf.Memory.Fields, vm.Field{Offset: uint32(offset), Size: uint8(t.Size()), Class: class})
	return nil
}
