package load

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/yamlfile"
	"github.com/thicket/thicket/bake/native"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/textfile"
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
		var documents [][]byte
		if source := r.sources[file]; source != nil && !isJSON(source) {
			documents = copyDocuments(source, byFile[file])
		} else {
			text, err := native.YAML(byFile[file])
			if err != nil {
				return nil, err
			}
			documents = [][]byte{text}
		}
		for _, doc := range documents {
			if len(out) > 0 && !yamlfile.StartsDocument(doc) {
				out = append(out, "---\n"...)
			}
			out = append(append(out, bytes.TrimSuffix(doc, []byte("\n"))...), '\n')
		}
	}
	return out, nil
}

// copyDocuments returns the documents of a source, but for those that hold only
// what is not wanted.
func copyDocuments(source []byte, wanted *bake.File) (documents [][]byte) {
	names := map[[2]int]string{}
	for _, t := range wanted.Trees {
		names[[2]int{t.Position.Line, t.Position.Column}] = "name: " + strconv.Quote(t.Name)
	}
	for _, m := range wanted.Machines {
		names[[2]int{m.Position.Line, m.Position.Column}] = "machine: " + strconv.Quote(m.Name)
	}
	lines := slices.Collect(bytes.Lines(source))
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		for end < len(lines) && !yamlfile.StartsDocument(lines[end]) {
			end++
		}
		doc := lines[start:end]
		mappings := mappingsIn(bytes.Join(doc, nil))
		keep := len(mappings) == 0
		for _, mapping := range slices.Backward(mappings) {
			if name := names[[2]int{start + mapping.Line, mapping.Column}]; name != "" {
				keep = true
				standAlone(doc, mapping, name)
			}
		}
		if keep && !bytes.HasPrefix(doc[0], []byte("%")) {
			documents = append(documents, bytes.Join(doc, nil))
		}
	}
	return documents
}

// mappingsIn returns the trees and machines of a document.
func mappingsIn(doc []byte) (mappings []*yaml.Node) {
	// Only directives fail to parse without the rest of their file.
	_ = yamlfile.Each(doc, func(n *yaml.Node) bool {
		switch n.Kind {
		case yaml.SequenceNode:
			mappings = n.Content
		case yaml.MappingNode:
			mappings = []*yaml.Node{n}
		}
		return true
	})
	return mappings
}

var comment = regexp.MustCompile(`(?m)(^|[ \t])#.*`)

// standAlone edits the lines of a tree or a machine so that it has no include,
// and has its name, which may have been that of its file.
func standAlone(lines [][]byte, mapping *yaml.Node, name string) {
	offset := func(n *yaml.Node) int { return len(string(bytes.Runes(lines[n.Line-1])[:n.Column-1])) }
	keys, named := mapping.Content, false
	for i := len(keys) - 2; i >= 0; i -= 2 {
		switch key := suggest.Fold(keys[i].Value); {
		case key == "name" || key == "machine":
			named = true
		case key == "include" && mapping.Style&yaml.FlowStyle == 0:
			end := len(lines)
			if i+2 < len(keys) {
				end = keys[i+2].Line - 1
			}
			for line := keys[i].Line - 1; line < end; line++ {
				if kept := bytes.TrimSpace(comment.Find(lines[line])); len(kept) > 0 {
					lines[line] = slices.Concat(kept, []byte("\n"))
				} else if len(bytes.TrimSpace(lines[line])) > 0 {
					lines[line] = nil
				}
			}
			keys = slices.Delete(keys, i, i+2)
		}
	}
	if named || len(keys) == 0 {
		return
	}
	first, gap := keys[0], ", "
	if mapping.Style&yaml.FlowStyle == 0 {
		gap = "\n" + string(bytes.Repeat([]byte(" "), first.Column-1))
	}
	if line := lines[first.Line-1]; len(bytes.Runes(line)) >= first.Column {
		lines[first.Line-1] = slices.Concat(line[:offset(first)], []byte(name+gap), line[offset(first):])
	}
}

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
