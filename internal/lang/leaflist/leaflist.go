// Package leaflist reads the list of leaves that a game writes, and checks
// baked trees against it.
package leaflist

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/lang/textfile"
)

// The kinds of leaves.
const (
	Action    = "action"
	Condition = "condition"
	Scorer    = "scorer"
	Parent    = "parent"
	Intent    = "intent"
	Hook      = "hook"
)

// List is what a leaves file holds.
type List struct {
	Version int    `json:"version"`
	Leaves  []Leaf `json:"leaves"`
}

// Leaf is something that the game has bound to a name.
type Leaf struct {
	Name   string  `json:"name"`
	Kind   string  `json:"kind"`
	Params []Param `json:"params,omitempty"`
}

// Param is a parameter of a leaf.
type Param struct {
	Name string `json:"name"`
	// Type is the name of a variable type, or "any".
	Type    string `json:"type"`
	Default any    `json:"default,omitempty"`
	Out     bool   `json:"out,omitempty"`
}

// Parse reads a leaves file. Errors start with the file's name.
func Parse(name string, data []byte) (*List, error) {
	text, err := textfile.Decode(data)
	var list List
	if err == nil {
		err = json.Unmarshal(textfile.PlainJSON(text), &list)
	}
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		line, column := textfile.Place(text, int(syntaxErr.Offset)-1)
		name = fmt.Sprintf("%s:%d:%d", name, line, column)
	}
	if err == nil {
		err = list.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: not a valid list of leaves: %w", name, err)
	}
	return &list, nil
}

func (l *List) validate() error {
	if l.Version != 1 {
		return fmt.Errorf("it has version %d, and this release reads only version 1", l.Version)
	}
	kinds, types := []string{Action, Condition, Scorer, Parent, Intent, Hook}, append(syntax.TypeNames(), "any")
	for _, leaf := range l.Leaves {
		if !slices.Contains(kinds, leaf.Kind) {
			return fmt.Errorf("%q has the unknown kind %q%s", leaf.Name, leaf.Kind, suggest.Hint(leaf.Kind, kinds))
		}
		for _, p := range leaf.Params {
			if !slices.Contains(types, p.Type) {
				return fmt.Errorf("the parameter %q of %q has the unknown type %q%s", p.Name, leaf.Name, p.Type, suggest.Hint(p.Type, types))
			}
		}
	}
	return nil
}
