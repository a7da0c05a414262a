package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/yamledit"
)

// Written is the text of some documents.
type Written struct {
	Text  string
	marks []mark
}

// Write returns the text of documents that were read from base and then edited.
// Borrowed are the texts from which nodes were pasted.
func Write(base string, docs []Document, borrowed ...string) (*Written, error) {
	s, err := parse(base, borrowed...)
	if err != nil {
		return nil, err
	}
	w := writer{source: s, owners: map[*yaml.Node]string{}}
	roots := make([]*yaml.Node, len(docs))
	for i, doc := range docs {
		roots[i] = w.document(doc)
	}
	roots = w.linked(roots)
	if w.err != nil {
		return nil, w.err
	}
	text, err := s.Print(roots)
	if err != nil {
		return nil, err
	}
	printed, err := yamledit.Parse(text)
	if err != nil {
		return nil, err
	}
	written := &Written{Text: text}
	for i := range min(len(roots), len(printed.Roots)) {
		written.mark(roots[i], printed.Roots[i], Place{Document: docs[i].ID}, w.owners, false)
	}
	return written, nil
}

type writer struct {
	*source
	// owners gives the ID of the model's node that a YAML node stands for.
	owners map[*yaml.Node]string
	err    error
}

type pair struct {
	key, value *yaml.Node
	// was is the key that this pair replaces, or nil.
	was *yaml.Node
}

func (w *writer) document(doc Document) *yaml.Node {
	old := w.nodes[doc.Origin]
	if old != nil && isNull(old) && len(doc.Fields) == 0 && doc.Root == nil {
		return old
	}
	var all []pair
	for _, f := range w.reunited(doc.Fields, old) {
		all = append(all, w.pair(f, yamlQuotes, 0))
	}
	if was := keyNamed(old, rootKey); doc.Root != nil || was != nil {
		all = append(all, pair{w.key(rootKey, was), w.node(doc.Root), was})
	}
	return w.mapping(old, all)
}

// reunited gives a field without an origin that of old's key of its name. A form
// removes a field while it is empty, and what is typed next is the same field.
func (w *writer) reunited(fields []Field, old *yaml.Node) []Field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		if f.Origin != 0 {
			continue
		}
		origin := w.origins[keyNamed(old, f.Key)]
		if !slices.ContainsFunc(fields, func(other Field) bool { return other.Origin == origin }) {
			fields[i].Origin = origin
		}
	}
	return fields
}

// mapping keeps the pairs that old had in old's order, and the rest in theirs.
func (w *writer) mapping(old *yaml.Node, all []pair) *yaml.Node {
	isOld := func(p pair) bool { return p.was != nil && old != nil && slices.Contains(old.Content, p.was) }
	kept := slices.DeleteFunc(slices.Clone(all), func(p pair) bool { return !isOld(p) })
	slices.SortStableFunc(kept, func(a, b pair) int { return cmp.Compare(w.origins[a.was], w.origins[b.was]) })
	y := w.Derive(old, yaml.MappingNode)
	for _, p := range all {
		if isOld(p) {
			p, kept = kept[0], kept[1:]
		}
		y.Content = append(y.Content, p.key, p.value)
	}
	return y
}

func (w *writer) key(name string, was *yaml.Node) *yaml.Node {
	if was != nil && was.Value == name {
		return was
	}
	key := w.Derive(was, yaml.ScalarNode)
	key.Value = name
	if name == "" {
		key.Style = yaml.SingleQuotedStyle
	}
	return key
}

// pair writes a field. A new mapping at flowDepth or below goes on one line, unless it lists states.
func (w *writer) pair(f Field, q quoting, depth int) pair {
	const flowDepth = 1
	was := w.nodes[f.Origin]
	old := w.values[was]
	p := pair{key: w.key(f.Key, was), was: was}
	switch {
	case f.Fields != nil:
		var all []pair
		for _, inner := range w.reunited(f.Fields, old) {
			all = append(all, w.pair(inner, q, depth+1))
		}
		p.value = w.mapping(old, all)
		if depth >= flowDepth && f.Key != statesKey && (old == nil || old.Kind != yaml.MappingNode || len(old.Content) == 0) {
			p.value.Style = yaml.FlowStyle
		}
	case old != nil && old.Kind != yaml.MappingNode && textOf(old, q) == f.Text:
		p.value = old
	default:
		typed := valueOf(f.Text, q)
		p.value = w.Derive(old, typed.Kind)
		p.value.Value, p.value.Style, p.value.Content = typed.Value, typed.Style, typed.Content
	}
	return p
}

