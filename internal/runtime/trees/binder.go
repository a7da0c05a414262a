package trees

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/typing"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/compile"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/foreign"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/resolve"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// binder is a running game as package resolve sees it, for one tree.
type binder struct {
	bind.Binding
	stage *Stage
	// code holds the leaves in the order in which they were bound.
	code   []*vm.Leaf
	limits map[*value.Semaphore]int64
}

func newBinder(s *Stage, bound *typing.Bound) *binder {
	return &binder{Binding: bind.Binding{Registry: s.catalog.registry, Bound: bound}, stage: s, limits: map[*value.Semaphore]int64{}}
}

// link makes a version of the program, once that is compiled.
func (b *binder) link(p *program.Program) *Version {
	v := &Version{Tree: vm.Link(p, b.code, compile.Marked, b.Packages, &b.stage.catalog.Library), limits: b.limits}
	for _, variable := range p.Variables {
		if variable.Shared != nil && variable.Watched {
			v.watched = append(v.watched, variable.Shared)
		}
	}
	b.Finish(v.Tree)
	return v
}

func (b *binder) find(site resolve.Site) (*vm.Leaf, error) {
	switch {
	case kinds.Of(site.Kind).Body:
		return b.stage.catalog.Machines.Leaf(site.Kind, site.Name, site.Force, b.stage.machines)
	case site.Kind == blob.KindCustom && foreign.Reserved(site.Name):
		return foreign.Bind(site.Name, site.Args)
	}
	return b.Binding.Leaf(site)
}

// Leaf implements [resolve.Game].
func (b *binder) Leaf(site resolve.Site) (*program.Leaf, error) {
	leaf, err := b.find(site)
	if err != nil {
		return nil, err
	}
	b.code = append(b.code, leaf)
	return leaf.Facts(), nil
}

// Constant implements [resolve.Game].
func (b *binder) Constant(x blob.Expr, t blob.Type) (blob.Value, error) {
	return b.Game().Constant(x, t)
}

// Shared implements [resolve.Game].
func (b *binder) Shared(declared blob.Variable) (*value.Shared, error) {
	v := b.stage.sharedNamed(declared.Name)
	if v == nil {
		v = &bind.Shared{Shared: value.Shared{Name: declared.Name, Type: declared.Default.Type}}
		b.stage.shared = append(b.stage.shared, v)
	}
	if v.Type != declared.Default.Type {
		return &v.Shared, fmt.Errorf("shared variable %q has type %s here, but %s elsewhere in the game", v.Name, declared.Default.Type, v.Type)
	}
	return &v.Shared, nil
}

// Semaphore implements [resolve.Game].
func (b *binder) Semaphore(name string, limit int64) (*value.Semaphore, error) {
	s := b.stage
	semaphore := s.catalog.semaphoreNamed(name)
	if i := slices.IndexFunc(s.semaphores, func(staged *value.Semaphore) bool { return staged.Name == name }); i >= 0 {
		semaphore = s.semaphores[i]
	} else if semaphore == nil {
		semaphore = &value.Semaphore{Name: name}
		s.semaphores = append(s.semaphores, semaphore)
	}
	b.limits[semaphore] = max(b.limits[semaphore], limit)
	if limit == 0 || limit == semaphore.Max || s.replaces {
		return semaphore, nil
	}
	stating := s.versions
	if semaphore.Max > 0 {
		stating = slices.Concat(s.catalog.Live, s.versions)
	}
	for _, v := range stating {
		if other := cmp.Or(semaphore.Max, v.limits[semaphore]); v.limits[semaphore] > 0 && other != limit {
			return semaphore, fmt.Errorf("semaphore %q has max %d here, but %d in tree %q", name, limit, other, v.Name())
		} else if v.limits[semaphore] > 0 {
			break
		}
	}
	return semaphore, nil
}

// Condition binds a test for a breakpoint in a version, with the types that its variables
// have got. The condition is a tree that has those variables and nothing but a check.
func (c *Catalog) Condition(v *Version, condition *blob.Tree) (*eval.Expr, error) {
	check := blob.NodeSpec{Type: blob.KindCheck, Weight: condition.Node(0).Weight, Data: new(condition.Data(condition.Node(0).DataID))}
	spec := blob.TreeSpec{Name: condition.Name(), Variables: condition.Variables(), Nodes: []blob.NodeSpec{check}}
	for i, declared := range spec.Variables {
		if declared.Default.Type == blob.TypeAuto {
			spec.Variables[i].Default.Type = v.Variable(declared.Name).Type
		}
	}
	typed, err := blob.NewTree(spec)
	if err != nil {
		return nil, err
	}
	bound, misfits := c.registry.Fit(typed, c.registry.Variables.SharedNamed)
	if len(misfits) > 0 {
		return nil, misfits[0].Err
	}
	return resolve.Condition(v.Program, bound.Data[0].Value, newBinder(c.Stage(false), bound))
}
