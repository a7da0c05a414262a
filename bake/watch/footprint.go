package watch

import (
	"io/fs"
	"os"
	"slices"
)

// footprint holds all that one bake looked at, as it was just before.
//
// The operating system reports changes inside a folder, but not that its path now
// leads to another, and a Unity project has too many folders to watch. Looking
// again finds both.
type footprint struct {
	// paths are those of the operating system.
	paths map[string]*sighting
	// others lie in a file system that the game has given.
	others []*sighting
}

// sighting is one file or folder.
type sighting struct {
	stat func() (fs.FileInfo, error)
	// info is nil if there was nothing.
	info fs.FileInfo
	// identified says that os.SameFile can tell this file from another.
	identified bool
	// list is set for a folder whose names count.
	list  func() []string
	names []string
}

func sight(stat func() (fs.FileInfo, error)) *sighting {
	info, _ := stat() // the bake reports what cannot be read
	// Windows looks up a file's identity only when it is first compared.
	return &sighting{stat: stat, info: info, identified: os.SameFile(info, info)}
}

// visit is the loader's Visit.
func (f *footprint) visit(path string, listed bool) {
	s := f.paths[path]
	if s == nil {
		s = sight(func() (fs.FileInfo, error) { return os.Stat(path) })
		f.paths[path] = s
	}
	if listed && s.list == nil {
		s.list = func() []string { return namesIn(path) }
		s.names = s.list()
	}
}

func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // the bake reports what cannot be read
	for _, entry := range entries {
		if !hidden(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// outdated says that a new bake would find something else.
func (f *footprint) outdated() bool {
	for _, s := range f.paths {
		if s.changed() {
			return true
		}
	}
	return slices.ContainsFunc(f.others, (*sighting).changed)
}

func (s *sighting) changed() bool {
	now, _ := s.stat()
	switch {
	case now == nil || s.info == nil:
		return (now == nil) != (s.info == nil)
	case now.Mode() != s.info.Mode() || s.identified && !os.SameFile(s.info, now):
		return true
	case now.IsDir():
		return s.list != nil && !slices.Equal(s.list(), s.names)
	}
	return now.Size() != s.info.Size() || !now.ModTime().Equal(s.info.ModTime())
}
