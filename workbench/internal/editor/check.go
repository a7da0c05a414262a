package editor

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/leaflist"
	"github.com/thicket/thicket/workbench/internal/document"
)

// Problem is what the baker said, and of which part of a draft.
type Problem struct {
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Position string `json:"position"`
	document.Place
}

func problemOf(p bake.Problem) Problem {
	return Problem{Severity: p.Severity.String(), Message: p.Message, Position: p.Position.String()}
}

// Checked is the outcome of baking a draft.
type Checked struct {
	// Text is what saving would write.
	Text     string    `json:"text"`
	Problems []Problem `json:"problems"`
	// Hashes are by the name of a tree or a machine, and empty after an error.
	Hashes map[string]string `json:"hashes"`
}

func (e *Editor) bakeDraft(d Draft) (*document.Written, *load.Result, error) {
	written, err := d.write()
	if err != nil {
		return nil, nil, err
	}
	return written, e.bake(d.Path, map[string][]byte{d.Path: []byte(written.Text)}), nil
}

// Check bakes a draft without saving it.
func (e *Editor) Check(d Draft) (*Checked, error) {
	written, result, err := e.bakeDraft(d)
	if err != nil {
		return nil, err
	}
	if leaves := e.leaves.Load(); leaves != nil && result.Store != nil {
		for _, p := range leaflist.Check(leaves, result.Store) {
			result.Problems.Addf(bake.Error, p.Position, "%s", p.Message)
		}
		result.Problems = result.Problems.Sorted()
	}
	checked := &Checked{Text: written.Text, Problems: []Problem{}, Hashes: map[string]string{}}
	for _, p := range result.Problems {
		problem := problemOf(p)
		if p.Position.File == d.Path {
			problem.Place = written.PlaceOf(p.Position.Line, p.Position.Column)
		} else if p.Severity != bake.Error {
			continue
		}
		checked.Problems = append(checked.Problems, problem)
	}
	if result.Store != nil {
		for _, m := range result.Store.Machines() {
			checked.Hashes[m.Name()] = m.Hash().String()
		}
		for _, t := range result.Store.Trees() {
			checked.Hashes[t.Name()] = t.Hash().String()
		}
	}
	return checked, nil
}

// Tree bakes one tree of a draft.
func (e *Editor) Tree(d Draft, name string) (*blob.Tree, error) {
	_, result, err := e.bakeDraft(d)
	if err != nil {
		return nil, err
	}
	if err := result.Problems.Err(); err != nil {
		return nil, err
	}
	if tree := result.Store.Named(name); tree != nil {
		return tree, nil
	}
	return nil, fmt.Errorf("%q does not bake as a tree of its own", name)
}

// Rebake bakes those of the named trees that depend on a saved file.
func (e *Editor) Rebake(saved string, names []string) (trees []*blob.Tree, err error) {
	// A file may be too broken to tell which trees it holds.
	results := map[string]*load.Result{saved: e.bake(saved, nil)}
	if err := results[saved].Problems.Err(); err != nil {
		return nil, err
	}
	for _, name := range names {
		home := saved
		if !slices.ContainsFunc(results[saved].Files[0].Trees, func(t *bake.Tree) bool { return t.Name == name }) {
			home = e.known().home(name)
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
