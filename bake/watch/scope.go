package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// scope is the tree files of one bake, as absolute paths. The operating system
// reports their changes at once.
//
// Only folders are watched, since a watch on a file is lost when an editor
// saves by renaming another file over it.
type scope struct {
	// files were read or looked for; each one's missing folders count too.
	files map[string]bool
	// folders are watched. The value says that any file added there is baked.
	folders map[string]bool
}

func newScope(paths, files []string) scope {
	s := scope{files: map[string]bool{}, folders: map[string]bool{}}
	for _, file := range files {
		s.addFile(file)
	}
	for _, path := range paths {
		if root, ok := resolve(path); ok && isFolder(root) {
			s.addFolder(root)
		}
	}
	return s
}

func (s scope) addFile(name string) {
	path, err := filepath.Abs(filepath.FromSlash(name))
	if err != nil {
		return // the bake has reported it
	}
	s.addEntry(path)
	if target, ok := resolve(path); ok {
		s.addEntry(target)
	}
}

// addEntry watches a path in its folder or, if that is missing, the first
// missing folder on the way to it.
func (s scope) addEntry(path string) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if folder, ok := resolve(filepath.Dir(path)); ok && isFolder(folder) {
			s.files[filepath.Join(folder, filepath.Base(path))] = true
			s.folders[folder] = false
			return
		}
	}
}

// addFolder must come after every addFile.
func (s scope) addFolder(root string) {
	// The bake has reported the folders that cannot be read.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
		case path != root && hidden(path):
			return fs.SkipDir
		default:
			s.folders[path] = true
		}
		return nil
	})
}

func (s scope) affectedBy(event fsnotify.Event) bool {
	path := filepath.Clean(event.Name)
	if s.files[path] {
		return true
	}
	_, watched := s.folders[path]
	listed := s.folders[filepath.Dir(path)] && !hidden(path)
	return (watched || listed) && event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename)
}

// subscribe makes the notifier watch just the scope's folders, and reports
// whether any is new to it. It keeps watched up to date.
func (s scope) subscribe(notifier *fsnotify.Watcher, watched map[string]fs.FileInfo) (grown bool, err error) {
	kept := map[string]bool{}
	for _, folder := range notifier.WatchList() {
		// A watch stays with its folder when another is moved to that path.
		info, missing := os.Stat(folder)
		if _, needed := s.folders[folder]; needed && missing == nil && os.SameFile(info, watched[folder]) {
			kept[folder] = true
		} else {
			_ = notifier.Remove(folder) // it fails if the folder has just gone
		}
	}
	maps.DeleteFunc(watched, func(folder string, _ fs.FileInfo) bool { return !kept[folder] })
	for folder := range s.folders {
		if kept[folder] {
			continue
		}
		watched[folder], _ = os.Stat(folder) // if this fails, so does Add
		failure := notifier.Add(folder)
		if failure == nil || errors.Is(failure, fs.ErrNotExist) {
			grown = true
		} else {
			err = errors.Join(err, fmt.Errorf("cannot watch %s: %w", folder, failure))
		}
	}
	return grown, err
}

// resolve returns the absolute path without links, if there is such a file.
func resolve(path string) (string, bool) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	return path, err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// hidden says that a bake of the folder around path leaves it out.
func hidden(path string) bool {
	base := filepath.Base(path)
	return strings.HasPrefix(base, ".") || strings.EqualFold(base, "node_modules")
}
