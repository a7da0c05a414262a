package document

import (
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thicket/thicket/internal/lang/kinds"
)

// Each comment starts with the label of its node.
const labelled = `root:
  name: top # top 1
  selector: # top 2
    # a 1
    - name: a
      # a 2
      on_signal: noise # a 3
      # a 4
      within: 2s # a 5
      do:
        name: b
        action: Look # b 1
        with: # b 2
          # b 3
          at: $spot # b 4
          far: true # b 5

    - name: c
      custom: Vote # c 1
      # c 2
      children: # c 3
        - {name: d, wait: 1s} # d 1
        - {name: d2, wait: 1s} # d2 1
    - name: e
      wait: # e 1
        - 1s # e 2
        - 2s # e 3
    - name: f
      sequence: [{name: g, action: Go}] # f 1
    - name: h
      guard: {name: i, check: $ok} # i 1
      do: {name: j, action: Run} # j 1
    - name: k
      switch: $mood # k 1
      cases: # k 2
        - name: l
          case: calm # l 1
          action: Rest
`

func TestNoEditDropsACommentOfANodeThatRemains(t *testing.T) {
	seeded(t)
	comments := regexp.MustCompile(`# (\w+) \d`).FindAllStringSubmatch(labelled, -1)
	rapid.Check(t, func(t *rapid.T) {
		docs := read(t, labelled)
		root := docs[0].Root
		for range rapid.IntRange(1, 8).Draw(t, "edits") {
			edit(t, root)
		}
		text := write(t, labelled, docs)
		require.Equal(t, outline(root), outline(read(t, text)[0].Root), text)
		for _, comment := range comments {
			isLabel := func(f Field) bool { return f.Key == labelKey && f.Text == comment[1] }
			if slices.ContainsFunc(flatten(root), func(n *Node) bool { return slices.ContainsFunc(n.Fields, isLabel) }) {
				require.Len(t, regexp.MustCompile(comment[0]).FindAllString(text, -1), 1, "%s in\n%s", comment[0], text)
			}
		}
	})
}

func edit(t *rapid.T, root *Node) {
	n := rapid.SampledFrom(flatten(root)).Draw(t, "node")
	switch rapid.SampledFrom([]string{"field", "field", "kind", "delete", "move"}).Draw(t, "edit") {
	case "field":
		n.Fields = editField(t, n.Fields, n.Kind)
	case "kind":
		if n != root {
			changeKind(t, n)
		}
	case "delete":
		if len(n.Children) > 1 {
			n.Children = n.Children[1:]
		}
	case "move":
		if len(n.Children) > 1 {
			moved := n.Children[0]
			moved.Aside, n.Children = false, n.Children[1:]
			root.Children = append(root.Children, moved)
		}
	}
}

// editField removes a field, or types it anew as a form does after it was empty.
func editField(t *rapid.T, fields []Field, kind string) []Field {
	if len(fields) == 0 {
		return fields
	}
	i := rapid.IntRange(0, len(fields)-1).Draw(t, "field")
	switch f := fields[i]; {
	case f.Key == labelKey:
		return fields
	case f.Fields != nil && rapid.Bool().Draw(t, "inner"):
		fields[i].Fields = editField(t, f.Fields, "")
		return fields
	case f.Key == kind || rapid.Bool().Draw(t, "typed"):
		return append(slices.Delete(fields, i, i+1), Field{Key: f.Key, Text: "9s"})
	}
	return slices.Delete(fields, i, i+1)
}

func changeKind(t *rapid.T, n *Node) {
	fitting := []string{"sequence", "custom", "switch"}
	if len(n.Children) < 2 {
		fitting = append(fitting, "invert", "retry")
	}
	if len(n.Children) == 0 {
		fitting = append(fitting, "action")
	}
	kind := kinds.Find(rapid.SampledFrom(fitting).Draw(t, "kind"))
	n.Fields = slices.DeleteFunc(n.Fields, func(f Field) bool { return f.Key == n.Kind })
	if n.Kind = kind.Key; roleOf(kind.Shape, "", true) == holdsValue {
		n.Fields = append(n.Fields, Field{Key: kind.Key, Text: "3"})
	}
	for _, child := range n.Children {
		child.Aside = false
	}
}
