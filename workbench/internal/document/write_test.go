package document

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func pack(t *testing.T) string {
	data, err := os.ReadFile("testdata/pack.bt.yaml")
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// read passes the model through JSON, as the browser does.
func read(t require.TestingT, text string) []Document {
	docs, err := Read(text)
	require.NoError(t, err)
	data, err := json.Marshal(docs)
	require.NoError(t, err)
	docs = nil
	require.NoError(t, json.Unmarshal(data, &docs))
	return docs
}

func write(t require.TestingT, base string, docs []Document) string {
	written, err := Write(base, docs)
	require.NoError(t, err)
	return written.Text
}

func at(doc Document, path ...int) *Node {
	n := doc.Root
	for _, i := range path {
		n = n.Children[i]
	}
	return n
}

func leaf(kind, text string) *Node {
	return &Node{Kind: kind, Fields: []Field{{Key: kind, Text: text}}}
}

func TestAnEditChangesOnlyItsOwnLines(t *testing.T) {
	base := pack(t)
	for name, c := range map[string]struct {
		edit     func(docs []Document)
		from, to string
	}{
		"nothing": {func([]Document) {}, "", ""},
		"a setting": {
			func(d []Document) { at(d[0], 1, 1, 0).Fields[0].Text = "6s" },
			"cooldown: 4s   # tuned", "cooldown: 6s   # tuned"},
		"a value in flow style": {
			func(d []Document) { at(d[0], 0, 1).Fields[0].Text = "Rot" },
			"{action: Die}    # plays", "{action: Rot}    # plays"},
		"an expression that needs quotes": {
			func(d []Document) { at(d[0], 0, 0).Fields[0].Text = `$a ? "x" : 'y'` },
			"{check: Health.HP <= 0}", `{check: '$a ? "x" : ''y'''}`},
		"a new setting": {
			func(d []Document) {
				n := at(d[0], 1, 1, 1)
				n.Fields = append(n.Fields, Field{Key: "per", Text: "$prey"})
			},
			"max: 3\n", "max: 3\n            per: $prey\n"},
		"a kind": {
			func(d []Document) { at(d[0], 1, 1).Kind = "sequence" },
			"Fallback:", "sequence:"},
		"a renamed variable": {
			func(d []Document) { d[0].Fields[1].Fields[0].Key = "fury" },
			"rage: 0.0    ", "fury: 0.0    "},
		"a setting that was emptied and typed again": {
			func(d []Document) {
				n := at(d[0], 3, 0)
				n.Fields = []Field{{Key: "weight", Text: "4"}, n.Fields[0]}
			},
			"weight: 3}", "weight: 4}"},
		"a kind with another value": {
			func(d []Document) { n := at(d[0], 1, 1, 0); n.Kind, n.Fields = "retry", leaf("retry", "3").Fields },
			"cooldown: 4s   # tuned", "retry: 3   # tuned"},
		"a new child": {
			func(d []Document) { n := at(d[0], 3); n.Children = append(n.Children, leaf("action", "Howl")) },
			"      - wait: [1s, 2s]\n", "      - wait: [1s, 2s]\n      - {action: Howl}\n"},
		"a deleted child": {
			func(d []Document) { n := at(d[0], 1, 1); n.Children = n.Children[:1] },
			"          # Three to a prey.\n          - semaphore: biters\n            max: 3\n            do: {action: Bite}\n", ""},
		"the order": {
			func(d []Document) { slices.Reverse(at(d[0], 3).Children) },
			"      - {action: Wander, weight: 3}  # mostly\n      - wait: [1s, 2s]\n",
			"      - wait: [1s, 2s]\n      - {action: Wander, weight: 3}  # mostly\n"},
		"a wrapped node": {
			func(d []Document) {
				n := at(d[0], 0)
				n.Children[1] = &Node{Kind: "invert", Children: []*Node{n.Children[1]}}
			},
			"do: {action: Die}    # plays once", "do:\n        invert: {action: Die}    # plays once"},
		"a machine": {
			func(d []Document) { d[1].Fields[1].Fields[0].Fields[0].Text = "[run, idle]" },
			"{to: [run]}   # at rest", "{to: [run, idle]}   # at rest"},
		"flow style over several lines": {
			func(d []Document) { at(d[2], 1).Fields[0].Text = "Doze" },
			"root: {sequence: [\n  {action: Yap},      # loudly\n  {action: Nap}]}\n",
			"# loudly\nroot:\n  sequence:\n    - {action: Yap}\n    - {action: Doze}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			require.Contains(t, base, c.from)
			docs := read(t, base)
			c.edit(docs)
			want := strings.Replace(base, c.from, c.to, 1)
			assert.Equal(t, want, write(t, base, docs))

			windows := func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") }
			assert.Equal(t, windows(want), write(t, windows(base), docs))
		})
	}
}

