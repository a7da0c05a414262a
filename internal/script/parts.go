package script

import "github.com/thicket/thicket/blob"

// Part is a name that a tree's script speaks for.
type Part struct {
	Name string
	// Role is "action", "condition", "signal", or "scorer" for all that takes digits.
	Role string
	// Default is the letter that counts without a script, if the part names one.
	Default string
}

// Parts lists what a script for the tree may hold, in the tree's order.
func Parts(tree *blob.Tree) ([]Part, error) {
	cast, err := newCast(tree, nil)
	if err != nil {
		return nil, err
	}
	names := map[role]string{action: "action", condition: "condition", scorer: "scorer", value: "scorer", signal: "signal"}
	parts := make([]Part, len(cast.parts))
	for i, p := range cast.parts {
		parts[i] = Part{Name: p.exact, Role: names[p.role]}
		if p.role == value {
			parts[i].Default = string(defaultDigit)
		}
	}
	return parts, nil
}
