package native

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// maxProblems bounds the work on a file that is no tree at all.
const maxProblems = 1000

// reader turns parsed YAML into authored trees.
type reader struct {
	src      *bake.Source
	file     *bake.File
	problems bake.Problems
	tags     map[place]bool
	// budget is how many more values may be visited. Only aliases can use it up.
	budget int
	// stopped is set once a limit has been reported.
	stopped bool
	// shared holds the nodes that have an anchor, and nil while one is being read.
	shared map[*yaml.Node]*bake.Node
	// nodes counts those of the present document.
	nodes int
	// unusable counts the definitions that are empty, or among defined already.
	defined  map[definition]bool
	unusable int
}

func (r *reader) at(n *yaml.Node) blob.Position { return r.src.At(n.Line, n.Column) }

func (r *reader) errorf(n *yaml.Node, format string, args ...any) {
	if r.stopped {
		return
	}
	r.problems.Addf(bake.Error, r.at(n), format, args...)
	if len(r.problems) == maxProblems {
		r.stop(n, "too many errors; the rest of the file is not checked")
	}
}

func (r *reader) stop(n *yaml.Node, format string, args ...any) {
	r.errorf(n, format, args...)
	r.stopped, r.file.Trees, r.file.Machines = true, nil, nil
}

// follow returns what an alias stands for, or null once reading has stopped.
func (r *reader) follow(n *yaml.Node) *yaml.Node {
	r.budget--
	if r.budget < 0 {
		r.stop(n, "with its aliases expanded, the file has more than the limit of %d nodes, or of %d keys and values", blob.MaxNodes, maxValues)
	}
	if r.stopped {
		return &yaml.Node{Kind: yaml.ScalarNode}
	}
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// untagged reports the tags in a document.
func (r *reader) untagged(n *yaml.Node) {
	if n.Style&yaml.TaggedStyle != 0 || r.tags[place{n.Line, n.Column}] {
		r.errorf(n, "%s", tagMessage)
	}
	for _, item := range n.Content {
		r.untagged(item)
	}
}

func isPlain(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style&^yaml.TaggedStyle == 0 }

func isNull(n *yaml.Node) bool {
	return isPlain(n) && (n.Value == "" || n.Value == "~" || strings.EqualFold(n.Value, "null"))
}

func describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(n):
		return "nothing"
	}
	return "a single value"
}

type entry struct {
	name       string
	key, value *yaml.Node
}

// mapping returns the entries of a mapping with "<<" merged. It is not intact if
// an error has made its values meaningless. Null is an empty mapping.
func (r *reader) mapping(n *yaml.Node, what string) (entries []entry, intact bool) {
	return r.merged(n, what, 1)
}

func (r *reader) merged(n *yaml.Node, what string, depth int) (entries []entry, intact bool) {
	if n.Kind != yaml.MappingNode {
		if !isNull(n) {
			r.errorf(n, "%s takes a mapping, not %s", what, describe(n))
		}
		return nil, isNull(n)
	}
	entries = make([]entry, 0, len(n.Content)/2)
	seen := map[string]bool{}
	var merges []*yaml.Node
	for i := 0; i+1 < len(n.Content) && !r.stopped; i += 2 {
		key, value := r.follow(n.Content[i]), r.follow(n.Content[i+1])
		switch {
		case key.Kind != yaml.ScalarNode:
			r.errorf(key, "a key is a name, not %s", describe(key))
		case n.Style&yaml.FlowStyle != 0 && i > 0 && isPlain(n.Content[i-1]) && n.Content[i-1].Value != "" && isPlain(value) && value.Value == "" &&
			value.Column != key.Column+len(key.Value)+1:
			r.splitByComma(n.Content[i-1], key)
			return nil, false
		case seen[key.Value]:
			r.errorf(key, "the key %q is repeated", key.Value)
		case key.Value == "<<" && isPlain(key):
			merges = append(merges, r.list(value)...)
		default:
			seen[key.Value] = true
			entries = append(entries, entry{key.Value, key, value})
		}
	}
	for _, base := range merges {
		if depth > blob.MaxDepth {
			r.stop(n, "%v", errTooDeep)
		}
		inherited, _ := r.merged(base, `"<<"`, depth+1)
		for _, e := range inherited {
			r.budget--
			if !seen[e.name] {
				seen[e.name], entries = true, append(entries, e)
			}
		}
	}
	return entries, !r.stopped
}

