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
