package bake

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Var returns a reference to the variable of any name, for use as a value or
// inside an expression: "$prey", or "${last prey}".
func Var(name string) string { return syntax.Var(name) }

// Text returns a value that stands for text, even if that starts with "$". It
// is not for expressions, where text stands in quotes.
func Text(text string) string { return syntax.Escape(text) }

// reference returns the variable that an authored value names, if it names one.
func reference(value any) (name string, ok bool) {
	if v := reflect.ValueOf(value); v.Kind() == reflect.String {
		return syntax.WholeVar(v.String())
	}
	return "", false
}

// scalar reads an authored value that is neither a list nor a map. A string
// gives a symbol, and nil gives no entity.
func scalar(value any) (blob.Value, error) {
	if d, ok := value.(time.Duration); ok {
		return syntax.Duration(d), nil
	}
	switch v := reflect.ValueOf(value); {
	case value == nil:
		return blob.Value{Type: blob.TypeEntity}, nil
	case v.Kind() == reflect.String && !utf8.ValidString(v.String()):
		return blob.Value{}, errors.New("the text is not UTF-8")
	case v.Kind() == reflect.String:
		return syntax.Symbol(syntax.Unescape(v.String())), nil
	case v.Kind() == reflect.Bool:
		return syntax.Bool(v.Bool()), nil
	case v.CanInt() && v.Int() != math.MinInt64:
		return syntax.Int(v.Int()), nil
	case v.CanUint() && v.Uint() <= math.MaxInt64:
		return syntax.Int(int64(v.Uint())), nil
	case v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		// Going through text makes float32(0.1) the 0.1 of a file.
		f, err := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()), 64)
		return syntax.Float(f), err
	case v.CanInt() || v.CanUint() || v.CanFloat():
		return blob.Value{}, fmt.Errorf("the number %v is out of range", value)
	case isList(v):
		return blob.Value{}, errors.New("want a single value, not a list")
	case v.Kind() == reflect.Map:
		return blob.Value{}, errors.New("want a single value, not a mapping")
	}
	return blob.Value{}, fmt.Errorf("a %T cannot stand in a tree", value)
}

func isList(v reflect.Value) bool { return v.Kind() == reflect.Slice || v.Kind() == reflect.Array }

// items returns the elements of an authored list.
func items(value any) ([]any, bool) {
	if list, ok := value.([]any); ok {
		return list, true
	}
	v := reflect.ValueOf(value)
	if !isList(v) {
		return nil, false
	}
	list := make([]any, v.Len())
	for i := range list {
		list[i] = v.Index(i).Interface()
	}
	return list, true
}

// entries returns the entries of an authored map.
func entries(value any) ([]Field, bool) {
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Map || v.Type().Key().Kind() != reflect.String {
		return nil, false
	}
	fields := make([]Field, 0, v.Len())
	for key, item := range v.Seq2() {
		fields = append(fields, Field{Name: key.String(), Value: item.Interface()})
	}
	return sortedFields(fields), true
}

// text reads a name.
func text(value any) (string, error) {
	v, err := scalar(value)
	if err == nil && (value == nil || syntax.Plain(v) == "") {
		err = errors.New("the name is missing")
	}
	return syntax.Plain(v), err
}

// constant reads an authored value as a constant of type t, or with
// [blob.TypeAuto], of the type that it looks like.
func constant(value any, t blob.Type) (blob.Value, error) {
	if name, ok := reference(value); ok {
		return blob.Value{}, fmt.Errorf("want a constant, not the variable %s", Var(name))
	}
	if list, ok := items(value); ok && (t == blob.TypeAuto || syntax.IsVector(t)) {
		return vector(list, t)
	}
	v, err := scalar(value)
	switch {
	case err != nil, v.Type == t, t == blob.TypeAuto && v.Type != blob.TypeSymbol:
		return v, err
	case value == nil:
		return v, errors.New("the value is missing")
	}
	return syntax.Parse(syntax.Plain(v), t)
}

func vector(list []any, want blob.Type) (blob.Value, error) {
	v := blob.Value{Type: blob.TypeVec2}
	if len(list) == 3 {
		v.Type = blob.TypeVec3
	}
	if len(list) != 2 && len(list) != 3 || !want.Accepts(v.Type) {
		return v, fmt.Errorf("a list of %d is not a %s", len(list), strings.Replace(want.String(), "auto", "vector", 1))
	}
	for i, item := range list {
		axis, err := constant(item, blob.TypeFloat)
		if err != nil {
			return v, err
		}
		v.Float[i] = axis.Float[0]
	}
	return v, nil
}

// parameterConstant gives all spellings of a leaf's parameter one form, so that
// they hash alike.
func parameterConstant(v blob.Value) blob.Expr {
	if axes := syntax.Axes(v); axes != nil {
		list := blob.Expr{Op: blob.OpList}
		for _, f := range axes {
			list.Args = append(list.Args, parameterConstant(syntax.Float(f)))
		}
		return list
	}
	v = canonical(v)
	if v.Type == blob.TypeDuration {
		v = syntax.Symbol(syntax.Plain(v))
	}
	return syntax.Const(v)
}

// canonical gives a constant whose type only the game knows the type that it
// looks like. Text stays text unless the conversion loses nothing.
func canonical(v blob.Value) blob.Value {
	if v.Type == blob.TypeSymbol {
		if meant := syntax.Narrow(syntax.Infer(v.Text)); syntax.Plain(meant) == v.Text {
			return meant
		}
	}
	return syntax.Narrow(v)
}
