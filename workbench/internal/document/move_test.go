package document

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnAliasAlwaysFindsItsAnchor(t *testing.T) {
	const head = "root:\n  sequence:\n"
	const base = head + "    - &a {wait: 1s}\n    - action: Go\n    - *a # again\n"
	for name, c := range map[string]struct {
		order []int
		want  string
	}{
		"moved above it":     {order: []int{2, 1, 0}, want: "    - &a {wait: 2s}\n    - action: Go\n    - *a # again\n"},
		"the anchor deleted": {order: []int{1, 2, 2}, want: "    - action: Go\n    - &a {wait: 1s}\n    - *a # again\n"},
		"the only one left":  {order: []int{2}, want: "    # again\n    - &a {wait: 1s}\n"},
		"the anchor copied":  {order: []int{0, 0, 2}, want: "    - &a {wait: 2s}\n    - {wait: 2s}\n    - *a # again\n"},
	} {
		docs := read(t, base)
		old := docs[0].Root.Children
		old[0].Fields[0].Text = "2s"
		docs[0].Root.Children = nil
		for _, i := range c.order {
			docs[0].Root.Children = append(docs[0].Root.Children, old[i])
		}
		assert.Equal(t, head+c.want, write(t, base, docs), name)
	}
}

func TestAChildKeepsTheCommentsOfTheParentThatItReplaces(t *testing.T) {
	const base = `root:
  sequence:
    # Above.
    - cooldown: 4s # tuned
      # On do.
      do: {action: Maul} # hard
`
	docs := read(t, base)
	parent := at(docs[0], 0)
	parent.Children[0].Absorbed = []int{parent.Origin}
	docs[0].Root.Children = parent.Children
	assert.Equal(t, "root:\n  sequence:\n    # Above.\n    # tuned\n    # On do.\n    - {action: Maul} # hard\n", write(t, base, docs))
}

func borrow(n *Node) *Node {
	var shift func(fields []Field)
	shift = func(fields []Field) {
		for i := range fields {
			fields[i].Origin += OriginsPerText
			shift(fields[i].Fields)
		}
	}
	for _, inner := range flatten(n) {
		inner.Origin += OriginsPerText
		shift(inner.Fields)
	}
	return n
}

func TestANodeFromAnotherFileBringsItsComments(t *testing.T) {
	const base = "root: {sequence: [{wait: 1s}]}\n"
	docs := read(t, base)
	docs[0].Root.Children = append(docs[0].Root.Children, borrow(at(read(t, pack(t))[0], 1, 1, 1)), borrow(at(read(t, pack(t))[0], 0, 1)))
	written, err := Write(base, docs, pack(t))
	require.NoError(t, err)
	assert.Equal(t, `root:
  sequence:
    - {wait: 1s}
    # Three to a prey.
    - semaphore: biters
      max: 3
      do: {action: Bite}
    - {action: Die}    # plays once
`, written.Text)
}

func TestTheFilesHeadingOutlivesItsFirstTree(t *testing.T) {
	base := pack(t)
	text := write(t, base, slices.Delete(read(t, base), 0, 1))
	assert.Equal(t, "# The pack's brain.\n"+base[strings.Index(base, "---"):], text)
}

func TestTextOfSeveralLinesStaysABlock(t *testing.T) {
	const base = "root:\n  action: Say\n  with:\n    text: | # spoken\n      \"One\"\n\n        # two\n    loud: true\n"
	for added, want := range map[string]string{
		"three\n": strings.Replace(base, "two\n", "two\n      three\n", 1),
		"three":   strings.NewReplacer("two\n", "two\n      three\n", "|", "|-").Replace(base),
	} {
		docs := read(t, base)
		text := &docs[0].Root.Fields[1].Fields[0].Text
		require.Equal(t, "\"One\"\n\n  # two\n", *text)
		*text += added
		assert.Equal(t, want, write(t, base, docs))
	}
}

func TestBlankLinesStayWhereTheyAre(t *testing.T) {
	const head, a, b, c = "root:\n  sequence:\n", "    - action: A\n", "    # On B.\n    - action: B\n", "    - action: C\n"
	const base = head + a + "\n" + b + "\n" + c
	for want, order := range map[string][]int{
		b + "\n" + a + "\n" + c:            {1, 0, 2},
		c + "\n" + a + "\n" + b:            {2, 0, 1},
		b + "\n" + c:                       {1, 2},
		a + "\n" + a + "\n" + b + "\n" + c: {0, 0, 1, 2},
	} {
		docs := read(t, base)
		old := docs[0].Root.Children
		docs[0].Root.Children = nil
		for _, i := range order {
			docs[0].Root.Children = append(docs[0].Root.Children, old[i])
		}
		assert.Equal(t, head+want, write(t, base, docs))
	}
}
