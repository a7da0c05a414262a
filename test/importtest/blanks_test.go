package importtest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	bt "github.com/thicket/thicket/ecs"
)

type callSign struct{ text string }

func (c *callSign) UnmarshalText(text []byte) error {
	if c.text = string(text); c.text == "" {
		return errors.New("it is empty")
	}
	return nil
}

// readerWith is reader for a parameter that has a default.
func readerWith[T any](g *game, name string, standard T) {
	p := bt.With(struct{ In T }{standard})
	g.leaves.Action(name, func(a bt.Agent) bt.Status {
		g.log = append(g.log, fmt.Sprintf("<%+v>", p.Of(a).In))
		return bt.Success
	}, p)
}

func gameWithDefaults(t *testing.T) *game {
	g := newGame(t)
	readerWith(g, "Text", "hello")
	readerWith(g, "Symbol", bt.Intern("hello"))
	readerWith(g, "Ints", []int{1})
	readerWith(g, "Int", 7)
	readerWith(g, "Float", 1.5)
	readerWith(g, "Bool", true)
	readerWith(g, "Vec", bt.Vec2{X: 1, Y: 2})
	readerWith(g, "Sign", callSign{"fox"})
	readerWith(g, "Step", step{Type: "bite"})
	editor(g, "Edit", bt.Intern("x"))
	g.leaves.Action("Bare", func(bt.Agent) bt.Status { return bt.Success })
	open := bt.With(map[string]any{})
	g.leaves.Action("Open", func(a bt.Agent) bt.Status {
		g.log = append(g.log, fmt.Sprintf("%q", *open.Of(a)))
		return bt.Success
	}, open)
	return g
}

func TestEmptyTextReachesTheFieldsThatCanTakeIt(t *testing.T) {
	for leaf, want := range map[string]string{
		"Text": "<>", "Symbol": "<>", "Ints": "<[]>", "Open": `map["in":""]`,
		"Int": "<7>", "Bool": "<true>", "Vec": "<{X:1 Y:2}>", "Sign": "<{text:fox}>", "Edit": "", "Bare": "",
	} {
		for _, file := range []string{
			sequenceFile(4, `<`+leaf+` in=""/>`),
			sequenceFile(3, `<Action ID="`+leaf+`" in=""/>`),
			b3(`"0": {"name": "` + leaf + `", "properties": {"in": ""}}`),
			unityLeaf(leaf, "", "in: "),
			unityLeaf(leaf, "{_fieldName: in, _direction: 0}", "in: "),
		} {
			g := gameWithDefaults(t)
			g.start(strings.Replace(file, "ports: {values: [{", "ports: {values: [{_fieldName: parent, _direction: 0}, {", 1))
			assert.Equal(t, want, g.tick(), file)
		}
	}
}

func TestEmptyTextReachesALeafByEveryRoute(t *testing.T) {
	sub := `<BehaviorTree ID="S"><Text in="{p}"/></BehaviorTree>`
	palette := `<TreeNodesModel><SubTree ID="S"><input_port name="p" default="far"/></SubTree></TreeNodesModel>`
	for _, c := range []struct{ file, want string }{
		{sequenceFile(4, stored("")+`<Text in="{k}"/>`), "<>"},
		{sequenceFile(4, scripted("k := ''")+`<Text in="{k}"/>`), "<>"},
		{sequenceFile(4, `<SubTree ID="S" p=""/>`, sub, palette), "<>"},
		{unityLeaf("Ints", "", "in: []"), "<[]>"},
		{unityLeaf("Step", "", "in: {type: , damage: 2, unknown: }"), "<{Type: Damage:2 Next:[]}>"},
	} {
		g := gameWithDefaults(t)
		g.start(c.file)
		assert.Equal(t, c.want, g.tick(), c.file)
	}
}

func TestZeroOnAnInputReachesTheLeaf(t *testing.T) {
	for leaf, want := range map[string]string{"Int": "<0>", "Float": "<0>", "Bool": "<false>", "Bare": ""} {
		g := gameWithDefaults(t)
		g.start(unityLeaf(leaf, "{_fieldName: parent, _direction: 0}, {_fieldName: in, _direction: 0}", "parent: 0|in: 0"))
		assert.Equal(t, want, g.tick(), leaf)
	}
}

func TestANativeTreeStillMustNotGiveEmptyTextToANumber(t *testing.T) {
	tree := Main(t, Files{"t": `root: {action: Int, with: {in: ""}}`}.Load("t"))
	require.ErrorContains(t, gameWithDefaults(t).add(tree), "want a whole number")
}

func TestAParentIsGivenItsPorts(t *testing.T) {
	const branch = "    - {_fieldName: ifTrue, _direction: 1}\n"
	file := strings.Replace(graph(1, branch+link("ifFalse", "1#")), "Sequence", "Branch", 1)
	for _, takes := range []bool{true, false} {
		g := newGame(t)
		g.leaves.Action("A", func(bt.Agent) bt.Status { return bt.Success })
		want := ""
		if p := bt.With(struct{ Ports []string }{}); takes {
			want = "ifFalse"
			g.leaves.Parent("Branch", func(a bt.Agent, c bt.Children) bt.Status {
				g.log = p.Of(a).Ports
				return c.Tick(0)
			}, p)
		} else {
			g.leaves.Parent("Branch", func(_ bt.Agent, c bt.Children) bt.Status { return c.Tick(0) })
		}
		g.start(file)
		assert.Equal(t, want, g.tick())
	}
}

func TestADefaultInThePaletteGetsOneNote(t *testing.T) {
	palette := `<TreeNodesModel><Action ID="Say"><input_port name="a" default="1"/><input_port name="b" default="2"/></Action></TreeNodesModel>`
	notes := Messages(Files{"t": sequenceFile(4, strings.Repeat("<Say/>", 5), palette)}.Load("t"), bake.Note)
	assert.Regexp(t, `^.*Say omits the port "a".*\n.*Say omits the port "b".*$`, notes)
}
