package bind

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// decode sets a Go value from a constant of a leaf's parameters.
func (ts Types) decode(to reflect.Value, from blob.Expr) error {
	t := to.Type()
	if custom, ok := to.Addr().Interface().(encoding.TextUnmarshaler); ok && from.Op == blob.OpConst && t != ts.Symbol {
		return custom.UnmarshalText([]byte(spell(from.Const)))
	}
	switch typ, kind := ts.TypeOf(t), t.Kind(); {
	case kind == reflect.Interface && t.NumMethod() == 0:
		if value := Loose(from); value != nil {
			to.Set(reflect.ValueOf(value))
		}
		return nil
	case from.Op == blob.OpConst && ts.decodeScalar(to, typ, from.Const):
		return nil
	case from.Op == blob.OpList && kind == reflect.Slice:
		to.Set(reflect.MakeSlice(t, len(from.Args), len(from.Args)))
		return ts.decodeItems(from.Args, to.Index)
	case from.Op == blob.OpList && kind == reflect.Array && t.Len() == len(from.Args):
		return ts.decodeItems(from.Args, to.Index)
	case from.Op == blob.OpList && kind == reflect.Struct && len(from.Args) > 1 && len(axesOf(t, 0)) == len(from.Args):
		return ts.decodeItems(from.Args, func(i int) reflect.Value { return to.FieldByName("XYZ"[i : i+1]) })
	case from.Op == blob.OpMap && (kind == reflect.Struct || kind == reflect.Map && t.Key().Kind() == reflect.String):
		return ts.decodeMap(to, from.Args)
	default:
		return fmt.Errorf("got %s, want %s", show(from), expected(typ, t))
	}
}

func (ts Types) decodeItems(items []blob.Expr, at func(int) reflect.Value) error {
	for i, item := range items {
		if err := ts.decode(at(i), item); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

func (ts Types) decodeMap(to reflect.Value, pairs []blob.Expr) error {
	t := to.Type()
	if t.Kind() == reflect.Map {
		to.Set(reflect.MakeMap(t))
	}
	for i := 0; i < len(pairs); i += 2 {
		key := pairs[i].Const.Text
		var err error
		if t.Kind() == reflect.Map {
			item := reflect.New(t.Elem()).Elem()
			err = ts.decode(item, pairs[i+1])
			to.SetMapIndex(reflect.ValueOf(key).Convert(t.Key()), item)
		} else {
			field, missing := findParam(ts.paramsOf(t), key)
			if missing != nil {
				return missing
			}
			err = ts.decode(to.FieldByIndex(field.index), pairs[i+1])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

// decodeScalar goes by the constant's text, since the baker could not know
// which type the leaf wants.
func (ts Types) decodeScalar(to reflect.Value, typ blob.Type, from blob.Value) bool {
	if typ == blob.TypeEntity || from.Type == blob.TypeEntity {
		to.SetZero()
		return typ == from.Type || typ == blob.TypeSymbol
	}
	text := spell(from)
	number := strings.TrimSpace(text)
	var err error
	switch {
	case to.Type() == ts.Symbol:
		to.SetUint(uint64(engine.Intern(text)))
	case typ == blob.TypeSymbol:
		to.SetString(text)
	case typ == blob.TypeBool:
		to.SetBool(strings.EqualFold(number, "true") || number == "1")
		return to.Bool() || strings.EqualFold(number, "false") || number == "0"
	case typ == blob.TypeDuration:
		var d time.Duration
		d, err = time.ParseDuration(strings.ReplaceAll(number, " ", ""))
		to.SetInt(int64(d))
	case typ == blob.TypeFloat:
		var f float64
		f, err = strconv.ParseFloat(number, to.Type().Bits())
		to.SetFloat(f)
	case typ == blob.TypeInt && to.CanInt():
		var n int64
		n, err = strconv.ParseInt(number, 10, to.Type().Bits())
		to.SetInt(n)
	case typ == blob.TypeInt:
		var n uint64
		n, err = strconv.ParseUint(number, 10, to.Type().Bits())
		to.SetUint(n)
	default:
		return false
	}
	return err == nil
}

func expected(typ blob.Type, t reflect.Type) string {
	switch typ {
	case blob.TypeDuration:
		return "a duration with its unit, such as 2s"
	case blob.TypeEntity:
		return "a $variable of type entity"
	case blob.TypeInt:
		return "a whole number that fits " + t.Kind().String()
	case blob.TypeFloat:
		return "a number"
	case blob.TypeBool:
		return "true or false"
	case blob.TypeSymbol:
		return "text"
	}
	return describe(typ, t)
}

func spell(v blob.Value) string { return fmt.Sprint(Loose(blob.Expr{Op: blob.OpConst, Const: v})) }

func show(e blob.Expr) string {
	switch {
	case e.Op == blob.OpList:
		return fmt.Sprintf("a list of %d", len(e.Args))
	case e.Op == blob.OpMap:
		return "a mapping"
	case e.Const.Type == blob.TypeEntity:
		return "nothing"
	case e.Const.Type == blob.TypeSymbol:
		return strconv.Quote(e.Const.Text)
	}
	return spell(e.Const)
}

// Loose returns an argument as plain Go values, and a variable as "$name".
func Loose(e blob.Expr) any {
	switch e.Op {
	case blob.OpVar:
		return "$" + e.Name
	case blob.OpList:
		items := make([]any, len(e.Args))
		for i, item := range e.Args {
			items[i] = Loose(item)
		}
		return items
	case blob.OpMap:
		pairs := map[string]any{}
		for i := 0; i < len(e.Args); i += 2 {
			pairs[e.Args[i].Const.Text] = Loose(e.Args[i+1])
		}
		return pairs
	}
	switch v := e.Const; v.Type {
	case blob.TypeBool:
		return v.Int != 0
	case blob.TypeInt:
		return v.Int
	case blob.TypeFloat:
		return v.Float[0]
	case blob.TypeDuration:
		return time.Duration(v.Int)
	case blob.TypeSymbol:
		return v.Text
	}
	return nil
}

func looseArgs(defaults map[string]any, args []blob.Arg) map[string]any {
	all := map[string]any{}
	maps.Copy(all, defaults)
	for _, arg := range args {
		all[arg.Name] = Loose(arg.Value)
	}
	return all
}

// Parse reads a variable's value from text, as a leaf's parameter has it. A
// vector is a list of texts.
func (ts Types) Parse(typ blob.Type, texts []string) (engine.Storage, error) {
	value := blob.Expr{Op: blob.OpList}
	for _, text := range texts {
		value.Args = append(value.Args, blob.Expr{Op: blob.OpConst, Const: blob.Value{Type: blob.TypeSymbol, Text: text}})
	}
	if len(texts) == 1 {
		value = value.Args[0]
	}
	goTypes := [...]reflect.Type{
		blob.TypeBool: reflect.TypeFor[bool](), blob.TypeInt: reflect.TypeFor[int64](), blob.TypeFloat: reflect.TypeFor[float64](),
		blob.TypeDuration: durationType, blob.TypeEntity: ts.Entity, blob.TypeSymbol: ts.Symbol,
		blob.TypeVec2: reflect.TypeFor[[2]float64](), blob.TypeVec3: reflect.TypeFor[[3]float64](),
	}
	var storage engine.Storage
	err := ts.decode(reflect.NewAt(goTypes[typ], unsafe.Pointer(&storage)).Elem(), value)
	return storage, err
}
