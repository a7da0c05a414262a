package xnode

import (
	"cmp"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// mapped translates a node whose class the mapping file lists.
func (g *graph) mapped(n *node, r *rule, children []*bake.Node) *bake.Node {
	key, value := r.kind, any(nil)
	if r.name != "" {
		value = r.name
	}
	if r.field != "" {
		if value = n.take(r.field); value == nil {
			return g.refuse(n, "%q has no value in the field %q, which the mapping names", n.name, r.field)
		}
	}
	if written, _ := value.(string); r.kinds != nil || r.names != nil {
		key, value = cmp.Or(r.kinds[written], key), nil
		if name := r.names[written]; name != "" {
			value = name
		}
		if key == "" || r.kinds == nil && value == nil {
			return g.refuse(n, "the mapping does not list %s: %s for the class %s", r.field, written, n.typeName())
		}
	}
	if key == kindRoot {
		if len(children) != 1 {
			return g.refuse(n, "the root marker %q needs one child, not %d", n.name, len(children))
		}
		return children[0]
	}

	kind := kinds.Find(key)
	if ref, isReference := value.(reference); key == kinds.Subtree && len(children) == 0 {
		if value == nil {
			ref, isReference = subgraphField(n, true)
		}
		if isReference {
			return g.subtree(n, ref)
		}
	}
	if kind.With {
		name, _ := value.(string)
		return g.gameNode(n, key, cmp.Or(name, n.typeName()), children)
	}
	defer g.reportUnread(n)
	if kind.Shape == kinds.List {
		if g.mapping.composites != "" && (key == "sequence" || key == "selector") {
			key = "plain_" + key
		}
		return g.composite(n, key, children)
	}
	if s, ok := number(value); ok && kind.Value != nil && (kind.Value.Type == kinds.Duration || kind.Value.Type == kinds.Span) {
		value = seconds(s)
	} else if ok && s < 0 && (key == "repeat" || key == "retry") {
		value = "forever"
	} else if written, isText := value.(string); isText {
		value = bake.Text(written)
	} else if value != nil {
		value = argument(value)
	}
	return authored.Node(key, value, children...)
}
