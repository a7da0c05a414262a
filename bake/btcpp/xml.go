package btcpp

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/thicket/thicket/blob"
)

// The reader is our own because BehaviorTree.CPP takes what encoding/xml
// refuses, such as a raw "a < b && c" in an attribute or "--" in a comment.

const (
	// maxNesting leaves room for <root> and <BehaviorTree> above the deepest tree.
	maxNesting = blob.MaxDepth + 2
	// maxMarkup bounds a file's elements and attributes, and so its memory.
	maxMarkup = 8 * blob.MaxNodes
	// maxAttributes keeps the search for one of an element's attributes short.
	maxAttributes = 256
)

// element is an XML element without its text, which no tree needs.
type element struct {
	tag      string
	attrs    []attribute
	children []*element
	pos      blob.Position
}

type attribute struct {
	name, value string
	pos         blob.Position
}

func (e *element) attr(name string) (attribute, bool) {
	for _, a := range e.attrs {
		if a.name == name {
			return a, true
		}
	}
	return attribute{name: name, pos: e.pos}, false
}

// value returns an attribute's value, or "" if it is missing.
func (e *element) value(name string) string {
	a, _ := e.attr(name)
	return a.value
}

// syntaxError is a fault that stops the reading of a file.
type syntaxError struct {
	pos     blob.Position
	message string
}

type xmlReader struct {
	rest   string
	pos    blob.Position
	markup *int
}

// parseXML adds the elements and attributes that it reads to markup.
func parseXML(file, text string, markup *int) (*element, *syntaxError) {
	r := &xmlReader{rest: text, markup: markup, pos: blob.Position{File: file, Line: 1, Column: 1}}
	if err := r.skipToTag(); err != nil {
		return nil, err
	}
	if r.rest == "" {
		return nil, r.fail("the file holds no XML element")
	}
	root, err := r.element(1)
	if err == nil {
		err = r.skipToTag()
	}
	if err == nil && r.rest != "" {
		err = r.fail("markup follows the end of <%s>", root.tag)
	}
	return root, err
}

func (r *xmlReader) fail(format string, args ...any) *syntaxError {
	return &syntaxError{r.pos, fmt.Sprintf(format, args...)}
}

func (r *xmlReader) take(n int) string {
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	if last := strings.LastIndexByte(taken, '\n'); last >= 0 {
		r.pos.Line += strings.Count(taken, "\n")
		r.pos.Column = 1 + utf8.RuneCountInString(taken[last+1:])
	} else {
		r.pos.Column += utf8.RuneCountInString(taken)
	}
	return taken
}

func (r *xmlReader) accept(prefix string) bool {
	found := strings.HasPrefix(r.rest, prefix)
	if found {
		r.take(len(prefix))
	}
	return found
}

func (r *xmlReader) until(stops string) string {
	if n := strings.IndexAny(r.rest, stops); n >= 0 {
		return r.take(n)
	}
	return r.take(len(r.rest))
}

const blanks = " \t\r\n"

func (r *xmlReader) skipBlanks() { r.take(len(r.rest) - len(strings.TrimLeft(r.rest, blanks))) }

func (r *xmlReader) name() string { return r.until(blanks + `<>/="'`) }

var ignored = []struct{ open, end, what string }{
	{"<!--", "-->", "comment"},
	{"<![CDATA[", "]]>", "CDATA section"},
	{"<?", "?>", "declaration"},
	{"<!", ">", "declaration"},
}

// skipToTag passes text, comments and declarations.
func (r *xmlReader) skipToTag() *syntaxError {
	for again := true; again; {
		r.until("<")
		again = false
		for _, part := range ignored {
			if body, ok := strings.CutPrefix(r.rest, part.open); ok {
				n := strings.Index(body, part.end)
				if n < 0 {
					return r.fail("this %s is never closed with %q", part.what, part.end)
				}
				r.take(len(part.open) + n + len(part.end))
				again = true
				break
			}
		}
	}
	return nil
}

