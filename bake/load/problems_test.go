package load_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
)

// Each line of these files that must cause a problem ends in "###" and a part of its message.
func TestProblemsStandWhereTheInputsSay(t *testing.T) {
	files, err := filepath.Glob("testdata/problems/*")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			want := map[int]string{}
			for i, line := range strings.Split(string(readFile(t, file)), "\n") {
				if _, message, found := strings.Cut(line, "### "); found {
					want[i+1] = strings.TrimSpace(message)
				}
			}
			r := load.Loader{}.Load(file)
			for _, p := range r.Problems {
				message, expected := want[p.Position.Line]
				assert.True(t, expected && strings.Contains(p.String(), message), "got %v, want %q", p, message)
				assert.Positive(t, p.Position.Column, p)
				delete(want, p.Position.Line)
			}
			assert.Empty(t, want, "these were not reported")
			assert.Equal(t, r.Problems.Err() == nil, r.Store != nil)
		})
	}
}

func TestMarksOfPastingAreNamed(t *testing.T) {
	for source, want := range map[string]string{
		"```yaml\nroot: {action: A}\n```\n": "t:1:1: note: this is a Markdown code fence",
		"root:\n  action:\u00a0A\n":         "t:2:10: note: this is a no-break",
		"{“root”: {“action”: “A”}}":         "t:1:2: note: this is a curly quote",
	} {
		r := load.Loader{Overlay: map[string][]byte{"t": []byte(source)}}.Load("t")
		assert.Nil(t, r.Store)
		assert.Contains(t, r.Problems.Error(), want)
	}
}

func TestSyntaxErrorsNameTheirPlace(t *testing.T) {
	for source, want := range map[string]string{
		"root:\n  sequence:\n   - action: A\n  - action: B\n": "t:4:3: invalid YAML: did not find expected key; check the indentation",
		"name: a\nroot: *a\n":                             "t:2:7: invalid YAML: unknown anchor 'a'",
		"name: a\nroot:\n  check: \"a\n  name: b\n":       "t:3:10: invalid YAML: this quote is never closed",
		"root: &a {action: A}\n---\nname: b\nroot: *a\n":  "t:4:7: invalid YAML: unknown anchor 'a' referenced; an anchor must come before its alias, in the same document",
		"name: a\nroot\nvars: {}\n":                       "t:2:1: invalid YAML: this key has no colon after it",
		"vars: {x: 1\nroot: {action: A}\n":                "t:2:5: invalid YAML: did not find expected ',' or '}' for the bracket on line 1",
		"root: {action: A}\n---\nname: é\nroot: [é, @]\n": "t:4:11: invalid YAML: found character",
		"root:\n  action: A\n\tname: b\n":                 "t:3:1: a tab is used as indentation",
		"root:\n  check: \"a\" == $b\n":                   "t:2:14: invalid YAML: did not find expected key; put the whole expression in quotes",
		"root: {check: $a in [1, 2]}\n":                   "put the whole expression in quotes",
		"root:\n  check: !$a && !$b\n":                    `t:2:17: "!" starts a YAML tag`,
	} {
		r := load.Loader{Overlay: map[string][]byte{"t": []byte(source)}}.Load("t")
		assert.Nil(t, r.Store)
		assert.Contains(t, r.Problems.Error(), want)
	}
}
