package editor

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// File is a tree file of the folder.
type File struct {
	Path string `json:"path"`
	// Native says that the editor can save it in place.
	Native bool     `json:"native"`
	Trees  []string `json:"trees"`
	// machines are those that it holds, and calls the subtrees that it names.
	machines, calls []string
	leaves          []Leaf
}

// index lists the folder's tree files by path.
type index []File

func isNative(file string) bool {
	ext := strings.ToLower(path.Ext(file))
	return ext == ".yaml" || ext == ".yml"
}

// Files looks through the folder again.
func (e *Editor) Files() []File { return e.Look(nil).index }

func (e *Editor) loader() load.Loader { return load.Loader{FS: e.folder.FS(), Formats: e.formats} }

func indexOf(result *load.Result) index {
	files := map[string]*File{}
	fileAt := func(name string) *File {
		if files[name] == nil {
			files[name] = &File{Path: name, Native: isNative(name), Trees: []string{}}
		}
		return files[name]
	}
	for _, f := range result.Files {
		for _, t := range f.Trees {
			file := fileAt(t.Position.File)
			file.Trees, file.leaves = append(file.Trees, t.Name), append(file.leaves, leavesOf(t)...)
			file.calls = append(file.calls, subtreesOf(t)...)
		}
		for _, m := range f.Machines {
			file := fileAt(m.Position.File)
			file.machines = append(file.machines, m.Name)
		}
	}
	for _, p := range result.Problems {
		fileAt(p.Position.File)
	}
	found := index{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if slices.Contains(result.Read, name) {
			found = append(found, *files[name])
		}
	}
	return found
}

func (e *Editor) known() index {
	if found := e.index.Load(); found != nil {
		return *found
	}
	return e.Files()
}

// home returns the file that holds a tree. A native one wins over
// the file that it was imported from.
func (x index) home(name string) (home string) {
	for _, f := range x {
		if slices.Contains(f.Trees, name) {
			if f.Native {
				return f.Path
			}
			home = f.Path
		}
	}
	return home
}

func (e *Editor) bake(file string, overlay map[string][]byte) *load.Result {
	loader := e.loader()
	loader.Overlay = overlay
	return e.known().bake(loader, file)
}

// bake bakes a file with just the files that it needs, so that a fault elsewhere
// in the folder does not get in its way.
func (x index) bake(loader load.Loader, file string) *load.Result {
	result, paths := x.withSubtrees(loader, []string{file})
	// Some trees bake only where they are called, such as one whose parameter names a signal.
	for wider := result; wider.Store == nil; {
		callers := x.callers(wider.Files)
		callers = slices.DeleteFunc(callers, func(caller string) bool { return slices.Contains(paths, caller) })
		if len(callers) == 0 {
			break
		}
		if wider, paths = x.withSubtrees(loader, append(paths, callers...)); wider.Store != nil {
			return wider
		}
	}
	return result
}

// withSubtrees bakes files with those whose trees they call, and returns all their paths.
func (x index) withSubtrees(loader load.Loader, paths []string) (*load.Result, []string) {
	for {
		result := loader.Load(paths...)
		before := len(paths)
		for _, name := range missingSubtrees(result.Files) {
			if home := x.home(name); home != "" && !slices.Contains(paths, home) {
				paths = append(paths, home)
			}
		}
		if len(paths) == before {
			return result, paths
		}
	}
}

// callers returns the other files that call those trees with parameters that none of the given files calls.
func (x index) callers(files []*bake.File) (paths []string) {
	defined, uncalled := map[string]bool{}, map[string]bool{}
	var called []string
	for _, f := range files {
		for _, t := range f.Trees {
			defined[t.Name], uncalled[t.Name], called = true, len(t.Params) > 0, append(called, subtreesOf(t)...)
		}
	}
	for _, name := range called {
		delete(uncalled, name)
	}
	for _, f := range x {
		if slices.ContainsFunc(f.calls, func(name string) bool { return uncalled[name] }) &&
			!slices.ContainsFunc(f.Trees, func(name string) bool { return defined[name] }) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

func subtreesOf(t *bake.Tree) (called []string) {
	if t.Like != nil {
		called = append(called, t.Like.Name)
	}
	for kind, name := range names(t) {
		if kind == kinds.Subtree {
			called = append(called, name)
		}
	}
	return called
}

func missingSubtrees(files []*bake.File) []string {
	var called []string
	defined, seenFiles := map[string]bool{}, map[*bake.File]bool{}
	for queue := slices.Clone(files); len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if f == nil || seenFiles[f] {
			continue
		}
		seenFiles[f] = true
		for _, t := range f.Trees {
			defined[t.Name], called = true, append(called, subtreesOf(t)...)
		}
		for _, include := range f.Includes {
			queue = append(queue, include.File)
		}
	}
	return slices.DeleteFunc(called, func(name string) bool { return defined[name] })
}

// nodesOf yields each node of a tree once.
func nodesOf(t *bake.Tree) iter.Seq[*bake.Node] {
	return func(yield func(*bake.Node) bool) {
		seen := map[*bake.Node]bool{nil: true} // aliases share nodes
		for queue := []*bake.Node{t.Root}; len(queue) > 0; queue = queue[1:] {
			if n := queue[0]; !seen[n] {
				seen[n], queue = true, append(queue, n.Children...)
				if !yield(n) {
					return
				}
			}
		}
	}
}

// names yields the kind and the value of each node whose value is text.
func names(t *bake.Tree) iter.Seq2[string, string] {
	return func(yield func(kind, name string) bool) {
		for n := range nodesOf(t) {
			if name, ok := n.Value.(string); ok && name != "" && !yield(n.Kind, name) {
				return
			}
		}
	}
}
