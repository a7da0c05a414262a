// Package editor is what the browser's editor asks of the server: it opens,
// checks and saves the tree files of one folder. It keeps no drafts, so any
// number of pages can use it.
package editor

import (
	"bytes"
	"fmt"
	"sync/atomic"
	"unicode/utf8"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/textfile"
	"github.com/thicket/thicket/workbench/internal/document"
	"github.com/thicket/thicket/workbench/internal/folder"
)

// Editor serves one folder. It is safe for concurrent use.
type Editor struct {
	folder  *folder.Folder
	formats []bake.Format
	index   atomic.Pointer[index]
	leaves  atomic.Pointer[catalog.List]
}

// New returns an editor of a folder, which tries formats before the built-in ones.
func New(f *folder.Folder, formats []bake.Format) *Editor {
	return &Editor{folder: f, formats: formats}
}

// Opened is a file as the editor shows it.
type Opened struct {
	Text      string              `json:"text"`
	Documents []document.Document `json:"documents,omitzero"`
	// Unreadable says why there are no documents.
	Unreadable string `json:"unreadable,omitempty"`
	// SavePath differs from the file's path if that was imported.
	SavePath string `json:"savePath"`
	// Revision is what a save expects to find at SavePath.
	Revision string `json:"revision"`
	// Notes are what importing had to say.
	Notes []Problem `json:"notes"`
	// Uses are the other tree files that an imported one cannot be read without.
	Uses []string `json:"uses,omitempty"`
}

// Open reads a tree file. One in a foreign format comes as native text.
func (e *Editor) Open(file string) (*Opened, error) {
	data, revision, err := e.folder.Read(file)
	if err != nil {
		return nil, err
	}
	if !e.isTreeFile(file) {
		return nil, fmt.Errorf("%s is not a tree file", file)
	}
	opened := &Opened{SavePath: file, Revision: revision, Notes: []Problem{}, Documents: []document.Document{}}
	if !isNative(file) {
		data, err = e.importText(file, opened)
	} else if !utf8.Valid(data) || bytes.Count(data, []byte("\r")) != bytes.Count(data, []byte("\r\n")) {
		data, err = textfile.Decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", file, err)
	}
	opened.Text = string(data)
	if docs, err := document.Read(opened.Text); err != nil {
		opened.Unreadable = err.Error()
	} else {
		opened.Documents = docs
	}
	return opened, nil
}

// Draft is an edited file.
type Draft struct {
	Path string `json:"path"`
	// Base is the text that the documents were read from.
	Base      string              `json:"base"`
	Documents []document.Document `json:"documents"`
	// Borrowed are the texts that pasted nodes were read from.
	Borrowed []string `json:"borrowed"`
}

func (d Draft) write() (*document.Written, error) {
	if err := folder.CheckPath(d.Path); err != nil {
		return nil, err
	}
	return document.Write(d.Base, d.Documents, d.Borrowed...)
}
