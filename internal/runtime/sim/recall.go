package sim

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// recall binds a tree that a save has brought along, as a retired version of t. It
// changes nothing in the system.
func (s *System) recall(baked *blob.Tree, facts *vm.Facts, t *Tree) (*version, error) {
	types := map[string]blob.Type{}
	for i, v := range baked.Variables() {
		if i < len(facts.Variables) {
			types[v.Name] = facts.Variables[i]
		}
	}
	bound, misfits := s.registry.Game().Bind(baked, func(v blob.Variable) blob.Type { return types[v.Name] })
	b := &recaller{binder: binder{system: s, bound: bound}}
	program, err := vm.Recall(baked, bound, misfits, b, facts)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: its copy of the tree %q: %w", baked.Name(), err)
	}
	v := &version{Program: program, tree: t}
	program.Host = v
	s.connect(v)
	return v, nil
}

// recaller is a binder that makes do with what the game still has.
type recaller struct{ binder }

// Leaf leaves out the parameters that the leaf no longer takes.
func (b *recaller) Leaf(p *vm.Program, kind blob.Kind, data blob.Data) (*vm.Leaf, error) {
	leaf, err := b.binder.Leaf(p, kind, data)
	if err == nil {
		return leaf, nil
	}
	data.Args = slices.DeleteFunc(slices.Clone(data.Args), func(arg blob.Arg) bool {
		_, err := b.binder.Leaf(p, kind, blob.Data{Name: data.Name, Args: []blob.Arg{arg}})
		return err != nil
	})
	return b.binder.Leaf(p, kind, data)
}

// Shared gives a variable that the game no longer has its default, and drops what is written to it.
func (b *recaller) Shared(declared blob.Variable) (*vm.Shared, error) {
	if v := b.system.registry.Variables.SharedNamed(declared.Name); v != nil && v.Type == declared.Default.Type {
		return &v.Shared, nil
	}
	v := &vm.Shared{Name: declared.Name, Type: declared.Default.Type, Index: vm.Unbound}
	vm.Encode(unsafe.Pointer(&v.Value), declared.Default)
	return v, nil
}

// Semaphore gives one that the game no longer has to this version alone.
func (b *recaller) Semaphore(name string, limit int64) (*vm.Semaphore, error) {
	if i := slices.IndexFunc(b.system.semaphores, func(s *vm.Semaphore) bool { return s.Name == name }); i >= 0 {
		return b.system.semaphores[i], nil
	}
	return &vm.Semaphore{Name: name, Max: limit}, nil
}
