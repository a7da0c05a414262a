package watch

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/xnode"
	"github.com/thicket/thicket/blob"
)

// mappingFile is where one of the loader's formats has come from.
type mappingFile struct {
	// format is an index of the loader's Formats.
	format     int
	fsys       fs.FS
	path, name string
}

// mappingFiles finds the xNode mappings that were read from files.
func mappingFiles(formats []bake.Format) (files []mappingFile) {
	for i, format := range formats {
		mapped, ok := format.(xnode.Format)
		if !ok || mapped.Mapping() == nil {
			continue
		}
		src := mapped.Mapping()
		file := mappingFile{format: i, fsys: src.FS, path: src.Path, name: src.Name}
		if src.FS == nil {
			// The text was in memory. Its name counts if a file of that name has that text.
			path, _ := filepath.Abs(src.Name) // without a working directory, reading fails
			file.fsys, file.path = os.DirFS(filepath.Dir(path)), filepath.Base(path)
			saved, err := bake.OpenSource(file.fsys, file.path)
			if err != nil || !bytes.Equal(saved.Text, src.Text) {
				continue
			}
		}
		files = append(files, file)
	}
	return files
}

func (m mappingFile) stat() (fs.FileInfo, error) { return fs.Stat(m.fsys, m.path) }

// read returns the format that the file describes now.
func (m mappingFile) read() (format bake.Format, problems bake.Problems) {
	src, err := bake.OpenSource(m.fsys, m.path)
	if err == nil {
		src.Name = m.name
		format, err = xnode.ReadMapping(src)
	}
	if err != nil && !errors.As(err, &problems) {
		problems.Addf(bake.Error, blob.Position{File: m.name}, "%v", err)
	}
	return format, problems
}
