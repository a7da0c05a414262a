package xnode_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/bake/xnode"
	"github.com/thicket/thicket/test/importtest"
)

// node describes a node of a graph, in which file IDs count from 1.
type node struct {
	name   string
	x, y   int
	ports  []string
	fields string
}

func port(name string, direction int, to ...int) string {
	links := make([]string, len(to))
	for i, id := range to {
		links[i] = fmt.Sprintf("{fieldName: in, node: {fileID: %d}}", id)
	}
	return fmt.Sprintf("{_fieldName: %s, _direction: %d, connections: [%s]}", name, direction, strings.Join(links, ", "))
}

func over(name, fields string, children ...int) node {
	return node{name: name, fields: fields, ports: []string{port("children", 1, children...)}}
}

func asset(nodes ...node) string {
	var list, objects strings.Builder
	for i, n := range nodes {
		fmt.Fprintf(&list, "  - {fileID: %d}\n", i+1)
		fmt.Fprintf(&objects, "--- !u!114 &%d\nMonoBehaviour:\n  m_Name: %s\n  position: {x: %d, y: %d}\n  ports: {values: [%s]}\n  %s\n",
			i+1, n.name, n.x, n.y, strings.Join(n.ports, ", "), strings.ReplaceAll(n.fields, "; ", "\n  "))
	}
	return "%YAML 1.1\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: G\n  nodes:\n" + list.String() + objects.String()
}

func read(text string, formats ...bake.Format) *load.Result {
	return importtest.Files{"g.asset": text}.Load("g.asset", formats...)
}

var a, b = node{name: "A"}, node{name: "B", y: 10}

func TestLayoutsAndClasses(t *testing.T) {
	for _, c := range []struct {
		want  string
		nodes []node
	}{
		{"sequence(leaf:A, leaf:B)", []node{over("Sequence", "", 3, 2), a, b}},
		{"selector(leaf:B, leaf:A)", []node{over("BT Selector Node", "", 2, 3), {name: "A", x: 200}, b}},
		{"selector(leaf:B, leaf:A)", []node{{name: "Wolf Selector", ports: []string{port("children 10", 1, 2), port("children 9", 1, 3)}}, a, b}},
		{"reactive_sequence(leaf:A)", []node{over("Sequence (1)", "randomWeight: 1", 2), a}},
		{"random_selector(leaf:A{weight=2.5}, leaf:B)", []node{over("Random Selector", "", 2, 3), {name: "A", fields: "randomWeight: 2.5"}, b}},
		{"invert(condition:IsDeadCondition)", []node{over("Start", "", 2), over("Inverter", "", 3), {name: "Is Dead Condition"}}},
		{"custom:UtilitySelector{bias=2}(leaf:A)", []node{over("Utility Selector", "bias: 2", 2), a}},
		{"cooldown:1.5s(wait:250ms)", []node{over("Cooldown", "seconds: 1.5", 2), {name: "Wait", fields: "duration: 0.25"}}},
		{"sequence(leaf:Start)", []node{{name: "Sequence", ports: []string{port("out", 1, 2)}}, {name: "Start", ports: []string{port("in", 0, 1)}}}},
		{"action:Chase", []node{{name: "Action", fields: "actionName: Chase"}}},
		{`leaf:Go{empty={"_optional": ""} to=[1, 2] what="No"}`, []node{{name: "Go", fields: "to: {x: 1, y: 2}; what: No; empty: ; none: {fileID: 0}"}}},
		{"leaf:Hide{time=2}", []node{{name: "Wrapper", fields: "task: {rid: 7}; references: {RefIds: [{rid: 6, type: {class: Old}}, {rid: 7, type: {class: Hide}, data: {time: 2}}]}"}}},
		{"sequence(repeat:2(force_success(leaf:A)), leaf:A)", []node{over("Repeater", "repeat: 2", 2), a}},
		{"until_fail(leaf:A)", []node{over("Result Replacer", "FromSuccess: 2; FromFailure: 0", 2), a}},
		{"parallel:1:1(sequence(leaf:A), always:failure)", []node{over("Result Replacer", "FromRunning: 1", 2), a}},
		{"guard(invert(condition:Near), sequence(force_success(timeout:2s(action:Go))))", []node{
			{name: "Root (G)", ports: []string{port("input", 0, 2)}},
			{name: "Sequence", fields: "haltOnFailure: 0", ports: []string{port("input 0", 0, 3), port("conditions 0", 0, 4), port("output", 1, 1)}},
			{name: "Go", fields: "maxDuration: 2"},
			{name: "Near", fields: "invert: 1"},
		}},
	} {
		assert.Equal(t, c.want, importtest.Outline(importtest.Main(t, read(asset(c.nodes...)))))
	}
}

