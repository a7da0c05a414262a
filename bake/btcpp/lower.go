package btcpp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
)

// lowering translates one tree into native nodes.
type lowering struct {
	project  *project
	tree     *tree
	types    *inference
	problems *bake.Problems
	// settled says that the types of the entries are known.
	settled bool

	at      blob.Position
	element *element
	// choices counts the choices of a script around the statement that is being translated.
	choices   int
	helpers   []bake.Variable
	skippable map[*element]bool
	nodes     int
}

func (l *lowering) format3() bool { return l.tree.doc.version == 3 }

func (l *lowering) warn(at blob.Position, format string, args ...any) {
	l.problems.Addf(bake.Warning, at, format, args...)
}

// refuse reports an error, and returns a node to go on with.
func (l *lowering) refuse(at blob.Position, format string, args ...any) *bake.Node {
	l.problems.Addf(bake.Error, at, format, args...)
	return authored.Always(failure)
}

func (l *lowering) translate() *bake.Tree {
	t, e := l.tree, l.tree.element
	out := &bake.Tree{Name: t.name, Position: e.pos}
	if len(e.children) != 1 {
		out.Root = l.refuse(e.pos, "the tree %q must hold exactly one node, not %d", t.name, len(e.children))
		return out
	}
	l.skippable = map[*element]bool{}
	s := skip{result: success}
	if t.skips = l.maySkip(e.children[0]); t.skips && t.called {
		s.counter = t.skipCounter()
		out.Params = append(out.Params, bake.Variable{Name: s.counter, Type: blob.TypeInt, Out: true, Position: e.pos})
	} else if t.skips {
		l.problems.Addf(bake.Note, e.pos, "when the root of %q is skipped, the tree gives success", t.name)
	}
	out.Root = l.node(e.children[0], s)
	if !l.settled {
		t.elements = l.nodes
		t.joinGlobals()
	}
	for _, key := range slices.Sorted(maps.Keys(t.entries)) {
		entry := t.entries[key]
		v := bake.Variable{Name: key, Type: entry.typ(), Out: !entry.generic(), Position: entry.pos}
		if entry.open() {
			v.Type = blob.TypeAuto
		}
		if t.startsUnset[slot{key: key}] {
			v.Default = noNumber
		}
		if !l.project.isEnum(entry) {
			out.Params = append(out.Params, v)
		}
	}
	out.Vars = l.helpers
	return out
}

// lookup returns the blackboard entry that a script reads.
func (l *lowering) lookup(key string) *entry {
	if !l.tree.called && len(key) > 1 {
		key = strings.TrimPrefix(key, "@") // this is the outermost blackboard
	}
	if l.tree.entries[key] == nil {
		l.tree.entries[key] = &entry{class: &class{}, name: key, pos: l.at}
	}
	return l.tree.entries[key]
}

// entry is lookup for a use that proves key to be no enum.
func (l *lowering) entry(key string) *entry {
	e := l.lookup(key)
	l.project.assigned[e.name] = true
	return e
}

// maxScripts bounds the bytes of a project's scripts, which grow a hundredfold as
// nodes. Each helper variable stands for about as many nodes as helperCost bytes do.
const (
	maxScripts = 512 << 10
	helperCost = 32
)

// spend charges the project for a script, and says whether it is within the limit.
func (l *lowering) spend(at blob.Position, size int) bool {
	before := l.project.scripts
	if l.project.scripts += size; before <= maxScripts && l.project.scripts > maxScripts {
		l.refuse(at, "the scripts, guards and stateful nodes together pass the limit of %d KiB", maxScripts>>10)
	}
	return l.project.scripts <= maxScripts
}

// helper declares a variable that holds the state of a translated node.
func (l *lowering) helper(purpose string, typ blob.Type) string {
	l.spend(l.at, helperCost)
	name := l.tree.unusedName(fmt.Sprint("_", purpose, len(l.helpers)+1))
	l.helpers = append(l.helpers, bake.Variable{Name: name, Type: typ, Position: l.at})
	return name
}

func (t *tree) unusedName(name string) string {
	for t.entries[name] != nil {
		name += "_"
	}
	return name
}

func (l *lowering) node(e *element, s skip) *bake.Node {
	if l.nodes++; l.nodes > blob.MaxNodes {
		return l.refuse(l.tree.element.pos, "the tree %q passes the limit of %d nodes", l.tree.name, blob.MaxNodes)
	}
	if l.project.scripts > maxScripts {
		return authored.Always(failure)
	}
	outer, above := l.at, l.element
	l.at, l.element = e.pos, e
	n := l.hooked(e, s)
	authored.Place(n, e.pos)
	l.at, l.element = outer, above
	return n
}

func (l *lowering) children(e *element, s skip) []*bake.Node {
	nodes := make([]*bake.Node, len(e.children))
	for i, child := range e.children {
		nodes[i] = l.node(child, s)
	}
	return nodes
}

func (l *lowering) child(e *element, s skip) *bake.Node { return l.node(e.children[0], s) }

// core translates an element without its guards and hooks.
func (l *lowering) core(e *element, s skip) *bake.Node {
	var n *bake.Node
	if name, calls := l.tree.callee(e); calls {
		n = l.subtree(e, name, s)
	} else if b, ok := l.builtin(e); ok {
		n = l.counting(e, l.checked(e, b, s))
	} else {
		n = l.gameNode(e)
	}
	if label := e.value("name"); label != "" && n.Label == "" {
		n.Label = label
	}
	return n
}

// gameNode translates a node that the game must bind.
func (l *lowering) gameNode(e *element) *bake.Node {
	name, category := typeOf(e)
	if name == "" {
		return l.refuse(e.pos, "<%s> needs an ID", e.tag)
	}
	m := l.project.model(name)
	if m == nil {
		m = &model{}
		if meant := foldedBuiltins[suggest.Fold(name)]; meant != "" && meant != name {
			l.warn(e.pos, "%q is left for the game to bind; the built-in node is spelt %q", name, meant)
		}
	}
	n := &bake.Node{Kind: "leaf", Value: bake.Text(name)}
	if category == "" {
		category = m.category
	}
	switch {
	case len(e.children) > 0 && (e.tag == "Action" || e.tag == "Condition"):
		return l.refuse(e.pos, "<%s ID=%q> cannot have children", e.tag, name)
	case len(e.children) > 0:
		n.Kind, n.Children = "custom", l.unskipped(e, name, success)
	case e.tag == "Control" || e.tag == "Decorator":
		return l.refuse(e.pos, "<%s ID=%q> needs a child", e.tag, name)
	case category == "Action" || category == "Condition":
		n.Kind = strings.ToLower(category)
	}
	n.Args = l.arguments(e, m)
	return n
}
