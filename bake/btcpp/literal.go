package btcpp

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
)

func textValue(text string) blob.Value { return blob.Value{Type: blob.TypeSymbol, Text: text} }

func intValue(n int64) blob.Value { return blob.Value{Type: blob.TypeInt, Int: n} }

func boolValue(b bool) blob.Value {
	if b {
		return blob.Value{Type: blob.TypeBool, Int: 1}
	}
	return blob.Value{Type: blob.TypeBool}
}

func isNumber(t blob.Type) bool { return t == blob.TypeInt || t == blob.TypeFloat }

var decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

func parseNumber(text string) (blob.Value, bool) {
	digits, base := text, 10
	if hex, ok := strings.CutPrefix(strings.ToLower(text), "0x"); ok {
		digits, base = hex, 16
	}
	if n, err := strconv.ParseInt(digits, base, 64); err == nil {
		return intValue(n), true
	}
	f, err := strconv.ParseFloat(text, 64)
	return blob.Value{Type: blob.TypeFloat, Float: [3]float64{f}}, err == nil && decimal.MatchString(text)
}

// interpret reads text as the number or the bool that it spells, if any.
func interpret(text string) blob.Value {
	trimmed := strings.TrimSpace(text)
	if number, ok := parseNumber(trimmed); ok && decimal.MatchString(trimmed) {
		return number
	}
	if word := strings.ToLower(trimmed); word == "true" || word == "false" {
		return boolValue(word == "true")
	}
	return textValue(text)
}

// numberIn returns the number that a constant is or spells.
func numberIn(v blob.Value) (number float64, ok bool) {
	v, ok = convert(v, blob.TypeFloat)
	return float64(v.Int) + v.Float[0], ok
}

func isZero(v blob.Value) bool {
	number, _ := numberIn(v)
	return number == 0
}

// convert gives a constant another type, as the blackboard would.
func convert(v blob.Value, to blob.Type) (converted blob.Value, ok bool) {
	if to == blob.TypeSymbol {
		if v.Type != to {
			v = textValue(spell(v))
		}
		return v, true
	}
	if v.Type == blob.TypeSymbol {
		v = interpret(v.Text)
	}
	switch {
	case to == blob.TypeAuto:
		return v, true
	case v.Type == blob.TypeSymbol:
		return v, false
	case to == blob.TypeBool:
		return boolValue(v.Int != 0 || v.Float[0] != 0), true
	case v.Type == blob.TypeBool:
		return intValue(v.Int), true
	case to == blob.TypeInt && v.Type == blob.TypeFloat && math.Abs(v.Float[0]) < 1<<53 && v.Float[0] == math.Trunc(v.Float[0]):
		return intValue(int64(v.Float[0])), true
	}
	return v, true
}

// spell writes a constant as Thicket's expressions do.
func spell(v blob.Value) string {
	switch v.Type {
	case blob.TypeSymbol:
		return strconv.Quote(v.Text)
	case blob.TypeBool:
		return strconv.FormatBool(v.Int != 0)
	case blob.TypeFloat:
		text := strconv.FormatFloat(v.Float[0], 'g', -1, 64)
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	}
	return strconv.FormatInt(v.Int, 10)
}
