package vm

import (
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// elements is a list as an agent sees it now. It must not be kept across a call
// of the game's code, which may change the list.
type elements struct {
	first  unsafe.Pointer
	len    int
	stride uintptr
}

func (es elements) address(i int) unsafe.Pointer { return unsafe.Add(es.first, uintptr(i)*es.stride) }

// elements reads a path that ends in a list, or reports that it has no value.
func (x *expr) elements(b *Block, r Row) (elements, bool) {
	whole, l := x.locate(b, r), x.member.List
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
func lenEvaluator(list *expr) evaluator {
	return func(b *Block, r Row) (value, bool) {
		all, ok := list.elements(b, r)
		return intValue(int64(all.len)), ok
	}
}

// list is an expression whose elements a node goes through. It always reads the world.
type list struct {
	*expr
	element *Member
	widened bool
}

// list compiles e, which belongs to n, to give elements of the type want.
func (c *compiler) list(n *node, e blob.Expr, want blob.Type) (*list, error) {
	x, err := c.expression(n, e, blob.TypeAuto)
	if err != nil {
		return nil, err
	}
	if x.op == opVoid {
		return &list{expr: x, element: x.member}, nil
	}
	element, err := x.member.List.Element("")
	if err != nil {
		return nil, err
	}
	return &list{expr: x, element: element, widened: element.Type != want}, nil
}

// at returns element i, which must exist.
func (l *list) at(all elements, i int) value {
	v := l.element.read(all.address(i))
	if l.widened {
		return toFloat(v)
	}
	return v
}
