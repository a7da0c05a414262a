// Package params turns the values of a tree into the Go values of a leaf's
// parameters. Adding a tree and checking it against a list of leaves both use
// it, so they agree.
package params

import (
	"encoding"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Decoder knows the types and names that are the game's.
type Decoder struct {
	Entity, Symbol reflect.Type
	// Intern returns the number of a Symbol.
	Intern func(text string) uint64
	// Number, if set, returns what a word stands for among the game's enums.
	Number func(word string) (int64, error)
}

var durationType = reflect.TypeFor[time.Duration]()

// Decode sets a Go value from a constant, or a list or a mapping of them.
func (d Decoder) Decode(to reflect.Value, from blob.Expr) error {
	if IsOptional(from) {
		d.offer(to, from.Args[1])
		return nil
	}
	t, kind := to.Type(), to.Kind()
	if d.isList(t) {
		if list, ok := unpack(from, t.Elem()); ok {
			from = list
		}
	}
	if kind != reflect.Map && (kind != reflect.Struct || d.DecodesItself(t)) {
		from = unwrap(from)
	}
	switch {
	case from.Op == blob.OpConst && d.DecodesItself(t):
		return to.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(spell(from.Const)))
	case kind == reflect.Interface && t.NumMethod() == 0:
		if value := Plain(from); value != nil {
			to.Set(reflect.ValueOf(value))
		}
		return nil
	case from.Op == blob.OpConst && d.scalarType(t) != blob.TypeAuto:
		return d.decodeScalar(to, from.Const)
	case kind == reflect.Pointer:
		to.Set(reflect.New(t.Elem()))
		return d.decodePointee(to, from)
	case from.Op == blob.OpConst:
		return d.decodeText(to, from.Const)
	case from.Op == blob.OpList && kind == reflect.Slice:
		to.Set(reflect.MakeSlice(t, len(from.Args), len(from.Args)))
		return d.decodeItems(from.Args, to.Index)
	case from.Op == blob.OpList && kind == reflect.Array && t.Len() == len(from.Args):
		return d.decodeItems(from.Args, to.Index)
	case from.Op == blob.OpList && kind == reflect.Struct:
		if fields := inOrder(t, len(from.Args)); fields != nil {
			return d.decodeItems(from.Args, func(i int) reflect.Value { return to.FieldByIndex(fields[i].Index) })
		}
	case from.Op == blob.OpMap && kind == reflect.Struct && t != d.Entity:
		return d.decodeStruct(to, from.Args)
	case from.Op == blob.OpMap && kind == reflect.Map && t.Key().Kind() == reflect.String:
		return d.decodeMap(to, from.Args)
	}
	return d.mismatch(from, t)
}

// decodePointee refuses a pointer to a pointer, which might be one to itself.
func (d Decoder) decodePointee(pointer reflect.Value, from blob.Expr) error {
	if pointer.Elem().Kind() == reflect.Pointer {
		return d.mismatch(from, pointer.Type())
	}
	if isNothing(from) {
		pointer.SetZero()
		return nil
	}
	return d.Decode(pointer.Elem(), from)
}

