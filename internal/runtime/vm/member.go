package vm

import (
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// worldEvaluator builds the evaluator of what reads a component, a resource or the ECS.
func (t *Tree) worldEvaluator(n *program.Node, x *eval.Expr) evaluator {
	m, entity := x.Member, evaluator(self)
	if x.IsPath() {
		return t.pathEvaluator(n, x)
	}
	if x.Op == blob.OpLen {
		l := t.list(n, x.Args[0])
		return func(b *Block, r Row) (value.Value, bool) {
			all, ok := l.elements(b, r)
			return value.OfInt(int64(all.len)), ok
		}
	}
	if len(x.Args) > 0 {
		entity = t.evaluator(n, x.Args[0])
	}
	switch {
	case x.Op == blob.OpAlive:
		world := t.library.World
		return unary(entity, func(e value.Value) value.Value { return value.OfBool(world.Alive(value.EntityOf(e.X))) })
	case x.Op == blob.OpTarget:
		return unary(entity, func(e value.Value) value.Value { return value.Value{X: m.Target(value.EntityOf(e.X)).Bits()} })
	case len(x.Args) > 0:
		return unary(entity, func(e value.Value) value.Value { return value.OfBool(m.Find(value.EntityOf(e.X)) != nil) })
	}
	return func(b *Block, r Row) (value.Value, bool) { return value.OfBool(b.Component(m.Column, r) != nil), true }
}

func (t *Tree) pathEvaluator(n *program.Node, x *eval.Expr) evaluator {
	m := x.Member
	if x.IsOwnField() {
		// The commonest path does without the locator's call.
		return func(b *Block, r Row) (value.Value, bool) {
			component := b.Component(m.Column, r)
			if component == nil {
				b.lacks(n, r, m)
				return value.Value{}, false
			}
			return m.Read(component), true
		}
	}
	locate := t.locator(n, x)
	return func(b *Block, r Row) (value.Value, bool) {
		whole := locate(b, r)
		if whole == nil {
			return value.Value{}, false
		}
		return m.Read(whole), true
	}
}

// locator finds the whole that a path's member lies in. It gives nil for no value.
type locator func(*Block, Row) unsafe.Pointer

func (t *Tree) locator(n *program.Node, x *eval.Expr) locator {
	m := x.Member
	switch {
	case x.Op == eval.OpVoid:
		return func(*Block, Row) unsafe.Pointer { return nil }
	case x.Op == blob.OpResource:
		return func(*Block, Row) unsafe.Pointer { return m.Resource() }
	case x.Op == blob.OpIndex:
		return t.list(n, x.Args[0]).locator(t.evaluator(n, x.Args[1]))
	case len(x.Args) == 0:
		return func(b *Block, r Row) unsafe.Pointer {
			component := b.Component(m.Column, r)
			if component == nil {
				b.lacks(n, r, m)
			}
			return component
		}
	}
	entity := t.evaluator(n, x.Args[0])
	return func(b *Block, r Row) unsafe.Pointer {
		e, ok := entity(b, r)
		if !ok {
			return nil
		}
		return m.Find(value.EntityOf(e.X))
	}
}

// list finds an array or a slice.
type list struct {
	locate locator
	*value.List
}

func (t *Tree) list(n *program.Node, x *eval.Expr) list { return list{t.locator(n, x), x.Member.List} }

// elements is a list as an agent sees it now. It must not be kept across a call
// of the game's code, which may change the list.
type elements struct {
	first  unsafe.Pointer
	len    int
	stride uintptr
}

func (l list) elements(b *Block, r Row) (_ elements, ok bool) {
	whole := l.locate(b, r)
	if whole == nil {
		return elements{}, false
	}
	at := unsafe.Add(whole, l.Offset)
	if !l.Slice {
		return elements{first: at, len: l.Length, stride: l.Stride}, true
	}
	// Slices of all types are laid out alike.
	slice := *(*[]struct{})(at)
	return elements{first: unsafe.Pointer(unsafe.SliceData(slice)), len: len(slice), stride: l.Stride}, true
}

//go:noinline
func (l list) locator(index evaluator) locator {
	return func(b *Block, r Row) unsafe.Pointer {
		all, ok := l.elements(b, r)
		if !ok {
			return nil
		}
		i, ok := index(b, r)
		if !ok || i.X >= uint64(all.len) {
			return nil
		}
		return all.address(int(i.X))
	}
}

func (es elements) address(i int) unsafe.Pointer { return unsafe.Add(es.first, uintptr(i)*es.stride) }

// read returns element i, which must exist, as n's variable holds it.
func (es elements) read(n *program.Node, i int) value.Value {
	return n.Element.Read(es.address(i)).Convert(n.Element.Type, n.As.Type)
}