func TestOrphansAndDeletedNodes(t *testing.T) {
	deleted := "--- !u!114 &9\nMonoBehaviour:\n  m_Name: Deleted\n  ports: {values: [" + port("children", 1, 1) + "]}\n"
	r := read(asset(over("Sequence", "", 2, 9), a, b) + deleted)
	assert.Equal(t, "sequence(leaf:A)", importtest.Outline(importtest.Main(t, r)))
	assert.Equal(t, `g.asset:9:1: the port "children" of "Sequence" leads to a node that is no longer in the graph`+"\n"+
		`g.asset:21:1: orphan: "B" is not connected to the root as a child, and is left out`, importtest.Messages(r, bake.Warning))
	assert.Contains(t, importtest.Messages(r, bake.Note), "assumed composites that resume")
}

func TestAValueOverALinkIsNamed(t *testing.T) {
	r := read(asset(over("Sequence", "", 2, 3),
		node{name: "Sense", ports: []string{port("found", 1, 3)}},
		node{name: "Chase", y: 10, ports: []string{port("target", 0, 2)}}))
	assert.Contains(t, importtest.Messages(r, bake.Warning), `the port "target" of "Chase" gets its value from another node`)
}

func TestErrors(t *testing.T) {
	for want, text := range map[string]string{
		"every node has a parent, so the links form a cycle":     asset(over("Sequence", "", 2), over("Sequence", "", 1)),
		`the links form a cycle: "Sequence" at line 15`:          asset(over("Root", "", 2), over("Sequence", "", 3), over("Inverter", "", 2)),
		"cannot tell the root":                                   asset(over("Sequence", "", 3), over("Selector", "", 3), a),
		`"Inverter" has no child`:                                asset(over("Inverter", "")),
		`no .asset.meta file of the project has the GUID "ab"`:   asset(node{name: "Sub Tree", fields: "subTree: {fileID: 11400000, guid: ab}"}),
		`g.asset:13:1: the key "n" is repeated`:                  asset(node{name: "A", fields: "n: 1; n: 2"}),
		"g.asset:12:6: invalid YAML: this quote is never closed": asset(node{name: "A", fields: `n: "1`}),
	} {
		assert.Contains(t, importtest.Messages(read(text), bake.Error), want)
	}
}

func sample(t testing.TB) importtest.Files {
	files, folder := importtest.Files{}, os.DirFS("../../testdata/import/unity")
	require.NoError(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(folder, path)
		files[path] = string(text)
		return err
	}))
	return files
}

const boar = "Assets/Trees/Boar.asset"

func TestProjectWithMetaFilesAndSubgraph(t *testing.T) {
	for _, path := range []string{boar, "Assets"} {
		assert.Equal(t, "reactive_selector(reactive_sequence(condition:Condition{conditionType=1}, action:Action{actionType=2}), "+
			"random_selector(action:Action{actionType=1 weight=3}, action:Action{actionType=0}))",
			importtest.Outline(importtest.Main(t, sample(t).Load(path))))
	}
}

func TestClassOfAnInstalledPackage(t *testing.T) {
	files, meta := sample(t), "Assets/Scripts/SequenceNode.cs.meta"
	want := importtest.Main(t, files.Load(boar)).Hash()
	files["Library/PackageCache/trees/SequenceNode.cs.meta"] = files[meta]
	delete(files, meta)
	assert.Equal(t, want, importtest.Main(t, files.Load(boar)).Hash())
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	importtest.RequireSameWhenResaved(t, sample(t), boar, strings.NewReplacer("m_Name: Selector", `m_Name: "\uC120\uD0DD"`).Replace)
}

