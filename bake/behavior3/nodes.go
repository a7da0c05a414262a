package behavior3

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/params"
)

// follow translates the node that a link at from leads to.
func (r *reader) follow(t *tree, id string, from blob.Position, depth int) *bake.Node {
	n := t.nodes[id]
	switch {
	case n == nil:
		r.errorf(from, "the tree %.80q has no node with the ID %.80q", t.name, id)
		return authored.Always("failure")
	case n.entering:
		r.errorf(from, "the links form a cycle: %s at line %d is its own ancestor", n, n.pos.Line)
		return authored.Always("failure")
	case n.out != nil:
		r.warn(n.pos, "%s has several parents, and gets its own state under each", n)
		return n.out
	case depth > blob.MaxDepth:
		r.errorf(n.pos, "the tree %.80q passes the depth limit of %d", t.name, blob.MaxDepth)
		return authored.Always("failure")
	}
	n.entering = true
	children := make([]*bake.Node, len(n.children))
	for i, child := range n.children {
		children[i] = r.follow(t, child, n.pos, depth+1)
	}
	n.entering = false
	n.out = r.translateNode(t, n, children)
	if n.title != n.name {
		n.out.Label = label(n)
	}
	authored.Place(n.out, n.pos)
	r.noteDifferences(t, n)
	return n.out
}

var placeholder = regexp.MustCompile(`<[^<>]{1,64}>`)

// label fills in a title's placeholders, as the editor does.
func label(n *node) string {
	const longest = 256
	if len(n.title) > longest || len(n.properties) > longest {
		return n.title
	}
	return placeholder.ReplaceAllStringFunc(n.title, func(mark string) string {
		if v := lookup(n.properties, mark[1:len(mark)-1]); !v.isMissing() && len(v.raw()) <= longest {
			return v.String()
		}
		return mark
	})
}

var uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

func (r *reader) translateNode(t *tree, n *node, children []*bake.Node) *bake.Node {
	category, declared := r.declared[n.name]
	if n.name == "" {
		r.errorf(n.pos, `the node has no "name", nor a "title" to stand for it`)
		return authored.Always("failure")
	}
	if r.byID[n.name] != nil || n.category == "tree" || !declared && uuid.MatchString(n.name) {
		return r.subtree(t, n)
	}
	if b, isBuiltin := builtins[n.name]; isBuiltin && declared {
		r.warn(n.pos, "%.80q is among the custom nodes, so it is left for the game to bind, in place of the built-in node", n.name)
	} else if isBuiltin {
		if out := r.builtin(b, n, children); out != nil {
			return out
		}
	} else if !declared && len(children) > 0 {
		if out := r.forkNode(t, n, children); out != nil {
			return out
		}
	}
	if category == "" {
		category = n.category
	}
	return r.gameNode(t, n, category, children)
}

// gameNode translates a node that the game must bind.
func (r *reader) gameNode(t *tree, n *node, category string, children []*bake.Node) *bake.Node {
	out := authored.Node("leaf", bake.Text(n.name), children...)
	switch {
	case len(children) > 0:
		out.Kind = "custom"
	case category == "action" || category == "condition":
		out.Kind = category
	case category == "composite" || category == "decorator":
		r.warn(n.pos, "the %s %s has no child, so the game must bind it as a leaf", category, n)
	}
	for _, p := range n.properties {
		if p.value.String() != "" {
			out.Args = append(out.Args, bake.Field{Name: p.name, Value: r.argument(t, p.value)})
		} else if !p.value.isMissing() {
			out.Args = append(out.Args, bake.Field{Name: p.name, Value: params.Optional("")})
		}
	}
	r.passCall(t, n, out)
	return out
}

// argument returns a property as a parameter of a leaf or a subtree.
func (r *reader) argument(t *tree, v value) any {
	if name, ok := templateIn(v); ok {
		return r.param(t, name)
	}
	return r.constant(v, 0)
}

func (r *reader) constant(v value, depth int) any {
	const deepest = 32
	if depth > deepest {
		r.stop(v, "a property nests beyond the depth limit of %d", deepest)
	}
	if !r.admit(v) {
		return nil
	}
	switch {
	case v.isArray():
		list := []any{}
		for item := range v.items() {
			if list = append(list, r.constant(item, depth+1)); r.items > maxItems {
				break
			}
		}
		return list
	case v.isObject():
		object := map[string]any{}
		for _, p := range r.properties(v) {
			object[p.name] = r.constant(p.value, depth+1)
		}
		return object
	case v.opens('"'):
		return bake.Text(v.String())
	}
	if n, err := strconv.ParseInt(v.String(), 10, 64); err == nil {
		return n
	}
	var scalar any
	if json.Unmarshal(v.raw(), &scalar) != nil {
		return v.String() // a number beyond the range of a float
	}
	return scalar
}

// call is a subtree node, whose parameters are bound once its callee is translated.
type call struct {
	node   *node
	out    *bake.Node
	callee *tree
}

func (r *reader) subtree(t *tree, n *node) *bake.Node {
	if len(n.children) > 0 {
		r.errorf(n.pos, "the subtree node %s cannot have children", n)
	}
	callee := r.byID[n.name]
	if callee == nil {
		// A tree export leaves its subtrees behind, but the node has the title of one.
		name := strings.TrimSpace(n.title)
		if name == "" {
			name = n.name
		}
		r.problems.Addf(bake.Note, n.pos, "no tree of this file has the id %.80q; assumed the tree named %.80q", n.name, name)
		return authored.Node("subtree", bake.Text(name))
	}
	if callee.root == "" {
		r.warn(n.pos, "the subtree %.80q is empty, so this node fails", callee.name)
		return authored.Always("failure")
	}
	callee.called = true
	out := authored.Node("subtree", bake.Text(callee.name))
	for _, p := range n.properties {
		out.Args = append(out.Args, bake.Field{Name: p.name, Value: r.argument(t, p.value)})
	}
	r.calls = append(r.calls, call{n, out, callee})
	return out
}

func (r *reader) bindCall(c call) {
	args := c.out.Args
	c.out.Args = nil
	for _, arg := range args {
		if c.callee.params[arg.Name] {
			c.out.Args = append(c.out.Args, arg)
		} else {
			r.warn(c.node.pos, "the subtree %.80q does not use the property %.80q", c.callee.name, arg.Name)
		}
	}
}

// whole rounds up, since the runtime counts for as long as it is below a limit.
func whole(n float64) int64 { return int64(math.Ceil(min(n, math.MaxInt32))) }
