package bake

import (
	"iter"
	"maps"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
)

// library finds trees by name.
type library struct {
	files []*File
	// outputs are the trees of files, and byName indexes them.
	outputs []*Tree
	byName  map[string]*Tree
	// homes and contents cover included files too.
	homes    map[*Tree]*File
	contents map[*File]map[string]*Tree
	// terms holds each [File.Terms] by the file's name in positions.
	terms map[string]map[string]string
}

func (b *baker) gather(files []*File) {
	b.library = library{files: files, byName: map[string]*Tree{}, homes: map[*Tree]*File{}, contents: map[*File]map[string]*Tree{}}
	b.terms = map[string]map[string]string{}
	for _, f := range files {
		b.index(f)
		for _, t := range f.Trees {
			if t != nil && b.claim(b.byName, t) {
				b.outputs = append(b.outputs, t)
			}
		}
	}
}

func (b *baker) index(f *File) {
	if b.contents[f] != nil {
		return
	}
	b.contents[f] = map[string]*Tree{}
	for _, t := range f.Trees {
		if t == nil {
			b.errorf(blob.Position{}, "a tree is nil")
			continue
		}
		b.claim(b.contents[f], t)
		b.homes[t] = f
		if f.Terms != nil {
			b.terms[t.Position.File] = f.Terms
		}
	}
	for _, include := range f.Includes {
		if include.File == nil {
			b.errorf(include.Position, "the include %q was not loaded", include.Path)
			continue
		}
		b.index(include.File)
	}
}

// claim enters a tree under its name. A file that is read twice, as when it is
// both given and included, yields the same tree at the same position.
func (b *baker) claim(names map[string]*Tree, t *Tree) bool {
	switch first := names[t.Name]; {
	case t.Name == "":
		b.errorf(t.Position, "the tree needs a name")
	case first == nil:
		names[t.Name] = t
		return true
	case first != t && (first.Position != t.Position || t.Position.Line == 0):
		b.errorf(t.Position, "two trees are named %q%s", t.Name, otherAt(first.Position))
	}
	return false
}

func otherAt(at blob.Position) string {
	if at == (blob.Position{}) {
		return ""
	}
	return "; the other is at " + at.String()
}

// visible yields the sets of trees that from may call, nearest first.
func (l *library) visible(from *Tree) iter.Seq[map[string]*Tree] {
	return func(yield func(map[string]*Tree) bool) {
		queue, seen := []*File{l.homes[from]}, map[*File]bool{l.homes[from]: true}
		for ; len(queue) > 0; queue = queue[1:] {
			if !yield(l.contents[queue[0]]) {
				return
			}
			for _, include := range queue[0].Includes {
				if include.File != nil && !seen[include.File] {
					seen[include.File], queue = true, append(queue, include.File)
				}
			}
		}
		yield(l.byName)
	}
}

func (l *library) find(from *Tree, name string) *Tree {
	for trees := range l.visible(from) {
		if t := trees[name]; t != nil {
			return t
		}
	}
	return nil
}

// callee returns the tree that a subtree node of from names, or nil.
func (b *baker) callee(from *Tree, n *Node) *Tree {
	name, err := text(n.Value)
	if err != nil {
		b.errorf(n.Position, "subtree: %v", err)
		return nil
	}
	return b.named(from, name, n.Position)
}

// named is find, and reports a tree that is not there.
func (b *baker) named(from *Tree, name string, at blob.Position) *Tree {
	if t := b.find(from, name); t != nil {
		return t
	}
	b.unknown(at, "tree", name, func(yield func(string) bool) {
		for trees := range b.visible(from) {
			maps.Keys(trees)(yield)
		}
	})
	return nil
}

// maxHints keeps a bake with thousands of unknown names from taking quadratic time.
const maxHints = 100

// unknown reports a name that is not among the known ones.
func (b *baker) unknown(at blob.Position, what, name string, known iter.Seq[string]) {
	key := Problem{Position: at, Message: what + "\x00" + name}
	if b.reported[key] {
		return
	}
	b.reported[key] = true
	b.errorf(at, "unknown %s %.200q%s", what, name, b.hint(name, known))
}

func (b *baker) hint(name string, known iter.Seq[string]) string {
	if b.hintsLeft == 0 {
		return ""
	}
	b.hintsLeft--
	return suggest.Hint(name, slices.Collect(known))
}
