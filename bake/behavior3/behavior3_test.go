package behavior3_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/behavior3"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/test/importtest"
)

// export returns a tree whose nodes have the IDs "0", "1" and so on, from line 2.
func export(nodes ...string) string {
	members := make([]string, len(nodes))
	for i, n := range nodes {
		members[i] = fmt.Sprintf("\n\"%d\": {%s}", i, n)
	}
	return `{"title": "A Behavior Tree", "root": "0", "nodes": {` + strings.Join(members, ",") + "}}"
}

func read(text string) *load.Result { return importtest.Files{"t.json": text}.Load("t.json") }

const leaf = `"name": "A"`

func over(name, properties string) string {
	return export(fmt.Sprintf(`"name": %q, "child": "1", "properties": {%s}`, name, properties), leaf)
}

func TestNodesMapByMeaning(t *testing.T) {
	for text, want := range map[string]string{
		export(`"name": "Sequence", "children": ["2", "1"]`, leaf, `"name": "Runner"`):                                  "reactive_sequence(always:running, leaf:A)",
		export(`"name": "MemPriority", "children": ["1"]`, `"name": "Failer"`):                                          "selector(always:failure)",
		export(`"name": "MemSequence", "children": []`):                                                                 "always:success",
		export(`"name": "Wait", "parameters": {"milliseconds": "500"}`):                                                 "wait:501ms",
		export(`"name": "C", "category": "condition", "properties": {"a": "", "b": "$x", "c": [1, 2.5], "d": "true"}`):  `condition:C{a={"_optional": ""} b="$x" c=[1, 2.5] d=true}`,
		export(`"title": "MemSequence", "children": ["1", "2"]`, `"title": "Look"`, `"title": "Wait <milliseconds>ms"`): "sequence(leaf:Look, wait:1ms)",
		over("Repeater", `"maxLoop": 3`):                                                                                "custom:behavior3.Repeater{maxLoop=3}(leaf:A)",
		over("Repeater", `"maxLoop": "1e999"`):                                                                          "repeat{same_tick}(force_success(leaf:A))",
		over("RepeatUntilFailure", ""):                                                                                  "repeat{same_tick}(leaf:A)",
		over("RepeatUntilSuccess", `"maxLoop": 2`):                                                                      "retry:2{same_tick}(leaf:A)",
		over("Limiter", `"maxLoop": 2`):                                                                                 "limit:2(leaf:A)",
		over("MaxTime", `"maxTime": 250`):                                                                               "custom:behavior3.MaxTime{maxTime=250}(leaf:A)",
		over("Mine", `"n": 1`):                                                                                          "custom:Mine{n=1}(leaf:A)",
		over("repeat_n", `"n": "{{times}}"`):                                                                            "repeat:$times(force_success(leaf:A))",
		export(`"name": "runner", "title": "Mod.go({{x}}) w=<w>"`):                                                      `leaf:runner{call="Mod.go({{x}})" x=$x}`,
	} {
		assert.Equal(t, want, importtest.Outline(importtest.Main(t, read(text))), text)
	}
}

func sample(t testing.TB) string {
	text, err := os.ReadFile("../../testdata/import/behavior3/miner.b3")
	require.NoError(t, err)
	return string(text)
}

func TestProject(t *testing.T) {
	raw := sample(t)
	exported := raw[strings.Index(raw, `"data": `)+len(`"data": `) : strings.LastIndex(raw, "}")]
	for _, text := range []string{raw, exported} {
		r := read(text)
		tree := importtest.Main(t, r)
		assert.Empty(t, importtest.Messages(r, bake.Warning))
		assert.Equal(t, "Miner", tree.Name(), "the selected tree is only a subtree")
		assert.Equal(t, "reactive_selector(sequence(condition:BagFull{count=8}, sequence(leaf:WalkHome, wait:501ms)), "+
			`custom:behavior3.Repeater{maxLoop=3}(action:Dig{force=1.5 ore="étain"}))`, importtest.Outline(tree))
		assert.Equal(t, "Bag holds 8", tree.Source(2).Label)
		assert.Equal(t, "t.json", tree.Source(2).Position.File)
	}
}

func TestTreeNames(t *testing.T) {
	assert.Equal(t, "t", read(export(leaf)).Main)
	r := read(`{"trees": [` + export(leaf) + "," + export(leaf) + "]}")
	require.NoError(t, r.Problems.Err())
	assert.NotNil(t, r.Store.Named("A Behavior Tree"))
	assert.NotNil(t, r.Store.Named("A Behavior Tree 2"))
}

