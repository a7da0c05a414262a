package native

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/yamlfile"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/textfile"
)

// maxValues bounds the keys and values of one document, because the YAML
// library needs some 200 bytes for each before any other limit can apply.
const maxValues = 1_000_000

// documents parses the text, and reads each document in it.
func (r *reader) documents() {
	text := r.src.Text
	if at := firstUnreadable(text); at >= 0 {
		r.problems.Addf(bake.Error, r.src.At(textfile.Place(text, at)), "this is not text, or its encoding is not UTF-8 or UTF-16; save the file as UTF-8")
		return
	}
	if plain, isJSON := asJSON(text); isJSON {
		docs, at, err := parseJSON(plain)
		if err == nil {
			for _, doc := range docs {
				if !r.document(doc) {
					break
				}
			}
			return
		}
		// YAML in braces looks like JSON at first.
		if isLimit(err) || !r.isYAML() {
			r.problems.Addf(bake.Error, r.src.At(textfile.Place(text, at)), "%v", err)
			return
		}
	}
	if line, err := overfullLine(text); err != nil {
		r.problems.Addf(bake.Error, r.src.At(line, 1), "%v", err)
		return
	}
	r.tags = findTags(text)
	if err := yamlfile.Each(text, r.document); err != nil {
		r.syntaxError(err)
	}
}

func (r *reader) isYAML() bool {
	_, err := overfullLine(r.src.Text)
	return err == nil && yamlfile.Each(r.src.Text, func(*yaml.Node) bool { return true }) == nil
}

// firstUnreadable returns the offset of a control character or of bytes that are not UTF-8, or -1.
func firstUnreadable(text []byte) int {
	for i := 0; i < len(text); {
		c, size := utf8.DecodeRune(text[i:])
		if c < ' ' && c != '\n' && c != '\t' || c == utf8.RuneError && size == 1 {
			return i
		}
		i += size
	}
	return -1
}

// overfullLine returns the line at which a document seems to pass a limit. It
// counts the marks that introduce values and listed nodes, even inside quotes.
func overfullLine(text []byte) (number int, err error) {
	values, nodes := 0, 0
	// keyed says that the present item in braces has been counted at its colon.
	keyed := false
	for line := range bytes.Lines(text) {
		number++
		if yamlfile.StartsDocument(line) {
			values, nodes = 0, 0
		}
		if bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("#")) && !bytes.ContainsAny(line, "\"'\u0085\u2028\u2029") {
			continue
		}
		for i, c := range line {
			if (c == '-' || c == '[' || c == ',') && startsNode(line[i+1:], c != '-') {
				nodes++
			}
			switch {
			case c == '#':
				values += 2 // the library keeps comments, at a like cost
			case c == ':' || c == '?':
				values, keyed = values+2, true
			case c == ',' && keyed:
				keyed = false
			case c == ',':
				values += 2 // in braces, a key and its null
			case c == '[' || c == '-' && (i+1 == len(line) || line[i+1] <= ' '):
				values++
			}
		}
		if values > maxValues || nodes > blob.MaxNodes {
			return number, errTooMany
		}
	}
	return 0, nil
}

// startsNode says whether a list item starts with a kind key or a label.
func startsNode(item []byte, needsBrace bool) bool {
	const lookAhead = 32
	item, braced := bytes.CutPrefix(bytes.TrimLeft(item[:min(len(item), lookAhead)], " "), []byte("{"))
	key, _, found := bytes.Cut(item, []byte(":"))
	return found && (braced || !needsBrace) && isNodeKey(string(bytes.Trim(key, ` "`)))
}

func isNodeKey(key string) bool { return key == "name" || kinds.Find(key) != nil }

type place struct{ line, column int }

// findTags returns the places at which a value would have a tag. The library
// drops the tag "!" without a trace.
func findTags(text []byte) map[place]bool {
	if bytes.IndexByte(text, '!') < 0 {
		return nil
	}
	tags := map[place]bool{}
	at, anchor, previous := place{1, 1}, place{}, ' '
	for _, c := range string(text) {
		if strings.ContainsRune(" \t\n[{,:", previous) && c > ' ' {
			if c == '!' && len(tags) < maxValues {
				tags[at], tags[anchor] = true, true
			}
			anchor = place{}
			if c == '&' {
				anchor = at
			}
		}
		at.column++
		if c == '\n' || c == '\u0085' || c == '\u2028' || c == '\u2029' {
			at, c = place{at.line + 1, 1}, '\n'
		}
		previous = c
	}
	return tags
}
