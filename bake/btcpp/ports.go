package btcpp

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

func isPort(a attribute) bool {
	first, _ := utf8.DecodeRuneInString(a.name)
	return unicode.IsLetter(first) && a.name != "ID" && a.name != "name"
}

func ports(e *element) []attribute {
	return slices.DeleteFunc(slices.Clone(e.attrs), func(a attribute) bool { return !isPort(a) })
}

// port returns the first of the named attributes that has a value.
func port(e *element, names ...string) (attribute, bool) {
	for _, name := range names {
		if a, _ := e.attr(name); strings.TrimSpace(a.value) != "" {
			return a, true
		}
	}
	return attribute{name: names[0], pos: e.pos}, false
}

// key returns the blackboard key that a port's value points to, if it does.
func (l *lowering) key(a attribute) (string, bool) {
	text := strings.TrimSpace(a.value)
	if text == "=" || text == "{=}" {
		return a.name, true
	}
	if l.format3() {
		text = strings.TrimPrefix(text, "$")
	}
	if len(text) < len("{k}") || text[0] != '{' || text[len(text)-1] != '}' {
		return "", false
	}
	key := text[1 : len(text)-1]
	return key, !strings.ContainsAny(key, `"{}`) // else it is JSON
}

// operand returns a port's value as a term of a script.
func (l *lowering) operand(a attribute) *term {
	if key, ok := l.key(a); ok {
		l.entry(key)
		return &term{name: key}
	}
	return &term{value: textValue(a.value), port: true}
}

// targetKey returns the entry that a port names, with or without braces.
func (l *lowering) targetKey(e *element, name string) string {
	a, given := port(e, name)
	if key, ok := l.key(a); ok {
		return key
	}
	if !given {
		l.warn(e.pos, `%s has no %s; the entry "_" stands in for it`, e.tag, name)
		return "_"
	}
	return a.value
}

// constant returns a port's text as a value for a variable of the given type.
func (l *lowering) constant(a attribute, typ blob.Type) any {
	v, ok := convert(textValue(a.value), typ)
	if !ok {
		l.refuse(a.pos, "%s=%q is text, but the entry is used as a %s", a.name, a.value, typ)
	}
	switch v.Type {
	case blob.TypeBool:
		return v.Int != 0
	case blob.TypeInt:
		return v.Int
	case blob.TypeFloat:
		return v.Float[0]
	}
	return bake.Text(v.Text)
}

// count is the value of an integer port: a constant, or else an entry.
type count struct {
	n     int64
	entry string
}

func (c count) value() any {
	if c.entry != "" {
		return bake.Var(c.entry)
	}
	return c.n
}

func (c count) within(least, most int64) bool { return c.entry == "" && least <= c.n && c.n <= most }

var leadingInteger = regexp.MustCompile(`^[-+]?\d+`)

// required reads an integer port that has no default.
func (l *lowering) required(e *element, name string) count {
	if _, given := port(e, name); !given {
		node, _ := typeOf(e)
		l.refuse(e.pos, "%s needs a value for %s", node, name)
	}
	return l.integer(e, 1, name)
}

func (l *lowering) integer(e *element, otherwise int64, names ...string) count {
	a, given := port(e, names...)
	if !given {
		return count{n: otherwise}
	}
	if key, ok := l.key(a); ok {
		entry := l.record(counts, a, l.entry(key).note(isWhole|declared))
		if entry.typ() == blob.TypeSymbol {
			l.refuse(a.pos, "%s=%q needs a number, but the entry is used as text too", a.name, a.value)
		}
		return count{entry: entry.name}
	}
	text := strings.TrimSpace(a.value)
	digits := leadingInteger.FindString(text)
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || n > math.MaxUint32 || n < math.MinInt32 {
		l.refuse(a.pos, "%s=%q must be a whole number of 32 bits, or a {key}", a.name, a.value)
		return count{n: otherwise}
	}
	if digits != text {
		l.warn(a.pos, "%s=%q is read as %d, as BehaviorTree.CPP reads it", a.name, a.value, n)
	}
	return count{n: n}
}

// timed builds a node from a port in milliseconds. An entry is first converted
// to a duration by formula, in which %s stands for it.
func (l *lowering) timed(ms count, formula string, build func(duration any) *bake.Node) *bake.Node {
	if ms.entry == "" {
		if ms.n < 0 {
			return l.refuse(l.at, "a time of %d ms is negative", ms.n)
		}
		return build(time.Duration(ms.n) * time.Millisecond)
	}
	duration := l.helper("duration", blob.TypeDuration)
	return all(set(duration, fmt.Sprintf(formula, bake.Var(ms.entry))), build(bake.Var(duration)))
}

// flag reads a boolean port that must be a constant.
func (l *lowering) flag(e *element, name string, otherwise bool) bool {
	a, given := port(e, name)
	if !given {
		return otherwise
	}
	v, ok := convert(textValue(a.value), blob.TypeBool)
	if !ok {
		l.refuse(a.pos, "%s=%q must be true or false", a.name, a.value)
	}
	return v.Int != 0
}

const (
	running = "running"
	skipped = "skipped"
)

// status reads a port that names a result.
func status(e *element, name, otherwise string) (result string, ok bool) {
	a, given := port(e, name)
	if !given {
		return otherwise, true
	}
	word := strings.ToLower(strings.TrimSpace(a.value))
	return word, slices.Contains([]string{success, failure, running, skipped}, word)
}

func (l *lowering) status(e *element, name, otherwise string) string {
	result, ok := status(e, name, otherwise)
	if ok {
		return result
	}
	a, _ := e.attr(name)
	if n, err := strconv.Atoi(result); err == nil && n >= 1 && n <= 3 {
		// Some tools write the numbers of the C++ enum.
		result = []string{running, success, failure}[n-1]
		l.warn(a.pos, "%s=%q is read as %s, which has that number in NodeStatus", name, a.value, strings.ToUpper(result))
		return result
	}
	l.refuse(a.pos, "%s=%q must be SUCCESS, FAILURE, RUNNING or SKIPPED", name, a.value)
	return otherwise
}
