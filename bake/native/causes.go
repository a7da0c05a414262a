package native

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/textfile"
)

var (
	yamlError   = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	tabIndent   = regexp.MustCompile(`^[ -]*\t`)
	tagInValue  = regexp.MustCompile(`:\s+!`)
	needsQuotes = regexp.MustCompile(`\{.*(\w\[|\$\{|\?)|\?.* : |: +["'][^"']*["'] +[^\s,}#]`)
)

// syntaxError reports an error of the YAML library, with its likely cause.
func (r *reader) syntaxError(err error) {
	line, message := 1, err.Error()
	if m := yamlError.FindStringSubmatch(message); m != nil {
		line, _ = strconv.Atoi(m[1])
		line, message = max(line, 1), m[2]
	}
	if strings.Contains(message, "exceeded max depth") {
		r.problems.Addf(bake.Error, r.src.At(line, 1), "the file nests deeper than the limit of %d", blob.MaxDepth)
		return
	}
	// The library names the line where the construct began, or the one before it.
	number, column := 0, 1
	for text := range bytes.Lines(blankLines(r.src.Text)) {
		if number++; number < line {
			continue
		}
		near := number <= line+1 && len(text) < 4096
		if m := tabIndent.Find(text); m != nil {
			line, column, message = number, len(m), "a tab is used as indentation; YAML takes only spaces"
		} else if near && tagInValue.Match(text) {
			line, message = number, tagMessage
		} else if near && needsQuotes.Match(text) {
			line, message = number, "invalid YAML: "+message+"; put the whole expression in quotes"
		} else if number <= line+1 {
			continue
		} else {
			break
		}
		r.problems.Addf(bake.Error, r.src.At(line, column), "%s", message)
		return
	}
	r.problems.Addf(bake.Error, r.src.At(line, column), "invalid YAML: %s", message)
}

const tagMessage = `"!" starts a YAML tag, and tags are not allowed; in an expression write "not"`

// pasteMarks are what copying from a web page or a word processor leaves behind.
var pasteMarks = []struct {
	marks []string
	cause string
}{
	{[]string{"```"}, "this is a Markdown code fence; remove it"},
	{[]string{"\u00a0", "\u3000"}, "this is a no-break or wide space; use a plain one"},
	{[]string{"“", "”"}, "this is a curly quote; use a straight one"},
}

// notePasteMarks names a cause that the eye would miss. It suits only a file with errors.
func (r *reader) notePasteMarks() {
	for _, p := range pasteMarks {
		for _, mark := range p.marks {
			if at := bytes.Index(r.src.Text, []byte(mark)); at >= 0 {
				r.problems.Addf(bake.Note, r.src.At(textfile.Place(r.src.Text, at)), "%s", p.cause)
				break
			}
		}
	}
}
