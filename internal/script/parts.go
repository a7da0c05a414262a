package script

import "github.com/thicket/thicket/blob"

// Part is a name that a tree's script speaks for.
type Part struct {
	Name string
	// Role is "action", "condition", "scorer", "value" or "signal".
	Role string
}

// Parts lists what a script for the tree may hold, in the tree's order. The
// store is that of [Options].
func Parts(tree *blob.Tree, store *blob.Store) ([]Part, error) {
	cast, err := newCast(tree, store)
	if err != nil {
		return nil, err
	}
	names := map[role]string{action: "action", condition: "condition", scorer: "scorer", figure: "value", signal: "signal"}
	parts := make([]Part, len(cast.parts))
	for i, p := range cast.parts {
		parts[i] = Part{Name: p.exact, Role: names[p.role]}
	}
	return parts, nil
}
