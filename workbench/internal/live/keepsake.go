package live

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
)

// keepsake is the breakpoints in a form that a page keeps for the game's next run.
// It holds their trees, since a rebuild may have moved their nodes.
type keepsake struct {
	// Trees are baked files of one tree each.
	Trees       [][]byte `json:"trees"`
	Breakpoints []kept   `json:"breakpoints"`
}

type kept struct {
	// Tree is an index into the keepsake's trees.
	Tree      int    `json:"tree"`
	Node      int    `json:"node"`
	Scope     string `json:"scope"`
	Condition string `json:"condition"`
}

func (d *Debugger) keep(ctx context.Context, _ struct{}) (k keepsake, err error) {
	var all []breakpoint
	if err := d.do(ctx, func() error { all = slices.Clone(d.breakpoints.all); return nil }); err != nil {
		return k, err
	}
	var trees []*blob.Tree
	for _, b := range all {
		if !slices.Contains(trees, b.baked) {
			store, _ := blob.NewStore([]*blob.Tree{b.baked}, nil) // one tree clashes with none
			trees, k.Trees = append(trees, b.baked), append(k.Trees, store.Encode())
		}
		k.Breakpoints = append(k.Breakpoints, kept{Tree: slices.Index(trees, b.baked), Node: b.node, Scope: b.scope, Condition: b.condition})
	}
	return k, nil
}

// restore sets a page's breakpoints, unless another page was first.
func (d *Debugger) restore(ctx context.Context, k keepsake) (struct{}, error) {
	all, err := k.open()
	if err != nil {
		return struct{}{}, fmt.Errorf("the breakpoints of the last run are lost: %w", err)
	}
	return struct{}{}, d.do(ctx, func() error {
		if d.breakpoints.edits > 0 || len(all) == 0 {
			return nil
		}
		for i := range all {
			_ = d.place(&all[i]) // the breakpoint shows its problem
		}
		d.breakpoints.all = all
		d.breakpoints.edits++
		return nil
	})
}

func (k keepsake) open() (all []breakpoint, err error) {
	var trees []*blob.Tree
	for _, data := range k.Trees {
		store, err := blob.Decode(data)
		if err != nil {
			return nil, err
		}
		trees = append(trees, store.Trees()...)
	}
	for _, b := range k.Breakpoints {
		if b.Tree < 0 || b.Tree >= len(trees) || b.Node < 0 || b.Node >= trees[b.Tree].Len() {
			return nil, errors.New("one is on a node that its tree does not have")
		}
		all = append(all, breakpoint{baked: trees[b.Tree], node: b.Node, scope: b.Scope, condition: b.Condition})
	}
	return all, nil
}
