package xnode_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/xnode"
	"github.com/thicket/thicket/test/importtest"
)

func readMapping(text string) (xnode.Format, error) {
	return xnode.ReadMapping(&bake.Source{Name: "m.yaml", Text: []byte(text)})
}

func mapping(t *testing.T, text string) xnode.Format {
	t.Helper()
	format, err := readMapping(text)
	require.NoError(t, err)
	return format
}

func TestMappingNamesEnumNumbers(t *testing.T) {
	files := sample(t)
	r := files.Load(boar, mapping(t, files["mapping.yaml"]+"composites: resuming"))
	assert.Equal(t, "selector(sequence(condition:IsHurt, action:Charge), random_selector(action:Graze{weight=3}, action:Rest))",
		importtest.Outline(importtest.Main(t, r)))

	r = files.Load(boar, mapping(t, "classes: {Action: {kind: action, field: actionType, names: {0: Rest, 1: Graze}}}"))
	assert.ErrorContains(t, r.Problems.Err(), "the mapping does not list actionType: 2 for the class Action")
}

const conventions = `
composites: reactive
children: next
guards: [if]
order: -priority
classes:
  Begin: root
  Group: {field: mode, kinds: {0: sequence, 5: Fallback}}
  RestNode: {kind: cooldown, field: seconds}
  Halt: {kind: always, name: failure}
`

var conventional = asset(
	node{name: "Begin", ports: []string{port("next", 1, 2)}},
	node{name: "Group", fields: "mode: 5; priority: 0", ports: []string{port("next", 1, 3, 4), port("if", 0, 6)}},
	node{name: "Halt", fields: "priority: 1"},
	node{name: "Rest", fields: "priority: 2; seconds: 4", ports: []string{port("next", 1, 5)}},
	node{name: "A", fields: "priority: 0"},
	node{name: "B", fields: "priority: 0"},
)

func TestMappingSetsOtherConventions(t *testing.T) {
	r := read(conventional, mapping(t, conventions))
	assert.Equal(t, "guard(leaf:B, reactive_selector(cooldown:4s(leaf:A), always:failure))", importtest.Outline(importtest.Main(t, r)))
	assert.Empty(t, r.Problems[1:], "only the missing .meta files are worth a note")
}

func TestMappingErrors(t *testing.T) {
	for text, want := range map[string]string{
		"composits: reactive":                   `m.yaml:1:1: unknown key "composits" (did you mean "composites"?)`,
		"composites: lazy":                      `m.yaml:1:13: composites must be "reactive" or "resuming"`,
		"classes: {A: sequense}":                `unknown kind "sequense" (did you mean "sequence"?)`,
		"classes: {A: {kind: leaf, names: []}}": `need the "field"`,
		"classes: {A: {field: x}}":              `either "kind" or "kinds"`,
		"order: x\norder: y":                    `m.yaml:2:1: the key "order" is repeated`,
		"a: [":                                  "invalid YAML",
	} {
		_, err := readMapping(text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzMapping(f *testing.F) {
	f.Add(conventions)
	f.Fuzz(func(t *testing.T, text string) {
		if format, err := readMapping(text); err == nil {
			importtest.Fuzz(t, nil, "g.asset", conventional, format)
		}
	})
}
