package native

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/textfile"
	"github.com/thicket/thicket/internal/lang/yamlerr"
)

var (
	tabIndent   = regexp.MustCompile(`^[ -]*\t`)
	tagInValue  = regexp.MustCompile(`:\s+!`)
	needsQuotes = regexp.MustCompile(`\{.*(\w\[| in +\[|\$\{|\?)|\?.* : |: +["'][^"']*["'] +[^\s,}#]`)
)

// syntaxError reports an error of the YAML library, with its likely cause.
func (r *reader) syntaxError(err error) {
	line, column, why := yamlerr.Locate(err, 0)
	message, text := "invalid YAML: "+why, lineOf(r.src.Text, line)
	switch indent := tabIndent.Find(text); {
	case strings.Contains(why, "exceeded max depth"):
		message = fmt.Sprintf("the file nests deeper than the limit of %d", blob.MaxDepth)
	case indent != nil:
		column, message = len(indent), "a tab is used as indentation; YAML takes only spaces"
	case tagInValue.Match(text):
		message = tagMessage
	case needsQuotes.Match(text):
		message += "; put the whole expression in quotes"
	}
	r.problems.Addf(bake.Error, r.src.At(line, column), "%s", message)
}

// lineOf returns as much of a line as is worth searching for a cause.
func lineOf(text []byte, number int) []byte {
	for line := range bytes.Lines(text) {
		number--
		if number == 0 {
			return line[:min(len(line), 4096)]
		}
	}
	return nil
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
