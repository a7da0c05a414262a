package source

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/thicket/thicket/internal/base/suggest"
)

var verbs = []string{"end", "intent", "leaf", "memory"}

// directive is a comment such as //thicket:leaf speed=4.
type directive struct {
	pos   token.Pos
	verb  string
	words []word
	// spaced says that a space follows the slashes, which makes it prose to Go's tools.
	spaced bool
}

// word is an argument of a directive.
type word struct {
	pos  token.Pos
	text string
}

var directivePattern = regexp.MustCompile(`^//(\s*)thicket:(\S*)`)

func directivesIn(groups ...*ast.CommentGroup) (found []directive) {
	for _, group := range groups {
		if group == nil {
			continue
		}
		for _, c := range group.List {
			m := directivePattern.FindStringSubmatch(c.Text)
			if m != nil && (m[1] == "" || slices.Contains(verbs, m[2])) {
				found = append(found, directive{pos: c.Pos(), verb: m[2], spaced: m[1] != "", words: split(c.Text[len(m[0]):], c.Pos()+token.Pos(len(m[0])))})
			}
		}
	}
	return found
}

// split cuts text at the spaces outside quotes and brackets. A word that starts with // ends it.
func split(text string, pos token.Pos) (words []word) {
	start, depth, quote, escaped := -1, 0, rune(0), false
	for i, r := range text + " " {
		switch {
		case start < 0 && unicode.IsSpace(r):
			continue
		case start < 0 && strings.HasPrefix(text[i:], "//"):
			return words
		case start < 0:
			start = i
		}
		switch {
		case i == len(text), quote == 0 && depth <= 0 && unicode.IsSpace(r):
			words, start, depth = append(words, word{pos + token.Pos(start), text[start:i]}), -1, 0
		case escaped:
			escaped = false
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			escaped = quote == '"' && r == '\\'
		case r == '"', r == '\'' && i > start && strings.ContainsRune("=[{, ", rune(text[i-1])):
			quote = r
		case r == '[', r == '{':
			depth++
		case r == ']', r == '}':
			depth--
		}
	}
	return words
}

// marked is a function or a type with its directives, by verb.
type marked struct {
	name       *ast.Ident
	node       ast.Node
	directives map[string][]directive
}

// words returns the arguments of all directives with a verb.
func (m marked) words(verb string) (all []word) {
	for _, d := range m.directives[verb] {
		all = append(all, d.words...)
	}
	return all
}

// marksIn returns the declarations of a file that have directives, and reports those that stand elsewhere.
func (u *unit) marksIn(file *ast.File) (marks []marked) {
	attached := map[token.Pos]bool{}
	add := func(name *ast.Ident, node ast.Node, doc *ast.CommentGroup) {
		m := marked{name: name, node: node, directives: map[string][]directive{}}
		_, isType := node.(*ast.TypeSpec)
		for _, d := range directivesIn(doc) {
			if isType != (d.verb == "intent") || !slices.Contains(verbs, d.verb) {
				continue
			}
			if d.spaced {
				u.errorf(d.pos, "a directive has no space after the slashes; write //thicket:%s", d.verb)
			}
			attached[d.pos], m.directives[d.verb] = true, append(m.directives[d.verb], d)
		}
		if len(m.directives) > 0 {
			marks = append(marks, m)
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			add(decl.Name, decl.Type, decl.Doc)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok && decl.Lparen.IsValid() {
					add(spec.Name, spec, spec.Doc)
				} else if ok {
					add(spec.Name, spec, decl.Doc)
				}
			}
		}
	}
	for _, d := range directivesIn(file.Comments...) {
		switch {
		case attached[d.pos], d.spaced:
		case !slices.Contains(verbs, d.verb):
			u.errorf(d.pos, "unknown directive //thicket:%s%s; there are leaf, memory, end and intent", d.verb, suggest.Hint(d.verb, verbs))
		case d.verb == "intent":
			u.errorf(d.pos, "//thicket:intent marks nothing here; put it right above a package-level struct type, with no empty line between")
		default:
			u.errorf(d.pos, "//thicket:%s marks nothing here; put it right above a function or a method, with no empty line between", d.verb)
		}
	}
	return marks
}

// marks returns the marked declarations in the order of files and lines.
func (u *unit) marks() (marks []marked) {
	for _, file := range u.built {
		marks = append(marks, u.marksIn(file)...)
	}
	for _, file := range u.others {
		for _, other := range u.marksIn(file) {
			if !slices.ContainsFunc(marks, func(m marked) bool { return m.name.Name == other.name.Name }) {
				u.errorf(other.name.Pos(), "%s is only in some builds, but %s is in all; move it to a file without build tags", other.name, OutputFile)
			}
		}
	}
	for _, file := range u.tests {
		for _, m := range u.marksIn(file) {
			u.errorf(m.name.Pos(), "%s is in a test file, which %s cannot see; move it, or register it in the test", m.name, OutputFile)
		}
	}
	return marks
}
