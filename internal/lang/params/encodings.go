package params

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Other programs write lists and structs as text, and only the leaf's type
// tells such text from any other.

const (
	// ClassKey holds the C# class of a [SerializeReference] object.
	ClassKey = "_type"
	// PackedKey wraps a number of Unity's that may be an array of ints in hex.
	PackedKey = "_packed"
	// maskKey holds the number of Unity's LayerMask.
	maskKey = "m_Bits"
)

// isBookkeeping says that a struct need not have a field for a key.
func isBookkeeping(key string) bool {
	return key == ClassKey || key == "__type" || key == "serializedVersion"
}

var packedDigits = regexp.MustCompile(`^[1-9]\d{5}00(\d{6}00)?$`)

// MayBePacked says whether text reads both as a number and as small ints in hex.
func MayBePacked(text string) bool { return packedDigits.MatchString(text) }

// unwrap returns the number in a mapping that stands for one.
func unwrap(e blob.Expr) blob.Expr {
	if e.Op != blob.OpMap || len(e.Args) == 0 {
		return e
	}
	key := e.Args[0].Const.Text
	if (key == PackedKey || key == maskKey) && (len(e.Args) == 2 || len(e.Args) == 4 && isBookkeeping(e.Args[2].Const.Text)) {
		return e.Args[1]
	}
	return e
}

// IsWrapped says whether a mapping stands for a number.
func IsWrapped(e blob.Expr) bool { return unwrap(e).Op != e.Op }

// unpack reads the hex in which Unity saves an array of ints or bools, low byte first.
func unpack(e blob.Expr, element reflect.Type) (list blob.Expr, ok bool) {
	kind, size := element.Kind(), int(element.Size())
	if kind == reflect.Int || kind == reflect.Uint {
		size = 4 // as in C#
	}
	digits := e.Const.Text
	if inner := unwrap(e); e.Op == blob.OpMap && inner.Op == blob.OpConst && e.Args[0].Const.Text == PackedKey {
		digits = spell(inner.Const)
	}
	data, err := hex.DecodeString(digits)
	if kind < reflect.Bool || kind > reflect.Uint64 || err != nil || len(data) == 0 || len(data)%size != 0 {
		return e, false
	}
	list.Op = blob.OpList
	for word := range slices.Chunk(data, size) {
		var bits uint64
		for i, b := range word {
			bits |= uint64(b) << (8 * i)
		}
		text := strconv.FormatUint(bits, 10)
		if unused := 64 - 8*size; kind >= reflect.Int && kind <= reflect.Int64 {
			text = strconv.FormatInt(int64(bits<<unused)>>unused, 10)
		}
		list.Args = append(list.Args, syntax.Const(syntax.Symbol(text)))
	}
	return list, true
}

// decodeText reads a list or a struct from the text of BehaviorTree.CPP: items
// between semicolons, or JSON.
func (d Decoder) decodeText(to reflect.Value, from blob.Value) error {
	t, text := to.Type(), strings.TrimSpace(spell(from))
	source, isJSON := strings.CutPrefix(text, "json:")
	switch {
	case isNothing(syntax.Const(from)):
		to.SetZero()
		return nil
	case isJSON || (text != "" && strings.ContainsAny(text[:1], "[{") && json.Valid([]byte(text))):
		parsed, err := parseJSON(source)
		if err != nil {
			return fmt.Errorf("%.80q is not valid JSON: %w", source, err)
		}
		if parsed.Op != blob.OpConst {
			return d.Decode(to, parsed)
		}
	case strings.Contains(text, ";") || d.takesLoneItem(t, from):
		list := blob.Expr{Op: blob.OpList}
		for item := range strings.SplitSeq(strings.TrimSuffix(spell(from), ";"), ";") {
			list.Args = append(list.Args, syntax.Const(syntax.Symbol(item)))
		}
		return d.Decode(to, list)
	}
	return d.mismatch(syntax.Const(from), t)
}

// takesLoneItem says whether a constant is a list of one. For bytes and shorts,
// 10 may as well be Unity's hex for 16.
func (d Decoder) takesLoneItem(t reflect.Type, from blob.Value) bool {
	if t.Kind() != reflect.Slice || d.scalarType(t.Elem()) == blob.TypeAuto && !d.DecodesItself(t.Elem()) {
		return false
	}
	size := int(t.Elem().Size())
	return from.Type != blob.TypeInt || d.scalarType(t.Elem()) != blob.TypeInt || size > 2 || len(spell(from))%(2*size) != 0
}

func parseJSON(text string) (blob.Expr, error) {
	var value any
	if !json.Valid([]byte(text)) {
		return blob.Expr{}, json.Unmarshal([]byte(text), &value)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return fromJSON(value), err
}

func fromJSON(value any) blob.Expr {
	switch v := value.(type) {
	case []any:
		list := blob.Expr{Op: blob.OpList}
		for _, item := range v {
			list.Args = append(list.Args, fromJSON(item))
		}
		return list
	case map[string]any:
		pairs := blob.Expr{Op: blob.OpMap}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			pairs.Args = append(pairs.Args, syntax.Const(syntax.Symbol(key)), fromJSON(v[key]))
		}
		return pairs
	case json.Number:
		if number, ok := syntax.Number(v.String()); ok && (number.Type == blob.TypeInt || strings.ContainsAny(v.String(), ".eE")) {
			return syntax.Const(number)
		}
		return syntax.Const(syntax.Symbol(v.String()))
	case string:
		return syntax.Const(syntax.Symbol(v))
	case bool:
		return syntax.Const(syntax.Bool(v))
	}
	return syntax.Const(blob.Value{Type: blob.TypeEntity})
}
