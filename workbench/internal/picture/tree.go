// Package picture turns baked trees and recorded frames into what the browser draws.
// Recordings hold these types as JSON, so their keys may only be added to.
package picture

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// Tree is a baked tree. The ID of each node is its index.
type Tree struct {
	Name      string     `json:"name"`
	Version   string     `json:"version"`
	Root      *Node      `json:"root"`
	Variables []Variable `json:"variables,omitempty"`
}

// Variable is one that a tree declares.
type Variable struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// Node has the form of the editor's nodes, so that one card draws both.
type Node struct {
	ID       string  `json:"id"`
	Kind     string  `json:"kind"`
	Fields   []Field `json:"fields"`
	Children []*Node `json:"children"`
	// Aside marks a child that is not the main one, such as a guard's test.
	Aside bool `json:"aside,omitempty"`
}

// Field is a setting, or with Fields a group of them.
type Field struct {
	Key    string  `json:"key"`
	Text   string  `json:"text"`
	Fields []Field `json:"fields,omitempty"`
}

// Version tells a tree from every other, and from itself before a reload.
func Version(t *blob.Tree) string {
	sum := fnv.New64a()
	fmt.Fprintln(sum, t.Name(), t.Hash())
	for i := range t.Len() {
		fmt.Fprintln(sum, labelOf(t, i))
	}
	return strconv.FormatUint(sum.Sum64(), 36)
}

func labelOf(t *blob.Tree, node int) string {
	return cmp.Or(t.Source(node).Label, t.Source(node).Subtree)
}

// OfTree returns the picture of a tree.
func OfTree(t *blob.Tree) Tree {
	store, _ := blob.NewStore([]*blob.Tree{t}, nil) // one tree clashes with none
	shown := Tree{Name: t.Name(), Version: Version(t), Root: node(t, 0, bake.Unbake(store).Trees[0].Root)}
	for _, v := range t.Variables() {
		shown.Variables = append(shown.Variables, Variable{Name: v.Name, Type: v.Default.Type.String()})
	}
	return shown
}

func node(t *blob.Tree, index int, authored *bake.Node) *Node {
	n := &Node{ID: strconv.Itoa(index), Kind: authored.Kind, Fields: []Field{}, Children: []*Node{}}
	if label := labelOf(t, index); label != "" {
		n.Fields = append(n.Fields, Field{Key: "name", Text: label})
	}
	if authored.Value != nil {
		n.Fields = append(n.Fields, Field{Key: n.Kind, Text: spell(authored.Value)})
	}
	kind := t.Node(index).Type
	if args := fields(authored.Args); kind == blob.KindSet {
		n.Fields = append(n.Fields, Field{Key: n.Kind, Fields: args})
	} else if args != nil {
		n.Fields = append(n.Fields, Field{Key: "with", Fields: args})
	}
	if bindings := fields(authored.Bindings); bindings != nil {
		n.Fields = append(n.Fields, Field{Key: "bind", Fields: bindings})
	}
	n.Fields = append(n.Fields, fields(authored.Settings)...)
	for i, childIndex := range t.Children(index) {
		child := node(t, childIndex, authored.Children[i])
		child.Aside = (kind == blob.KindGuard || kind == blob.KindService) && i == 0 || kind == blob.KindFinally && i == 1
		n.Children = append(n.Children, child)
	}
	return n
}

func fields(authored []bake.Field) (shown []Field) {
	for _, f := range authored {
		shown = append(shown, Field{Key: f.Name, Text: spell(f.Value)})
	}
	return shown
}

func spell(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "nil"
	case []any:
		for _, item := range value {
			parts = append(parts, spell(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, key+": "+spell(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}
