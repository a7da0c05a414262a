package live

import (
	"errors"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// conditionOf bakes an expression as the only node of a tree with another's variables,
// so it means just what a check would. It returns nil for no expression.
func conditionOf(tree *blob.Tree, expression string) (*blob.Tree, error) {
	if expression == "" {
		return nil, nil
	}
	store, _ := blob.NewStore([]*blob.Tree{tree}, nil) // one tree clashes with none
	check := bake.Unbake(store).Trees[0]
	check.Root = &bake.Node{Kind: blob.KindCheck.String(), Value: expression}
	baked, err := check.Bake()
	problems, _ := errors.AsType[bake.Problems](err)
	for _, p := range problems {
		if p.Severity == bake.Error {
			return nil, errors.New(p.Message) // its position would be that of the tree
		}
	}
	return baked, err
}
