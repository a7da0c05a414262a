package behavior3

import (
	"regexp"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/blob"
)

// This file reads what Adobe's fork of the editor adds: parents in lower case,
// calls that stand in a title, and {{templates}}, which become parameters.

var (
	forkComposites = map[string]string{"sequence": "sequence", "select": "selector", "random": "random", "random_weighted": "random"}
	forkDecorators = map[string]string{
		"negate": "invert", "always_fail": "force_failure", "always_succeed": "force_success",
		"repeat_until_fail": "until_fail", "repeat_until_succeed": "retry", "repeat_n": "repeat",
	}
	template = regexp.MustCompile(`\{\{\s*(\w+)\s*\}\}`)
)

// longestSetting is more than a number or a template needs.
const longestSetting = 128

// forkNode translates one of the fork's parents, or returns nil.
func (r *reader) forkNode(t *tree, n *node, children []*bake.Node) *bake.Node {
	kind := forkComposites[n.name]
	if kind == "" && len(children) == 1 {
		kind = forkDecorators[n.name]
	}
	if kind == "" {
		return nil
	}
	r.problems.Addf(bake.Note, t.pos, "assumed that %q is the node of Adobe's fork, which is Thicket's %s", n.name, kind)
	switch n.name {
	case "repeat_until_succeed":
		return authored.Node(kind, "forever", children...)
	case "repeat_n":
		return authored.Node(kind, r.argument(t, lookup(n.properties, "n")), authored.Node("force_success", nil, children...))
	case "random_weighted":
		for i, id := range n.children {
			if child := t.nodes[id]; child != nil {
				children[i] = r.weighted(t, child, children[i])
			}
		}
	}
	return authored.Node(kind, nil, children...)
}

func (r *reader) weighted(t *tree, n *node, out *bake.Node) *bake.Node {
	weight := lookup(n.properties, "weight")
	if name, ok := templateIn(weight); ok {
		r.warn(n.pos, "a weight is fixed at bake, so it takes the tree's own %q whatever a caller passes", name)
		weight = t.defaults[name]
	}
	if weight.isMissing() {
		return out
	}
	if len(weight.raw()) > longestSetting {
		r.errorf(n.pos, "the weight of %s is not a number", n)
		return out
	}
	// The child may have other parents, so the weight goes on a wrapper.
	return authored.Node("sequence", nil, out).Set("weight", r.constant(weight, 0))
}

func templateIn(v value) (name string, ok bool) {
	if len(v.raw()) > longestSetting {
		return "", false
	}
	text := strings.TrimSpace(v.String())
	if match := template.FindStringSubmatch(text); match != nil && match[0] == text {
		return match[1], true
	}
	return "", false
}

// param declares a parameter of t, with the tree's property as its default, and returns a reference to it.
func (r *reader) param(t *tree, name string) string {
	if !t.params[name] {
		t.params[name] = true
		param := bake.Variable{Name: name, Position: t.pos}
		if given := t.defaults[name]; !given.isMissing() {
			switch param.Default = r.constant(given, 0); param.Default.(type) {
			case int64:
				param.Type = blob.TypeInt
			case float64:
				param.Type = blob.TypeFloat
			case bool:
				param.Type = blob.TypeBool
			default:
				param.Type = blob.TypeSymbol
			}
		}
		t.out.Params = append(t.out.Params, param)
	}
	return bake.Var(name)
}

var forkLeaves = map[string]bool{"runner": true, "wait": true, "log": true, "error": true, "succeed_rate": true}

// passCall hands a leaf the call that stands in its title, with the templates that this names.
func (r *reader) passCall(t *tree, n *node, out *bake.Node) {
	end := strings.LastIndexByte(n.title, ')')
	if end < 0 || n.title == n.name || !forkLeaves[n.name] && !strings.ContainsAny(n.name, ".(") {
		return
	}
	passed := map[string]bool{}
	for _, arg := range out.Args {
		passed[arg.Name] = true
	}
	pass := func(name string, value func() any) {
		if !passed[name] {
			passed[name], out.Args = true, append(out.Args, bake.Field{Name: name, Value: value()})
		}
	}
	pass("call", func() any { return bake.Text(n.title[:end+1]) })
	for _, match := range template.FindAllStringSubmatch(n.title[:end], maxFields) {
		pass(match[1], func() any { return r.param(t, match[1]) })
	}
}
