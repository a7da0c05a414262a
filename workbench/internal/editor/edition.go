package editor

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
)

// Edition is the folder as one look found it. It is safe for concurrent use.
type Edition struct {
	editor *Editor
	index  index
	whole  *blob.Store
	read   footprint
	// homes has the file of each tree and machine, also of those that only an earlier edition had.
	homes map[piece]string

	mutex sync.Mutex
	// parts are the bakes of single files, which serve while the whole has an error.
	parts map[string]*load.Result
}

type piece struct{ noun, name string }

// Look reads the folder again. The previous edition may be nil.
func (e *Editor) Look(previous *Edition) *Edition {
	ed := &Edition{editor: e, read: newFootprint(e.folder.FS()), homes: map[piece]string{}, parts: map[string]*load.Result{}}
	loader, inFolder := e.loader(), map[string]bool{}
	loader.FS = ed.read
	loader.Progress = func(name string, _, _ int) { inFolder[name] = true }
	result := loader.Load(".")
	ed.whole, ed.index = result.Store, slices.DeleteFunc(indexOf(result), func(f File) bool {
		return !inFolder[f.Path] && !isNamedAsTree(f.Path) || !e.folder.Has(f.Path) || !e.holdsTrees(f.Path)
	})
	// A project file has no trees of its own, and yet it breaks when one of its files goes.
	for _, name := range result.Read {
		at, listed := slices.BinarySearchFunc(ed.index, name, func(f File, name string) int { return strings.Compare(f.Path, name) })
		if !listed && inFolder[name] && len(hashesOf(e.loader().Load(name))) > 0 {
			ed.index = slices.Insert(ed.index, at, File{Path: name, Trees: []string{}})
		}
	}
	e.index.Store(&ed.index)

	// A game may write files of its own here in every frame.
	maps.DeleteFunc(ed.read.stamps, func(name string, s stamp) bool {
		return inFolder[name] && s.size > 0 && !slices.Contains(result.Read, name)
	})
	if previous != nil {
		maps.Copy(ed.homes, previous.homes)
	}
	for _, native := range []bool{false, true} { // a native file wins over the one that it was imported from
		for _, f := range ed.index {
			if f.Native == native {
				ed.settle("tree", f.Trees, f.Path)
				ed.settle("machine", f.machines, f.Path)
			}
		}
	}
	return ed
}

func (ed *Edition) settle(noun string, names []string, file string) {
	for _, name := range names {
		ed.homes[piece{noun, name}] = file
	}
}

// Outdated reports whether a new look would find something else, perhaps only with a new name in a folder.
func (ed *Edition) Outdated() bool { return ed.read.changed(true) }

// Overwritten reports whether a file has changed since it was read.
func (ed *Edition) Overwritten() bool { return ed.read.changed(false) }

// SameFiles reports whether two editions differ in nothing that a bake reads.
func (ed *Edition) SameFiles(other *Edition) bool {
	return maps.Equal(ed.read.files(), other.read.files())
}

// Counterparts returns the folder's versions of a game's trees and machines. After an
// error in any of them it returns none. Lost says which the folder had and has no longer.
func (ed *Edition) Counterparts(game *blob.Store) (next *blob.Store, lost []string, err error) {
	ed.mutex.Lock()
	defer ed.mutex.Unlock()
	s := search{Edition: ed}
	trees := counterparts(&s, "tree", game.Trees(), (*blob.Store).Named)
	machines := counterparts(&s, "machine", game.Machines(), (*blob.Store).Machine)
	if s.problems != nil {
		return nil, s.lost, errors.Join(s.problems...)
	}
	next, err = blob.NewStore(trees, machines)
	return next, s.lost, err
}

type search struct {
	*Edition
	lost     []string
	problems []error
}

type baked interface {
	comparable
	Name() string
}

func counterparts[T baked](s *search, noun string, running []T, in func(*blob.Store, string) T) (found []T) {
	var none T
	for _, old := range running {
		home := s.homes[piece{noun, old.Name()}]
		if home == "" {
			continue // the game has it from elsewhere
		}
		switch store, err := s.storeFor(home); {
		case err != nil:
			if !slices.ContainsFunc(s.problems, func(known error) bool { return known.Error() == err.Error() }) {
				s.problems = append(s.problems, err)
			}
		case store != nil && in(store, old.Name()) != none:
			found = append(found, in(store, old.Name()))
		default:
			s.lost = append(s.lost, fmt.Sprintf("it runs the %s %q, which %s no longer holds; a new name takes a restart", noun, old.Name(), home))
		}
	}
	return found
}

// storeFor returns a store with all that a file holds, or nil if the file is gone.
func (ed *Edition) storeFor(file string) (*blob.Store, error) {
	if ed.whole != nil || !slices.ContainsFunc(ed.index, func(f File) bool { return f.Path == file }) {
		return ed.whole, nil
	}
	if ed.parts[file] == nil {
		ed.parts[file] = ed.index.bake(ed.editor.loader(), file)
	}
	return ed.parts[file].Store, ed.parts[file].Problems.Err()
}
