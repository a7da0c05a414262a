package load_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/bake/native"
)

func TestConvertKeepsComments(t *testing.T) {
	const library = "# Sleeps.\nname: nap\nroot: {wait: 1s} # not long\n---\n# Unused.\nname: other\nroot: {wait: 2s}\n"
	for source, want := range map[string]string{
		"# A wolf.\r\n\r\nroot:   # top\r\n  fallback: [{action: A}]\r\n# End.": "# A wolf.\n\nname: \"wolf\"\nroot:   # top\n  fallback: [{action: A}]\n# End.\n",
		"{root: {action: A}} # flow\n---\nstates: {idle: {}} # body\n":          "{name: \"wolf\", root: {action: A}} # flow\n---\nmachine: \"wolf\"\nstates: {idle: {}} # body\n",
		"# Needs:\ninclude:\n  - lib.yaml # this\n\nroot: {subtree: nap}\n":     "# Needs:\n# this\nname: \"wolf\"\n\nroot: {subtree: nap}\n---\n# Sleeps.\nname: nap\nroot: {wait: 1s} # not long\n",
		"name: w # mixed\nroot: {subtree: eat}\ninclude: eat.json\n":            "name: w # mixed\nroot: {subtree: eat}\n---\nname: eat\nroot:\n  action: Eat\n",
		"\"name\": w # quoted\nroot: {action: A}\n":                             "\"name\": w # quoted\nroot: {action: A}\n",
		"{include: [eat.json], root: {subtree: eat}} # stays\n":                 "{name: \"wolf\", root: {subtree: eat}} # stays\n---\nname: eat\nroot:\n  action: Eat\n",
		"# Soon.\n---\n# Nothing.\n---\nroot: {action: A}\n":                    "# Soon.\n---\n# Nothing.\n---\nname: \"wolf\"\nroot: {action: A}\n",
	} {
		r := load.Loader{FS: fstest.MapFS{
			"wolf.bt.yaml": {Data: []byte(source)}, "lib.yaml": {Data: []byte(library)}, "eat.json": {Data: []byte(`{"root": {"action": "Eat"}}`)},
		}}.Load("wolf.bt.yaml")
		text, err := r.Convert(native.YAML)
		require.NoError(t, err)
		assert.Equal(t, want, string(text))
		text, err = r.Convert(native.JSON)
		require.NoError(t, err)
		assert.NotContains(t, string(text), "#")
	}
}

func TestBakedTreesStayWholeBesideOtherFiles(t *testing.T) {
	mixed := load.Loader{Overlay: map[string][]byte{"more.yaml": []byte("root: {run: stroll, with: {pause: 1s}}")}}.Load(golden+".btb", "more.yaml")
	require.NoError(t, mixed.Problems.Err())
	_, takes := mixed.Store.Named("stroll").Param("pause")
	assert.True(t, takes)
	assert.Len(t, mixed.Store.Named("everything").Calls(), 2)
}