// DecodesItself says whether a type has an UnmarshalText method that counts.
func (d Decoder) DecodesItself(t reflect.Type) bool {
	return t != d.Symbol && reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func (d Decoder) isList(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && !d.DecodesItself(t)
}

// scalarType returns the variable type of a Go type that is one value, or else auto.
func (d Decoder) scalarType(t reflect.Type) blob.Type {
	switch kind := t.Kind(); {
	case t == d.Entity:
		return blob.TypeEntity
	case t == durationType:
		return blob.TypeDuration
	case t == d.Symbol, kind == reflect.String:
		return blob.TypeSymbol
	case kind == reflect.Bool:
		return blob.TypeBool
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return blob.TypeInt
	case kind == reflect.Float32, kind == reflect.Float64:
		return blob.TypeFloat
	}
	return blob.TypeAuto
}

func (d Decoder) decodeItems(items []blob.Expr, at func(int) reflect.Value) error {
	for i, item := range items {
		if err := d.Decode(at(i), item); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

func (d Decoder) decodeMap(to reflect.Value, pairs []blob.Expr) error {
	t := to.Type()
	to.Set(reflect.MakeMap(t))
	for i := 0; i < len(pairs); i += 2 {
		key, item := pairs[i].Const.Text, reflect.New(t.Elem()).Elem()
		if err := d.Decode(item, pairs[i+1]); err == nil {
			to.SetMapIndex(reflect.ValueOf(key).Convert(t.Key()), item)
		} else if !isBookkeeping(key) {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func (d Decoder) decodeStruct(to reflect.Value, pairs []blob.Expr) error {
	fields := Fields(to.Type())
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	for i := 0; i < len(pairs); i += 2 {
		key := pairs[i].Const.Text
		found, err := Find(names, key)
		if err == nil {
			if err = d.Decode(to.FieldByIndex(fields[found].Index), pairs[i+1]); err != nil {
				err = fmt.Errorf("%s: %w", key, err)
			}
		}
		if err != nil && !isBookkeeping(key) && !IsOptional(pairs[i+1]) {
			return err
		}
	}
	return nil
}

// decodeScalar goes by the constant's text, since the baker could not know
// which type the leaf wants.
func (d Decoder) decodeScalar(to reflect.Value, from blob.Value) error {
	typ, text := d.scalarType(to.Type()), spell(from)
	fits := true
	switch {
	case typ == blob.TypeEntity || from.Type == blob.TypeEntity:
		to.SetZero()
		fits = typ == from.Type || typ == blob.TypeSymbol
	case to.Type() == d.Symbol:
		to.SetUint(d.Intern(text))
	case typ == blob.TypeSymbol:
		to.SetString(text)
	case typ == blob.TypeBool:
		text = strings.TrimSpace(text)
		v, err := syntax.Parse(text, typ)
		to.SetBool(v.Int != 0 || text == "1")
		fits = err == nil || text == "0" || text == "1"
	case typ == blob.TypeDuration:
		duration, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		to.SetInt(int64(duration))
		fits = err == nil
	case typ == blob.TypeFloat:
		f, err := strconv.ParseFloat(strings.TrimSpace(text), to.Type().Bits())
		to.SetFloat(f)
		fits = err == nil
	default:
		fits = d.decodeInteger(to, strings.TrimSpace(text))
	}
	if !fits {
		return d.mismatch(syntax.Const(from), to.Type())
	}
	return nil
}

func (d Decoder) decodeInteger(to reflect.Value, text string) (fits bool) {
	if v, err := syntax.Parse(text, blob.TypeInt); err == nil {
		text = syntax.Plain(v)
	} else if d.Number != nil {
		if n, err := d.Number(text); err == nil {
			text = strconv.FormatInt(n, 10)
		}
	}
	if to.CanInt() {
		n, err := strconv.ParseInt(text, 10, to.Type().Bits())
		to.SetInt(n)
		return err == nil
	}
	n, err := strconv.ParseUint(text, 10, to.Type().Bits())
	to.SetUint(n)
	return err == nil
}

func (d Decoder) mismatch(from blob.Expr, t reflect.Type) error {
	want := d.describe(t)
	switch d.scalarType(t) {
	case blob.TypeDuration:
		want = "a duration with its unit, such as 2s"
	case blob.TypeEntity:
		want = "a $variable of type entity"
	case blob.TypeInt:
		want = "a whole number that fits " + t.Kind().String()
	case blob.TypeFloat:
		want = "a number"
	case blob.TypeBool:
		want = "true or false"
	case blob.TypeSymbol:
		want = "text"
	}
	return fmt.Errorf("got %s, want %s", show(from), want)
}

// describe names a Go type in a message.
func (d Decoder) describe(t reflect.Type) string {
	if typ := d.TypeOf(t); typ != blob.TypeAuto {
		return typ.String()
	}
	if t.Kind() == reflect.Struct && !d.DecodesItself(t) {
		var names []string
		for _, f := range Fields(t) {
			names = append(names, f.Name)
		}
		return strings.TrimSpace(t.Name() + " {" + strings.Join(names, ", ") + "}")
	}
	if t.Name() == "" && t.Kind() == reflect.Slice {
		return "[]" + d.describe(t.Elem())
	}
	return t.String()
}

func isNothing(e blob.Expr) bool {
	return e.Op == blob.OpConst && (e.Const.Type == blob.TypeEntity || e.Const == syntax.Symbol(""))
}

func spell(v blob.Value) string { return fmt.Sprint(Plain(syntax.Const(v))) }

func show(e blob.Expr) string {
	switch {
	case e.Op == blob.OpList:
		return fmt.Sprintf("a list of %d", len(e.Args))
	case e.Op == blob.OpMap:
		return "a mapping"
	case e.Const.Type == blob.TypeEntity:
		return "nothing"
	case e.Const.Type == blob.TypeSymbol:
		return fmt.Sprintf("%.80q", e.Const.Text)
	}
	return spell(e.Const)
}

// Spellings returns the folded names that a key matches, best first. Unity's prefix "m_" may be left out.
func Spellings(key string) []string {
	return []string{suggest.Fold(key), suggest.Fold(strings.TrimPrefix(key, "m_"))}
}

// Find returns the index of the name that a key matches.
func Find(names []string, key string) (int, error) {
	for _, spelling := range Spellings(key) {
		for i, name := range names {
			if suggest.Fold(name) == spelling {
				return i, nil
			}
		}
	}
	return 0, fmt.Errorf("there is no parameter %q%s", key, suggest.Hint(key, names))
}

// Plain returns an argument as plain Go values, and a variable as "$name".
func Plain(e blob.Expr) any {
	if IsOptional(e) {
		e = e.Args[1]
	} else if len(e.Args) == 2 && e.Args[0].Const.Text == PackedKey {
		e = unwrap(e)
	}
	switch e.Op {
	case blob.OpVar:
		return "$" + e.Name
	case blob.OpList:
		items := make([]any, len(e.Args))
		for i, item := range e.Args {
			items[i] = Plain(item)
		}
		return items
	case blob.OpMap:
		pairs := map[string]any{}
		for i := 0; i < len(e.Args); i += 2 {
			pairs[e.Args[i].Const.Text] = Plain(e.Args[i+1])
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
