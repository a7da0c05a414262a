package match

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"

	"github.com/thicket/thicket/blob"
)

// signature is a number that stands for some content, the same in both trees.
type signature uint32

// signatures numbers contents from 1.
type signatures map[string]signature

func (s signatures) of(content key) signature {
	id, known := s[string(content)]
	if !known {
		id = signature(len(s) + 1)
		s[string(content)] = id
	}
	return id
}

// key spells a content. Its first byte says what sort of content that is.
type key []byte

func (k key) number(n uint64) key       { return binary.AppendUvarint(k, n) }
func (k key) signature(s signature) key { return k.number(uint64(s)) }
func (k key) text(s string) key         { return append(k.number(uint64(len(s))), s...) }

// version is one of the two trees.
type version struct {
	tree  *blob.Tree
	names signatures
	// nodes are in pre-order.
	nodes []*node
	// scopes lists the nodes of each call under its root, and those of no call
	// under nil. A call's root has the caller's label, so it is the caller's.
	scopes map[*node][]*node
	// private holds the variables that belong to a call.
	private map[string]privateVariable
}

// settings is what matching needs of a blob.Data.
type settings struct {
	name string
	// all stands for the settings together, and traits for each one.
	all    signature
	traits []trait
	// ofChildren holds the settings that have one element for each child.
	ofChildren [][]signature
	// calls are those whose private variables the settings name.
	calls []call
}

func newVersion(tree *blob.Tree, names signatures, subtrees map[string]bool) *version {
	v := &version{
		tree: tree, names: names, nodes: make([]*node, tree.Len()),
		scopes: map[*node][]*node{}, private: privateVariables(tree, subtrees),
	}
	v.add(0, nil, nil, map[int32]*settings{})
	v.place(v.nodes[0], 0)
	return v
}

func (v *version) scopeOf(root *node) []*node { return v.scopes[root] }

// add describes the branch at an index. The node lies in the call whose root is scope.
func (v *version) add(index int32, parent, scope *node, known map[int32]*settings) *node {
	baked, source := v.tree.Node(int(index)), v.tree.Source(int(index))
	if known[baked.DataID] == nil {
		known[baked.DataID] = v.read(v.tree.Data(baked.DataID))
	}
	n := &node{index: index, parent: parent, size: 1, label: source.Label, subtree: source.Subtree, settings: known[baked.DataID]}
	v.nodes[index] = n
	v.scopes[scope] = append(v.scopes[scope], n)
	if n.subtree != "" {
		scope = n
	}
	n.what = v.names.of(key{'w', byte(baked.Type)}.text(n.settings.name))
	body := key{'b'}.signature(n.what).signature(n.settings.all)
	for c := baked.ChildStart; c != blob.None; c = v.tree.Node(int(c)).NextSibling {
		child := v.add(c, n, scope, known)
		v.place(child, len(n.children))
		n.children = append(n.children, child)
		n.size += child.size
		body = body.signature(child.placed)
	}
	n.body = v.names.of(body)
	return n
}

// place sets the signature that a node has as its parent's nth child.
func (v *version) place(n *node, nth int) {
	weight := v.tree.Node(int(n.index)).Weight
	placed := key{'p'}.signature(n.body).text(n.label).text(n.subtree).number(math.Float64bits(weight))
	if n.parent != nil {
		for _, setting := range n.parent.settings.ofChildren {
			if nth < len(setting) {
				placed = placed.signature(setting[nth])
			}
		}
	}
	n.placed = v.names.of(placed)
}

// read goes through the fields by reflection, so that a new one cannot be forgotten.
func (v *version) read(data blob.Data) *settings {
	s, all := &settings{name: data.Name}, key{'a'}
	data.Name = ""
	fields := reflect.ValueOf(&data).Elem()
	for i := range fields.NumField() {
		field := fields.Field(i)
		if field.IsZero() {
			continue
		}
		var parts []signature
		if field.Kind() == reflect.Slice {
			for j := range field.Len() {
				parts = append(parts, v.names.of(v.spell(key{'s', byte(i)}, field.Index(j), s)))
			}
		} else {
			parts = append(parts, v.names.of(v.spell(key{'s', byte(i)}, field, s)))
		}
		if field.Kind() == reflect.Slice && field.Type() != reflect.TypeFor[[]blob.Arg]() {
			s.ofChildren = append(s.ofChildren, parts)
			continue
		}
		for _, part := range parts {
			all = all.signature(part)
			s.traits = append(s.traits, traitOf(part))
		}
	}
	s.all, s.traits = v.names.of(all), sample(s.traits)
	return s
}

// spell appends any part of a setting. A private variable goes without its
// call's number, which an edit elsewhere changes; the call is noted in s.
func (v *version) spell(k key, value reflect.Value, s *settings) key {
	switch kind := value.Kind(); {
	case value.IsZero():
		return append(k, 0)
	case kind == reflect.Struct:
		k = append(k, 1)
		for i := range value.NumField() {
			k = v.spell(k, value.Field(i), s)
		}
	case kind == reflect.Slice, kind == reflect.Array:
		k = k.number(uint64(value.Len()))
		for i := range value.Len() {
			k = v.spell(k, value.Index(i), s)
		}
	case kind == reflect.String:
		variable, isPrivate := v.private[value.String()]
		if !isPrivate {
			return append(k, 1).text(value.String())
		}
		if !slices.Contains(s.calls, variable.call) && len(s.calls) < blob.MaxDepth {
			s.calls = append(s.calls, variable.call)
		}
		return append(k, 2).text(variable.name)
	case kind == reflect.Bool:
		return append(k, 1)
	case value.CanInt():
		return k.number(uint64(value.Int()))
	case value.CanFloat():
		return k.number(math.Float64bits(value.Float()))
	default:
		return k.number(value.Uint())
	}
	return k
}
