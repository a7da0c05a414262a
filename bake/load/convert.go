package load

import (
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// Convert writes what was loaded as one tree file that stands alone, with
// [native.YAML] or [native.JSON], and makes sure that the text bakes to the same
// hashes. It keeps subtrees and parameters, and copies in the included trees
// that are called or are templates. Where their names clash, it writes the trees inlined.
// From YAML to YAML it keeps the comments.
func (r *Result) Convert(write func(*bake.File) ([]byte, error)) ([]byte, error) {
	if r.Store == nil {
		return nil, r.Problems.Err()
	}
	whole := merged(r)
	text, err := verified(whole, r.Store, write)
	if err != nil {
		flat := bake.Unbake(r.Store)
		flat.Main = r.Main
		text, err = verified(flat, r.Store, write)
	}
	if err != nil || len(r.sources) == 0 || isJSON(text) {
		return text, err
	}
	if copied, err := verified(whole, r.Store, r.verbatim); err == nil {
		return copied, nil
	}
	return append(r.comments(), text...), nil
}

func verified(f *bake.File, want *blob.Store, write func(*bake.File) ([]byte, error)) ([]byte, error) {
	text, err := write(f)
	if err != nil {
		return nil, err
	}
	got, err := Bytes("output", text)
	if err != nil {
		return nil, fmt.Errorf("the result would not bake: %w", err)
	}
	for _, t := range want.Trees() {
		if again := got.Named(t.Name()); again == nil || again.Hash() != t.Hash() {
			err = errors.Join(err, fmt.Errorf("the tree %q cannot be written without a change", t.Name()))
		}
	}
	for _, m := range want.Machines() {
		if again := got.Machine(m.Name()); again == nil || again.Hash() != m.Hash() {
			err = errors.Join(err, fmt.Errorf("the machine %q cannot be written without a change", m.Name()))
		}
	}
	return text, err
}

func merged(r *Result) *bake.File {
	out := &bake.File{Main: r.Main}
	spare := included(r.Files)
	for _, f := range r.Files {
		out.Machines = append(out.Machines, f.Machines...)
		for _, t := range f.Trees {
			if spare[t.Name] != nil { // a Groot project lists the trees of its files again
				out.Trees = append(out.Trees, t)
				delete(spare, t.Name)
			}
		}
	}
	need := func(name string) {
		if spare[name] != nil {
			out.Trees = append(out.Trees, spare[name])
			delete(spare, name)
		}
	}
	var visit func(*bake.Node)
	visit = func(n *bake.Node) {
		if name, ok := n.Value.(string); ok && n.Kind == kinds.Subtree {
			need(name)
		}
		for _, child := range n.Children {
			visit(child)
		}
	}
	for i := 0; i < len(out.Trees); i++ { // the list grows
		if t := out.Trees[i]; t.Like != nil {
			need(t.Like.Name)
		} else if t.Root != nil {
			visit(t.Root)
		}
	}
	return out
}

// included returns the nearest included tree of each name.
func included(files []*bake.File) map[string]*bake.Tree {
	trees, queue, seen := map[string]*bake.Tree{}, slices.Clone(files), map[*bake.File]bool{}
	for i := 0; i < len(queue); i++ {
		for _, t := range queue[i].Trees {
			if trees[t.Name] == nil {
				trees[t.Name] = t
			}
		}
		for _, include := range queue[i].Includes {
			if !seen[include.File] {
				seen[include.File], queue = true, append(queue, include.File)
			}
		}
	}
	return trees
}