func (r *reader) splitByComma(before, after *yaml.Node) {
	if whole := before.Value + "," + after.Value; syntax.HasDecimalComma(whole) {
		r.errorf(before, "%q has a comma: write a decimal point, as in %s.%s", whole, before.Value, after.Value)
		return
	}
	r.errorf(before, "inside braces a comma ends the value %.60q and makes %.60q a key; put the whole value in quotes", before.Value, after.Value)
}

// known returns the entries whose keys are among keys, spelt as there.
func (r *reader) known(entries []entry, what string, keys ...string) []entry {
	kept := entries[:0]
	for _, e := range entries {
		i := slices.Index(keys, e.name)
		if i < 0 {
			folded := suggest.Fold(e.name)
			i = slices.IndexFunc(keys, func(key string) bool { return suggest.Fold(key) == folded })
		}
		if i < 0 {
			r.errorf(e.key, "%s has no key %.60q%s", what, e.name, suggest.Hint(e.name, keys))
			continue
		}
		e.name = keys[i]
		if slices.ContainsFunc(kept, func(other entry) bool { return other.name == e.name }) {
			r.errorf(e.key, "the key %q is repeated", e.name)
		} else {
			kept = append(kept, e)
		}
	}
	return kept
}

// list returns the items of a list. A single value is a list of one.
func (r *reader) list(n *yaml.Node) []*yaml.Node {
	if isNull(n) {
		return nil
	} else if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	items := make([]*yaml.Node, 0, len(n.Content))
	for i := 0; i < len(n.Content) && !r.stopped; i++ {
		items = append(items, r.follow(n.Content[i]))
	}
	return items
}

// text returns a scalar as it was written, so that No and 007 stay names.
func (r *reader) text(n *yaml.Node, what string) string {
	if n.Kind != yaml.ScalarNode {
		r.errorf(n, "%s takes a single value, not %s", what, describe(n))
	}
	return n.Value
}

// optional is text for a key that may be left out, which null does too.
func (r *reader) optional(e entry, otherwise string) string {
	if isNull(e.value) {
		return otherwise
	}
	return r.text(e.value, e.name)
}

func (r *reader) texts(n *yaml.Node, what string) []string {
	texts := []string{}
	for _, item := range r.list(n) {
		texts = append(texts, r.text(item, what))
	}
	return texts
}

// constant reads a scalar that is no variable.
func (r *reader) constant(e entry, t blob.Type) blob.Value {
	v, err := syntax.Parse(r.text(e.value, e.name), t)
	if err != nil && e.value.Kind == yaml.ScalarNode {
		r.errorf(e.value, "%s: %v", e.name, err)
	}
	return v
}

// value returns an authored value. Where no type will say what a scalar means,
// as in a leaf's parameters, it is typed: unquoted numbers and bools become such.
func (r *reader) value(n *yaml.Node, typed bool, depth int) any {
	switch {
	case depth > blob.MaxDepth:
		r.stop(n, "%v", errTooDeep)
		return nil
	case isNull(n):
		return nil
	case n.Kind == yaml.SequenceNode:
		list := make([]any, 0, len(n.Content))
		for _, item := range r.list(n) {
			list = append(list, r.value(item, typed, depth+1))
		}
		return list
	case n.Kind == yaml.MappingNode:
		entries, _ := r.mapping(n, "")
		values := make(map[string]any, len(entries))
		for _, e := range entries {
			values[e.name] = r.value(e.value, true, depth+1)
		}
		return values
	case typed && isPlain(n):
		return typedScalar(n.Value)
	}
	return n.Value
}

func typedScalar(s string) any {
	if len(s) > 1 && s[0] == '0' && s[1] >= '0' && s[1] <= '9' {
		return s // a code such as 007
	}
	switch v := syntax.Infer(s); {
	case v.Type == blob.TypeBool:
		return v.Int != 0
	case v.Type == blob.TypeInt:
		return v.Int
	case v.Type == blob.TypeFloat && strings.ContainsAny(s, ".eE"):
		return v.Float[0]
	}
	return s
}
