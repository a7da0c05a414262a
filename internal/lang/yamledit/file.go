// Package yamledit writes an edited YAML file so that what did not change
// keeps its text: comments, blank lines, quotes and indentation.
//
// [Parse] a file, build the new documents from its nodes, from [File.Derive]
// copies of them and from fresh nodes, then [File.Print] them. A comment goes
// wherever its node goes. If the node is dropped, the comment stays with what held it.
package yamledit

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/internal/lang/yamlerr"
)

const byteOrderMark = "\uFEFF"

// File is a parsed YAML file together with its layout.
type File struct {
	// Roots holds the top node of each document. They must not be changed.
	Roots []*yaml.Node

	text  string
	lines []string
	// crlf says that most lines end that way.
	crlf, bom bool
	// step and listStep indent a new mapping and a new list as the file does.
	step, listStep int

	documents map[*yaml.Node]document
	byKey     map[*yaml.Node]*entry
	byValue   map[*yaml.Node]*entry
	feet      map[*yaml.Node][]line
	tags      map[*yaml.Node]string
	origins   map[*yaml.Node]*yaml.Node
	// bequests lists the old nodes whose comments a new one takes over.
	bequests map[*yaml.Node][]*yaml.Node
	// separate holds the old nodes whose comments go when they do.
	separate map[*yaml.Node]bool
	// printed holds the old nodes that the new documents have kept.
	printed map[*yaml.Node]bool
}

// document is the range of lines from one "---" to the next.
type document struct {
	start, end int
	// bodyStart and bodyEnd leave out the markers and the comments around the root.
	bodyStart, bodyEnd int
}

// Parse reads every document of a file.
func Parse(text string) (*File, error) {
	body, bom := strings.CutPrefix(text, byteOrderMark)
	f := &File{
		text: text, bom: bom, crlf: 2*strings.Count(body, "\r\n") > strings.Count(body, "\n"),
		documents: map[*yaml.Node]document{},
		byKey:     map[*yaml.Node]*entry{},
		byValue:   map[*yaml.Node]*entry{},
		feet:      map[*yaml.Node][]line{},
		tags:      map[*yaml.Node]string{},
		origins:   map[*yaml.Node]*yaml.Node{},
		separate:  map[*yaml.Node]bool{},
		bequests:  map[*yaml.Node][]*yaml.Node{},
	}
	body = strings.ReplaceAll(body, "\r\n", "\n")
	var err error
	if f.Roots, err = decode(readable(body)); err != nil {
		line, _, why := yamlerr.Locate(err, 0)
		return nil, fmt.Errorf("line %d: invalid YAML: %s", line, why)
	}
	// The parser counts these as line breaks too, so its positions would be off.
	if strings.ContainsAny(body, "\r\u0085\u2028\u2029") || strings.HasPrefix(body, "\xff\xfe") || strings.HasPrefix(body, "\xfe\xff") {
		return nil, errors.New("the file must be UTF-8, with LF or CRLF line ends")
	}
	if body != "" {
		f.lines = strings.Split(strings.TrimSuffix(body, "\n"), "\n")
	}
	f.step, f.listStep = -1, -1
	f.measureDocuments()
	if strings.Contains(body, "!") {
		Walk(f.noteTag, f.Roots...)
	}
	if f.step < 1 {
		f.step = 2
	}
	if f.listStep < 0 {
		f.listStep = f.step
	}
	return f, nil
}

var tabbedMargin = regexp.MustCompile(`(?m)^ *\t[ \t]*(#|$)`)

// readable mends what the baker takes and the library does not, and moves nothing.
func readable(text string) string {
	if rest, found := strings.CutPrefix(text, "%YAML 1.2"); found {
		text = "%YAML 1.1" + rest
	}
	return tabbedMargin.ReplaceAllStringFunc(text, func(margin string) string { return strings.ReplaceAll(margin, "\t", " ") })
}

func decode(text string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, doc.Content[0])
	}
}

// Borrow lets the new documents hold nodes of another file, with their comments.
func (f *File) Borrow(other *File) {
	maps.Copy(f.byKey, other.byKey)
	maps.Copy(f.byValue, other.byValue)
	maps.Copy(f.feet, other.feet)
	maps.Copy(f.tags, other.tags)
}

// Walk visits nodes and all in them, in the order of their text. It follows no alias.
func Walk(visit func(*yaml.Node), nodes ...*yaml.Node) {
	for _, n := range nodes {
		visit(n)
		Walk(visit, n.Content...)
	}
}

// Derive returns an empty node that stands where old stood, and so has its
// comments, anchor and style. With a nil old it returns a fresh node.
func (f *File) Derive(old *yaml.Node, kind yaml.Kind) *yaml.Node {
	n := &yaml.Node{Kind: kind}
	if old != nil {
		f.origins[n] = old
		n.Anchor = old.Anchor
		n.HeadComment, n.LineComment, n.FootComment = old.HeadComment, old.LineComment, old.FootComment
		if old.Kind == kind && len(old.Content) > 0 {
			n.Style = old.Style & yaml.FlowStyle
		}
	}
	return n
}

// Clone returns a copy of n that may be changed. It shares the nodes in n.
func (f *File) Clone(n *yaml.Node) *yaml.Node {
	clone := *n
	clone.Content = slices.Clone(n.Content)
	f.origins[&clone], f.bequests[&clone] = f.Origin(n), f.bequests[n]
	return &clone
}

// Origin returns the parsed node that n stands for, or else n.
func (f *File) Origin(n *yaml.Node) *yaml.Node {
	if old, ok := f.origins[n]; ok {
		return old
	}
	return n
}

// Equal reports whether two nodes hold the same data, however it is written.
func Equal(a, b *yaml.Node) bool {
	if a.Kind != b.Kind || a.Anchor != b.Anchor || len(a.Content) != len(b.Content) {
		return false
	}
	if a.Kind == yaml.ScalarNode {
		if a.Value == b.Value && a.Style == 0 && b.Style == 0 {
			return true
		}
		tag := scalarTag(a)
		return tag == scalarTag(b) && (a.Value == b.Value || tag == "!!null")
	}
	for i := range a.Content {
		if !Equal(a.Content[i], b.Content[i]) {
			return false
		}
	}
	return a.Value == b.Value
}

// unchanged reports whether n holds the data of old, with no part from elsewhere, which would have other comments.
func (f *File) unchanged(n, old *yaml.Node) bool { return Equal(n, old) && f.inPlace(n, old) }

func (f *File) inPlace(n, old *yaml.Node) bool {
	origin := f.Origin(n)
	return (origin == old || origin.Line == 0 && !f.separate[old]) && len(f.bequests[n]) == 0 &&
		(len(n.Content) == 0 || slices.EqualFunc(n.Content, old.Content, f.inPlace))
}

// scalarTag gives a plain scalar that was built, not parsed, the tag that it
// would have when read back.
func scalarTag(n *yaml.Node) string {
	if n.Tag == "" && n.Style == 0 {
		if roots, err := decode("- " + n.Value); err == nil && len(roots[0].Content) == 1 {
			n = roots[0].Content[0]
		}
	}
	return n.ShortTag()
}
