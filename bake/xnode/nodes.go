package xnode

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/params"
)

func (g *graph) translateNode(n *node, children []*bake.Node) *bake.Node {
	if r := g.mapping.ruleFor(n.object); r != nil {
		return g.mapped(n, r, children)
	}
	class := n.typeName()
	if n.class == "" && len(children) > 0 {
		if kind, _ := parentKind(class); kind == "" {
			class = cmp.Or(g.titles[n.script], class)
		}
	}
	kind, guessed := parentKind(class)
	canHaveChildren := slices.ContainsFunc(n.ports, func(p port) bool {
		r, inTree := g.roleOf(p, link{})
		return inTree && r == childrenRole
	})
	if len(children) == 0 && (!canHaveChildren || kind == "" || guessed) {
		return g.leaf(n)
	}
	if out := g.knownParent(n, kind, children); out != nil {
		if guessed {
			g.note("assumed from the end of its name that %s is a %s", class, strings.TrimPrefix(kind, "plain_"))
		}
		g.reportUnread(n)
		return out
	}
	if len(children) == 0 {
		return g.refuse(n, "%.80q has no child", n.name)
	}
	if class == "" {
		return g.refuseNameless(n)
	}
	g.note("%s is left for the game to bind as a custom parent; a mapping file can give it a kind", class)
	return g.gameNode(n, "custom", class, children)
}

func (g *graph) refuseNameless(n *node) *bake.Node {
	return g.refuse(n, "the node has no name, and no .cs.meta file has its script's GUID %q", n.script)
}

// label returns a node's title, unless that only repeats its class.
func (n *node) label() string {
	if plainName(n.name) == n.typeName() {
		return ""
	}
	return n.name
}

// gameNode returns a node that the game must bind, with the fields as its parameters.
func (g *graph) gameNode(n *node, kind, name string, children []*bake.Node) *bake.Node {
	out := authored.Node(kind, bake.Text(name), children...)
	taken := map[string]bool{}
	pass := func(name string, value any) {
		taken[suggest.Fold(name)], out.Args = true, append(out.Args, bake.Field{Name: name, Value: value})
	}
	for _, f := range n.fields {
		pass(f.name, argument(f.value))
	}
	if ports := g.childPorts(n); ports != nil && !taken["ports"] {
		g.note(`%s gets the names of its children's ports as the parameter "ports"`, name)
		pass("ports", params.Optional(argument(ports)))
	}
	for _, f := range n.blanks {
		if !taken[suggest.Fold(f.name)] {
			pass(f.name, params.Optional(f.value))
		}
	}
	return out
}

// reportUnread warns of the fields that a native node has no use for, unless they are 0 or no settings.
func (g *graph) reportUnread(n *node) {
	for _, f := range n.fields {
		if f.value != "0" && !isRemark(f.name) && !isRunState(f.name) {
			g.warn(n, "the field %.80q of %.80q has no native meaning, and is ignored", f.name, n.name)
		}
	}
}

func (g *graph) leaf(n *node) *bake.Node {
	class := n.typeName()
	parts := strings.Join(meaningfulWords(class), "")
	if ref, ok := subgraphField(n, strings.HasPrefix(parts, "sub")); ok {
		return g.subtree(n, ref)
	} else if parts == "sub" || parts == "subtree" || parts == "subgraph" {
		return g.refuse(n, "%.80q refers to no sub-graph", n.name)
	}
	if parts == "wait" {
		if d, ok := g.soleDuration(n); ok {
			return authored.Node("wait", d)
		}
	}
	kind := leafKind(class)
	if parts == kind {
		class = g.genericLeafName(n, class)
	}
	if class == "" {
		return g.refuseNameless(n)
	}
	if g.onOutputs {
		return g.gameNode(n, kind, class, nil)
	}

	// Graphs that hang children on input ports give every leaf these two fields.
	inverted, limit := n.take("invert"), n.take("maxDuration")
	if inverted != nil {
		kind = "condition"
	} else if limit != nil {
		kind = "action"
	}
	out := g.gameNode(n, kind, class, nil).Named(n.label()) // which stays the leaf's if it is wrapped
	if inverted == "1" {
		out = authored.Node("invert", nil, out)
	}
	if s, _ := number(limit); s > 0 {
		out = authored.Node("timeout", seconds(s), out)
	}
	return out
}

var selecting = regexp.MustCompile(`(?i)^_?(action|condition|leaf)?_?(name|type|kind|id)?$`)

// genericLeafName names a leaf of a class such as Action, which stands for many.
func (g *graph) genericLeafName(n *node, class string) string {
	i := slices.IndexFunc(n.fields, func(f field) bool { return selecting.MatchString(f.name) })
	if i >= 0 {
		name, isText := n.fields[i].value.(string)
		if _, numeric := number(name); isText && !numeric {
			n.fields = slices.Delete(n.fields, i, i+1)
			return name
		}
	}
	if title := plainName(n.name); title != "" && !isNamed(title, class) {
		g.note("assumed that the title of each %s node names its leaf", class)
		return title
	}
	if i >= 0 {
		g.note("each %s node calls one leaf, with %q as a parameter; a mapping file can name the numbers", class, n.fields[i].name)
	}
	return class
}

// subgraphField takes the field that refers to another graph.
func subgraphField(n *node, anyName bool) (reference, bool) {
	for _, f := range n.fields {
		if ref, ok := f.value.(reference); ok && (anyName || isNamed(f.name, "subGraph", "subTree")) {
			n.take(f.name)
			return ref, true
		}
	}
	return reference{}, false
}

func (g *graph) subtree(n *node, ref reference) *bake.Node {
	g.reportUnread(n)
	return authored.Node(kinds.Subtree, bake.Text(g.subgraph(n.object, ref)))
}

func seconds(s float64) time.Duration {
	const century = 100 * 365 * 24 * 60 * 60
	return time.Duration(min(max(s, 0), century) * float64(time.Second)).Round(time.Microsecond)
}

var durationField = regexp.MustCompile(`(?i)^_?(wait|cooldown|timeout|delay)?_?(duration|seconds|time)?$`)

// soleDuration takes a node's only field, if that is a time.
func (g *graph) soleDuration(n *node) (time.Duration, bool) {
	if len(n.fields) != 1 || !durationField.MatchString(n.fields[0].name) {
		return 0, false
	}
	s, ok := number(n.fields[0].value)
	if ok {
		g.note("assumed that %q of %s is in seconds", n.fields[0].name, n.typeName())
		n.fields = nil
	}
	return seconds(s), ok
}
