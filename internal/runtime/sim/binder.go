package host

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/foreign"
)

// binder connects one tree to a system. It changes nothing there until commit,
// so that a tree with an error leaves no trace.
type binder struct {
	system    *System
	reloading bool
	shared    map[*sharedVariable]blob.Value
	newShared []*sharedVariable
	limits    map[*engine.Semaphore]int64
	created   map[string]*engine.Semaphore
}

// compile binds a tree, and reports all that stands in the way.
func (s *System) compile(tree *blob.Tree, reloading bool) (*version, error) {
	r := s.registry
	b := &binder{
		system: s, reloading: reloading, shared: map[*sharedVariable]blob.Value{},
		limits: map[*engine.Semaphore]int64{}, created: map[string]*engine.Semaphore{},
	}
	variables := r.inferTypes(tree)
	program, err := engine.Compile(tree, variables, b)
	if err := errors.Join(errors.Join(r.problems...), r.checkHandles(tree, variables), err); err != nil {
		return nil, err
	}
	v := &version{Program: program}
	b.commit(v)
	return v, nil
}

// checkHandles reports the variables for which the game has only handles of
// another type.
func (r *Registry) checkHandles(tree *blob.Tree, variables []blob.Variable) error {
	var problems []error
	for _, v := range variables {
		other := r.handleType(v.Name)
		if other != blob.TypeAuto && r.handles[handleKey{v.Name, v.Default.Type}] == nil {
			problems = append(problems, fmt.Errorf("%s: variable %q has type %s, but the game's Var has type %s",
				engine.Where(tree, 0), v.Name, v.Default.Type, other))
		}
	}
	return errors.Join(problems...)
}

func (b *binder) commit(v *version) {
	s, r := b.system, b.system.registry
	for _, shared := range b.newShared {
		r.share(shared)
	}
	for shared, initial := range b.shared {
		if !shared.declared {
			shared.declared = true
			engine.Encode(unsafe.Pointer(&shared.initial), initial)
		}
		if !shared.settled {
			shared.set(&shared.initial)
		}
	}
	v.limits = b.limits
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
	for node := range v.Tree.Len() {
		if n := v.Tree.Node(node); n.Type == blob.KindAction || n.Type == blob.KindLeaf {
			if intent := r.leaves[v.Tree.Data(n.DataID).Name].intent; intent != nil {
				v.intents = append(v.intents, intentNode{intent, node, v.Leaf(node)})
			}
		}
	}
	r.resolveHandles(v.Program)
	for _, w := range s.workers {
		w.Reserve(v.Program, s.blockSize)
	}
}

var rolesOf = map[blob.Kind][]Role{
	blob.KindCondition: {Condition},
	blob.KindAction:    {Action, IntentRole},
	blob.KindLeaf:      {Action, IntentRole, Condition},
	blob.KindCustom:    {Parent},
	blob.KindUtility:   {Scorer},
}

// Leaf implements [engine.Binder].
func (b *binder) Leaf(p *engine.Program, kind blob.Kind, data blob.Data) (*engine.Leaf, error) {
	name, args, roles := data.Name, data.Args, rolesOf[kind]
	switch {
	case roles == nil:
		return b.system.bodyLeaf(kind, name, data.Force)
	case kind == blob.KindCustom && foreign.Reserved(name):
		return foreign.Bind(p, name, args)
	}
	leaf, err := b.system.registry.leaf(name, roles...)
	if err != nil {
		return nil, err
	}
	code := leaf.Code
	code.Params, err = b.system.registry.bindParams(p, leaf.Params, args, len(b.system.workers))
	return &code, err
}

func (r *Registry) leaf(name string, roles ...Role) (*Leaf, error) {
	if leaf := r.leaves[name]; leaf != nil {
		if !slices.Contains(roles, leaf.Role) {
			return nil, fmt.Errorf("%q is registered as %s, but used as %s", name, withArticle(leaf.Role), withArticle(roles[0]))
		}
		return leaf, nil
	}
	var names []string
	for name, leaf := range r.leaves {
		if slices.Contains(roles, leaf.Role) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return nil, fmt.Errorf("unknown %s %q%s", roles[0], name, suggest.Hint(name, names))
}

// Member implements [engine.Binder].
func (b *binder) Member(path string, other bool) (*engine.Member, error) {
	return b.system.registry.member(path, other)
}

// Alive implements [engine.Binder].
func (b *binder) Alive(e engine.Entity) bool { return b.system.registry.Alive(Entity(e)) }

// Shared implements [engine.Binder].
func (b *binder) Shared(declared blob.Variable) (*engine.Shared, error) {
	v := b.system.registry.sharedNamed(declared.Name)
	if v == nil {
		v = &sharedVariable{Shared: engine.Shared{Name: declared.Name, Type: declared.Default.Type}}
		b.newShared = append(b.newShared, v)
	}
	if b.shared[v] = declared.Default; v.Type != declared.Default.Type {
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
