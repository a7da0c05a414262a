package bake

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/textfile"
)

// MaxFileSize is the size in bytes of the largest source file.
const MaxFileSize = 16 << 20

// Format reads one source format.
type Format interface {
	// Detect says quickly whether text looks like the format, even if it is damaged.
	Detect(text []byte) bool
	// Read returns what the source holds and all that is wrong with it. After
	// an error the file may be nil or partial.
	Read(src *Source) (*File, Problems)
}

// File is what one source file holds.
type File struct {
	Trees    []*Tree
	Machines []*Machine
	// Main names the tree that the file exists for. It defaults to the first.
	Main string
	// Includes are files whose trees the subtree nodes of this one may name.
	Includes []Include
	// Terms holds what an imported file calls the kinds that warnings name,
	// such as "MemSequence" for "sequence".
	Terms map[string]string
}

// Include refers to another source file.
type Include struct {
	// Path is relative to the folder of the including file.
	Path string
	// File is what Path holds. Package load fills it in where it is nil.
	File     *File
	Position blob.Position
}

// Source is the text of a file, and the way to its neighbours.
type Source struct {
	// Name is what messages call the file.
	Name string
	// Text is UTF-8 with "\n" line ends and no byte order mark.
	Text []byte
	// FS holds the file at Path, and its neighbours. It may be nil.
	FS   fs.FS
	Path string
}

// NewSource returns a source without neighbours. Data is UTF-8 or UTF-16.
func NewSource(name string, data []byte) (*Source, error) {
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", MaxFileSize>>20)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	return &Source{Name: name, Text: text}, nil
}

// OpenSource reads the file at a path of fsys.
func OpenSource(fsys fs.FS, file string) (*Source, error) {
	// Opening a pipe would block.
	if info, err := fs.Stat(fsys, file); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	f, err := fsys.Open(file)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	} else if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(f, MaxFileSize+1))
	if err = errors.Join(err, f.Close()); err != nil {
		return nil, err
	}
	src, err := NewSource(file, data)
	if err != nil {
		return nil, err
	}
	src.FS, src.Path = fsys, file
	return src, nil
}

// Open reads a neighbour, given its path from the source's folder with either
// kind of slash. The error does not repeat the path.
func (s *Source) Open(relative string) (*Source, error) {
	relative = strings.ReplaceAll(relative, `\`, "/")
	file := path.Join(path.Dir(s.Path), relative)
	switch {
	case s.FS == nil:
		return nil, errors.New("this source has no folder to look in")
	case path.IsAbs(relative) || strings.Index(relative, ":/") == 1:
		return nil, errors.New("the path must be relative")
	case !fs.ValidPath(file):
		return nil, errors.New("the path leaves the folder that may be read")
	}
	src, err := OpenSource(s.FS, file)
	if err != nil {
		return nil, err
	}
	src.Name = path.Join(path.Dir(filepath.ToSlash(s.Name)), relative)
	return src, nil
}

// Stem returns the file's name up to its first dot, which is the default name of its tree.
func (s *Source) Stem() string {
	stem, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(s.Name), "."), ".")
	return stem
}

// At returns the position of a line and a column of the source.
func (s *Source) At(line, column int) blob.Position {
	return blob.Position{File: s.Name, Line: line, Column: column}
}
