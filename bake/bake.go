package bake

import (
	"slices"

	"github.com/thicket/thicket/blob"
)

// Bake checks and flattens the trees and machines of the files. It returns all
// problems in the order of their positions, and a nil store if any is an error.
//
// A subtree node or a [Template] looks for its tree in its own file, then in that
// file's includes, then in the other files. Included trees are not in the store, nor
// is a subtree that makes no sense without its caller.
func Bake(files ...*File) (*blob.Store, Problems) {
	b := newBaker(slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f == nil }))
	var trees []*blob.Tree
	for _, t := range b.measureAll() {
		if baked := b.flatten(t); baked != nil {
			trees = append(trees, baked)
		}
	}
	machines := b.machines()
	if b.problems.Err() != nil {
		return nil, b.problems.Sorted()
	}
	store, err := blob.NewStore(trees, machines)
	if err != nil {
		b.errorf(blob.Position{}, "%v", err)
		return nil, b.problems.Sorted()
	}
	b.lintRuns(store)
	return store, b.problems.Sorted()
}

// Bake bakes the tree, whose subtree nodes and template may name the given trees. The error
// is a [Problems]. To see warnings too, use the function [Bake].
func (t *Tree) Bake(subtrees ...*Tree) (*blob.Tree, error) {
	store, problems := Bake(&File{Trees: []*Tree{t}, Includes: []Include{{File: &File{Trees: subtrees}}}})
	if store == nil {
		return nil, problems.Err()
	}
	return store.Named(t.Name), nil
}

// Bake bakes the machine. The error is a [Problems].
func (m *Machine) Bake() (*blob.Machine, error) {
	store, problems := Bake(&File{Machines: []*Machine{m}})
	if store == nil {
		return nil, problems.Err()
	}
	return store.Machine(m.Name), nil
}

// baker holds what the trees of one bake have in common.
type baker struct {
	library
	problems Problems
	reported map[Problem]bool
	extents  map[placedNode]extent
	// open lists the trees that are being measured, callers first.
	open []*Tree
	// called holds the trees that a subtree node names, or that another is like.
	called map[*Tree]bool
	// templates holds what [baker.template] has found.
	templates map[*Tree]*Tree
	// skipped holds the nodes in disabled branches.
	skipped map[placedNode]bool
	// parsed saves reading an expression again for each use of its subtree.
	parsed map[string]parsedExpr
	// permits holds the first max of each shared semaphore.
	permits map[string]permit
	// spent counts the bytes of all trees' settings.
	spent     int
	hintsLeft int
}

func newBaker(files []*File) *baker {
	b := &baker{
		reported: map[Problem]bool{}, extents: map[placedNode]extent{}, called: map[*Tree]bool{}, skipped: map[placedNode]bool{},
		parsed: map[string]parsedExpr{}, permits: map[string]permit{}, templates: map[*Tree]*Tree{}, hintsLeft: maxHints,
	}
	b.gather(files)
	return b
}

func (b *baker) errorf(at blob.Position, format string, args ...any) {
	b.report(Error, at, format, args...)
}

// report drops repeats, which each use of a subtree would cause.
func (b *baker) report(severity Severity, at blob.Position, format string, args ...any) {
	b.problems.Addf(severity, at, format, args...)
	last := len(b.problems) - 1
	if b.reported[b.problems[last]] {
		b.problems = b.problems[:last]
		return
	}
	b.reported[b.problems[last]] = true
}

// orAt returns the first position that is known.
func orAt(at, fallback blob.Position) blob.Position {
	if at == (blob.Position{}) {
		return fallback
	}
	return at
}
