package params

import (
	"reflect"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
)

// Field is an exported field of a struct, as trees name it.
type Field struct {
	Name  string
	Index []int
	Type  reflect.Type
	// Out says that the leaf writes the field.
	Out    bool
	goName string
}

// Fields returns the fields of a struct that a tree can set, promoted ones too.
func Fields(t reflect.Type) (fields []Field) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, f := range reflect.VisibleFields(t) {
		name, option, _ := strings.Cut(f.Tag.Get("bt"), ",")
		if !f.IsExported() || behindPointer(t, f.Index) || name == "-" || f.Anonymous && f.Type.Kind() == reflect.Struct {
			continue
		}
		if name == "" {
			name = snakeCase(f.Name)
		}
		fields = append(fields, Field{Name: name, Index: f.Index, Type: f.Type, Out: option == "out", goName: f.Name})
	}
	return fields
}

func behindPointer(t reflect.Type, index []int) bool {
	for _, i := range index {
		if t.Kind() != reflect.Struct {
			return true
		}
		t = t.Field(i).Type
	}
	return false
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, c := range name {
		if i > 0 && c >= 'A' && c <= 'Z' && name[i-1] >= 'a' && name[i-1] <= 'z' {
			out.WriteByte('_')
		}
		out.WriteRune(c)
	}
	return strings.ToLower(out.String())
}

// axes returns a struct's floats X, Y and Z, as far as it has them.
func axes(fields []Field) (found []Field) {
	for _, name := range []string{"X", "Y", "Z"} {
		i := slices.IndexFunc(fields, func(f Field) bool { return f.goName == name })
		if i < 0 || !isFloat(fields[i].Type) {
			break
		}
		found = append(found, fields[i])
	}
	return found
}

func isFloat(t reflect.Type) bool { return t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64 }

// inOrder returns the fields that a list of n fills: the axes of a vector, or else all. It is nil if neither are n.
func inOrder(t reflect.Type, n int) []Field {
	fields := Fields(t)
	for _, candidates := range [][]Field{axes(fields), fields} {
		if n > 1 && len(candidates) == n {
			return candidates
		}
	}
	return nil
}

// TypeOf returns the variable type of a Go type, or auto if there is none.
func (d Decoder) TypeOf(t reflect.Type) blob.Type {
	typ, n := d.scalarType(t), len(axes(Fields(t)))
	if t.Kind() == reflect.Array && isFloat(t.Elem()) {
		n = t.Len()
	}
	if typ == blob.TypeAuto && (n == 2 || n == 3) {
		return blob.TypeVec2 + blob.Type(n-2)
	}
	return typ
}
