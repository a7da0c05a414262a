package editor

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
)

// Rebake bakes those of a game's trees and machines that depend on saved files.
// The error tells of those that it could not bake.
func (e *Editor) Rebake(saved []string, game *blob.Store) (*blob.Store, error) {
	r := rebaking{Editor: e, results: map[string]*load.Result{}}
	for _, file := range saved {
		// A file may be too broken to tell what it holds.
		if r.baked(file) != nil {
			r.saved = append(r.saved, file)
		}
	}
	var trees []*blob.Tree
	for _, old := range game.Trees() {
		if tree := r.tree(old); tree != nil {
			trees = append(trees, tree)
		}
	}
	var machines []*blob.Machine
	for _, old := range game.Machines() {
		if machine := r.machine(old); machine != nil {
			machines = append(machines, machine)
		}
	}
	store, err := blob.NewStore(trees, machines)
	return store, errors.Join(append(r.problems, err)...)
}

type rebaking struct {
	*Editor
	// saved are the saved files that bake.
	saved    []string
	results  map[string]*load.Result
	problems []error
}

func (r *rebaking) resultOf(file string) *load.Result {
	if r.results[file] == nil {
		r.results[file] = r.bake(file, nil)
	}
	return r.results[file]
}

// baked returns what a file bakes to, or else notes why it does not.
func (r *rebaking) baked(file string) *blob.Store {
	result := r.resultOf(file)
	err := result.Problems.Err()
	if err != nil && !slices.ContainsFunc(r.problems, func(known error) bool { return known.Error() == err.Error() }) {
		r.problems = append(r.problems, err)
	}
	return result.Store
}

func (r *rebaking) tree(old *blob.Tree) *blob.Tree {
	home := r.known().home(old.Name())
	for _, file := range r.saved {
		if slices.ContainsFunc(r.resultOf(file).Files[0].Trees, func(t *bake.Tree) bool { return t.Name == old.Name() }) {
			home = file
		}
	}
	if home == "" {
		r.miss("tree", old.Name(), old.Source(0))
		return nil
	}
	if !slices.ContainsFunc(r.resultOf(home).Read, func(file string) bool { return slices.Contains(r.saved, file) }) {
		return nil
	}
	if store := r.baked(home); store != nil {
		return store.Named(old.Name())
	}
	return nil
}

func (r *rebaking) machine(old *blob.Machine) *blob.Machine {
	for _, file := range r.saved {
		if slices.ContainsFunc(r.resultOf(file).Files[0].Machines, func(m *bake.Machine) bool { return m.Name == old.Name() }) {
			return r.baked(file).Machine(old.Name())
		}
	}
	r.miss("machine", old.Name(), old.Source(0))
	return nil
}

// miss notes what the game took from a saved file that no longer has it. A game knows only the file's base name.
func (r *rebaking) miss(noun, name string, from blob.Source) {
	for _, file := range r.saved {
		if path.Base(filepath.ToSlash(from.Position.File)) == path.Base(file) {
			r.problems = append(r.problems, fmt.Errorf("it runs the %s %q, which %s no longer holds; a new name takes a restart", noun, name, file))
		}
	}
}
