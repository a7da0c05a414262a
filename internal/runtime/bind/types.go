package bind

import (
	"fmt"
	"reflect"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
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
func (ts Types) partsOf(t reflect.Type, offset uintptr) (blob.Type, []value.Part) {
	whole := []value.Part{{Offset: offset, Kind: t.Kind()}}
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
func axesOf(t reflect.Type, offset uintptr) (axes []value.Part) {
	switch {
	case t.Kind() == reflect.Array && t.Len() <= 3 && isFloat(t.Elem().Kind()):
		for i := range uintptr(t.Len()) {
			axes = append(axes, value.Part{Offset: offset + i*t.Elem().Size(), Kind: t.Elem().Kind()})
		}
	case t.Kind() == reflect.Struct:
		for _, name := range []string{"X", "Y", "Z"} {
			field, at, ok := fieldOf(t, name)
			if !ok || !isFloat(field.Kind()) {
				break
			}
			axes = append(axes, value.Part{Offset: offset + at, Kind: field.Kind()})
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
	leaf.Memory, leaf.MemoryNames = value.Shape{Size: uint32(t.Size()), Align: uint32(t.Align())}, nil
	if err := ts.addFields(leaf, t, 0, ""); err != nil {
		return fmt.Errorf("its memory of type %s %w", t, err)
	}
	return nil
}

func (ts Types) addFields(leaf *vm.Leaf, t reflect.Type, offset uintptr, name string) (err error) {
	switch class, isNumber := ts.ClassOf(t); {
	case isNumber:
		leaf.MemoryNames = append(leaf.MemoryNames, name)
		leaf.Memory.Fields = append(leaf.Memory.Fields, value.Field{Offset: uint32(offset), Size: uint8(t.Size()), Class: class})
	case t.Kind() == reflect.Array:
		for i := 0; i < t.Len() && err == nil; i++ {
			err = ts.addFields(leaf, t.Elem(), offset+uintptr(i)*t.Elem().Size(), name)
		}
	case t.Kind() == reflect.Struct:
		for i := 0; i < t.NumField() && err == nil; i++ {
			err = ts.addFields(leaf, t.Field(i).Type, offset+t.Field(i).Offset, name+"."+t.Field(i).Name)
		}
	default:
		err = fmt.Errorf("holds a %s, but may hold only numbers, bools, entities and symbols", t)
	}
	return err
}

// ClassOf returns how a save stores a value of a type, if that is one number.
func (ts Types) ClassOf(t reflect.Type) (_ value.Class, isNumber bool) {
	switch kind := t.Kind(); {
	case t == ts.Entity:
		return value.EntityClass, true
	case t == ts.Symbol:
		return value.SymbolClass, true
	case kind == reflect.Bool:
		return value.Bool, true
	case kind >= reflect.Int && kind <= reflect.Int64:
		return value.Signed, true
	case kind == reflect.Float32:
		return value.Float32, true
	case kind == reflect.Float64:
		return value.Float64, true
	default:
		return value.Unsigned, kind >= reflect.Uint && kind <= reflect.Uint64
	}
}
