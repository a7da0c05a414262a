package proof

import (
	"regexp"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// grammar lists, for each type, the forms of an expression. A word in angle
// brackets is an operand of that type.
var grammar = map[string]struct{ own, worldly, compound []string }{
	"bool": {
		[]string{"$flag", "$alarm", "true"},
		[]string{"Body.Hurt", "$prey.Body.Hurt", "alive($prey)", "has(Tagged)", "has($prey.Tagged)", "has(Body.Friend.Body.Friend.Squad)",
			"resource(Sky).Night", "Body.Friend.Body.Hurt"},
		[]string{
			"<float> < <float>", "<float> <= <int>", "<int> > <int>", "<int> >= <float>", "<int> == <int>",
			"<float> != <float>", "<float> == <int>", "<duration> < <duration>", "<entity> == <entity>",
			"<symbol> != <symbol>", "<vec2> == <vec2>", "<vec3> != <vec3>", "<bool> == <bool>",
			"not <bool>", "<bool> and <bool>", "<bool> or <bool>", "<bool> ? <bool> : <bool>",
			"$rage >= 0.5", "1 < $count", "$count % 2 == 0",
			"Body.HP < 2", "Body.HP >= 1.25", "0.1 < Body.HP", "Body.HP != 1", "Body.Senses[1] <= 2.5",
			"Body.Level > 2.5", "Body.Level <= 1", "Body.Level == 3", "Body.Rank < 200", "Body.Rank != -1",
			"has(Tagged) and <bool>", "not has(Squad) or <bool>", "Body.Weapon == bow", "$prey.Body.Weapon in [fists, axe]", "Body.Mood != calm",
			"<int> in [0, 2, 3]", "<float> in [0.5, 2]", "Body.HP in [0.1, 1]", "<symbol> in [wild, odd]", "<duration> in [1s, 200ms]",
		},
	},
	"int": {
		[]string{"$count", "1", "0", "3", "$tide"},
		[]string{"Body.Level", "Body.Rank", "$prey.Body.Level", "Body.Weapon", "len(Body.Route)", "len(resource(Sky).Winds)", "Body.Pack[1].Count", "Hat.Plumes[1]", "$prey.Hat.Plumes[2]", "target(Squad).Body.Level"},
		[]string{
			"<int> + <int>", "<int> - <int>", "<int> * <int>", "<int> % <int>", "-<int>", "abs(<int>)",
			"min(<int>, <int>)", "max(<int>, <int>)", "clamp(<int>, -1, 4)", "<bool> ? <int> : <int>",
			"floor(<float>)", "floor(<int>)", "Body.Pack[<int> - $tide].Count",
		},
	},
	"float": {
		[]string{"$rage", "0.5", "2.0", "$home.X", "$aim.Z"},
		[]string{"Body.HP", "Body.Senses[2]", "Body.Pos.Y", "$prey.Body.HP", "Body.Route[1].Y", "resource(Sky).Winds[0]", "Body.Pack[2].Owner.Body.HP"},
		[]string{
			"<float> + <int>", "<float> - <float>", "<int> * <float>", "<float> / <float>", "<int> / <int>",
			"<float> % <float>", "-<float>", "abs(<float>)", "min(<float>, <int>)", "max(<float>, <float>)",
			"clamp(<float>, <int>, <float>)", "distance(<vec2>, <vec2>)", "distance(<vec3>, <vec3>)",
			"<duration> / <duration>", "<bool> ? <int> : <float>",
			"length(<vec2>)", "length(<vec3>)", "dot(<vec2>, <vec2>)", "dot(<vec3>, <vec3>)", "Body.Senses[<int> - $tide]", "resource(Sky).Winds[<int>]",
			"curve(<float>, [[0, 0], [0.5, 1], [2, 0.2]])", "curve(<int>, [[-1, 3], [3, 0]])",
		},
	},
	"duration": {
		[]string{"$pause", "100ms", "1s"},
		[]string{"Body.Rest", "$prey.Body.Rest", "(now() % 700ms)"},
		[]string{
			"<duration> + <duration>", "<duration> - <duration>", "<duration> * <int>", "<float> * <duration>",
			"<duration> / <int>", "<duration> / <float>", "<duration> % <duration>", "min(<duration>, 2s)",
		},
	},
	"entity": {
		[]string{"$prey", "self()", "nil"},
		[]string{"Body.Friend", "Body.Friend.Body.Friend", "target(Squad)", "target($prey.Squad)"},
		[]string{"<bool> ? <entity> : <entity>", "Body.Pack[<int> - $tide].Owner"},
	},
	"symbol": {[]string{"$mood", `"calm"`, `"wild"`}, []string{"Body.Mood", "$prey.Body.Mood"}, []string{"<bool> ? <symbol> : <symbol>"}},
	"vec2": {
		[]string{"$home", "[1, 2]"},
		[]string{"Body.Pos", "$prey.Body.Pos"},
		[]string{"[<float>, <int>]", "<vec2> + <vec2>", "<vec2> * <float>", "<int> * <vec2>", "-<vec2>", "normalize(<vec2>)", "Body.Route[<int>]", "$prey.Body.Route[<int>]"},
	},
	"vec3": {
		[]string{"$aim", "[0, 0.5, 1]"},
		[]string{"Body.Senses"},
		[]string{"[<int>, <float>, <float>]", "<vec3> - <vec3>", "<vec3> / <float>", "<bool> ? <vec3> : <vec3>", "normalize(<vec3>)"},
	},
}

var operand = regexp.MustCompile(`<[a-z][a-z23]+>`)

func (g *grower) expression(typ blob.Type, depth int) string {
	return g.form(typ.String(), depth)
}

func (g *grower) form(typ string, depth int) string {
	forms := grammar[typ]
	switch {
	case depth > 0 && !g.oneIn(5):
		return "(" + operand.ReplaceAllStringFunc(pick(g, forms.compound...), func(typ string) string {
			return g.form(strings.Trim(typ, "<>"), depth-1)
		}) + ")"
	case forms.worldly != nil && !g.sleepy && g.oneIn(2):
		return pick(g, forms.worldly...)
	}
	return pick(g, forms.own...)
}

// setting now and then draws an expression in place of a plain setting. It is
// never a constant, which the baker would hold to the setting's range.
func (g *grower) setting(typ blob.Type, plain any) any {
	if !g.oneIn(4) {
		return plain
	}
	return g.form("bool", 0) + " and $count != 7 ? " + g.expression(typ, 1) + " : " + g.expression(typ, 0)
}

// from gives a leaf its parameter "from", now and then as an expression.
func (g *grower) from(n *bake.Node, plain any) *bake.Node {
	if g.oneIn(2) {
		return n.With("from", plain)
	}
	return n.Bind("from", g.expression(blob.TypeInt, g.between(0, 2)))
}
