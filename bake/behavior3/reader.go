package behavior3

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// maxItems bounds a file's trees, nodes, links and property values, and so its memory.
const maxItems = 8 * blob.MaxNodes

// reader holds a file as the editor saved it.
type reader struct {
	src      *bake.Source
	trees    []*tree
	byID     map[string]*tree
	selected string
	// declared gives the category of each custom node.
	declared map[string]string
	calls    []call
	problems bake.Problems

	items int
	// The place that was asked for last, from which the next is counted.
	offset, line, column int
}

type tree struct {
	title, name, root string
	defaults          map[string]value
	nodes             map[string]*node
	listed            []*node
	pos               blob.Position

	out    *bake.Tree
	called bool
	// interrupts says that it has been noted when an action is halted.
	interrupts bool
	params     map[string]bool
}

type node struct {
	name, title, category string
	properties            []property
	children              []string
	pos                   blob.Position

	out      *bake.Node
	entering bool
	// mayRun says that it may give running, and acts that one of the game's actions may be what runs.
	mayRun, acts bool
}

func (n *node) String() string {
	if n.title == "" || n.title == n.name {
		return fmt.Sprintf("%.80q", n.name)
	}
	return fmt.Sprintf("%.80q (%.80q)", n.name, n.title)
}

type property struct {
	name  string
	value value
}

func lookup(properties []property, name string) value {
	for _, p := range properties {
		if p.name == name {
			return p.value
		}
	}
	return value{}
}

func (r *reader) errorf(at blob.Position, format string, args ...any) {
	r.problems.Addf(bake.Error, at, format, args...)
}

func (r *reader) warn(at blob.Position, format string, args ...any) {
	r.problems.Addf(bake.Warning, at, format, args...)
}

// at returns the position of a value. Asked in the file's order, it takes linear time.
func (r *reader) at(v value) blob.Position {
	if v.start < r.offset {
		r.offset, r.line, r.column = 0, 1, 1
	}
	passed := r.src.Text[r.offset:v.start]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		r.line, r.column, passed = r.line+bytes.Count(passed, []byte("\n")), 1, passed[last+1:]
	}
	r.offset, r.column = v.start, r.column+utf8.RuneCount(passed)
	return r.src.At(r.line, r.column)
}

// stop reports a fault after which nothing more is read.
func (r *reader) stop(at value, format string, args ...any) {
	if r.items <= maxItems {
		r.errorf(r.at(at), format, args...)
	}
	r.items = maxItems + 1
}

// admit counts one more item, and says whether reading may go on.
func (r *reader) admit(v value) bool {
	if r.items == maxItems {
		r.stop(v, "the file passes the limit of %d nodes, links and properties", maxItems)
	}
	r.items++
	return r.items <= maxItems
}

// maxFields is more than any object of the editor has.
const maxFields = 256

func fieldsOf(object value) map[string]value {
	fields := map[string]value{}
	for key, member := range object.members() {
		if fields[key.String()] = member; len(fields) == maxFields {
			break
		}
	}
	return fields
}

// fields is fieldsOf, but refuses a repeated key.
func (r *reader) fields(object value) map[string]value {
	fields := map[string]value{}
	if !object.isObject() {
		r.stop(object, "expected an object, not %.40s", object.raw())
	}
	for key, member := range object.members() {
		name := key.String()
		if _, repeated := fields[name]; repeated {
			r.stop(key, "the key %q is repeated", name)
		}
		if fields[name] = member; len(fields) > maxFields {
			r.stop(object, "the object passes the limit of %d keys", maxFields)
			break
		}
	}
	return fields
}

func (r *reader) project(v value) {
	f := r.fields(v)
	r.selected = f["selectedTree"].String()
	r.declare(f["custom_nodes"])
	for item := range f["trees"].items() {
		if !r.admit(item) {
			return
		}
		r.tree(item)
	}
}

func (r *reader) declare(list value) {
	for item := range list.items() {
		if !r.admit(item) {
			return
		}
		f := fieldsOf(item)
		r.declared[cmp.Or(f["name"].String(), nameInTitle(f["title"].String()))] = strings.ToLower(f["category"].String())
	}
}

func (r *reader) tree(v value) {
	t := &tree{pos: r.at(v), nodes: map[string]*node{}, params: map[string]bool{}}
	f := r.fields(v)
	t.title, t.root, t.defaults = f["title"].String(), f["root"].String(), fieldsOf(f["properties"])
	r.declare(f["custom_nodes"])
	if r.trees = append(r.trees, t); len(r.trees) > blob.MaxNodes {
		r.stop(v, "the file passes the limit of %d trees", blob.MaxNodes)
	}
	if id := f["id"].String(); r.byID[id] != nil {
		r.warn(t.pos, "the tree at line %d has the same id, and is the one that subtree nodes call", r.byID[id].pos.Line)
	} else if id != "" {
		r.byID[id] = t
	}
	for key, member := range f["nodes"].members() {
		id := key.String()
		if t.nodes[id] != nil {
			r.stop(key, "the node ID %q is repeated", id)
		} else if len(t.listed) == blob.MaxNodes {
			r.stop(key, "the tree passes the limit of %d nodes", blob.MaxNodes)
		}
		if !r.admit(member) {
			return
		}
		t.nodes[id] = r.node(member, r.at(key))
		t.listed = append(t.listed, t.nodes[id])
	}
}

func (r *reader) node(v value, at blob.Position) *node {
	f := r.fields(v)
	n := &node{
		name: f["name"].String(), title: f["title"].String(), category: strings.ToLower(f["category"].String()),
		properties: r.properties(f["properties"], f["parameters"]), pos: at,
	}
	if n.name == "" {
		n.name = nameInTitle(n.title)
	}
	if children := f["children"]; !children.isArray() && !children.isMissing() {
		r.stop(children, `"children" must be a list of node IDs`)
	}
	for child := range f["children"].items() {
		if !r.admit(child) {
			break
		}
		n.children = append(n.children, child.String())
	}
	if child := f["child"].String(); child != "" && (len(n.children) != 1 || n.children[0] != child) {
		n.children = append(n.children, child)
	}
	return n
}

// properties merges objects, of which an earlier one wins.
func (r *reader) properties(objects ...value) []property {
	var list []property
	from := map[string]int{}
	for i, object := range objects {
		for key, member := range object.members() {
			name := key.String()
			if earlier, seen := from[name]; !seen {
				from[name], list = i, append(list, property{name, member})
			} else if earlier == i {
				r.stop(key, "the key %q is repeated", name)
			}
			if len(list) > maxFields {
				r.stop(key, "the object passes the limit of %d keys", maxFields)
			}
			if !r.admit(key) {
				return list
			}
		}
	}
	return list
}
