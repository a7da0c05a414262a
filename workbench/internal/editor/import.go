package editor

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/native"
)

// importText returns a foreign file as native text.
func (e *Editor) importText(file string, opened *Opened) ([]byte, error) {
	result := e.bake(file, nil)
	if err := result.Problems.Err(); err != nil {
		return nil, err
	}
	// What the baker says comes up again when the text is checked.
	_, ofBaker := bake.Bake(result.Files...)
	for _, p := range result.Problems {
		if p.Position.File == file && !slices.Contains(ofBaker, p) {
			opened.Notes = append(opened.Notes, problemOf(p))
		}
	}
	opened.Uses = e.usedBy(file, result.Read)
	stem := strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), ".bt")
	opened.SavePath, opened.Revision = stem+".bt.yaml", ""

	// Trees of other files stay there, unless that changes what they mean.
	own := ownPart(result.Files[0], file)
	want := hashesOf(result)
	if main := slices.IndexFunc(own.Trees, func(t *bake.Tree) bool { return t.Name == own.Main }); main >= 0 {
		renamed := *own.Trees[main]
		renamed.Name = e.known().mainName(file, own)
		own.Trees = slices.Clone(own.Trees)
		own.Trees[main], own.Main, want[renamed.Name] = &renamed, renamed.Name, want[own.Main]
	}
	text, err := native.YAML(own)
	got := hashesOf(e.bake(opened.SavePath, map[string][]byte{opened.SavePath: text}))
	differs := func(t *bake.Tree) bool { return got[t.Name] != want[t.Name] }
	if err == nil && len(got) > 0 && !slices.ContainsFunc(own.Trees, differs) {
		return text, nil
	}
	return result.Convert(native.YAML)
}

// mainName returns what the folder calls a file's main tree. That is another name if
// several files have left theirs at their editor's default.
func (x index) mainName(file string, alone *bake.File) string {
	for _, f := range x {
		if f.Path != file || slices.Contains(f.Trees, alone.Main) {
			continue
		}
		for _, name := range f.Trees {
			if !slices.ContainsFunc(alone.Trees, func(t *bake.Tree) bool { return t.Name == name }) {
				return name
			}
		}
	}
	return alone.Main
}

// usedBy adds to the files of a bake those that a load only opens,
// since a format may read a file and keep nothing of it.
func (e *Editor) usedBy(file string, baked []string) (used []string) {
	loader := e.loader()
	seen := newFootprint(loader.FS)
	loader.FS = seen
	loader.Load(file)
	for _, f := range e.known() {
		if _, opened := seen.stamps[f.Path]; f.Path != file && (opened || slices.Contains(baked, f.Path)) {
			used = append(used, f.Path)
		}
	}
	return used
}

// ownPart gives paths to the includes that a format has read by itself.
func ownPart(whole *bake.File, file string) *bake.File {
	own := &bake.File{Main: whole.Main, Trees: whole.Trees, Machines: whole.Machines}
	for _, include := range whole.Includes {
		if include.Path != "" {
			own.Includes = append(own.Includes, include)
			continue
		}
		for _, t := range include.File.Trees {
			relative, _ := filepath.Rel(path.Dir(file), t.Position.File) // both are paths in the folder
			if named := (bake.Include{Path: filepath.ToSlash(relative)}); !slices.Contains(own.Includes, named) {
				own.Includes = append(own.Includes, named)
			}
		}
	}
	return own
}
