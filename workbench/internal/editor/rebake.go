package editor

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
)

// Rebake bakes those of a game's trees that depend on a saved file.
func (e *Editor) Rebake(saved string, running []*blob.Tree) (trees []*blob.Tree, err error) {
	// A file may be too broken to tell which trees it holds.
	results := map[string]*load.Result{saved: e.bake(saved, nil)}
	if err := results[saved].Problems.Err(); err != nil {
		return nil, err
	}
	for _, old := range running {
		name := old.Name()
		home := saved
		if !slices.ContainsFunc(results[saved].Files[0].Trees, func(t *bake.Tree) bool { return t.Name == name }) {
			home = e.known().home(name)
		}
		if home == "" && path.Base(filepath.ToSlash(old.Source(0).Position.File)) == path.Base(saved) {
			return nil, fmt.Errorf("it runs the tree %q, which %s no longer holds; a new name takes a restart", name, saved)
		}
		if results[home] == nil && home != "" {
			results[home] = e.bake(home, nil)
		}
		result := results[home]
		if result == nil || !slices.Contains(result.Read, saved) {
			continue
		}
		if err := result.Problems.Err(); err != nil {
			return nil, err
		}
		if tree := result.Store.Named(name); tree != nil {
			trees = append(trees, tree)
		}
	}
	return trees, nil
}
