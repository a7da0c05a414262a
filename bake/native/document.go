package native

import (
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// document reads a tree, a machine, or a list of them, and says whether to go on.
func (r *reader) document(doc *yaml.Node) bool {
	r.untagged(doc)
	for _, n := range r.list(doc) {
		entries, intact := r.mapping(n, "a document")
		if !intact || isNull(n) {
			continue
		}
		if slices.ContainsFunc(entries, func(e entry) bool { return strings.EqualFold(e.name, "machine") || e.name == "states" }) {
			if m := r.machine(n, entries); !r.stopped {
				r.file.Machines = append(r.file.Machines, m)
				r.tally(n, definition{name: m.Name, machine: true}, len(m.States) == 0)
			}
		} else if t := r.tree(n, entries); !r.stopped {
			r.file.Trees = append(r.file.Trees, t)
			r.tally(n, definition{name: t.Name}, t.Root == nil && t.Like == nil)
		}
	}
	return !r.stopped
}

// definition is the name of a tree or a machine.
type definition struct {
	name    string
	machine bool
}

// tally gives up on a file in which the bake would refuse one definition after
// another, since parsing it all takes seconds.
func (r *reader) tally(n *yaml.Node, d definition, empty bool) {
	if empty || r.defined[d] {
		r.unusable++
	}
	r.defined[d] = true
	if r.unusable == maxProblems {
		r.stop(n, "%d definitions up to this one, %q, are empty or repeat a name; the rest of the file is not checked", r.unusable, d.name)
	}
}

func (r *reader) tree(n *yaml.Node, entries []entry) *bake.Tree {
	t := &bake.Tree{Name: r.src.Stem(), Position: r.at(n)}
	if i := slices.IndexFunc(entries, func(e entry) bool { return kinds.Find(e.name) != nil }); i >= 0 {
		r.errorf(entries[i].key, `a tree's nodes stand under the key "root"`)
		t.Root, entries = r.broken(n), slices.Delete(entries, i, i+1)
	}
	r.nodes = 0
	before := len(r.problems)
	var with *entry
	for _, e := range r.known(entries, "a tree", "name", "include", "params", "vars", "root", "like", "with", "$schema") {
		switch e.name {
		case "name":
			t.Name = r.optional(e, t.Name)
		case "include":
			for _, item := range r.list(e.value) {
				r.file.Includes = append(r.file.Includes, bake.Include{Path: r.text(item, e.name), Position: r.at(item)})
			}
		case "params":
			t.Params = r.variables(e, "out")
		case "vars":
			t.Vars = r.variables(e, "scope")
		case "like":
			t.Like = &bake.Template{Name: r.text(e.value, e.name), Position: r.at(e.key)}
		case "with":
			with = &e
		case "root":
			if !isNull(e.value) {
				t.Root = r.node(e.value, 1)
			}
		}
	}
	if with != nil && t.Like != nil {
		t.Like.Args = r.fields(*with, true)
	} else if with != nil && len(r.problems) == before {
		r.errorf(with.key, `a tree takes "with" only beside "like", which names its template`)
	}
	if t.Root == nil && t.Like == nil && len(r.problems) > before {
		t.Root = r.broken(n)
	}
	return t
}

// variables reads declarations that may have the one extra key.
func (r *reader) variables(section entry, extra string) []bake.Variable {
	entries, _ := r.mapping(section.value, section.name)
	vars := make([]bake.Variable, len(entries))
	for i, e := range entries {
		v := &vars[i]
		v.Name, v.Position = e.name, r.at(e.key)
		if e.value.Kind == yaml.MappingNode {
			r.variable(v, e.value, extra)
			continue
		}
		r.infer(v, e.value)
		if isPlain(e.value) && slices.Contains(syntax.TypeNames(), e.value.Value) {
			r.problems.Addf(bake.Warning, r.at(e.value), "this makes %q a symbol with the text %q; for the type write {type: %[2]s}", v.Name, e.value.Value)
		}
	}
	return vars
}

func (r *reader) variable(v *bake.Variable, n *yaml.Node, extra string) {
	entries, intact := r.mapping(n, v.Name)
	initial, typed := &yaml.Node{Kind: yaml.ScalarNode, Line: n.Line, Column: n.Column}, false
	for _, e := range r.known(entries, "the declaration", "type", "default", "values", extra) {
		switch e.name {
		case "type":
			v.Type, typed = blob.Type(r.choose(e, syntax.TypeNames()...)), true
		case "default":
			initial = e.value
		case "values":
			v.Values = r.texts(e.value, e.name)
		case "scope":
			v.Shared = r.choose(e, "agent", "shared") == 1
		case "out":
			v.Out = r.constant(e, blob.TypeBool).Int != 0
		}
	}
	if !typed && v.Values != nil {
		v.Type, typed = blob.TypeSymbol, true
	}
	if typed {
		v.Default = r.value(initial, false, 1)
	} else if intact {
		r.infer(v, initial)
	}
}

// infer gives a variable the type that its default looks like.
func (r *reader) infer(v *bake.Variable, initial *yaml.Node) {
	switch {
	case isNull(initial):
		r.errorf(initial, "%q needs a type or a default", v.Name)
		return
	case initial.Kind == yaml.SequenceNode && len(initial.Content) == 3:
		v.Type = blob.TypeVec3
	case initial.Kind == yaml.SequenceNode:
		v.Type = blob.TypeVec2
	case isPlain(initial) && syntax.HasDecimalComma(initial.Value):
		v.Type = blob.TypeFloat // for the message that names the comma
	case isPlain(initial) && initial.Value == "nil":
		v.Type = blob.TypeEntity
	default:
		v.Type = syntax.Infer(initial.Value).Type
	}
	v.Default = r.value(initial, false, 1)
}

// choose returns the index of the word that the entry holds.
func (r *reader) choose(e entry, words ...string) int {
	word := r.text(e.value, e.name)
	i := slices.Index(words, strings.ToLower(strings.TrimSpace(word)))
	if i < 0 {
		r.errorf(e.value, "unknown %s %.60q%s; the choices are %s", e.name, word, suggest.Hint(word, words), strings.Join(words, ", "))
	}
	return max(i, 0)
}

func (r *reader) machine(n *yaml.Node, entries []entry) *bake.Machine {
	m := &bake.Machine{Name: r.src.Stem(), Position: r.at(n)}
	for _, e := range r.known(entries, "a machine", "machine", "initial", "any", "states", "$schema") {
		switch e.name {
		case "machine":
			m.Name = r.optional(e, m.Name)
		case "initial":
			m.Initial = r.optional(e, "")
		case "any":
			m.Any = r.texts(e.value, e.name)
		case "states":
			m.States = r.states(e.value, 1)
		}
	}
	return m
}

func (r *reader) states(n *yaml.Node, depth int) []bake.State {
	entries, _ := r.mapping(n, "states")
	if depth > blob.MaxStateDepth && len(entries) > 0 {
		r.stop(n, "states nest deeper than the limit of %d", blob.MaxStateDepth)
		return nil
	}
	states := make([]bake.State, len(entries))
	for i, e := range entries {
		states[i] = r.state(e, depth)
	}
	return states
}

func (r *reader) state(named entry, depth int) bake.State {
	s := bake.State{Name: named.name, Position: r.at(named.key)}
	names := map[string]*string{"enter": &s.Enter, "update": &s.Update, "exit": &s.Exit, "next": &s.Next, "initial": &s.Initial}
	entries, _ := r.mapping(named.value, "a state")
	for _, e := range r.known(entries, "a state", "enter", "update", "exit", "to", "lock", "duration", "next", "final", "initial", "states") {
		switch e.name {
		case "to":
			s.To = r.texts(e.value, e.name)
			if isNull(e.value) {
				r.errorf(e.key, `"to" is empty: write [] to allow no state, or leave it out to allow all`)
			}
		case "lock":
			s.Lock = time.Duration(r.constant(e, blob.TypeDuration).Int)
		case "duration":
			s.Duration = time.Duration(r.constant(e, blob.TypeDuration).Int)
		case "final":
			s.Final = r.constant(e, blob.TypeBool).Int != 0
		case "states":
			s.States = r.states(e.value, depth+1)
		default:
			*names[e.name] = r.optional(e, "")
		}
	}
	return s
}
