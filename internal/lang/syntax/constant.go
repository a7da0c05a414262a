package syntax

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
)

var (
	decimal      = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	grouped      = regexp.MustCompile(`^[-+]?\d+(_\d+)*(\.\d+(_\d+)*)?([eE][-+]?\d+)?$`)
	decimalComma = regexp.MustCompile(`^[-+]?\d+,\d+\s*(ns|us|ms|s|m|h)?$`)
)

// Bool returns b as a constant.
func Bool(b bool) blob.Value {
	if b {
		return blob.Value{Type: blob.TypeBool, Int: 1}
	}
	return blob.Value{Type: blob.TypeBool}
}

// Int returns n as a constant.
func Int(n int64) blob.Value { return blob.Value{Type: blob.TypeInt, Int: n} }

// Float returns f as a constant. Zero has no sign.
func Float(f float64) blob.Value {
	if f == 0 {
		f = 0
	}
	return blob.Value{Type: blob.TypeFloat, Float: [3]float64{f}}
}

// Duration returns d as a constant.
func Duration(d time.Duration) blob.Value { return blob.Value{Type: blob.TypeDuration, Int: int64(d)} }

// Symbol returns text as a constant.
func Symbol(text string) blob.Value { return blob.Value{Type: blob.TypeSymbol, Text: text} }

// Const returns v as an expression.
func Const(v blob.Value) blob.Expr { return blob.Expr{Op: blob.OpConst, Const: v} }

// Widen returns an int as a float, and any other constant as it is.
func Widen(v blob.Value) blob.Value {
	if v.Type == blob.TypeInt {
		return Float(float64(v.Int))
	}
	return v
}

// Narrow returns a float that is a whole number as an int, and any other constant as it is.
func Narrow(v blob.Value) blob.Value {
	if f := v.Float[0]; v.Type == blob.TypeFloat && f == math.Trunc(f) && math.Abs(f) <= 1<<53 {
		return Int(int64(f))
	}
	return v
}

// Number reads an int or, if it has a point or an exponent, a finite float.
func Number(s string) (blob.Value, bool) {
	s = strings.TrimSpace(s)
	if s == "" || s[0] > '9' {
		return blob.Value{}, false
	}
	if strings.Contains(s, "_") && grouped.MatchString(s) {
		s = strings.ReplaceAll(s, "_", "") // as in an expression
	}
	base := 10
	if strings.ContainsAny(s, "xXob") {
		base = 0
	}
	// The least int is left out, since its negation is none.
	if n, err := strconv.ParseInt(s, base, 64); err == nil && n != math.MinInt64 {
		return Int(n), true
	}
	if !decimal.MatchString(s) {
		return blob.Value{}, false
	}
	f, err := strconv.ParseFloat(s, 64)
	return Float(f), err == nil
}

// ParseDuration reads a duration such as "2s", "2 s" or "1m30s".
func ParseDuration(s string) (time.Duration, error) {
	if _, isNumber := Number(s); isNumber {
		s = strings.TrimSpace(s)
		return 0, fmt.Errorf("the duration %s needs a unit: write %[1]ss or %[1]sms", s)
	}
	d, err := time.ParseDuration(strings.Join(strings.Fields(s), ""))
	if err != nil || d == math.MinInt64 || splitsDigits(s) {
		return 0, misread(s, "a duration such as 2s or 250ms")
	}
	return d, nil
}

// splitsDigits spots "1 5s", which would read as 15s without its blank.
func splitsDigits(s string) bool {
	words := strings.Fields(s)
	for i := 1; i < len(words); i++ {
		if words[i][0] <= '9' && words[i-1][len(words[i-1])-1] <= '9' {
			return true
		}
	}
	return false
}

func misread(s, want string) error {
	if HasDecimalComma(s) {
		return fmt.Errorf("%q has a comma: write a decimal point, as in %s, and no thousands separator", s, strings.Replace(s, ",", ".", 1))
	}
	return fmt.Errorf("want %s, not %.60q", want, s)
}

// HasDecimalComma spots a number or a duration such as "1,5s".
func HasDecimalComma(s string) bool { return decimalComma.MatchString(s) }

// Parse reads text as a constant of a type that is not a vector.
func Parse(s string, t blob.Type) (blob.Value, error) {
	word := strings.ToLower(strings.TrimSpace(s))
	switch t {
	case blob.TypeAuto:
		return Infer(s), nil
	case blob.TypeSymbol:
		return Symbol(s), nil
	case blob.TypeBool:
		yes, no := word == "true" || word == "yes" || word == "on", word == "false" || word == "no" || word == "off"
		if yes || no {
			return Bool(yes), nil
		}
		return blob.Value{}, misread(s, "true or false")
	case blob.TypeInt:
		if v, ok := Number(s); ok && Narrow(v).Type == t {
			return Narrow(v), nil
		}
		return blob.Value{}, misread(s, "a whole number")
	case blob.TypeFloat:
		if v, ok := Number(s); ok {
			return Widen(v), nil
		}
		return blob.Value{}, misread(s, "a number")
	case blob.TypeDuration:
		d, err := ParseDuration(s)
		return Duration(d), err
	case blob.TypeEntity:
		if word == "nil" {
			return blob.Value{Type: t}, nil
		}
		return blob.Value{}, errors.New("the only constant entity is nil")
	}
	if !IsVector(t) {
		return blob.Value{}, fmt.Errorf("there is no %v", t)
	}
	return blob.Value{}, misread(s, fmt.Sprintf("a list of %d numbers", kinds.ValueTypes[t].Floats))
}

// Infer reads text as a bool, a number or a duration, or else as a symbol.
func Infer(s string) blob.Value {
	if strings.EqualFold(s, "true") || strings.EqualFold(s, "false") {
		return Bool(strings.EqualFold(s, "true"))
	}
	if v, ok := Number(s); ok {
		return v
	}
	if s != "" && s[0] <= '9' {
		if d, err := ParseDuration(s); err == nil {
			return Duration(d)
		}
	}
	return Symbol(s)
}

// Plain spells a constant that is no vector as [Parse] reads it.
func Plain(v blob.Value) string {
	switch v.Type {
	case blob.TypeBool:
		return strconv.FormatBool(v.Int != 0)
	case blob.TypeInt:
		return strconv.FormatInt(v.Int, 10)
	case blob.TypeFloat:
		return strconv.FormatFloat(v.Float[0], 'g', -1, 64)
	case blob.TypeDuration:
		s := strings.Replace(time.Duration(v.Int).String(), "µ", "u", 1)
		if strings.HasSuffix(s, "m0s") {
			s = strings.TrimSuffix(s, "0s")
		}
		return s
	case blob.TypeEntity:
		return "nil"
	}
	return v.Text
}

// Axes returns the numbers of a vector, or nil for another constant.
func Axes(v blob.Value) []float64 {
	if !IsVector(v.Type) {
		return nil
	}
	return v.Float[:kinds.ValueTypes[v.Type].Floats]
}

// IsVector says whether a type has axes.
func IsVector(t blob.Type) bool {
	return int(t) < len(kinds.ValueTypes) && kinds.ValueTypes[t].Floats > 1
}

// TypeNames returns the name of every type, indexed by the type.
func TypeNames() []string {
	var names []string
	for _, t := range kinds.ValueTypes {
		names = append(names, t.Name)
	}
	return names
}
