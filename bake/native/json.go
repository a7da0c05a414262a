package native

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/textfile"
)

// maxNesting leaves room for the deepest tree with the deepest parameter.
const maxNesting = 4 * blob.MaxDepth

var (
	errTooMany = fmt.Errorf("the document has more than the limit of %d nodes, or of %d keys and values", blob.MaxNodes, maxValues)
	errTooDeep = fmt.Errorf("the file nests deeper than the limit of %d", blob.MaxDepth)
)

func isLimit(err error) bool {
	return errors.Is(err, errTooMany) || errors.Is(err, errTooDeep)
}

// asJSON returns text without comments and trailing commas, if it starts as JSON does.
func asJSON(text []byte) ([]byte, bool) {
	if start := bytes.TrimSpace(text); len(start) == 0 || !bytes.ContainsAny(start[:1], "{[/") {
		return nil, false
	}
	plain := textfile.PlainJSON(text)
	first := bytes.TrimLeft(plain, " \t\n{[")
	return plain, len(first) == 0 || bytes.ContainsAny(first[:1], `"}]`)
}

// jsonParser gives JSON the form of parsed YAML. The YAML library would refuse
// some valid JSON, such as surrogate pairs.
type jsonParser struct {
	*json.Decoder
	text []byte
	// values counts within the file, all of which is held at once, and nodes
	// counts the listed nodes of one document.
	values, nodes int
	// at is the place of offset.
	offset int
	at     place
}

// parseJSON returns the documents, which follow each other or stand in an
// array, or else an error and its offset.
func parseJSON(text []byte) ([]*yaml.Node, int, error) {
	p := &jsonParser{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text, at: place{1, 1}}
	p.UseNumber()
	var docs []*yaml.Node
	for p.skip(); p.offset < len(text); p.skip() {
		doc, err := p.value(1)
		switch {
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return nil, len(text), errors.New("invalid JSON: the file ends too early")
		case isLimit(err):
			return nil, p.offset, err
		case err != nil:
			return nil, p.offset, fmt.Errorf("invalid JSON: %w", err)
		}
		docs, p.nodes = append(docs, doc), 0
	}
	return docs, 0, nil
}

// skip moves on to the start of the next token.
func (p *jsonParser) skip() {
	for end := int(p.InputOffset()); p.offset < len(p.text); p.offset++ {
		switch c := p.text[p.offset]; {
		case c == '\n':
			p.at = place{p.at.line + 1, 1}
		case p.offset >= end && c > ' ' && c != ',' && c != ':':
			return
		case utf8.RuneStart(c):
			p.at.column++
		}
	}
}

func (p *jsonParser) value(depth int) (*yaml.Node, error) {
	p.skip()
	p.values++
	if p.values > maxValues || p.nodes > blob.MaxNodes {
		return nil, errTooMany
	} else if depth > maxNesting {
		return nil, errTooDeep
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: p.at.line, Column: p.at.column}
	token, err := p.Token()
	switch token := token.(type) {
	case string:
		n.Value, n.Style = token, yaml.DoubleQuotedStyle
	case json.Number:
		n.Value = string(token)
	case bool:
		n.Value = strconv.FormatBool(token)
	case json.Delim:
		n.Kind = yaml.SequenceNode
		if token == '{' {
			n.Kind = yaml.MappingNode
		}
		for p.More() {
			item, err := p.value(depth + 1)
			if err != nil {
				return nil, err
			}
			n.Content = append(n.Content, item)
			if token == '[' && depth == 1 {
				p.nodes = 0
			} else if token == '[' && item.Kind == yaml.MappingNode && len(item.Content) > 0 && isNodeKey(item.Content[0].Value) {
				p.nodes++
			}
		}
		p.skip()
		_, err = p.Token()
	default:
		n.Value = "null"
	}
	return n, err
}
