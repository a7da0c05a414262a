// Package native reads and writes Thicket's own tree files, in YAML and JSON.
//
//   - Read a file: [Format]. Package load does that and bakes it too.
//   - Write authored trees: [YAML], [JSON].
//   - Let an editor complete and check files: [Schema].
package native

import (
	"regexp"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake"
)

// Format is the native format.
type Format struct{}

var documentKey = regexp.MustCompile(`(?im)(^[ \t]{0,8}|[{,]\s*)["']?(root|states)["']?\s*:[ \t]*([{&#]|$)`)

// Other files may have a key "like" too, so it counts only beside another key of a tree.
var (
	likeKey    = regexp.MustCompile(`(?im)(^[ \t-]{0,8}|[{,]\s*)["']?like["']?\s*:`)
	besideLike = regexp.MustCompile(`(?im)(^[ \t-]{0,8}|[{,]\s*)["']?(name|with|include)["']?\s*:`)
)

// Detect says whether text has a tree's root or template, or a machine's states.
func (Format) Detect(text []byte) bool {
	return documentKey.Match(text) || likeKey.Match(text) && besideLike.Match(text)
}

// Read reads all documents of a file.
func (Format) Read(src *bake.Source) (*bake.File, bake.Problems) {
	r := &reader{
		src: src, file: &bake.File{}, budget: maxValues + len(src.Text), shared: map[*yaml.Node]*bake.Node{},
		defined: map[definition]bool{},
	}
	r.documents()
	if r.problems.Err() != nil {
		r.notePasteMarks()
	} else if len(r.file.Trees)+len(r.file.Machines) == 0 {
		r.problems.Addf(bake.Error, src.At(1, 1), "the file is empty: it holds no tree and no machine")
	}
	return r.file, r.problems.Sorted()
}