func TestDocumentsComeAndGo(t *testing.T) {
	base := pack(t)
	docs := read(t, base)
	cub := Document{Fields: []Field{{Key: "name", Text: "cub"}}, Root: &Node{Kind: "selector", Children: []*Node{leaf("wait", "1s")}}}
	const text = "name: cub\nroot:\n  selector:\n    - {wait: 1s}\n"

	assert.Equal(t, base+"---\n"+text, write(t, base, append(slices.Clone(docs), cub)))
	assert.Equal(t, text, write(t, "", []Document{cub}))
	assert.Equal(t, "# Soon.\n"+text, write(t, "# Soon.\n", []Document{cub}))
	machine := regexp.MustCompile(`(?s)---\n# The body.*\.\.\.\n`)
	assert.Equal(t, machine.ReplaceAllString(base, ""), write(t, base, []Document{docs[0], docs[2]}))
}

func TestMistakesSurviveAnEdit(t *testing.T) {
	const base = "root:\n  sequence:\n    - sequnce: [1]\n    - just text\n    - {check: ! $alarm, name: a}\n    - invert:\n"
	docs := read(t, base)
	at(docs[0], 2).Fields[1].Text = "b"
	assert.Equal(t, strings.Replace(base, "name: a", "name: b", 1), write(t, base, docs))
}

func TestRareLayoutsKeepTheirComments(t *testing.T) {
	const base = "# Head.\n? root\n: wait: 1s # slow\n"
	docs := read(t, base)
	docs[0].Root.Fields[0].Text = "2s"
	assert.Equal(t, "# Head.\nroot:\n  wait: 2s # slow\n", write(t, base, docs))
}

func TestWhatTheBakerTakesCanBeEdited(t *testing.T) {
	const base = "%YAML 1.2\n---\nroot:\n  sequence:\n\t# First.\n    - wait: 1s\n\t\n    - action: Go\n"
	docs := read(t, base)
	at(docs[0], 0).Fields[0].Text = "2s"
	assert.Equal(t, strings.Replace(base, "1s", "2s", 1), write(t, base, docs))
}

func TestWriteRefusesWhatItWouldLose(t *testing.T) {
	const base = "root:\n  sequence:\n    - &a {wait: 1s}\n    - *a\n"
	docs := read(t, base)
	docs[0].Root.Kind = "invert"
	_, err := Write(base, docs)
	assert.EqualError(t, err, "invert cannot have 2 children")
}

func TestPlaceOf(t *testing.T) {
	base := pack(t)
	docs := read(t, base)
	written, err := Write(base, docs)
	require.NoError(t, err)
	place := func(text string) Place {
		before, _, found := strings.Cut(base, text)
		require.True(t, found)
		return written.PlaceOf(strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n"))
	}
	assert.Equal(t, Place{Document: docs[0].ID, Field: "vars"}, place("0.0"))
	assert.Equal(t, Place{Document: docs[0].ID, Node: at(docs[0], 0, 0).ID, Field: "check"}, place("<= 0"))
	assert.Equal(t, Place{Document: docs[0].ID, Node: at(docs[0], 1, 0).ID, Field: "with"}, place("$prey"))
	assert.Equal(t, Place{Document: docs[0].ID, Node: at(docs[0], 1, 1, 1).ID, Field: "max"}, place("max: 3"))
	assert.Equal(t, Place{Document: docs[1].ID, Field: "states", State: "idle"}, place("[run]"))
}
