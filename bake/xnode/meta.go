package xnode

import (
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
)

// Bounds on the folder entries that one search looks at.
const (
	entriesInProject = 1 << 20
	entriesElsewhere = 1 << 13
)

// metaSearch finds files by the GUID in the .meta file beside each.
type metaSearch struct {
	fsys   fs.FS
	wanted map[string]bool
	// found gives each file's path from the folder of the source.
	found  map[string]string
	budget int
}

// findGUIDs searches outwards from the source's folder, up to that of its project.
func findGUIDs(src *bake.Source, wanted map[string]bool) map[string]string {
	if src.FS == nil {
		return nil
	}
	s := &metaSearch{fsys: src.FS, wanted: wanted, found: map[string]string{}}
	folder := path.Dir(src.Path)
	var levels int
	levels, s.budget = projectLevels(src.FS, folder)
	searched := ""
	for level := 0; level <= levels; level++ {
		s.walk(folder, strings.Repeat("../", level), searched)
		folder, searched = path.Dir(folder), folder
	}
	// Installed packages are many, so they come last.
	const packages = "Library/PackageCache"
	s.walk(path.Join(searched, packages), strings.Repeat("../", levels)+packages, "")
	return s.found
}

// projectLevels returns how many folders above folder its project starts.
func projectLevels(fsys fs.FS, folder string) (levels, budget int) {
	var above []string
	for ; folder != "."; folder = path.Dir(folder) {
		above = append(above, folder)
	}
	above = append(above, ".")
	for _, marks := range [][]string{{"Assets", "ProjectSettings"}, {"package.json", ".git", "LICENSE", "LICENSE.md"}} {
		for level, dir := range above {
			if isShared(fsys, dir) {
				break
			}
			if holdsAny(fsys, dir, marks...) {
				return level, entriesInProject
			}
		}
	}
	// Files that were copied out of a project may still lie in folders side by side.
	const farthest = 2
	for levels < min(farthest, len(above)-1) && !isShared(fsys, above[levels+1]) {
		levels++
	}
	return levels, entriesElsewhere
}

// isShared knows the root of a disk and folders like /tmp, which are no one's project.
func isShared(fsys fs.FS, dir string) bool {
	info, err := fs.Stat(fsys, dir)
	return err != nil || info.Mode()&fs.ModeSticky != 0 || dir == "." && holdsAny(fsys, dir, "usr", "Windows")
}

func holdsAny(fsys fs.FS, dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := fs.Stat(fsys, path.Join(dir, name))
		return err == nil
	})
}

var generated = []string{"Library", "Temp", "Logs", "obj", "node_modules"}

func (s *metaSearch) done() bool { return len(s.found) == len(s.wanted) || s.budget <= 0 }

func (s *metaSearch) walk(dir, relative, searched string) {
	if s.done() {
		return
	}
	entries, _ := fs.ReadDir(s.fsys, dir) // what cannot be read holds nothing
	for _, entry := range entries {
		name := entry.Name()
		file := path.Join(dir, name)
		switch s.budget--; {
		case s.done():
			return
		case entry.IsDir():
			if file != searched && name[0] != '.' && !slices.Contains(generated, name) {
				s.walk(file, path.Join(relative, name), "")
			}
		case entry.Type().IsRegular() && (strings.HasSuffix(name, ".cs.meta") || strings.HasSuffix(name, ".asset.meta")):
			if guid := s.guidIn(file); s.wanted[guid] && s.found[guid] == "" {
				s.found[guid] = path.Join(relative, strings.TrimSuffix(name, ".meta"))
			}
		}
	}
}

var guidLine = regexp.MustCompile(`guid: *([[:xdigit:]]{32})`)

func (s *metaSearch) guidIn(file string) string {
	f, err := s.fsys.Open(file)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	head, _ := io.ReadAll(io.LimitReader(f, 512)) // the GUID is on the second line
	if src, err := bake.NewSource(file, head); err == nil {
		if match := guidLine.FindSubmatch(src.Text); match != nil {
			return string(match[1])
		}
	}
	return ""
}
