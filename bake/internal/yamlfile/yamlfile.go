// Package yamlfile parses YAML as people save it.
package yamlfile

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v4"
)

// Each calls read with the content of each document, until it returns false or there
// is a syntax error.
func Each(text []byte, read func(*yaml.Node) bool) error {
	text = blankLines(text)
	if rest, found := bytes.CutPrefix(text, []byte("%YAML 1.2")); found {
		text = append([]byte("%YAML 1.1"), rest...) // the library takes no other; the reader types scalars itself
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, content := range doc.Content {
			if !read(content) {
				return nil
			}
		}
	}
}

// StartsDocument says whether a line is the mark "---", which is never part of a value.
func StartsDocument(line []byte) bool {
	rest, found := bytes.CutPrefix(line, []byte("---"))
	return found && (len(rest) == 0 || rest[0] <= ' ')
}

// blankLines drops the tabs from lines that hold nothing but perhaps a comment,
// which YAML would take for indentation.
func blankLines(text []byte) []byte {
	if bytes.IndexByte(text, '\t') < 0 {
		return text
	}
	out := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		if rest := bytes.TrimLeft(line, " \t"); len(rest) == 0 || rest[0] == '\n' || rest[0] == '#' {
			out = append(out, bytes.ReplaceAll(line[:len(line)-len(rest)], []byte("\t"), []byte(" "))...)
			line = rest
		}
		out = append(out, line...)
	}
	return out
}
