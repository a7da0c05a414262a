package importtest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/bake"
)

// unityLeaf returns a graph of one node, with its fields on lines that "|" parts.
func unityLeaf(class, ports, fields string) string {
	return fmt.Sprintf("%%YAML 1.1\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: G\n  nodes:\n  - {fileID: 1}\n"+
		"--- !u!114 &1\nMonoBehaviour:\n  m_Name: %s\n  ports: {values: [%s]}\n  %s\n", class, ports, strings.ReplaceAll(fields, "|", "\n  "))
}

type step struct {
	Type   string
	Damage int
	Next   []step
}

func TestUnityFieldsArrive(t *testing.T) {
	const (
		bite = "{rid: 1, type: {class: Bite}, data: {damage: 3, next: [{rid: 2}]}}"
		claw = "{rid: 2, type: {class: Moves/Claw}, data: {<Damage>k__BackingField: 4}}"
		refs = "|references: {version: 2, RefIds: [" + bite + ", " + claw + ", {rid: -2, type: {class: }}]}"
	)
	for _, c := range []struct{ leaf, fields, want string }{
		{"Ints", "in: 010000000200000003000000", "[1 2 3]"},
		{"Ints", "in: 10000000", "[16]"},
		{"Ints", "in: 1000000064000000", "[16 100]"},
		{"Ints", "in: 1e000000", "[30]"},
		{"Ints", "in: ffffffffe8030000", "[-1 1000]"},
		{"Ints", "in: 00000000", "[0]"},
		{"Int", "in: 10000000", "10000000"},
		{"Text", "in: 10000000", "10000000"},
		{"Shout", "in: 10000000", "{text:10000000}"},
		{"Any", "in: 10000000", "10000000"},
		{"Bools", "in: 010001", "[true false true]"},
		{"Bytes", "in: 0aff", "[10 255]"},
		{"Longs", "in: 0100000001000000", "[4294967297]"},
		{"Int", "<In>k__BackingField: 2", "2"},
		{"Int", "m_In: 2", "2"},
		{"Int", "in: {serializedVersion: 2, m_Bits: 9}", "9"},
		{"Cell", "in: {x: 1, y: 2}", "{X:1 Y:2}"},
		{"Steps", "in: [{rid: 1}, {rid: -2}, {rid: 2}]" + refs,
			"[{Type:Bite Damage:3 Next:[{Type:Claw Damage:4 Next:[]}]} {Type: Damage:0 Next:[]} {Type:Claw Damage:4 Next:[]}]"},
		{"Hits", "in: [{rid: 2}]" + refs, "[{Damage:4}]"},
		{"Hits", "in: [{id: 0}]|references: {version: 1, 00000000: {type: {class: Claw}, data: {damage: 5}}}", "[{Damage:5}]"},
	} {
		g := typedGame(t)
		reader[[]byte](g, "Bytes")
		reader[[]int64](g, "Longs")
		reader[struct{ X, Y int }](g, "Cell")
		reader[[]step](g, "Steps")
		reader[[]struct{ Damage int }](g, "Hits")
		g.start(unityLeaf(c.leaf, "", c.fields))
		assert.Equal(t, c.want, g.tick(), c.fields)
	}

	g := typedGame(t)
	g.start(unityLeaf("Float", "{_fieldName: parent, _direction: 0}, {_fieldName: in, _direction: 0}", "parent: 0|in: 2.5"))
	assert.Equal(t, "2.5", g.tick(), "an input that is not linked has its field's value")

	wait := Main(t, Files{"t": unityLeaf("Wait", "", "<Duration>k__BackingField: 2")}.Load("t"))
	assert.Equal(t, "wait:2s", Outline(wait))
}

func TestUnityDataThatIsLostIsNamed(t *testing.T) {
	var doubling strings.Builder
	for i := range 40 {
		fmt.Fprintf(&doubling, "{rid: %d, type: {class: C}, data: {a: {rid: %d}, b: {rid: %[2]d}}}, ", i, i+1)
	}
	for fields, want := range map[string]string{
		"in: [{rid: 1}]|references: {RefIds: [{rid: 1, type: {class: C}, data: {next: {rid: 1}}}]}": "leads back to its own object",
		"in: [{rid: 0}]|references: {RefIds: [" + doubling.String() + "]}":                          "nest too deep or are shared too often",
		"in: [{rid: 5}]": "an object that the file does not hold",
		"serializationData: {SerializationNodes: [{Name: speed}]}": "Odin Serializer",
	} {
		r := Files{"t": unityLeaf("Do", "", fields)}.Load("t")
		Main(t, r)
		assert.Contains(t, Messages(r, bake.Warning), want)
	}
}
