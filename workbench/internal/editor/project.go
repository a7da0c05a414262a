package editor

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/workbench/internal/document"
	"github.com/thicket/thicket/workbench/internal/folder"
)

// Listed is a file of the folder. It is not opened if the page has it already.
type Listed struct {
	Path string `json:"path"`
	// Stamp is the revision of the file itself, also of an imported one.
	Stamp  string  `json:"stamp"`
	Opened *Opened `json:"opened,omitempty"`
	// Failure says why it cannot be opened.
	Failure string `json:"failure,omitempty"`
	// Original is the file itself, where saving what was opened would not bring it back.
	Original []byte `json:"original,omitempty"`
}

// List opens the folder's files, but for those that still have the given stamps.
func (e *Editor) List(stamps map[string]string) []Listed {
	list := []Listed{}
	for _, f := range e.known() {
		data, stamp, err := e.folder.Read(f.Path)
		listed := Listed{Path: f.Path, Stamp: stamp}
		if err == nil && stamp != stamps[f.Path] {
			listed.Opened, err = e.Open(f.Path)
			if o := listed.Opened; o == nil || o.Unreadable != "" || o.Text != string(data) || !f.Native {
				listed.Original = data
			}
		}
		if err != nil {
			listed.Failure = err.Error()
		}
		list = append(list, listed)
	}
	return list
}

// Change is what a page would do to one file.
type Change struct {
	Draft
	// Revision is what saving expects to find.
	Revision string `json:"revision"`
	Removed  bool   `json:"removed"`
	// Typed is text that is no YAML yet. It is checked in place of the draft.
	Typed string `json:"typed"`
	// Original is what [Listed] had of the file before a change that is being undone. It is written in place of the draft.
	Original []byte `json:"original"`
	// Replaces names the imported file that the draft stands for in a check.
	Replaces string `json:"replaces"`
}

// plan is the folder as some changes would leave it.
type plan struct {
	loader     load.Loader
	paths      map[string]bool
	drafts     map[string]placer
	unwritable bake.Problems
}

func (e *Editor) plan(changes []Change) *plan {
	p := &plan{loader: e.loader(), paths: map[string]bool{}, drafts: map[string]placer{}}
	for _, f := range e.known() {
		p.paths[f.Path] = true
	}
	removed := map[string]bool{}
	p.loader.FS, p.loader.Overlay = without{FS: p.loader.FS, removed: removed}, map[string][]byte{}
	for _, c := range changes {
		delete(p.paths, c.Replaces)
		if c.Removed {
			removed[c.Path] = true
			delete(p.paths, c.Path)
			continue
		}
		if c.Original != nil && folder.CheckPath(c.Path) == nil {
			p.paths[c.Path], p.loader.Overlay[c.Path] = true, c.Original
			continue
		}
		written, err := c.write()
		switch {
		case err != nil:
			p.unwritable.Addf(bake.Error, blob.Position{File: c.Path}, "%v", err)
		case c.Typed != "":
			p.paths[c.Path], p.loader.Overlay[c.Path] = true, []byte(c.Typed)
			p.drafts[c.Path] = placer{}
		default:
			p.paths[c.Path], p.loader.Overlay[c.Path] = true, []byte(written.Text)
			p.drafts[c.Path] = placer{written: written, paths: document.Paths(c.Documents)}
		}
	}
	return p
}

func (p *plan) bakeAll() *load.Result {
	if len(p.paths) == 0 {
		return &load.Result{}
	}
	return p.loader.Load(slices.Sorted(maps.Keys(p.paths))...)
}

// without is a file system that lacks some files.
type without struct {
	fs.FS
	removed map[string]bool
}

func (w without) Open(name string) (fs.File, error) {
	if w.removed[name] {
		return nil, fs.ErrNotExist
	}
	return w.FS.Open(name)
}

func (w without) Stat(name string) (fs.FileInfo, error) { return fs.Stat(w.FS, name) }

// Report is the outcome of baking the whole folder.
type Report struct {
	// Texts are what saving would write, by path.
	Texts    map[string]string `json:"texts"`
	Problems []Problem         `json:"problems"`
	// Hashes are by the name of a tree or a machine.
	Hashes map[string]string `json:"hashes"`
}

// CheckAll bakes the folder as the changes would leave it. Errors elsewhere do
// not keep the shown file from its warnings and hashes.
func (e *Editor) CheckAll(changes []Change, shown string) *Report {
	p := e.plan(changes)
	result := p.bakeAll()
	problems := slices.Concat(p.unwritable, e.problemsOf(result))
	if result.Store == nil && p.paths[shown] && len(p.paths) > 1 {
		result = indexOf(result).bake(p.loader, shown)
		problems = append(problems, e.problemsOf(result)...)
	}
	report := &Report{Texts: map[string]string{}, Problems: []Problem{}, Hashes: hashesOf(result)}
	for file, draft := range p.drafts {
		if draft.written != nil {
			report.Texts[file] = draft.written.Text
		}
	}
	for _, problem := range problems.Sorted() {
		file := problem.Position.File
		if _, known := p.drafts[file]; !known {
			p.drafts[file] = e.placerOf(file)
		}
		report.Problems = append(report.Problems, p.drafts[file].place(problem))
	}
	return report
}

// placer finds the parts of one file's model. Its zero value finds none.
type placer struct {
	written *document.Written
	paths   map[string][]int
}

func (e *Editor) placerOf(file string) placer {
	if !isNative(file) {
		return placer{}
	}
	opened, err := e.Open(file)
	if err != nil {
		return placer{}
	}
	written, _ := document.Write(opened.Text, opened.Documents) // text that is no YAML has no places
	return placer{written: written, paths: document.Paths(opened.Documents)}
}

func (p placer) place(found bake.Problem) Problem {
	problem := problemOf(found)
	if p.written != nil {
		problem.Place = p.written.PlaceOf(found.Position.Line, found.Position.Column)
		problem.Path = p.paths[cmp.Or(problem.Node, problem.Document)]
	}
	return problem
}
