package workload

import (
	"slices"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/workload/compiled"
	"github.com/thicket/thicket/test/workload/trees"
)

// leafStyle is how an engine's leaves are written.
type leafStyle uint8

const (
	plainFunctions leafStyle = iota
	closures
	batches
)

// style is one way to use Thicket.
type style struct {
	name   string
	leaves leafStyle
	// checks makes expressions of the conditions.
	checks bool
	// together gives the system Workers. Without, it ticks in order, which is its default.
	together bool
}

var (
	styles = []style{
		{name: "compiled", leaves: plainFunctions},
		{name: "each", leaves: closures},
		{name: "expr", leaves: closures, checks: true},
		{name: "compiled-together", leaves: plainFunctions, together: true},
		{name: "each-together", leaves: closures, together: true},
		{name: "batch-together", leaves: batches, together: true},
		{name: "expr-together", leaves: batches, checks: true, together: true},
	}
	// extraStyles time another call in place of Update.
	extraStyles = []style{{name: "snapshot", leaves: closures}, {name: "rollback", leaves: closures}}
)

func styleNamed(name string) (style, bool) {
	all := slices.Concat(styles, extraStyles)
	i := slices.IndexFunc(all, func(s style) bool { return s.name == name })
	if i < 0 {
		return style{}, false
	}
	return all[i], true
}

func styleNames(all []style) (names []string) {
	for _, s := range all {
		names = append(names, s.name)
	}
	return names
}

// Extras returns the engines of a workload that run only on request. They are
// "each", but time a Snapshot or a Rollback in place of the Update.
func Extras(workload string) []string {
	if workload == "soldier" {
		return styleNames(extraStyles)
	}
	return nil
}

// bakeAll returns the trees as they were generated, or bakes them anew with checks.
func bakeAll(sources []trees.Tree, checks bool) (baked []*blob.Tree, err error) {
	for _, tree := range sources {
		store := compiled.Trees()
		if checks {
			if store, err = load.Bytes(tree.Name+".bt.yaml", []byte(tree.WithChecks())); err != nil {
				return nil, err
			}
		}
		baked = append(baked, store.Named(tree.Name))
	}
	return baked, nil
}
