package load

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/yamlfile"
	"github.com/thicket/thicket/bake/native"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/textfile"
	"github.com/thicket/thicket/internal/lang/yamledit"
)

// Converting YAML to YAML copies the text, so that comments and layout stay.

func isJSON(text []byte) bool { return json.Valid(textfile.PlainJSON(text)) }

// verbatim writes a file like [native.YAML], but takes each tree and machine
// that was read from YAML from its source.
func (r *Result) verbatim(f *bake.File) ([]byte, error) {
	var files []string
	byFile := map[string]*bake.File{}
	from := func(at blob.Position) *bake.File {
		if byFile[at.File] == nil {
			files, byFile[at.File] = append(files, at.File), &bake.File{Main: f.Main}
		}
		return byFile[at.File]
	}
	for _, t := range f.Trees {
		part := from(t.Position)
		part.Trees = append(part.Trees, t)
	}
	for _, m := range f.Machines {
		part := from(m.Position)
		part.Machines = append(part.Machines, m)
	}
	var out []byte
	for _, file := range files {
		text, err := r.copyOf(file, byFile[file])
		if err != nil {
			return nil, err
		}
		if len(out) > 0 && !yamlfile.StartsDocument(text) {
			out = append(out, "---\n"...)
		}
		out = append(append(out, bytes.TrimSuffix(text, []byte("\n"))...), '\n')
	}
	return out, nil
}

var directives = regexp.MustCompile(`(?m)^%.*`)

// copyOf returns the documents of a file that hold what is wanted.
func (r *Result) copyOf(file string, wanted *bake.File) ([]byte, error) {
	if r.sources[file] == nil || isJSON(r.sources[file]) {
		return native.YAML(wanted)
	}
	source, err := yamledit.Parse(directives.ReplaceAllString(string(r.sources[file]), ""))
	if err != nil {
		return nil, err
	}
	names := map[[2]int][]*yaml.Node{}
	name := func(at blob.Position, key, value string) {
		names[[2]int{at.Line, at.Column}] = []*yaml.Node{
			{Kind: yaml.ScalarNode, Value: key}, {Kind: yaml.ScalarNode, Value: value, Style: yaml.DoubleQuotedStyle},
		}
	}
	for _, t := range wanted.Trees {
		name(t.Position, "name", t.Name)
	}
	for _, m := range wanted.Machines {
		name(m.Position, "machine", m.Name)
	}
	text, err := source.Print(standAlone(source, source.Roots, names))
	return []byte(text), err
}

// standAlone keeps the trees and machines that have a name at their position. Each loses
// its includes, and states that name, which may have been that of its file.
func standAlone(source *yamledit.File, all []*yaml.Node, names map[[2]int][]*yaml.Node) (kept []*yaml.Node) {
	for _, old := range all {
		n, name := source.Derive(old, old.Kind), names[[2]int{old.Line, old.Column}]
		if old.Kind == yaml.SequenceNode {
			n.Content = standAlone(source, old.Content, names)
		} else if name != nil {
			for pair := range slices.Chunk(old.Content, 2) {
				key := suggest.Fold(pair[0].Value)
				if key == "name" || key == "machine" {
					name = nil
				}
				if key != "include" {
					n.Content = append(n.Content, pair...)
				}
			}
			n.Content = slices.Concat(name, n.Content)
		}
		if n.Content != nil {
			kept = append(kept, n)
		} else if old.Content == nil {
			kept = append(kept, old) // it holds only comments
		}
	}
	return kept
}

var comment = regexp.MustCompile(`(?m)(^|[ \t])#.*`)

// comments returns the comments of all YAML sources, for a result that cannot have them in place.
func (r *Result) comments() (text []byte) {
	for _, file := range slices.Sorted(maps.Keys(r.sources)) {
		if isJSON(r.sources[file]) {
			continue
		}
		for _, found := range comment.FindAll(r.sources[file], -1) {
			text = append(append(text, bytes.TrimSpace(found)...), '\n')
		}
	}
	return text
}
