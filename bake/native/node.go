package native

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// broken stands for a node that was reported. It bakes anywhere, so that the
// rest of the tree is checked in the same run.
func (r *reader) broken(n *yaml.Node) *bake.Node {
	return &bake.Node{Kind: "check", Value: true, Position: r.at(n)}
}

// node reads a node with an anchor only once, which leaves the baker to bound
// what its aliases expand to.
func (r *reader) node(n *yaml.Node, depth int) *bake.Node {
	if read, seen := r.shared[n]; seen && read == nil {
		r.stop(n, "the alias *%s stands inside its own anchor, which makes a cycle deeper than the limit of %d", n.Anchor, blob.MaxDepth)
	} else if seen {
		return read
	}
	r.nodes++
	if r.nodes > blob.MaxNodes {
		r.stop(n, "the tree has more than the limit of %d nodes", blob.MaxNodes)
	} else if depth > blob.MaxDepth {
		r.stop(n, "the tree is deeper than the limit of %d", blob.MaxDepth)
	}
	if r.stopped {
		return nil
	}
	if n.Anchor == "" {
		return r.freshNode(n, depth)
	}
	r.shared[n] = nil
	read := r.freshNode(n, depth)
	r.shared[n] = read
	return read
}

func (r *reader) freshNode(n *yaml.Node, depth int) *bake.Node {
	if n.Kind != yaml.MappingNode {
		r.errorf(n, "a node is a mapping with a kind key, such as {action: Name}, not %s", describe(n))
		return r.broken(n)
	}
	entries, intact := r.mapping(n, "a node")
	if !intact {
		return r.broken(n)
	}
	k, own, others := r.kindOf(n, entries)
	if k == nil {
		return r.brokenWith(n, entries, depth)
	}
	node := &bake.Node{Kind: k.Key, Position: r.at(n)}
	var under []*bake.Node
	for _, e := range r.known(others, k.Key, k.NodeKeys()...) {
		switch e.name {
		case "name":
			node.Label = r.optional(e, "")
		case "with":
			node.Args = r.fields(e, true)
		case "bind":
			node.Bindings = r.fields(e, false)
		case "do", "children", "cases":
			if under != nil {
				r.errorf(e.key, `%s takes either "do" or "children"`, k.Key)
			}
			if e.name == "cases" && e.value.Kind == yaml.MappingNode && !slices.ContainsFunc(e.value.Content, isKindKey) {
				r.errorf(e.value, "cases takes a list of nodes, each with its constant: - {case: bow, action: Shoot}")
				under = []*bake.Node{r.broken(e.value)}
				continue
			}
			under = r.children(e.value, depth)
		default:
			node.Settings = append(node.Settings, bake.Field{Name: e.name, Value: r.value(e.value, false, 1), Position: r.at(e.key)})
		}
	}
	switch {
	case k.Value == nil:
		node.Children = r.children(own.value, depth)
	case k.Value.Type == kinds.Assign:
		before := len(r.problems)
		node.Args = r.fields(own, false)
		if len(r.problems) > before {
			return r.broken(n)
		}
	case k.Value.Type == kinds.Name && isPlain(own.value) && (own.value.Value == "Null" || own.value.Value == "NULL"):
		node.Value = own.value.Value // a name, unlike null and ~
	default:
		node.Value = r.value(own.value, false, 1)
	}
	if k.Shape == kinds.Pair && len(node.Children) != 1 {
		r.errorf(own.key, "%s takes one node as its value; put several in a sequence", k.Key)
		node.Children = []*bake.Node{r.broken(n)}
	}
	if k.DoFirst {
		node.Children = append(under, node.Children...)
	} else {
		node.Children = append(node.Children, under...)
	}
	return node
}

func isKindKey(n *yaml.Node) bool { return kinds.Find(n.Value) != nil }

// kindOf splits a node's entries into that of its kind key and the others.
func (r *reader) kindOf(n *yaml.Node, entries []entry) (k *kinds.Kind, own entry, others []entry) {
	for _, e := range entries {
		switch found := kinds.Find(e.name); {
		case found == nil:
			others = append(others, e)
		case k != nil:
			r.errorf(e.key, `two kinds in one node, %q and %q; a node has exactly one, and its child stands under "do"`, own.name, e.name)
			return nil, own, nil
		default:
			k, own = found, e
		}
	}
	if k != nil {
		return k, own, others
	}
	for _, e := range entries {
		if !slices.ContainsFunc(kinds.All(), func(k *kinds.Kind) bool { return slices.Contains(k.NodeKeys(), e.name) }) {
			r.errorf(e.key, "unknown kind %.60q%s", e.name, suggest.Hint(e.name, kinds.Keys()))
			return nil, own, nil
		}
	}
	if slices.ContainsFunc(entries, func(e entry) bool { return e.name == kinds.Case.Key }) {
		r.errorf(n, `the node has no kind key; "case" stands beside it, as in {case: bow, action: Shoot}`)
		return nil, own, nil
	}
	r.errorf(n, "the node has no kind key, such as action or sequence")
	return nil, own, nil
}

// brokenWith keeps what it can of a node of no kind, so that errors under it are found too.
func (r *reader) brokenWith(n *yaml.Node, entries []entry, depth int) *bake.Node {
	node := &bake.Node{Kind: "sequence", Position: r.at(n), Children: []*bake.Node{r.broken(n)}}
	for _, e := range entries {
		switch e.name {
		case kinds.Rating.Key:
			node.Score(0)
		case kinds.Case.Key:
			node.Set(e.name, r.value(e.value, false, 1))
			continue
		}
		for _, item := range r.list(e.value) {
			if e.name != "with" && e.name != "bind" && item.Kind == yaml.MappingNode && (e.name == "do" || e.value.Kind == yaml.SequenceNode) {
				node.Children = append(node.Children, withoutCase(r.node(item, depth+1)))
			}
		}
	}
	return node
}

// withoutCase returns a node that is no error under a parent other than a switch.
func withoutCase(n *bake.Node) *bake.Node {
	if n == nil {
		return nil
	}
	rest := *n
	rest.Settings = slices.DeleteFunc(slices.Clone(n.Settings), func(f bake.Field) bool { return f.Name == kinds.Case.Key })
	return &rest
}

func (r *reader) children(n *yaml.Node, depth int) []*bake.Node {
	var children []*bake.Node
	for _, item := range r.list(n) {
		children = append(children, r.node(item, depth+1))
	}
	return children
}

func (r *reader) fields(section entry, typed bool) []bake.Field {
	entries, _ := r.mapping(section.value, section.name)
	fields := make([]bake.Field, len(entries))
	for i, e := range entries {
		fields[i] = bake.Field{Name: e.name, Value: r.value(e.value, typed, 1), Position: r.at(e.key)}
	}
	return fields
}
