package proof

import (
	"regexp"
	"strings"

	"github.com/thicket/thicket/blob"
)

// grammar lists, for each type, the forms of an expression. A word in angle
// brackets is an operand of that type.
var grammar = map[string]struct{ own, worldly, compound []string }{
	"bool": {
		[]string{"$flag", "$alarm", "true"},
		[]string{"Body.Hurt", "$prey.Body.Hurt", "alive($prey)"},
		[]string{
			"<float> < <float>", "<float> <= <int>", "<int> > <int>", "<int> >= <float>", "<int> == <int>",
			"<float> != <float>", "<float> == <int>", "<duration> < <duration>", "<entity> == <entity>",
			"<symbol> != <symbol>", "<vec2> == <vec2>", "<vec3> != <vec3>", "<bool> == <bool>",
			"not <bool>", "<bool> and <bool>", "<bool> or <bool>", "<bool> ? <bool> : <bool>",
			"$rage >= 0.5", "1 < $count", "$count % 2 == 0",
			"Body.HP < 2", "Body.HP >= 1.25", "0.1 < Body.HP", "Body.HP != 1", "Body.Senses[1] <= 2.5",
			"Body.Level > 2.5", "Body.Level <= 1", "Body.Level == 3", "Body.Rank < 200", "Body.Rank != -1",
		},
	},
	"int": {
		[]string{"$count", "1", "0", "3", "$tide"},
		[]string{"Body.Level", "Body.Rank", "$prey.Body.Level"},
		[]string{
			"<int> + <int>", "<int> - <int>", "<int> * <int>", "<int> % <int>", "-<int>", "abs(<int>)",
			"min(<int>, <int>)", "max(<int>, <int>)", "clamp(<int>, -1, 4)", "<bool> ? <int> : <int>",
		},
	},
	"float": {
		[]string{"$rage", "0.5", "2.0", "$home.X", "$aim.Z"},
		[]string{"Body.HP", "Body.Senses[2]", "Body.Pos.Y", "$prey.Body.HP"},
		[]string{
			"<float> + <int>", "<float> - <float>", "<int> * <float>", "<float> / <float>", "<int> / <int>",
			"<float> % <float>", "-<float>", "abs(<float>)", "min(<float>, <int>)", "max(<float>, <float>)",
			"clamp(<float>, <int>, <float>)", "distance(<vec2>, <vec2>)", "distance(<vec3>, <vec3>)",
			"<duration> / <duration>", "<bool> ? <int> : <float>",
		},
	},
	"duration": {
		[]string{"$pause", "100ms", "1s"},
		nil,
		[]string{
			"<duration> + <duration>", "<duration> - <duration>", "<duration> * <int>", "<float> * <duration>",
			"<duration> / <int>", "<duration> / <float>", "<duration> % <duration>", "min(<duration>, 2s)",
		},
	},
	"entity": {[]string{"$prey", "self()", "nil"}, []string{"Body.Friend"}, []string{"<bool> ? <entity> : <entity>"}},
	"symbol": {[]string{"$mood", `"calm"`, `"wild"`}, nil, []string{"<bool> ? <symbol> : <symbol>"}},
	"vec2": {
		[]string{"$home", "[1, 2]"},
		[]string{"Body.Pos", "$prey.Body.Pos"},
		[]string{"[<float>, <int>]", "<vec2> + <vec2>", "<vec2> * <float>", "<int> * <vec2>", "-<vec2>"},
	},
	"vec3": {
		[]string{"$aim", "[0, 0.5, 1]"},
		[]string{"Body.Senses"},
		[]string{"[<int>, <float>, <float>]", "<vec3> - <vec3>", "<vec3> / <float>", "<bool> ? <vec3> : <vec3>"},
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
