package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/typing"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/foreign"
)

// binder connects one tree to a system. It changes nothing there until commit,
// so that a tree with an error leaves no trace.
type binder struct {
	system    *System
	bound     *typing.Bound
	reloading bool
	shared    map[*bind.Shared]blob.Value
	newShared []*bind.Shared
	limits    map[*engine.Semaphore]int64
	leaves    []gameLeaf
	created   map[string]*engine.Semaphore
}

// compile binds a tree, and reports all that stands in the way.
func (s *System) compile(tree *blob.Tree, reloading bool) (*version, error) {
	r := s.registry
	b := &binder{
		system: s, reloading: reloading, shared: map[*bind.Shared]blob.Value{},
		limits: map[*engine.Semaphore]int64{}, created: map[string]*engine.Semaphore{},
	}
	bound, misfits := r.Fit(tree)
	b.bound = bound
	program, err := engine.Compile(tree, bound, misfits, b)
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

// Leaf implements [engine.Binder].
func (b *binder) Leaf(p *engine.Program, kind blob.Kind, data blob.Data) (*engine.Leaf, error) {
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

// Member implements [engine.Binder].
func (b *binder) Member(path string, other bool) (*engine.Member, error) {
	return b.system.registry.Member(path, other)
}

// Resource implements [engine.Binder].
func (b *binder) Resource(path string) (*engine.Member, error) {
	return b.system.registry.Resource(path)
}

// Constant implements [engine.Binder].
func (b *binder) Constant(x blob.Expr, t blob.Type) (blob.Value, error) {
	return b.system.registry.Game().Constant(x, t)
}

// SignalType implements [engine.Binder].
func (b *binder) SignalType(name string) blob.Type { return b.system.registry.SignalType(name) }

// Workers implements [engine.Binder].
func (b *binder) Workers() int { return len(b.system.workers) }

// Alive implements [engine.Binder].
func (b *binder) Alive(e engine.Entity) bool { return b.system.world.Alive(e) }

// Shared implements [engine.Binder].
func (b *binder) Shared(declared blob.Variable) (*engine.Shared, error) {
	v := b.system.registry.Variables.SharedNamed(declared.Name)
	if v == nil {
		v = &bind.Shared{Shared: engine.Shared{Name: declared.Name, Type: declared.Default.Type}}
		b.newShared = append(b.newShared, v)
	}
	b.shared[v] = declared.Default
	if v.Type != declared.Default.Type {
		return &v.Shared, fmt.Errorf("shared variable %q has type %s here, but %s elsewhere in the game", v.Name, declared.Default.Type, v.Type)
	}
	return &v.Shared, nil
}

// Semaphore implements [engine.Binder].
func (b *binder) Semaphore(name string, limit int64) (*engine.Semaphore, error) {
	semaphore := b.created[name]
	if i := slices.IndexFunc(b.system.semaphores, func(s *engine.Semaphore) bool { return s.Name == name }); i >= 0 {
		semaphore = b.system.semaphores[i]
	} else if semaphore == nil {
		semaphore = &engine.Semaphore{Name: name}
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
