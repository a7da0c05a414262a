package editor

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// stamp changes when a file is saved, or a folder gains or loses a name. That of a missing file is zero.
type stamp struct {
	size, modified int64
	folder         bool
}

func stampOf(files fs.FS, name string) stamp {
	info, err := fs.Stat(files, name)
	if err != nil {
		return stamp{}
	}
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano(), folder: info.IsDir()}
}

func namesIn(files fs.FS, folder string) (names []string) {
	entries, _ := fs.ReadDir(files, folder) // the bake reports what cannot be read
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// footprint is a file system that notes each file and folder just before it is first read.
type footprint struct {
	fs.FS
	stamps   map[string]stamp
	listings map[string][]string
}

func newFootprint(files fs.FS) footprint {
	return footprint{FS: files, stamps: map[string]stamp{}, listings: map[string][]string{}}
}

func (f footprint) Open(name string) (fs.File, error) {
	if _, seen := f.stamps[name]; !seen {
		if f.stamps[name] = stampOf(f.FS, name); f.stamps[name].folder {
			f.listings[name] = namesIn(f.FS, name)
		}
	}
	return f.FS.Open(name)
}

func (f footprint) Stat(name string) (fs.FileInfo, error) { return fs.Stat(f.FS, name) }

// changed reports whether a file is no longer as it was read or, with inNames, a folder.
func (f footprint) changed(inNames bool) bool {
	for name, was := range f.stamps {
		now := stampOf(f.FS, name)
		// A folder's time also changes with each file that is written by renaming another.
		if now != was && (!now.folder || !was.folder || inNames && !slices.Equal(namesIn(f.FS, name), f.listings[name])) {
			return true
		}
	}
	return false
}

func (f footprint) files() map[string]stamp {
	files := maps.Clone(f.stamps)
	maps.DeleteFunc(files, func(_ string, s stamp) bool { return s.folder || s.size == 0 })
	return files
}
