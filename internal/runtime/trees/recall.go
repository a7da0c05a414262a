package trees

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/compile"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/resolve"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Recall binds a tree that a save has brought along, as a retired version of the one
// named heir, or of none. It changes nothing until [Catalog.Admit].
//
// The version has the storage that the save describes. It serves to read agents, and
// to halt or move them, and must never be ticked. In the place of a leaf that is gone
// stands one that does nothing: an action succeeds, so that a clean-up goes on.
func (c *Catalog) Recall(baked *blob.Tree, facts *program.Facts, heir string) (*Version, error) {
	types := map[string]blob.Type{}
	for i, v := range baked.Variables() {
		if i < len(facts.Variables) {
			types[v.Name] = facts.Variables[i]
		}
	}
	bound, misfits := c.registry.Game().Bind(baked, func(v blob.Variable) blob.Type { return types[v.Name] })
	b := &recaller{binder: newBinder(c.Stage(true), bound), facts: facts}
	p, err := resolve.Saved(baked, bound, misfits, b, facts)
	if err == nil {
		err = compile.Compile(p)
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged: its copy of the tree %q: %w", baked.Name(), err)
	}
	v := b.link(p)
	v.Of = cmp.Or(c.trees[heir], c.gone)
	return v, nil
}

// recaller is a binder that makes do with what the game still has.
type recaller struct {
	*binder
	facts *program.Facts
}

// Leaf leaves out the parameters that the leaf no longer takes, and gives it the saved storage.
func (b *recaller) Leaf(site resolve.Site) (*program.Leaf, error) {
	leaf, err := b.find(site)
	if err != nil {
		site.Args = slices.DeleteFunc(site.Args, func(arg resolve.Arg) bool {
			_, err := b.find(resolve.Site{Kind: site.Kind, Name: site.Name, Args: []resolve.Arg{arg}})
			return err != nil
		})
		leaf, err = b.find(site)
	}
	saved := b.facts.Nodes[site.Node]
	if site.Kind == blob.KindUtility {
		saved = program.NodeFacts{}
	}
	gone := err != nil || (leaf.Facts().Facts().LeafOptions ^ saved.LeafOptions).Has(program.LeafActs|program.LeafKeepsMemory)
	if gone {
		leaf = standIn(site.Kind, saved.Has(program.LeafActs))
	}
	b.code = append(b.code, leaf)
	now := leaf.Facts().Facts()
	changed := gone || now.LeafOptions != saved.LeafOptions || !program.SameMemory(saved.Memory, now.Memory)
	if changed && saved.Has(program.LeafActs) {
		leaf.Memory = recallMemory(saved.Memory, now.Memory, leaf.Memory)
		leaf.KeepMemory, leaf.Concurrent = saved.Has(program.LeafKeepsMemory), saved.Has(program.LeafConcurrent)
		leaf.Timed = leaf.Timed || saved.Has(program.LeafTimed)
	}
	facts := leaf.Facts()
	facts.Changed, facts.ClockUnsaved = changed, facts.Acts && facts.Timed && !saved.Has(program.LeafTimed)
	return facts, nil
}

func standIn(kind blob.Kind, acts bool) *vm.Leaf {
	switch {
	case kind == blob.KindUtility:
		return &vm.Leaf{Score: func(vm.Agent) float64 { return math.NaN() }}
	case kind == blob.KindCustom:
		return &vm.Leaf{Parent: func(vm.Children) value.Status { return value.Success }}
	case acts:
		return &vm.Leaf{Act: func(vm.Agent) value.Status { return value.Success }}
	}
	return &vm.Leaf{Test: func(vm.Agent) bool { return false }}
}

// Shared gives a variable that the game no longer has its default, and drops what is written to it.
func (b *recaller) Shared(declared blob.Variable) (*value.Shared, error) {
	t := declared.Default.Type
	if v := b.Variables.SharedNamed(declared.Name); v != nil && v.Type == t {
		return &v.Shared, nil
	}
	return &value.Shared{Name: declared.Name, Type: t, Index: value.Unbound, Value: value.OfConstant(declared.Default).Storage(t)}, nil
}

// Semaphore gives one that the game no longer has to this version alone.
func (b *recaller) Semaphore(name string, limit int64) (*value.Semaphore, error) {
	return cmp.Or(b.stage.catalog.semaphoreNamed(name), &value.Semaphore{Name: name, Max: limit}), nil
}

// recallMemory returns a leaf's memory with the saved fields in place of its own, so
// that its end hook finds those that still have their name. The others share a spare word.
func recallMemory(saved, now []program.MemoryField, own value.Shape) value.Shape {
	places := map[program.MemoryField][]value.Field{}
	for i, f := range now {
		places[f] = append(places[f], own.Fields[i])
	}
	spare := (own.Size + 7) &^ 7
	shape := value.Shape{Size: spare + 8, Align: 8}
	for _, f := range saved {
		field := value.Field{Offset: spare, Size: 8, Class: f.Class}
		if f.Class == value.Bool {
			field.Size = 1
		}
		if left := places[f]; len(left) > 0 {
			field, places[f] = left[0], left[1:]
		}
		shape.Fields = append(shape.Fields, field)
	}
	return shape
}
