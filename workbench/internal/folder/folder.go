// Package folder reads and replaces the files of one directory. No path leads
// out of it or to a hidden file, even by a symbolic link.
package folder

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/base/atomicfile"
)

// ConflictError says that a file is not what a change was meant to replace.
type ConflictError string

func (e ConflictError) Error() string { return string(e) }

// Folder is an open directory. Its paths are relative and use slashes.
type Folder struct {
	root    *os.Root
	dir     string
	writing sync.Mutex
}

// Open opens a directory.
func Open(dir string) (*Folder, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return &Folder{root: root, dir: dir}, nil
}

// Close releases the directory.
func (f *Folder) Close() error { return f.root.Close() }

// Name returns the last element of the directory's path.
func (f *Folder) Name() string { return filepath.Base(f.dir) }

// ID tells the directory from others of its name, without giving its path away.
func (f *Folder) ID() string { return revisionOf([]byte(f.dir)) }

// Has reports whether there is a regular file at a path.
func (f *Folder) Has(file string) bool {
	info, err := fs.Stat(f.FS(), file)
	return err == nil && info.Mode().IsRegular()
}

// Read returns a file's contents and its revision.
func (f *Folder) Read(file string) (data []byte, revision string, err error) {
	target, err := f.Resolve(file)
	if err != nil {
		return nil, "", err
	}
	switch info, err := f.root.Stat(target); {
	case err != nil:
		return nil, "", err
	case !info.Mode().IsRegular():
		return nil, "", fmt.Errorf("%s is not a regular file", file)
	case info.Size() > bake.MaxFileSize:
		return nil, "", fmt.Errorf("%s is larger than the limit of %d MiB", file, bake.MaxFileSize>>20)
	}
	data, err = f.root.ReadFile(target)
	return data, revisionOf(data), err
}

func revisionOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Write replaces a file atomically, provided that it still has the given
// revision, and returns the new one. An empty revision creates the file.
func (f *Folder) Write(file, revision string, data []byte) (string, error) {
	f.writing.Lock()
	defer f.writing.Unlock()
	target, err := f.Resolve(file) // so that saving keeps a link
	if err != nil {
		return "", err
	}
	dir, _ := path.Split(target)
	if err := f.root.MkdirAll(dir+".", 0o777); err != nil {
		return "", err
	}
	if old, err := f.root.Stat(target); err == nil && old.Mode().Perm()&0o200 == 0 {
		return "", fmt.Errorf("%s is read-only", target)
	}
	commit, discard, err := atomicfile.Stage(f.root, target, data)
	if err != nil {
		return "", err
	}
	defer discard()
	// Compare last, to leave another writer the least time.
	if err := f.Expect(file, revision); err != nil {
		return "", err
	}
	return revisionOf(data), commit()
}

// Remove deletes a file, provided that it still has the given revision. Of a
// link it deletes only the link. The folders that this leaves empty go too.
func (f *Folder) Remove(file, revision string) error {
	f.writing.Lock()
	defer f.writing.Unlock()
	if err := f.Expect(file, revision); err != nil {
		return err
	}
	if err := f.root.Remove(file); err != nil {
		return err
	}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if info, err := f.root.Lstat(dir); err != nil || !info.IsDir() || f.root.Remove(dir) != nil {
			break
		}
	}
	return nil
}

// Expect gives a [ConflictError] unless a file has the revision. That of a
// missing file is empty.
func (f *Folder) Expect(file, revision string) error {
	switch _, current, err := f.Read(file); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case current == revision:
		return nil
	case revision == "":
		return ConflictError(file + " exists already")
	case current == "":
		return ConflictError(file + " was deleted or renamed since it was opened")
	}
	return ConflictError(file + " has changed on disk since it was opened")
}
