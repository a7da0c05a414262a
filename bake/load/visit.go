package load

import (
	"io/fs"
	"os"
	"path/filepath"
)

// systemFS returns the operating system's files under root, as the loader reads them.
func (l Loader) systemFS(root string) fs.FS {
	if l.Visit == nil {
		return os.DirFS(root)
	}
	return &visitedFS{files: os.DirFS(root), root: root, visit: l.Visit}
}

// visitedFS reports each path before it is used.
type visitedFS struct {
	files fs.FS
	root  string
	visit func(path string, listed bool)
}

func (v *visitedFS) Open(name string) (fs.File, error) {
	v.visit(filepath.Join(v.root, name), false)
	return v.files.Open(name)
}

func (v *visitedFS) Stat(name string) (fs.FileInfo, error) {
	v.visit(filepath.Join(v.root, name), false)
	return fs.Stat(v.files, name)
}

func (v *visitedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	v.visit(filepath.Join(v.root, name), true)
	return fs.ReadDir(v.files, name)
}