func (w *writer) node(n *Node) *yaml.Node {
	if n == nil {
		return &yaml.Node{Kind: yaml.ScalarNode}
	}
	old := w.nodes[n.Origin]
	var y *yaml.Node
	switch alias, isAlias := strings.CutPrefix(n.Opaque, "*"); {
	case n.Opaque == "":
		y = w.mapping(old, w.nodePairs(n, old))
		if old == nil && len(n.Children) == 0 {
			y.Style = yaml.FlowStyle
		}
	case old != nil:
		y = w.Clone(old)
	case isAlias:
		y = &yaml.Node{Kind: yaml.AliasNode, Value: alias}
	default:
		y = valueOf(n.Opaque, yamlQuotes)
	}
	for _, origin := range n.Absorbed {
		if gone := w.nodes[origin]; gone != nil {
			w.Bequeath(gone, y)
		}
	}
	w.owners[y] = n.ID
	return y
}

// nodePairs lists a node's keys in the order in which they read best: the
// label, the kind, the settings, and the children last.
func (w *writer) nodePairs(n *Node, old *yaml.Node) []pair {
	kind := kinds.Find(n.Kind)
	oldKind, oldKey := kindOf(old)
	kindKey := w.key(n.Kind, oldKey)
	if kind != nil && kind == oldKind {
		kindKey = oldKey // it may be another spelling
	}
	var label, head, settings []pair
	for _, f := range w.reunited(n.Fields, old) {
		switch kindOrigin := w.origins[oldKey]; {
		case f.Key != n.Kind && f.Origin == kindOrigin:
			f.Origin = 0 // the new kind has that key
		case f.Key == n.Kind && f.Origin == 0 && roleOf(shapeOf(oldKind), "", true) == holdsValue:
			f.Origin = kindOrigin
		}
		p := w.pair(f, quotingOf(kind, f.Key), 1)
		switch {
		case f.Key == labelKey:
			label = append(label, p)
		case kind != nil && f.Key == n.Kind && head == nil:
			head = []pair{{kindKey, p.value, oldKey}}
		default:
			settings = append(settings, p)
		}
	}

	shape := shapeOf(kind)
	main, aside := w.split(n, shape)
	var tail []pair
	switch {
	case shape == kinds.List && (head == nil || len(main) > 0):
		head, tail = nil, []pair{{kindKey, w.list(main, listOf(old)), oldKey}}
	case shape == kinds.Wrap:
		head, tail = nil, []pair{{kindKey, w.node(first(main)), oldKey}}
	case shape == kinds.Pair:
		head = []pair{{kindKey, w.node(aside), oldKey}}
	case kind != nil && head == nil:
		head = []pair{{kindKey, w.node(nil), oldKey}}
	}
	wasDo, wasChildren := keyNamed(old, doKey), keyNamed(old, childrenKey)
	switch {
	case len(main) == 0 || tail != nil:
	case shape == kinds.Cases:
		was := keyNamed(old, casesKey)
		tail = []pair{{w.key(casesKey, was), w.list(main, listOf(old)), was}}
	case len(main) > 1 || shape == kinds.Open && wasChildren != nil:
		tail = []pair{{w.key(childrenKey, wasChildren), w.list(main, listOf(old)), wasChildren}}
	default:
		tail = []pair{{w.key(doKey, wasDo), w.node(main[0]), wasDo}}
	}
	return slices.Concat(label, head, settings, tail)
}

// split sorts a node's children, and refuses any that its shape has no place for.
func (w *writer) split(n *Node, shape kinds.Shape) (main []*Node, aside *Node) {
	for _, child := range n.Children {
		switch {
		case child == nil:
		case child.Aside && shape == kinds.Pair && aside == nil:
			aside = child
		default:
			main = append(main, child)
		}
	}
	if shape == kinds.Leaf && len(main) > 0 || shape != kinds.List && shape != kinds.Open && shape != kinds.Cases && len(main) > 1 {
		w.err = fmt.Errorf("%s cannot have %d children", n.Kind, len(n.Children))
	}
	return main, aside
}

// listOf returns the list that held an old node's children, or nil.
func listOf(old *yaml.Node) *yaml.Node {
	kind, kindKey := kindOf(old)
	for key, value := range pairs(old) {
		if roleOf(shapeOf(kind), key.Value, key == kindKey) == holdsMany && value.Kind == yaml.SequenceNode {
			return value
		}
	}
	return nil
}

func (w *writer) list(nodes []*Node, old *yaml.Node) *yaml.Node {
	y := w.Derive(old, yaml.SequenceNode)
	for _, n := range nodes {
		y.Content = append(y.Content, w.node(n))
	}
	return y
}

func first(nodes []*Node) *Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[0]
}

func keyNamed(mapping *yaml.Node, name string) *yaml.Node {
	for key := range pairs(mapping) {
		if key.Value == name {
			return key
		}
	}
	return nil
}
