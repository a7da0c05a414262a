package xnode

import (
	"bytes"
	"iter"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/yamlerr"
)

// The YAML parser spends a few hundred bytes and about a microsecond on each
// value, so these bound an object's memory and a file's time.
const (
	maxObjectValues = 6 * blob.MaxNodes
	maxFileValues   = 20 * blob.MaxNodes
)

// document is one object of an asset, not yet parsed.
type document struct {
	id   string
	line int
	body []byte
}

// documents splits an asset at its headers. A YAML parser cannot, since Unity
// declares its tag for the first document only.
func documents(text []byte) iter.Seq[document] {
	return func(yield func(document) bool) {
		var open *document
		start, offset, number := 0, 0, 0
		for line := range bytes.Lines(text) {
			if number++; bytes.HasPrefix(line, []byte("--- !u!")) {
				if open != nil && !yield(document{open.id, open.line, text[start:offset]}) {
					return
				}
				_, anchor, _ := strings.Cut(string(line), "&")
				id, _, _ := strings.Cut(strings.TrimSpace(anchor), " ")
				open, start = &document{id: id, line: number}, offset+len(line)
			}
			offset += len(line)
		}
		if open != nil {
			yield(document{open.id, open.line, text[start:]})
		}
	}
}

// values estimates from above how many values a document holds.
func (d document) values() int {
	n := 1
	for _, mark := range []string{":", ",", "- ", "-\n", "[", "?"} {
		n += bytes.Count(d.body, []byte(mark))
	}
	return n
}

// parseYAML reads text that follows the given line of src. It returns nil if there is nothing in it.
func parseYAML(src *bake.Source, line int, text []byte, problems *bake.Problems) *yaml.Node {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		line, column, why := yamlerr.Locate(err, line)
		problems.Addf(bake.Error, src.At(line, column), "invalid YAML: %s", why)
	}
	if len(root.Content) == 0 {
		return nil
	}
	return root.Content[0]
}

// pairs yields the keys and values of a mapping, and nothing for any other node.
func pairs(n *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 0; n != nil && n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i].Value, n.Content[i+1]) {
				return
			}
		}
	}
}

// get follows keys down from n. It returns nil where one is missing.
func get(n *yaml.Node, keys ...string) *yaml.Node {
	if len(keys) == 0 {
		return n
	}
	for key, value := range pairs(n) {
		if key == keys[0] {
			return get(value, keys[1:]...)
		}
	}
	return nil
}

// text returns a scalar as it is written, which keeps IDs and GUIDs whole.
func text(n *yaml.Node, keys ...string) string {
	if n = get(n, keys...); n != nil && n.Kind == yaml.ScalarNode {
		return n.Value
	}
	return ""
}

func items(n *yaml.Node, keys ...string) []*yaml.Node {
	if n = get(n, keys...); n != nil && n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return nil
}
