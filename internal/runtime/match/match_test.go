package match_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/match"
)

func baked(t *testing.T, root, rest string) *blob.Tree {
	t.Helper()
	store, err := load.Bytes("main.bt.yaml", []byte("name: main\nroot: "+root+"\n"+rest))
	require.NoError(t, err)
	return store.Named("main")
}

// spelled lists each old node's new index: "-" for none, and with a "~" if the way to it has changed.
func spelled(m *match.Result) string {
	var words []string
	for old, index := range m.Nodes {
		switch {
		case index == blob.None:
			words = append(words, "-")
		case m.Rooted[old]:
			words = append(words, fmt.Sprint(index))
		default:
			words = append(words, fmt.Sprint("~", index))
		}
	}
	return strings.Join(words, " ")
}

// expand spells out the tests' shorthand for leaves.
var expand = strings.NewReplacer(
	"A", "{action: A}", "B", "{action: B}", "C", "{action: C}", "D", "{action: D}",
	"W1", "{wait: 1s}", "W2", "{wait: 2s}", "W3", "{wait: 3s}",
	"seq[", "{sequence: [", "]q", "]}",
).Replace

const subtrees = `---
name: post
root: {sequence: [{name: walk, action: A}, {selector: [{name: rest, wait: 1s}, {action: B}]}]}
`

