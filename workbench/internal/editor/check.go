package editor

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/leaflist"
	"github.com/thicket/thicket/workbench/internal/document"
)

// Problem is what the baker said, and of which part of a draft.
type Problem struct {
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Position string `json:"position"`
	File     string `json:"file"`
	Line     int    `json:"line,omitempty"`
	document.Place
	// Path leads to the place whatever its ID is. See [document.Paths].
	Path []int `json:"path,omitempty"`
}

func problemOf(p bake.Problem) Problem {
	return Problem{Severity: p.Severity.String(), Message: p.Message, Position: p.Position.String(), File: p.Position.File, Line: p.Position.Line}
}

// Checked is the outcome of baking a draft.
type Checked struct {
	// Text is what saving would write.
	Text     string    `json:"text"`
	Problems []Problem `json:"problems"`
	// Hashes are by the name of a tree or a machine, and empty after an error.
	Hashes map[string]string `json:"hashes"`
}

// Check bakes one draft without saving it.
func (e *Editor) Check(d Draft) (*Checked, error) {
	written, err := d.write()
	if err != nil {
		return nil, err
	}
	result := e.bake(d.Path, map[string][]byte{d.Path: []byte(written.Text)})
	checked := &Checked{Text: written.Text, Problems: []Problem{}, Hashes: hashesOf(result)}
	for _, p := range e.problemsOf(result).Sorted() {
		problem := problemOf(p)
		if p.Position.File == d.Path {
			problem.Place = written.PlaceOf(p.Position.Line, p.Position.Column)
		} else if p.Severity != bake.Error {
			continue
		}
		checked.Problems = append(checked.Problems, problem)
	}
	return checked, nil
}

func hashesOf(result *load.Result) map[string]string {
	hashes := map[string]string{}
	if result.Store != nil {
		for _, m := range result.Store.Machines() {
			hashes[m.Name()] = m.Hash().String()
		}
		for _, t := range result.Store.Trees() {
			hashes[t.Name()] = t.Hash().String()
		}
	}
	return hashes
}

// problemsOf adds what the game's leaves and the editor have to say to the problems of a bake.
func (e *Editor) problemsOf(result *load.Result) bake.Problems {
	problems := slices.Concat(result.Problems, unpassedEntities(result.Files))
	if leaves := e.leaves.Load(); leaves != nil && result.Store != nil {
		for _, p := range leaflist.Check(leaves, result.Store) {
			severity := bake.Error
			if p.Warning {
				severity = bake.Warning
			}
			problems.Addf(severity, p.Position, "%s", p.Message)
		}
	}
	return problems
}

// unpassedEntities warns of the calls that leave an entity parameter nil, which the baker allows.
func unpassedEntities(files []*bake.File) (problems bake.Problems) {
	trees := map[string]*bake.Tree{}
	for _, f := range files {
		for _, t := range f.Trees {
			trees[t.Name] = t
		}
	}
	for _, caller := range trees {
		for n := range nodesOf(caller) {
			name, _ := n.Value.(string)
			if n.Kind != kinds.Subtree || trees[name] == nil {
				continue
			}
			for _, p := range trees[name].Params {
				passed := slices.ContainsFunc(slices.Concat(n.Args, n.Bindings), func(arg bake.Field) bool { return arg.Name == p.Name })
				if p.Type == blob.TypeEntity && p.Default == nil && !p.Out && !passed {
					problems.Addf(bake.Warning, n.Position, "the parameter %q of %s is not passed, so it is nil", p.Name, name)
				}
			}
		}
	}
	return problems
}

// Tree bakes one tree of a draft, in the folder as the other changes would leave it.
func (e *Editor) Tree(d Draft, name string, others ...Change) (*blob.Tree, error) {
	p := e.plan(append(others, Change{Draft: d}))
	if err := p.unwritable.Err(); err != nil {
		return nil, err
	}
	known := e.known()
	if len(others) > 0 {
		known = indexOf(p.bakeAll())
	}
	result := known.bake(p.loader, d.Path)
	if err := result.Problems.Err(); err != nil {
		return nil, err
	}
	if tree := result.Store.Named(name); tree != nil {
		return tree, nil
	}
	return nil, fmt.Errorf("%q does not bake as a tree of its own", name)
}

// Store bakes the whole folder as the changes would leave it. It is nil if that has an error.
func (e *Editor) Store(changes ...Change) *blob.Store { return e.plan(changes).bakeAll().Store }