func FuzzRead(f *testing.F) {
	files := sample(f)
	f.Add(files[boar])
	f.Add(asset(over("Repeater", "repeat: 2", 2), over("Result Replacer", "FromRunning: 1", 3), node{name: "Go", fields: "to: {x: 1, y: [2]}"}))
	f.Fuzz(func(t *testing.T, text string) { importtest.Fuzz(t, files, boar, text, xnode.Format{}) })
}

// typed gives a port a C# type.
func typed(port, typ string) string {
	return strings.Replace(port, "{", "{_typeQualifiedName: '"+typ+", Assembly', ", 1)
}

func TestAParentLearnsItsChildrensPorts(t *testing.T) {
	for want, ports := range map[string][]string{
		`custom:Branch{ports={"_optional": ["ifTrue"]}}(leaf:A)`:                   {port("ifTrue", 1, 2), port("ifFalse", 1)},
		`custom:Branch{ports={"_optional": ["ifFalse"]}}(leaf:A)`:                  {port("ifTrue", 1), port("ifFalse", 1, 2)},
		`custom:Branch{ports={"_optional": ["no", "yes"]}}(leaf:B, leaf:A)`:        {port("no", 1, 3), port("yes", 1, 2)},
		`custom:Branch{ports={"_optional": ["case 0", "case 2"]}}(leaf:A, leaf:B)`: {port("case 0", 1, 2), port("case 1", 1), port("case 2", 1, 3)},
		`custom:Branch{ports={"_optional": ["case 1"]}}(leaf:A)`:                   {port("case 0", 1), port("case 1", 1, 2)},
		`custom:Branch(leaf:A, leaf:B)`:                                            {port("children", 1), port("children 0", 1, 2), port("children 1", 1, 3)},
		`custom:Branch(leaf:A)`:                                                    {port("next", 1, 2), typed(port("score", 1), "System.Single")},
	} {
		assert.Equal(t, want, importtest.Outline(importtest.Main(t, read(asset(node{name: "Branch", ports: ports}, a, b)))))
	}
}

func TestInputsHoldValuesBesideChildren(t *testing.T) {
	link := func(name string, direction int, to ...int) string {
		return typed(port(name, direction, to...), "Result")
	}
	root := node{name: "Root", ports: []string{link("in", 0, 2)}}
	move := func(fields string, inputs ...string) node {
		return node{name: "Move", fields: fields, ports: append(inputs, link("out", 1, 1))}
	}
	speed := typed(port("speed", 0), "System.Single")
	for want, n := range map[string]node{
		"leaf:Move{speed=3.5}":              move("speed: 3.5", speed),
		`leaf:Move{speed={"_optional": 0}}`: move("speed: 0", speed),
		"leaf:Move{gait=2}":                 move("gait: 2", typed(port("gait", 0), "Gait")),
		"leaf:Move{to=[1, 2]}":              move("to: {x: 1, y: 2}", port("to", 0)),
		"leaf:Move":                         move("in: {done: 1}; spare: {done: 1}", link("in", 0), link("spare", 0)),
	} {
		assert.Equal(t, want, importtest.Outline(importtest.Main(t, read(asset(root, n)))))
	}

	r := read(asset(root, move("speed: 1", typed(port("speed", 0, 3), "System.Single")),
		node{name: "Noise", ports: []string{typed(port("value", 1, 2), "System.Single")}}))
	assert.Equal(t, "leaf:Move", importtest.Outline(importtest.Main(t, r)), "what feeds a number is no child")
	assert.Contains(t, importtest.Messages(r, bake.Warning), `the port "speed" of "Move" gets its value from another node`)
}

func TestRemarksAndRunStateCauseNoWarning(t *testing.T) {
	const fields = "_comment: x; nodeDescription: x; m_Notes: x; drawGizmos: 1; state: 2; started: 1; isRunning: 1; _nodeState: 1; currentChild: 2"
	r := read(asset(over("Sequence", fields, 2), a, node{name: "Sticky Note", fields: "text: later"}))
	assert.Empty(t, importtest.Messages(r, bake.Warning))
	for _, setting := range []string{"abortType", "noteCount", "targetState"} {
		assert.Contains(t, importtest.Messages(read(asset(over("Sequence", setting+": 1", 2), a)), bake.Warning), "no native meaning")
	}
}