func TestSubtreeOfAnotherExport(t *testing.T) {
	files := importtest.Files{
		"ai/main.json": export(`"name": "some-id", "category": "tree", "title": "rest"`),
		"ai/rest.json": export(leaf),
		"ai/list.json": `[{"name": "A", "category": "action"}]`,
	}
	assert.Equal(t, "leaf:A", importtest.Outline(importtest.Main(t, files.Load("ai"))))
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		export(`"name": "Inverter", "child": "9"`):                                     `2:1: the tree "t" has no node with the ID "9"`,
		export(`"name": "Inverter", "child": "1"`, `"name": "Inverter", "child": "0"`): `3:1: the links form a cycle: "Inverter" at line 2`,
		export(`"description": "x"`):                                                   `2:1: the node has no "name"`,
		export(`"name": "A", "name": "B"`):                                             `2:20: the key "name" is repeated`,
		export(`"name": "Sequence", "children": "1"`):                                  `"children" must be a list`,
		export(`"name": "A" "title": "B"`):                                             "2:19: invalid JSON",
		`{"root": null, "nodes": {}}`:                                                  "nothing is connected to its root",
		`{"root": {"id": 1, "name": "Sequence"}, "desc": ""}`:                          `the other "behavior3" editor`,
	} {
		assert.Contains(t, importtest.Messages(read(text), bake.Error), want, text)
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		export(leaf, `"name": "Stray"`):                            `3:1: orphan: "Stray" is not connected`,
		export(`"name": "Error"`):                                  "no ERROR status",
		export(`"name": "Inverter"`):                               "has no child",
		export(`"name": "Wait", "properties": {"time": 5}`):        "left for the game to bind",
		export(`"name": "Sequence", "children": ["1", "1"]`, leaf): "has several parents",
		over("Repeater", `"maxLoop": "n + 1"`):                     "which is not a number",
		over("Limiter", `"maxLoop": -1`):                           "fails without running its child",
		over("Inverter", `"speed": 2`):                             `has no property "speed"`,
	} {
		r := read(text)
		importtest.Main(t, r)
		assert.Contains(t, importtest.Messages(r, bake.Warning), want, text)
	}
}

func TestNativeJSONIsNotDetected(t *testing.T) {
	assert.False(t, behavior3.Format{}.Detect([]byte(`{"root": {"action": "A", "with": {"nodes": {"id": 1}}}}`)))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	importtest.RequireSameWhenResaved(t, importtest.Files{"miner.b3": sample(t)}, "miner.b3",
		strings.NewReplacer(`"]`, `",]`, `"root"`, "// the top\n/* node */ \"root\"").Replace,
		strings.NewReplacer(": 3", `: "3"`, ": 8", `: "8"`, ": 500", ": 5e2", ": 1.5", ": 1.50").Replace,
		strings.NewReplacer("properties", "parameters", "é", `\u00e9`, "\n", "").Replace,
	)
}

func FuzzRead(f *testing.F) {
	f.Add(sample(f))
	f.Add(over("repeat_n", `"n": "{{times}}", "x": [1, {"a": null}]`))
	f.Add(export(`"name": "random_weighted", "children": ["1"]`, `"name": "log", "title": "log({{a}})", "properties": {"weight": 2}`))
	f.Fuzz(func(t *testing.T, text string) { importtest.Fuzz(t, nil, "t.json", text, behavior3.Format{}) })
}

func TestNotesSayWhichRuleApplies(t *testing.T) {
	const (
		action    = `"name": "A", "category": "action"`
		condition = `"name": "C", "category": "condition"`
	)
	pair := func(parent, first, second string) string {
		return export(`"name": "`+parent+`", "children": ["1", "2"]`, first, second, action)
	}
	memory := `"name": "MemSequence", "children": ["3"]`
	for _, c := range []struct {
		text, want string
		meets      bool
	}{
		{over("Limiter", `"maxLoop": 1`), "whole life, as in behavior3go; in behavior3js it never limits", true},
		{pair("Priority", action, memory), "4:1: when an earlier sibling starts to run, this MemSequence later starts anew, as in behavior3go", true},
		{pair("Priority", condition, memory), "starts anew", false},
		{pair("MemPriority", action, memory), "starts anew", false},
		{pair("Sequence", condition, action), "halted at once", true},
		{pair("MemSequence", condition, action), "halted at once", false},
		{over("RepeatUntilFailure", ""), "has no limit", true},
		{over("RepeatUntilFailure", `"maxLoop": 3`), "has no limit", false},
		{pair("Sequence", action, action), "3:1: this action restarts on every tick of its Sequence, which is harmless if it finishes at once", true},
		{pair("Sequence", action, action), "use a MemSequence", true},
		{pair("Sequence", action, condition), "restarts", false},
	} {
		notes := importtest.Messages(read(c.text), bake.Note)
		assert.Equal(t, c.meets, strings.Contains(notes, c.want), "%s\n%s", c.text, notes)
	}
	assert.NotContains(t, importtest.Messages(read(pair("Sequence", action, action)), bake.Warning), "restarts")
	assert.Regexp(t, "this wait .* starves .* use a MemSequence\n", importtest.Messages(read(pair("Sequence", `"name": "Wait"`, action)), bake.Warning))
}