func (r *xmlReader) element(depth int) (*element, *syntaxError) {
	if depth > maxNesting {
		return nil, r.fail("elements nest beyond the depth limit of %d", blob.MaxDepth)
	}
	e := &element{pos: r.pos}
	r.accept("<")
	r.skipBlanks()
	if e.tag = r.name(); e.tag == "" {
		return nil, r.fail(`expected an element's name after "<"`)
	}
	if err := r.attributes(e); err != nil {
		return nil, err
	}
	if r.accept("/>") {
		return e, nil
	}
	if !r.accept(">") {
		return nil, r.fail(`expected an attribute, ">" or "/>" in <%s>`, e.tag)
	}
	return e, r.content(e, depth)
}

func (r *xmlReader) content(e *element, depth int) *syntaxError {
	for {
		if err := r.skipToTag(); err != nil {
			return err
		}
		if r.rest == "" {
			return &syntaxError{e.pos, fmt.Sprintf("<%s> is never closed", e.tag)}
		}
		if at := r.pos; r.accept("</") {
			tag := r.name()
			r.skipBlanks()
			if tag != e.tag || !r.accept(">") {
				return &syntaxError{at, fmt.Sprintf("expected </%s> to close the element of line %d", e.tag, e.pos.Line)}
			}
			return nil
		}
		child, err := r.element(depth + 1)
		if err != nil {
			return err
		}
		e.children = append(e.children, child)
	}
}

func (r *xmlReader) attributes(e *element) *syntaxError {
	seen := map[string]bool{}
	for {
		if *r.markup++; *r.markup > maxMarkup {
			return r.fail("the file passes the limit of %d elements and attributes", maxMarkup)
		}
		r.skipBlanks()
		a := attribute{pos: r.pos}
		if a.name = r.name(); a.name == "" {
			return nil
		}
		if seen[a.name] {
			return &syntaxError{a.pos, fmt.Sprintf("<%s> repeats the attribute %q", e.tag, a.name)}
		}
		if seen[a.name] = true; len(seen) > maxAttributes {
			return &syntaxError{a.pos, fmt.Sprintf("<%s> passes the limit of %d attributes", e.tag, maxAttributes)}
		}
		r.skipBlanks()
		assigned := r.accept("=")
		r.skipBlanks()
		if !assigned || r.rest == "" || r.rest[0] != '"' && r.rest[0] != '\'' {
			return r.fail(`the attribute %q needs a value in straight quotes, as in %s="..."`, a.name, a.name)
		}
		quote := r.take(1)
		a.value = unescape(r.until(quote))
		if !r.accept(quote) {
			return &syntaxError{a.pos, fmt.Sprintf("the value of %q has no closing quote", a.name)}
		}
		e.attrs = append(e.attrs, a)
	}
}

var (
	reference = regexp.MustCompile(`^&(amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});`)
	entities  = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}
)

// unescape resolves character references and keeps every other "&".
func unescape(value string) string {
	if !strings.Contains(value, ";") {
		return value
	}
	var out strings.Builder
	for {
		n := strings.IndexByte(value, '&')
		if n < 0 {
			return out.String() + value
		}
		out.WriteString(value[:n])
		char, size := '&', 1
		if match := reference.FindString(value[n:min(len(value), n+len("&#x10FFFF;"))]); match != "" {
			char, size = character(match[1:len(match)-1]), len(match)
		}
		out.WriteRune(char)
		value = value[n+size:]
	}
}

func character(name string) rune {
	digits, numeric := strings.CutPrefix(name, "#")
	if !numeric {
		return entities[name]
	}
	base := 10
	if digits[0] == 'x' {
		digits, base = digits[1:], 16
	}
	code, _ := strconv.ParseInt(digits, base, 32) // the pattern admits only what fits
	return rune(code)
}
