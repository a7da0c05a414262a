// Package kinds declares the node kinds and the variable types. The reader, the
// baker, the verifier, type checks, rendering, the JSON Schema and the editor's
// forms all work from its tables.
package kinds

import (
	"slices"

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
	// Cases has one or more, under "cases".
	Cases Shape = "cases"
)

// Kind describes one kind of node.
type Kind struct {
	Key string `json:"key"`
	// Baked is the number of the blob.Kind, or 0 for a subtree.
	Baked uint8 `json:"-"`
	Shape Shape `json:"shape"`
	// Value is what follows the kind key, unless that is a node or a list of them.
	Value    *Setting  `json:"value,omitempty"`
	Settings []Setting `json:"settings,omitempty"`
	// ChildSetting is a key that the children of this kind take.
	ChildSetting *Setting `json:"childSetting,omitempty"`
	// With says that the kind takes parameters under "with" and "bind".
	With bool `json:"with,omitempty"`
	// Test says that the kind may stand in a guard's test.
	Test bool   `json:"test,omitempty"`
	Help string `json:"help"`

	// DoFirst says that the child under "do" is the first of a baked Pair.
	DoFirst bool `json:"-"`
	// Calls lists the kinds of the game's leaves that the node's name may stand for.
	Calls []string `json:"-"`
	// Signal says that the node's name is that of a signal.
	Signal bool `json:"-"`
	// Body says that it is that of a state, and Permit that of a semaphore.
	Body, Permit bool `json:"-"`

	// Own lists Value, if there is one, and then Settings.
	Own []*Setting `json:"-"`
	// May holds the slots that a baked node may fill, and Must those that it always does.
	May, Must Slots `json:"-"`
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

// Of returns the row of a blob.Kind, or nil.
func Of[K ~uint8](kind K) *Kind { return byNumber[kind] }

// Setting returns the kind's own setting with that key, or nil.
func (k *Kind) Setting(key string) *Setting {
	for i := range k.Settings {
		if k.Settings[i].Key == key {
			return &k.Settings[i]
		}
	}
	return nil
}

// Children returns the least number of children, and whether there may be more.
func (k *Kind) Children() (least int, more bool) {
	switch k.Shape {
	case Leaf:
		return 0, false
	case Pair:
		return 2, false
	}
	return 1, k.Shape != Wrap && k.Shape != Do
}

// NodeKeys returns the keys that a node of the kind may have beside the kind key.
func (k *Kind) NodeKeys() []string {
	keys := []string{"name"}
	for _, s := range slices.Concat(ChildSettings, []*Setting{&Disabled}) {
		keys = append(keys, s.Key)
	}
	for _, s := range k.Settings {
		keys = append(keys, s.Key)
	}
	if k.With {
		keys = append(keys, "with", "bind")
	}
	return append(keys, childKeys[k.Shape]...)
}

var childKeys = map[Shape][]string{Do: {"do"}, Pair: {"do"}, Open: {"do", "children"}, Cases: {"cases"}}

var byKey, byNumber = index()

func index() (byKey map[string]*Kind, byNumber [256]*Kind) {
	byKey = map[string]*Kind{}
	for _, k := range table {
		k.complete()
		byKey[k.Key], byKey[suggest.Fold(k.Key)] = k, k
		if k.Baked != 0 {
			byNumber[k.Baked] = k
		}
	}
	for _, prefix := range []string{"", "reactive", "random"} {
		byKey[prefix+"fallback"] = byKey[prefix+"selector"]
	}
	return byKey, byNumber
}

// complete fills in what follows from the rest of the row.
func (k *Kind) complete() {
	if k.Value != nil {
		k.Value.Key, k.Value.Required = k.Key, true
		k.Own = append(k.Own, k.Value)
	}
	for i := range k.Settings {
		k.Own = append(k.Own, &k.Settings[i])
	}
	for _, s := range k.Own {
		may, must := s.slots()
		k.May, k.Must = k.May|may, k.Must|must
	}
	if k.ChildSetting != nil {
		k.May, k.Must = k.May|k.ChildSetting.Slot.Bit(), k.Must|k.ChildSetting.Slot.Bit()
	}
	if k.With {
		k.May |= SlotArgs.Bit() | SlotBind.Bit()
	}
}
