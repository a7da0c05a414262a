package behavior3

import (
	"bytes"
	"encoding/json"
	"iter"
	"math"
	"strconv"
	"strings"
)

// value is a place in JSON that is known to be valid. Unlike a decoded value it
// keeps its offset, and what is never looked at costs no memory.
type value struct {
	text       []byte
	start, end int
}

const separators = " \t\r\n,:"

// valueAt returns the first value at or after offset. At a closing bracket it is empty.
func valueAt(text []byte, offset int) value {
	start := len(text) - len(bytes.TrimLeft(text[offset:], separators))
	end := start
	for depth := 0; end < len(text); end++ {
		switch text[end] {
		case '"':
			for end++; text[end] != '"'; end++ {
				if text[end] == '\\' {
					end++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return value{text, start, end}
			}
		case ' ', '\t', '\r', '\n', ',', ':':
			if depth == 0 {
				return value{text, start, end}
			}
		}
	}
	return value{text, start, end}
}

func (v value) raw() []byte { return v.text[v.start:v.end] }

func (v value) opens(c byte) bool { return v.end > v.start && v.text[v.start] == c }

func (v value) isObject() bool { return v.opens('{') }

func (v value) isArray() bool { return v.opens('[') }

func (v value) isMissing() bool { return v.start == v.end || v.opens('n') }

// items yields the elements of an array.
func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		if v.isArray() {
			for item := valueAt(v.text, v.start+1); item.end > item.start && yield(item); {
				item = valueAt(v.text, item.end)
			}
		}
	}
}

// members yields the keys and values of an object.
func (v value) members() iter.Seq2[value, value] {
	return func(yield func(key, member value) bool) {
		for offset := v.start + 1; v.isObject(); {
			key := valueAt(v.text, offset)
			if key.start == key.end {
				return
			}
			member := valueAt(v.text, key.end)
			if !yield(key, member) {
				return
			}
			offset = member.end
		}
	}
}

// String returns a string's content, "" for null, and any other value as it is written.
func (v value) String() string {
	var text string
	switch raw := v.raw(); {
	case v.isMissing():
	case !v.opens('"'):
		text = string(raw)
	case bytes.IndexByte(raw, '\\') < 0:
		text = string(raw[1 : len(raw)-1])
	default:
		_ = json.Unmarshal(raw, &text) // the text is valid
	}
	return text
}

// number reads a number, quoted or not. One too large for a float is infinite.
func (v value) number() (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(v.String()), 64)
	return n, (err == nil || math.IsInf(n, 0)) && !math.IsNaN(n)
}
