// Package kinds describes the node kinds as tree files spell them. The reader,
// the baker, the JSON Schema and the editor's forms all work from its table.
package kinds

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
)

// Subtree is the key of the one kind that baking removes.
const Subtree = "subtree"

// Shape says where the children of a kind stand in a file.
type Shape string

// The shapes.
const (
	// Leaf has no children.
	Leaf Shape = "leaf"
	// List has one or more, as the value of the kind key.
	List Shape = "list"
	// Wrap has one, as the value of the kind key.
	Wrap Shape = "wrap"
	// Do has one, under "do".
	Do Shape = "do"
	// Pair has one as the value of the kind key and one under "do".
	Pair Shape = "pair"
	// Open has one under "do" or several under "children".
	Open Shape = "open"
)

// Type says what a setting takes.
type Type string

// The types of settings.
const (
	Name     Type = "name"
	Bool     Type = "bool"
	Choice   Type = "choice" // one of Words
	Count    Type = "count"  // a whole number from 1, or one of Words
	Number   Type = "number" // from 0
	Fraction Type = "fraction"
	Duration Type = "duration"
	Span     Type = "span" // a duration, or a list of the least and the most
	Variable Type = "variable"
	Expr     Type = "expr"
	Assign   Type = "assign" // a mapping of variables to expressions
	Score    Type = "score"  // an expression, a scorer's name, or {scorer, with}
)

// Setting describes a key of a node, or the value of its kind key.
type Setting struct {
	Key   string   `json:"key"`
	Type  Type     `json:"type"`
	Words []string `json:"words,omitempty"`
	// Default is spelt as in a file. It is empty if there is none.
	Default  string `json:"default,omitempty"`
	Required bool   `json:"required,omitempty"`
	Help     string `json:"help"`
}

// Kind describes one kind of node.
type Kind struct {
	Key string `json:"key"`
	// Baked is 0 for a subtree.
	Baked blob.Kind `json:"-"`
	Shape Shape     `json:"shape"`
	// Value is what follows the kind key, unless that is a node or a list of them.
	Value    *Setting  `json:"value,omitempty"`
	Settings []Setting `json:"settings,omitempty"`
	// ChildSetting is a key that the children of this kind take.
	ChildSetting *Setting `json:"childSetting,omitempty"`
	// With says that the kind takes parameters under "with".
	With bool `json:"with,omitempty"`
	// Test says that the kind may stand in a guard's test.
	Test bool   `json:"test,omitempty"`
	Help string `json:"help"`
}

// All returns every kind, leaves first, then composites, then decorators. The
// caller must not change them.
func All() []*Kind { return table }

// Keys returns the key of every kind.
func Keys() []string {
	keys := make([]string, len(table))
	for i, k := range table {
		keys[i] = k.Key
	}
	return keys
}

// Find returns the kind that key stands for, or nil. It ignores case, "_" and
// "-", and takes "fallback" for "selector".
func Find(key string) *Kind {
	if k := byKey[key]; k != nil {
		return k
	}
	return byKey[suggest.Fold(key)]
}

// Setting returns the kind's own setting with that key, or nil.
func (k *Kind) Setting(key string) *Setting {
	for i := range k.Settings {
		if k.Settings[i].Key == key {
			return &k.Settings[i]
		}
	}
	return nil
}

// NodeKeys returns the keys that a node of the kind may have beside the kind key.
func (k *Kind) NodeKeys() []string {
	keys := []string{"name", Weight.Key, Rating.Key}
	for _, s := range k.Settings {
		keys = append(keys, s.Key)
	}
	if k.With {
		keys = append(keys, "with")
	}
	if k.Shape == Do || k.Shape == Pair || k.Shape == Open {
		keys = append(keys, "do")
	}
	if k.Shape == Open {
		keys = append(keys, "children")
	}
	return keys
}

var byKey = func() map[string]*Kind {
	index := map[string]*Kind{}
	for _, k := range table {
		if k.Key == "" {
			k.Key = k.Baked.String()
		}
		if k.Value != nil {
			k.Value.Key, k.Value.Required = k.Key, true
		}
		index[k.Key], index[suggest.Fold(k.Key)] = k, k
	}
	for _, prefix := range []string{"", "reactive", "random"} {
		index[prefix+"fallback"] = index[prefix+"selector"]
	}
	return index
}()