func TestEdits(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"nothing":                       {"seq[A, W1, W1]q", "seq[A, W1, W1]q", "0 1 2 3"},
		"a leaf is tuned":               {"seq[A, W1]q", "seq[A, W2]q", "0 1 2"},
		"an ancestor is tuned":          {"{timeout: 1s, do: seq[A, W1]q}", "{timeout: 2s, do: seq[A, W1]q}", "0 1 2 3"},
		"a range is given":              {"{repeat: 2, do: A}", "{repeat: [2, 4], do: A}", "0 1"},
		"told apart by what they count": {"seq[{limit: 1, count: starts, do: A}, {limit: 1, do: A}]q", "seq[{limit: 1, do: A}]q", "0 - - 1 2"},
		"tuned to equal a sibling":      {"seq[W1, W2]q", "seq[W2, W2]q", "0 1 2"},
		"tuned to a sibling's past":     {"seq[W1, A, W2]q", "seq[W2, A, W3]q", "0 1 2 3"},
		"tuned across branches":         {"seq[seq[A, W1]q, seq[B, W2]q]q", "seq[seq[A, W2]q, seq[B, W3]q]q", "0 1 2 3 4 5 6"},
		"an equal sibling is added":     {"seq[A, W1, B, W1]q", "seq[W1, A, W1, B, W1, C]q", "0 2 3 4 5"},
		"a similar sibling is added":    {"seq[W1]q", "seq[W2, W1, W3]q", "0 2"},
		"a similar branch is added":     {"seq[seq[A, B, W1]q]q", "seq[seq[A, C, W3]q, seq[A, B, W2]q]q", "0 5 6 7 8"},
		"a branch grows":                {"seq[seq[A]q]q", "seq[seq[B]q, seq[A, C, D, W1, W2]q]q", "0 3 4"},
		"a sibling is removed":          {"seq[W1, A, W1, B]q", "seq[A, W1, B]q", "0 - 1 2 3"},
		"one wait goes, one comes":      {"seq[W1, A, B]q", "seq[A, B, W2]q", "0 - 1 2"},
		"leaves swap":                   {"seq[W1, A, W2]q", "seq[W2, A, W1]q", "0 3 2 1"},
		"branches swap, one tuned":      {"seq[seq[A, W1]q, C, seq[B, W2]q]q", "seq[seq[B, W3]q, C, seq[A, W1]q]q", "0 5 6 7 4 1 2 3"},
		"wrapped":                       {"seq[A, W1, W1]q", "seq[A, {invert: W1}, W1]q", "0 1 ~3 4"},
		"wrapped twice":                 {"seq[A, W1]q", "seq[{invert: {force_success: A}}, W1]q", "0 ~3 4"},
		"wrapped and tuned":             {"seq[seq[A, B, W1]q]q", "seq[{invert: seq[A, B, W2]q}]q", "0 ~2 ~3 ~4 ~5"},
		"wrapped in its own kind":       {"{timeout: 1s, do: A}", "{timeout: 2s, do: {timeout: 1s, do: A}}", "~1 ~2"},
		"wrapped beside a newcomer":     {"seq[seq[A]q]q", "seq[{invert: seq[A]q}, seq[B]q]q", "0 ~2 ~3"},
		"unwrapped":                     {"seq[{invert: A}, B]q", "seq[A, B]q", "0 - ~1 2"},
		"siblings are grouped":          {"seq[A, B, C]q", "seq[A, {selector: [B, C]}]q", "0 1 ~3 ~4"},
		"a parent changes its kind":     {"seq[A, B, W1]q", "{reactive_sequence: [A, B, W2]}", "- ~1 ~2 ~3"},
		"moved to another parent":       {"seq[seq[A, B]q, seq[C]q]q", "seq[seq[A]q, seq[C, B]q]q", "0 1 2 ~5 3 4"},
		"a leaf is renamed":             {"seq[A, B]q", "seq[C, B]q", "0 - 2"},
		"parameters tell leaves apart": {
			"seq[{action: Go, with: {to: a, speed: 1}}]q",
			"seq[{action: Go, with: {to: b, speed: 2}}, {action: Go, with: {to: a, speed: 2}}]q", "0 2",
		},
		"weights tell twins apart": {
			"{random: [{weight: 1, wait: 1s}, {weight: 2, wait: 1s}]}", "{random: [{weight: 2, wait: 1s}]}", "0 - 1",
		},
		"scores tell twins apart": {
			"{utility: [{score: 1, wait: 1s}, {score: 2, wait: 1s}]}", "{utility: [{score: 2, wait: 1s}]}", "0 - 1",
		},
		"cases tell twins apart": {
			"{switch: Gear.Kind, cases: [{case: 1, wait: 1s}]}", "{switch: Gear.Kind, cases: [{case: 2, wait: 1s}, {case: 1, wait: 1s}]}", "0 2",
		},
		"a label beats content": {"seq[{name: x, wait: 1s}, {name: y, wait: 2s}]q", "seq[{name: y, wait: 1s}, {name: x, wait: 2s}]q", "0 2 1"},
		"a label is changed":    {"seq[{name: x, wait: 1s}, A]q", "seq[{name: y, wait: 1s}, A]q", "0 1 2"},
		"a label is added":      {"seq[W1, A]q", "seq[{name: y, wait: 1s}, A]q", "0 1 2"},
		"a labelled node is moved and tuned": {
			"seq[{name: x, wait: 1s}, seq[A]q]q", "seq[W1, seq[A, {name: x, wait: 2s}]q]q", "0 ~4 2 3",
		},
		"a labelled leaf is renamed": {"seq[{name: x, action: Go}]q", "seq[{action: Go}, {name: x, action: Run}]q", "0 -"},
		"a label goes to a wrapper":  {"seq[{name: x, action: Go}]q", "seq[{name: x, invert: {action: Go}}]q", "0 ~2"},
		"a call is put before another": {
			"seq[{name: wall, subtree: post}]q", "seq[{name: yard, subtree: post}, {name: wall, subtree: post}]q", "0 6 7 8 9 10",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := match.Trees(baked(t, expand(c.before), subtrees), baked(t, expand(c.after), subtrees))
			assert.Equal(t, c.want, spelled(m))
		})
	}
}

func TestLabelsCountWithinEachCall(t *testing.T) {
	const root = "{sequence: [{subtree: post}, {subtree: post}]}"
	const moved = "---\nname: post\nroot: {sequence: [{name: rest, wait: 2s}, {name: walk, action: A}, {selector: [{wait: 1s}, {action: B}]}]}"
	m := match.Trees(baked(t, root, subtrees), baked(t, root, moved))
	assert.Equal(t, "0 1 3 4 ~2 6 7 9 10 ~8 12", spelled(m))
}

func variables(before, after *blob.Tree) map[string]string {
	names := map[string]string{}
	for i, index := range match.Trees(before, after).Variables {
		names[before.Variables()[i].Name] = ""
		if index != blob.None {
			names[before.Variables()[i].Name] = after.Variables()[index].Name
		}
	}
	return names
}

