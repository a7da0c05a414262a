package editor

import (
	"io/fs"
	"maps"
	"strings"
)

// stamp changes when a file is saved, or a folder gains or loses a name. That of a missing file is zero.
type stamp struct {
	size, modified int64
	folder         bool
}

type stamps map[string]stamp

func stampOf(files fs.FS, name string) stamp {
	info, err := fs.Stat(files, name)
	if err != nil {
		return stamp{}
	}
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano(), folder: info.IsDir()}
}

func (all stamps) files() stamps {
	files := maps.Clone(all)
	maps.DeleteFunc(files, func(_ string, s stamp) bool { return s.folder || s.size == 0 })
	return files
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

// stamping notes each file and folder just before it is first read.
type stamping struct {
	fs.FS
	edition *Edition
}

func (s stamping) Open(name string) (fs.File, error) {
	if _, seen := s.edition.stamps[name]; !seen {
		s.edition.stamps[name] = stampOf(s.FS, name)
		if s.edition.stamps[name].folder {
			s.edition.listings[name] = namesIn(s.FS, name)
		}
	}
	return s.FS.Open(name)
}

func (s stamping) Stat(name string) (fs.FileInfo, error) { return fs.Stat(s.FS, name) }
