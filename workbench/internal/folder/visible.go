package folder

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// CheckPath refuses a path that is not plainly inside a folder, or is hidden.
func CheckPath(file string) error {
	if !fs.ValidPath(file) || !filepath.IsLocal(file) || strings.Contains(file, `\`) || strings.Contains("/"+file, "/.") {
		return fmt.Errorf("%q is not the path of a visible file in the folder", file)
	}
	return nil
}

// Resolve returns the path without links that file stands for, and refuses one
// that is hidden or outside. The file need not exist.
func (f *Folder) Resolve(file string) (string, error) {
	if err := CheckPath(file); err != nil {
		return "", err
	}
	const maxLinks = 40
	resolved, rest := ".", strings.Split(file, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		rest = rest[1:]
		if next != "." && CheckPath(next) != nil {
			return "", fmt.Errorf("%s links to a file that is hidden or outside the folder", file)
		}
		target, err := f.root.Readlink(next)
		if err != nil { // it is no link
			resolved = next
			continue
		}
		links++
		target = filepath.ToSlash(target)
		if links > maxLinks || path.IsAbs(target) || filepath.VolumeName(target) != "" {
			return "", fmt.Errorf("%s is a link that is absolute or forms a cycle", file)
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return resolved, nil
}

// FS returns the directory's visible files.
func (f *Folder) FS() fs.FS { return visible{folder: f} }

type visible struct{ folder *Folder }

func (v visible) resolve(name string) (string, error) {
	if name == "." {
		return name, nil
	}
	return v.folder.Resolve(name)
}

func (v visible) Open(name string) (fs.File, error) {
	target, err := v.resolve(name)
	if err != nil {
		return nil, err
	}
	return v.folder.root.FS().Open(target)
}

// Stat spares callers an Open, which would block on a pipe.
func (v visible) Stat(name string) (fs.FileInfo, error) {
	target, err := v.resolve(name)
	if err != nil {
		return nil, err
	}
	return v.folder.root.Stat(target)
}
