package xnode

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// mapping holds a project's conventions. What it leaves out is recognised as usual.
type mapping struct {
	source *bake.Source

	composites, order, weight string
	ports                     [roles][]string
	// classes are found by their plain name, folded, or by their script's GUID.
	classes map[string]*rule
}

// rule says what the nodes of one class are.
type rule struct {
	kind string
	// field holds the value of the kind key, or the number that names or kinds looks up.
	field        string
	name         string
	names, kinds map[string]string
}

func classKey(name string) string { return suggest.Fold(plainName(name)) }

func (m *mapping) ruleFor(o *object) *rule {
	if r := m.classes[o.script]; r != nil && !o.wrapper {
		return r
	}
	return m.classes[classKey(o.typeName())]
}

// ReadMapping returns a Format that follows the conventions in a mapping file,
// which docs/importing.md describes. The error is a [bake.Problems].
func ReadMapping(src *bake.Source) (Format, error) {
	r := &mappingReader{src: src}
	m := &mapping{source: src, classes: map[string]*rule{}}
	if (document{body: src.Text}).values() > maxObjectValues {
		r.problems.Addf(bake.Error, src.At(1, 1), "the mapping passes the limit of %d values", maxObjectValues)
	} else if root := parseYAML(src, 0, src.Text, &r.problems); root != nil {
		r.read(root, m)
	}
	if err := r.problems.Err(); err != nil {
		return Format{}, err
	}
	return Format{m}, nil
}

// Mapping returns the source that [ReadMapping] made the format from, or nil.
func (f Format) Mapping() *bake.Source {
	if f.mapping == nil {
		return nil
	}
	return f.mapping.source
}

type mappingReader struct {
	src      *bake.Source
	problems bake.Problems
}

func (r *mappingReader) errorf(n *yaml.Node, format string, args ...any) {
	r.problems.Addf(bake.Error, blob.Position{File: r.src.Name, Line: n.Line, Column: n.Column}, format, args...)
}

// each visits the entries of a mapping, whose keys must be among known if that is given.
func (r *mappingReader) each(n *yaml.Node, known []string, visit func(key string, value *yaml.Node)) {
	if n.Kind != yaml.MappingNode {
		r.errorf(n, "expected a mapping")
		return
	}
	seen := map[string]bool{}
	for i := 0; i < len(n.Content); i += 2 {
		switch key := n.Content[i]; {
		case seen[key.Value]:
			r.errorf(key, "the key %q is repeated", key.Value)
		case known != nil && !slices.Contains(known, key.Value):
			r.errorf(key, "unknown key %q%s; the keys are %s", key.Value, suggest.Hint(key.Value, known), strings.Join(known, ", "))
		default:
			seen[key.Value] = true
			visit(key.Value, n.Content[i+1])
		}
	}
}

func (r *mappingReader) word(n *yaml.Node) string {
	if n.Kind != yaml.ScalarNode || n.Value == "" {
		r.errorf(n, "expected a name")
	}
	return n.Value
}

func (r *mappingReader) words(n *yaml.Node) []string {
	if n.Kind != yaml.SequenceNode {
		return []string{r.word(n)}
	}
	list := []string{}
	for _, item := range n.Content {
		list = append(list, r.word(item))
	}
	return list
}

func (r *mappingReader) read(root *yaml.Node, m *mapping) {
	r.each(root, []string{"composites", "children", "guards", "order", "weight", "classes"}, func(key string, value *yaml.Node) {
		switch key {
		case "composites":
			if m.composites = value.Value; m.composites != "reactive" && m.composites != "resuming" {
				r.errorf(value, `composites must be "reactive" or "resuming"`)
			}
		case "children":
			m.ports[childrenRole] = r.words(value)
		case "guards":
			m.ports[guardsRole] = r.words(value)
		case "order":
			m.order = r.word(value)
		case "weight":
			m.weight = r.word(value)
		case "classes":
			r.each(value, nil, func(class string, value *yaml.Node) { m.classes[classKey(class)] = r.rule(value) })
		}
	})
}

func (r *mappingReader) rule(n *yaml.Node) *rule {
	rule := &rule{}
	if n.Kind == yaml.ScalarNode {
		rule.kind = r.kind(n)
		return rule
	}
	table := func(n *yaml.Node, read func(*yaml.Node) string) map[string]string {
		entries := map[string]string{}
		if n.Kind != yaml.SequenceNode {
			r.each(n, nil, func(key string, value *yaml.Node) { entries[key] = read(value) })
		}
		for i, item := range items(n) {
			entries[strconv.Itoa(i)] = read(item)
		}
		return entries
	}
	r.each(n, []string{"kind", "name", "field", "names", "kinds"}, func(key string, value *yaml.Node) {
		switch key {
		case "kind":
			rule.kind = r.kind(value)
		case "name":
			rule.name = r.word(value)
		case "field":
			rule.field = r.word(value)
		case "names":
			rule.names = table(value, r.word)
		case "kinds":
			rule.kinds = table(value, r.kind)
		}
	})
	switch {
	case (rule.kind == "") == (rule.kinds == nil):
		r.errorf(n, `a class needs either "kind" or "kinds"`)
	case rule.field == "" && (rule.names != nil || rule.kinds != nil):
		r.errorf(n, `"names" and "kinds" need the "field" that holds the number`)
	}
	return rule
}

func (r *mappingReader) kind(n *yaml.Node) string {
	if n.Value == kindRoot {
		return kindRoot
	}
	kind := kinds.Find(n.Value)
	switch {
	case kind == nil:
		r.errorf(n, "unknown kind %q%s", n.Value, suggest.Hint(n.Value, append(kinds.Keys(), kindRoot)))
		return kindRoot
	case blob.Kind(kind.Baked) == blob.KindSet || blob.Kind(kind.Baked) == blob.KindUtility:
		r.errorf(n, "a class cannot be mapped to %q, which needs more than one field can say", kind.Key)
	}
	return kind.Key
}
