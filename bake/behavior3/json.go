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

func wholeValue(text []byte) value {
	const blanks = " \t\r\n"
	return value{text, len(text) - len(bytes.TrimLeft(text, blanks)), len(bytes.TrimRight(text, blanks))}
}

// parts yields what lies between the brackets of v: items, or keys and members in turn.
func (v value) parts(yield func(value) bool) {
	decoder := json.NewDecoder(bytes.NewReader(v.raw()))
	_, err := decoder.Token()
	var raw json.RawMessage
	for isKey := v.isObject(); err == nil && decoder.More(); isKey = v.isObject() && !isKey {
		start := v.start + int(decoder.InputOffset())
		if isKey {
			_, err = decoder.Token()
		} else {
			err = decoder.Decode(&raw)
		}
		end := v.start + int(decoder.InputOffset())
		if !yield(value{v.text, end - len(bytes.TrimLeft(v.text[start:end], " \t\r\n,:")), end}) {
			return
		}
	}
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
			v.parts(yield)
		}
	}
}

// members yields the keys and values of an object.
func (v value) members() iter.Seq2[value, value] {
	return func(yield func(key, member value) bool) {
		if !v.isObject() {
			return
		}
		var key value
		for part := range v.parts {
			if key.text == nil {
				key = part
			} else if yield(key, part) {
				key = value{}
			} else {
				return
			}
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
