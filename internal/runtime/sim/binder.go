package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/typing"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/foreign"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// binder connects one tree to a system. It changes nothing there until commit,
// so that a tree with an error leaves no trace.
type binder struct {
	system    *System
	bound     *typing.Bound
	reloading bool
	shared    map[*bind.Shared]blob.Value
	newShared []*bind.Shared
	limits    map[*vm.Semaphore]int64
	leaves    []gameLeaf
	created   map[string]*vm.Semaphore
}

// compile binds a tree, and reports all that stands in the way.
func (s *System) compile(tree *blob.Tree, reloading bool) (*version, error) {
	r := s.registry
	b := &binder{
		system: s, reloading: reloading, shared: map[*bind.Shared]blob.Value{},
		limits: map[*vm.Semaphore]int64{}, created: map[string]*vm.Semaphore{},
	}
	bound, misfits := r.Fit(tree)
	b.bound = bound
	program, err := vm.Compile(tree, bound, misfits, b)
	if err := errors.Join(r.Leaves.Problems(), r.Variables.CheckHandles(tree, bound.Variables), err); err != nil {
		return nil, err
	}
	v := &version{Program: program}
	program.Host = v
	b.commit(v)
	return v, nil
}

func (b *binder) commit(v *version) {
	s, r := b.system, b.system.registry
	for _, shared := range b.newShared {
		r.Variables.Share(shared)
	}
	for shared, initial := range b.shared {
		shared.Declare(initial)
	}
	s.compiled++
	v.serial, v.leaves, v.limits = s.compiled, b.leaves, b.limits
	for semaphore, limit := range b.limits {
		if limit > 0 {
			semaphore.Max = limit
		}
		if !slices.Contains(s.semaphores, semaphore) {
			s.semaphores = append(s.semaphores, semaphore)
		}
	}
	for _, variable := range v.Variables {
		if variable.Shared != nil && variable.Watched {
			v.watched = append(v.watched, variable.Shared)
		}
	}
	s.connect(v)
}

// connect lets the game's intents and variable handles find their places in a version.
func (s *System) connect(v *version) {
	r := s.registry
	for node := range v.Tree.Len() {
		if n := v.Tree.Node(node); n.Type == blob.KindAction || n.Type == blob.KindLeaf {
			// What stands in for an intent in a recalled tree is not quiet.
			if intent := r.intents[v.Tree.Data(n.DataID).Name]; intent != nil && v.Leaf(node).Quiet {
				v.intents = append(v.intents, intentNode{Intent: intent, node: node, leaf: v.Leaf(node)})
			}
		}
	}
	r.Variables.Resolve(v.Program)
}

// Leaf implements [vm.Binder].
func (b *binder) Leaf(p *vm.Program, kind blob.Kind, data blob.Data) (*vm.Leaf, error) {
	switch {
	case !bind.CallsGame(kind):
		return b.system.machines.Leaf(kind, data.Name, data.Force)
	case kind == blob.KindCustom && foreign.Reserved(data.Name):
		return foreign.Bind(p, data.Name, data.Args)
	}
	leaf, err := b.system.registry.Bind(bind.Site{Program: p, Bound: b.bound}, kind, data)
	b.leaves = append(b.leaves, gameLeaf{Leaf: leaf, name: data.Name})
	return leaf, err
}

// Member implements [vm.Binder].
func (b *binder) Member(path string, other bool) (*vm.Member, error) {
	return b.system.registry.Member(path, other)
}

// Resource implements [vm.Binder].
func (b *binder) Resource(path string) (*vm.Member, error) {
	return b.system.registry.Resource(path)
}

// Constant implements [vm.Binder].
func (b *binder) Constant(x blob.Expr, t blob.Type) (blob.Value, error) {
	return b.system.registry.Game().Constant(x, t)
}

// SignalType implements [vm.Binder].
func (b *binder) SignalType(name string) blob.Type { return b.system.registry.SignalType(name) }

// Workers implements [vm.Binder].
func (b *binder) Workers() int { return len(b.system.workers) }

// Alive implements [vm.Binder].
func (b *binder) Alive(e vm.Entity) bool { return b.system.world.Alive(e) }

// Shared implements [vm.Binder].
func (b *binder) Shared(declared blob.Variable) (*vm.Shared, error) {
	v := b.system.registry.Variables.SharedNamed(declared.Name)
	if v == nil {
		v = &bind.Shared{Shared: vm.Shared{Name: declared.Name, Type: declared.Default.Type}}
		b.newShared = append(b.newShared, v)
	}
	b.shared[v] = declared.Default
	if v.Type != declared.Default.Type {
		return &v.Shared, fmt.Errorf("shared variable %q has type %s here, but %s elsewhere in the game", v.Name, declared.Default.Type, v.Type)
	}
	return &v.Shared, nil
}

// Semaphore implements [vm.Binder].
func (b *binder) Semaphore(name string, limit int64) (*vm.Semaphore, error) {
	semaphore := b.created[name]
	if i := slices.IndexFunc(b.system.semaphores, func(s *vm.Semaphore) bool { return s.Name == name }); i >= 0 {
		semaphore = b.system.semaphores[i]
	} else if semaphore == nil {
		semaphore = &vm.Semaphore{Name: name}
		b.created[name] = semaphore
	}
	b.limits[semaphore] = max(b.limits[semaphore], limit)
	if limit > 0 && limit != semaphore.Max && !b.reloading {
		for v := range b.system.eachVersion {
			if v.limits[semaphore] > 0 {
				return semaphore, fmt.Errorf("semaphore %q has max %d here, but %d in tree %q", name, limit, semaphore.Max, v.Tree.Name())
			}
		}
	}
	return semaphore, nil
}
