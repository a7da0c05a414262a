// Package load bakes tree files of any format, which it recognises by their content.
//
//   - Bake files and folders in one call: [Files]; text in memory: [Bytes].
//   - See warnings, read from an [io/fs.FS] or add a format: [Loader].
package load

import (
	"io/fs"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/behavior3"
	"github.com/thicket/thicket/bake/btcpp"
	"github.com/thicket/thicket/bake/native"
	"github.com/thicket/thicket/bake/xnode"
	"github.com/thicket/thicket/blob"
)

// Files bakes files and folders into one store. The error is a [bake.Problems].
func Files(paths ...string) (*blob.Store, error) {
	r := Loader{}.Load(paths...)
	return r.Store, r.Problems.Err()
}

// Bytes bakes one file that is in memory. Its name serves in messages, as the
// default name of its tree, and to find its includes. The error is a [bake.Problems].
func Bytes(name string, data []byte) (*blob.Store, error) {
	r := Loader{Overlay: map[string][]byte{name: data}}.Load(name)
	return r.Store, r.Problems.Err()
}

// Loader reads and bakes files. Its zero value reads the operating system's
// files in every built-in format.
type Loader struct {
	// FS, if set, holds all files, and no include can leave it.
	FS fs.FS
	// Overlay gives the content of some paths in place of their files, which
	// need not exist. It serves an editor's unsaved text.
	Overlay map[string][]byte
	// Formats are tried before the built-in ones.
	Formats []bake.Format
	// Progress, if set, is called before each of the total files is read.
	Progress func(name string, done, total int)
	// Visit, if set, gets the absolute path of each of the operating system's files
	// and folders just before it is read, listed or looked for, also by a format.
	Visit func(path string, listed bool)
}

// Result is the outcome of [Loader.Load].
type Result struct {
	// Store is nil if any problem is an error.
	Store *blob.Store
	// Problems are in the order of their positions.
	Problems bake.Problems
	// Files are the given files as authored, without those that could not be
	// read. The trees of a .btb file have their subtrees inlined.
	Files []*bake.File
	// Main names the tree of Store to use when the user names none: the first
	// file's main tree, else the first that is no other's subtree. It is empty
	// for a .btb file that leaves a choice.
	Main string
	// Read names the tree files that were read or looked for, included ones too,
	// as positions do. They are what a watcher should watch.
	Read []string

	// sources holds the text of each native file by its name.
	sources map[string][]byte
}

// builtIn lists the formats in the order in which they are tried.
var builtIn = []bake.Format{xnode.Format{}, btcpp.Format{}, behavior3.Format{}, native.Format{}}

// Load bakes files and folders. A folder stands for the tree files under it,
// except .btb files and hidden ones.
func (l Loader) Load(paths ...string) *Result {
	s := newSession(l)
	var inputs []input
	for _, path := range paths {
		inputs = append(inputs, s.expand(path)...)
	}
	for i, in := range inputs {
		if l.Progress != nil {
			l.Progress(in.name, i, len(inputs))
		}
		s.add(in)
	}
	s.readXML()
	if len(s.Files) == 0 && s.Problems.Err() == nil {
		var at blob.Position
		if len(paths) > 0 {
			at.File = paths[0]
		}
		s.Problems.Addf(bake.Error, at, "no tree files were found")
	}
	s.separateNamesakes()
	s.bake()
	s.Problems = s.Problems.Sorted()
	return &s.Result
}

func (s *session) bake() {
	readErr := s.Problems.Err()
	if len(s.Files) == 1 && s.decoded[s.Files[0]] != nil && readErr == nil {
		s.Store = s.decoded[s.Files[0]]
		s.Main = mainOf(s.Store, nil)
		return
	}
	store, problems := bake.Bake(s.Files...)
	for _, p := range problems {
		// What the readers put in place of broken nodes would cause false warnings.
		if p.Severity == bake.Error || readErr == nil {
			s.Problems = append(s.Problems, p)
		}
	}
	if store != nil && readErr == nil {
		store = s.withDecoded(store)
		s.Store, s.Main = store, mainOf(store, s.Files[0])
	}
}

// withDecoded puts the trees of .btb files in place of their copies that were
// baked again, which no longer know their parameters and calls.
func (s *session) withDecoded(store *blob.Store) *blob.Store {
	trees := store.Trees()
	for _, f := range s.Files {
		for i := 0; s.decoded[f] != nil && i < len(trees); i++ {
			if original := s.decoded[f].Named(trees[i].Name()); original != nil && original.Hash() == trees[i].Hash() {
				trees[i] = original
			}
		}
	}
	whole, _ := blob.NewStore(trees, store.Machines()) // the names are the same
	return whole
}

func mainOf(store *blob.Store, first *bake.File) string {
	if first != nil && store.Named(first.Main) != nil {
		return first.Main
	}
	called := map[string]bool{}
	for _, t := range store.Trees() {
		for i := range t.Len() {
			called[t.Source(i).Subtree] = true
		}
	}
	if first != nil {
		for _, t := range first.Trees {
			if !called[t.Name] && store.Named(t.Name) != nil {
				return t.Name
			}
		}
	}
	main := ""
	for _, t := range store.Trees() {
		if called[t.Name()] {
			continue
		} else if main != "" {
			return ""
		}
		main = t.Name()
	}
	return main
}
