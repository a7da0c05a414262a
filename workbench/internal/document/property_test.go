package document

import (
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func seeded(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		require.NoError(t, seed.Value.Set("1"))
	}
}

func flatten(n *Node) []*Node {
	all := []*Node{n}
	for _, child := range n.Children {
		all = append(all, flatten(child)...)
	}
	return all
}

// outline spells a tree without its origins.
func outline(n *Node) string {
	var parts []string
	for _, f := range n.Fields {
		parts = append(parts, f.Key+"="+f.Text)
	}
	slices.Sort(parts)
	for _, child := range n.Children {
		parts = append(parts, outline(child))
	}
	return n.Kind + "(" + strings.Join(parts, " ") + ")"
}

func TestRearrangingKeepsEveryComment(t *testing.T) {
	seeded(t)
	base := pack(t)
	comments := regexp.MustCompile(`#.*`)
	_, otherDocuments, _ := strings.Cut(base, "---")
	rapid.Check(t, func(t *rapid.T) {
		docs := read(t, base)
		for range rapid.IntRange(1, 6).Draw(t, "edits") {
			rearrange(t, docs[0].Root)
		}
		text := write(t, base, docs)
		require.Equal(t, outline(docs[0].Root), outline(read(t, text)[0].Root), text)
		require.ElementsMatch(t, comments.FindAllString(base, -1), comments.FindAllString(text, -1), text)
		require.True(t, strings.HasSuffix(text, otherDocuments), text)
	})
}

func TestRearrangingAnchorsKeepsTheFileWhole(t *testing.T) {
	seeded(t)
	const base = `root:
  sequence:
    # Outer.
    - &outer
      cooldown: &rest 4s # rest
      # Before do.
      do: &inner {action: Maul} # inner
    - selector: [{wait: *rest}, *inner]
    - *inner # again
    # Last.
    - invert: *outer
`
	comments := regexp.MustCompile(`#.*`)
	rapid.Check(t, func(t *rapid.T) {
		docs := read(t, base)
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			rearrange(t, docs[0].Root)
		}
		text := write(t, base, docs)
		require.ElementsMatch(t, comments.FindAllString(base, -1), comments.FindAllString(text, -1), text)
		require.Equal(t, 1, strings.Count(text, "Maul"), text)
	})
}

// rearrange wraps a node, or moves one to the end of a list.
func rearrange(t *rapid.T, root *Node) {
	parents := slices.DeleteFunc(flatten(root), func(n *Node) bool { return len(n.Children) == 0 })
	parent := rapid.SampledFrom(parents).Draw(t, "parent")
	i := rapid.IntRange(0, len(parent.Children)-1).Draw(t, "child")
	child := parent.Children[i]
	aside := child.Aside
	child.Aside = false
	if wrapper := rapid.SampledFrom([]string{"", "", "invert", "sequence"}).Draw(t, "wrapper"); wrapper != "" {
		parent.Children[i] = &Node{Kind: wrapper, Children: []*Node{child}, Aside: aside}
		return
	}
	parent.Children = slices.Delete(parent.Children, i, i+1)
	lists := slices.DeleteFunc(flatten(root), func(n *Node) bool { return !strings.Contains(n.Kind, "se") || n.Kind == "semaphore" })
	list := rapid.SampledFrom(lists).Draw(t, "list")
	list.Children = append(list.Children, child)
}

func TestAnExpressionComesBackAsTyped(t *testing.T) {
	seeded(t)
	base := pack(t)
	rapid.Check(t, func(t *rapid.T) {
		typed := strings.TrimSpace(rapid.StringMatching(`[a$"'!&*|>%@-][a1 :#,"'\\{}\[\]?!é\t-]{0,8}`).Draw(t, "text"))
		docs := read(t, base)
		inFlow, inBlock := at(docs[0], 0, 0), at(docs[0], 2)
		inFlow.Fields[0].Text, inBlock.Fields[0].Text = typed, typed
		text := write(t, base, docs)
		require.Equal(t, outline(docs[0].Root), outline(read(t, text)[0].Root), text)
		require.Contains(t, text, "do: {action: Die}    # plays once\n\n")
	})
}