// asVersion1 drops the list of calls, which a .btb file of version 1 does not hold.
func asVersion1(t *testing.T, tree *blob.Tree) *blob.Tree {
	spec := blob.TreeSpec{Name: tree.Name(), Variables: tree.Variables()}
	for i := range tree.Len() {
		n := tree.Node(i)
		node := blob.NodeSpec{Type: n.Type, ChildCount: n.ChildCount, Weight: n.Weight, Source: tree.Source(i)}
		if n.DataID != blob.None {
			node.Data = new(tree.Data(n.DataID))
		}
		spec.Nodes = append(spec.Nodes, node)
	}
	old, err := blob.NewTree(spec)
	require.NoError(t, err)
	return old
}

func TestVariables(t *testing.T) {
	const (
		body = "{sequence: [{set: {n: $n + 1}}, {wait: 1s}]}"
		post = "---\nname: post\nvars: {n: 0}\nroot: " + body + "\n"
		rest = post + "---\nname: alias\nroot: {subtree: post}\n---\nname: pair\nroot: {selector: [{subtree: post}, {subtree: post}]}\n"

		wall, yard, plain = "{name: wall, subtree: post}", "{name: yard, subtree: post}", "{subtree: post}"
	)
	seq := func(nodes ...string) string { return expand("seq[" + strings.Join(nodes, ", ") + "]q") }
	type names = map[string]string
	for name, c := range map[string]struct {
		before, after string
		// rests are the other trees before and after, if not the usual ones.
		rests [2]string
		want  names
	}{
		"by name": {
			before: seq("A"), after: seq("B"), rests: [2]string{"vars: {a: 0, b: 0, c: 0}", "vars: {b: 0.5, c: 1, d: 0}"},
			want: names{"a": "", "b": "b", "c": "c"},
		},
		"yard is put before wall":  {before: seq(wall), after: seq(yard, wall), want: names{"post.n": "post#2.n"}},
		"yard and wall swap":       {before: seq(wall, yard), after: seq(yard, wall), want: names{"post.n": "post#2.n", "post#2.n": "post.n"}},
		"wall is removed":          {before: seq(wall, yard), after: seq(yard), want: names{"post.n": "", "post#2.n": "post.n"}},
		"wall goes and yard comes": {before: seq(wall, "A", "B"), after: seq("A", "B", yard), want: names{"post.n": ""}},
		"wall is renamed":          {before: seq(wall, "A"), after: seq(yard, "A"), want: names{"post.n": "post.n"}},
		"calls have no labels":     {before: seq("A", plain), after: seq(plain, "A", plain), want: names{"post.n": "post#2.n"}},
		"a call is wrapped":        {before: seq("A", plain), after: seq(yard, "A", "{invert: "+plain+"}"), want: names{"post.n": "post#2.n"}},
		"calls are nested": {
			before: seq("{name: east, subtree: pair}"), after: seq("{name: west, subtree: pair}", "{name: east, subtree: pair}"),
			want: names{"post.n": "post#3.n", "post#2.n": "post#4.n"},
		},
		"a call is another's root": {
			before: seq("{subtree: alias}", wall), after: seq(yard, "{subtree: alias}", wall),
			want: names{"post.n": "post#2.n", "post#2.n": "post#3.n"},
		},
		"the subtree is rewritten": {
			before: seq(wall), after: seq(yard, wall), rests: [2]string{post, "---\nname: post\nvars: {n: 0}\nroot: {check: $n > 1}"},
			want: names{"post.n": "post#2.n"},
		},
		"the subtree of calls without labels is rewritten": {
			before: seq(plain, plain), after: seq(plain, plain), rests: [2]string{post, "---\nname: post\nvars: {n: 0}\nroot: {check: $n > 1}"},
			want: names{"post.n": "post.n", "post#2.n": "post#2.n"},
		},
		"the subtree is renamed": {
			before: seq(plain), after: seq("{subtree: watch}"), rests: [2]string{post, strings.Replace(post, "post", "watch", 1)},
			want: names{"post.n": "watch.n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.rests[0] == "" {
				c.rests = [2]string{rest, rest}
			}
			before, after := baked(t, c.before, c.rests[0]), baked(t, c.after, c.rests[1])
			assert.Equal(t, c.want, variables(before, after))
			assert.Equal(t, c.want, variables(asVersion1(t, before), after), "from version 1")
			assert.Equal(t, c.want, variables(asVersion1(t, before), asVersion1(t, after)), "both of version 1")
		})
	}
}
