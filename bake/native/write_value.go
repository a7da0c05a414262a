package native

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

func newMapping(style yaml.Style) *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Style: style} }

func put(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, text(key), value)
}

func putText(mapping *yaml.Node, key, value string) {
	if value != "" {
		put(mapping, key, text(value))
	}
}

// plain returns a number, a bool or null.
func plain(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: s} }

// text returns a scalar that is quoted wherever it could be read as anything else.
func text(s string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	if isNull(n) || typedScalar(s) != any(s) || s == "<<" || strings.ContainsFunc(s, func(c rune) bool { return !unicode.IsPrint(c) }) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func textList(texts []string) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, s := range texts {
		list.Content = append(list.Content, text(s))
	}
	return list
}

func duration(d time.Duration) *yaml.Node { return text(syntax.Plain(syntax.Duration(d))) }

// value is the reverse of [reader.value].
func (w *writer) value(value any, typed bool, depth int) *yaml.Node {
	if d, ok := value.(time.Duration); ok {
		return duration(d)
	}
	switch v := reflect.ValueOf(value); {
	case value == nil:
		return plain("null")
	case w.err != nil || depth > blob.MaxDepth:
		return w.failf("%v", errTooDeep)
	case v.Kind() == reflect.String:
		if s := v.String(); !typed && typedScalar(s) != any(s) && s == strings.TrimSpace(s) && json.Valid([]byte(s)) {
			return plain(s)
		}
		return text(v.String())
	case v.Kind() == reflect.Bool:
		return plain(strconv.FormatBool(v.Bool()))
	case v.CanInt() || v.CanUint():
		return plain(fmt.Sprintf("%d", value))
	case v.CanFloat():
		s := strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
		if !strings.ContainsAny(s, ".e") {
			s += ".0"
		}
		return plain(s)
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, item := range v.Seq2() {
			list.Content = append(list.Content, w.value(item.Interface(), typed, depth+1))
		}
		return list
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		mapping := newMapping(yaml.FlowStyle)
		for _, key := range slices.SortedFunc(v.Seq(), func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) }) {
			put(mapping, key.String(), w.value(v.MapIndex(key).Interface(), true, depth+1))
		}
		return mapping
	}
	return w.failf("a %T cannot stand in a tree", value)
}
