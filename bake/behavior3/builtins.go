package behavior3

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
)

// builtin describes a node type of behavior3js.
type builtin struct {
	category string
	// kind is the native kind, or the result of a leaf that has a fixed one.
	kind string
	// setting names the type's one property, if it has one.
	setting   string
	otherwise float64
}

var builtins = map[string]builtin{
	"Sequence":           {category: "composite", kind: "reactive_sequence"},
	"Priority":           {category: "composite", kind: "reactive_selector"},
	"MemSequence":        {category: "composite", kind: "sequence"},
	"MemPriority":        {category: "composite", kind: "selector"},
	"Inverter":           {category: "decorator", kind: "invert"},
	"Repeater":           {"decorator", "custom", "maxLoop", -1},
	"RepeatUntilFailure": {"decorator", "repeat", "maxLoop", -1},
	"RepeatUntilSuccess": {"decorator", "retry", "maxLoop", -1},
	"Limiter":            {"decorator", "limit", "maxLoop", 1},
	"MaxTime":            {"decorator", "custom", "maxTime", 0},
	"Wait":               {"action", "wait", "milliseconds", 0},
	"Succeeder":          {category: "action", kind: "success"},
	"Failer":             {category: "action", kind: "failure"},
	"Runner":             {category: "action", kind: "running"},
	"Error":              {category: "action", kind: "failure"},
}

// builtin translates a built-in node. It returns nil if n turns out to be the
// application's own node of that name.
func (r *reader) builtin(b builtin, n *node, children []*bake.Node) *bake.Node {
	if b.category == "action" && len(children) > 0 || b.category == "decorator" && len(children) > 1 {
		r.warn(n.pos, "the built-in %s cannot have %d children, so this one is left for the game to bind", n.name, len(children))
		return nil
	}
	setting, ok := r.setting(b, n)
	if !ok {
		return nil
	}
	switch {
	case n.name == "Wait":
		// It waits for strictly more, on a clock that counts milliseconds.
		return authored.Node("wait", milliseconds(setting)+time.Millisecond)
	case n.name == "Error":
		r.warn(n.pos, "Thicket has no ERROR status, so Error fails, and a Priority above it goes on")
		return authored.Always(b.kind)
	case b.category == "action":
		return authored.Always(b.kind)
	case len(children) > 0 && b.setting == "":
		return authored.Node(b.kind, nil, children...)
	case len(children) > 0:
		return r.decorator(b, n, setting, children[0])
	case b.category == "decorator":
		r.warn(n.pos, "%s has no child; Thicket has no ERROR status, so it fails", n)
	case n.name == "Sequence" || n.name == "MemSequence":
		return authored.Always("success")
	}
	return authored.Always("failure")
}

// setting returns the number that a built-in node is given.
func (r *reader) setting(b builtin, n *node) (number float64, ok bool) {
	given := lookup(n.properties, b.setting)
	others := slices.DeleteFunc(slices.Clone(n.properties), func(p property) bool { return p.name == b.setting })
	if n.name == "Wait" && given.isMissing() && len(others) > 0 {
		r.warn(n.pos, "this Wait has %q and no %q, so it is left for the game to bind", others[0].name, b.setting)
		return 0, false
	}
	number = b.otherwise
	if b.setting != "" && given.String() != "" {
		if number, ok = given.number(); !ok {
			r.warn(n.pos, "%s is %.40s, which is not a number, so this %s is left for the game to bind", b.setting, given.raw(), n.name)
			return 0, false
		}
	}
	for _, p := range others {
		r.warn(n.pos, "%s has no property %q; it is ignored", n.name, p.name)
	}
	return number, true
}

func milliseconds(n float64) time.Duration {
	const century = 100 * 365 * 24 * 60 * 60 * 1000
	return time.Duration(min(max(n, 0), century)) * time.Millisecond
}

func (r *reader) decorator(b builtin, n *node, setting float64, child *bake.Node) *bake.Node {
	var count any = whole(setting)
	endless := setting < 0 || setting >= math.MaxInt32
	switch {
	case n.name == "MaxTime":
		if setting <= 0 {
			r.warn(n.pos, "MaxTime has no maxTime, which Behavior3 refuses; here it fails unless its child finishes at once")
		}
		return authored.Node("custom", "behavior3.MaxTime", child).With("maxTime", milliseconds(setting).Milliseconds())
	case n.name == "Repeater" && endless:
		return authored.Node("repeat", "forever", authored.Node("force_success", nil, child)).Set("same_tick", true)
	case n.name == "Repeater":
		return authored.Node("custom", "behavior3.Repeater", child).With("maxLoop", count)
	case setting == 0 || n.name == "Limiter" && setting < 0:
		r.warn(n.pos, "%s with a maxLoop of %v fails without running its child", n.name, setting)
		return authored.Node("chance", 0, child)
	case n.name == "Limiter":
		return authored.Node("limit", count, child)
	case endless:
		count = "forever"
	}
	return authored.Node(b.kind, count, child).Set("same_tick", true)
}

// editorTitles are the titles that the editor gives built-in nodes, where they differ from the names.
var editorTitles = map[string]string{
	"Repeat <maxLoop>x":           "Repeater",
	"Repeat Until Failure":        "RepeatUntilFailure",
	"Repeat Until Success":        "RepeatUntilSuccess",
	"Limit <maxLoop> Activations": "Limiter",
	"Max <maxTime>ms":             "MaxTime",
	"Wait <milliseconds>ms":       "Wait",
}

// nameInTitle returns the type of a node that was saved without a name.
func nameInTitle(title string) string {
	title = strings.TrimSpace(title)
	return cmp.Or(editorTitles[title], title)
}
