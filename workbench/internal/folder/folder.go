// Package folder reads and replaces the files of one directory. No path leads
// out of it, even by a symbolic link.
package folder

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/thicket/thicket/bake"
)

// ConflictError says that [Folder.Write] found something it was not meant to replace.
type ConflictError string

func (e ConflictError) Error() string { return string(e) }

// Folder is an open directory. Its paths are relative and use slashes.
type Folder struct {
	root    *os.Root
	name    string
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
	return &Folder{root: root, name: filepath.Base(dir)}, nil
}

// Close releases the directory.
func (f *Folder) Close() error { return f.root.Close() }

// Name returns the last element of the directory's path.
func (f *Folder) Name() string { return f.name }

// FS returns the directory's files.
func (f *Folder) FS() fs.FS { return f.root.FS() }

// CheckPath refuses a path that is not plainly inside a folder, or is hidden.
func CheckPath(file string) error {
	if !fs.ValidPath(file) || !filepath.IsLocal(file) || strings.Contains(file, `\`) || strings.Contains("/"+file, "/.") {
		return fmt.Errorf("%q is not the path of a visible file in the folder", file)
	}
	return nil
}

// Has reports whether there is a regular file at a path.
func (f *Folder) Has(file string) bool {
	info, err := f.root.Stat(file)
	return err == nil && info.Mode().IsRegular() && CheckPath(file) == nil
}

// Read returns a file's contents and its revision.
func (f *Folder) Read(file string) (data []byte, revision string, err error) {
	if err := CheckPath(file); err != nil {
		return nil, "", err
	}
	switch info, err := f.root.Stat(file); {
	case err != nil:
		return nil, "", err
	case !info.Mode().IsRegular():
		return nil, "", fmt.Errorf("%s is not a regular file", file)
	case info.Size() > bake.MaxFileSize:
		return nil, "", fmt.Errorf("%s is larger than the limit of %d MiB", file, bake.MaxFileSize>>20)
	}
	data, err = f.root.ReadFile(file)
	return data, revisionOf(data), err
}

func revisionOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Write replaces a file atomically, provided that it still has the given
// revision, and returns the new one. An empty revision creates the file.
func (f *Folder) Write(file, revision string, data []byte) (string, error) {
	if err := CheckPath(file); err != nil {
		return "", err
	}
	f.writing.Lock()
	defer f.writing.Unlock()
	target, err := f.followLinks(file)
	if err != nil {
		return "", err
	}
	dir, _ := path.Split(target)
	if err := f.root.MkdirAll(dir+".", 0o777); err != nil {
		return "", err
	}
	temporary := dir + ".thicket-" + rand.Text()
	defer func() { _ = f.root.Remove(temporary) }() // it is gone already unless something failed
	if err := f.stage(temporary, target, data); err != nil {
		return "", err
	}
	// Compare last, to leave another writer the least time.
	switch _, current, err := f.Read(file); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", err
	case err == nil && revision == "":
		return "", ConflictError(file + " exists already")
	case err == nil && current != revision:
		return "", ConflictError(file + " has changed on disk since it was opened")
	}
	return revisionOf(data), f.root.Rename(temporary, target)
}

// followLinks returns the file that a link stands for, so that saving keeps the link.
func (f *Folder) followLinks(file string) (string, error) {
	if _, err := f.root.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return file, nil
	} else if err != nil {
		return "", err
	}
	const maxLinks = 40
	for range maxLinks {
		next, err := f.root.Readlink(file)
		if err != nil {
			break
		}
		// Not cleaned: ".." after a linked directory is for the root to resolve.
		dir, _ := path.Split(file)
		file = dir + filepath.ToSlash(next)
	}
	return file, nil
}

// stage writes data beside target, with target's permissions.
func (f *Folder) stage(temporary, target string, data []byte) error {
	old, statErr := f.root.Stat(target)
	if statErr == nil && old.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s is read-only", target)
	}
	out, err := f.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = out.Write(data)
	if err == nil && statErr == nil {
		err = out.Chmod(old.Mode().Perm())
	}
	return errors.Join(err, out.Sync(), out.Close())
}
