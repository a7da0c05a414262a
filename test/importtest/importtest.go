// Package importtest has what the tests of the importers share, and the tests
// that concern all of them.
package importtest

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/bake/native"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Files holds the text of each path.
type Files map[string]string

// Load bakes one of the files, which may be a folder.
func (f Files) Load(path string, formats ...bake.Format) *load.Result {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return load.Loader{FS: fsys, Formats: formats}.Load(path)
}

// Main returns the main tree of a result that must hold no error, and must
// convert to YAML without a change.
func Main(t testing.TB, r *load.Result) *blob.Tree {
	t.Helper()
	require.NoError(t, r.Problems.Err())
	RequireConverts(t, r)
	tree := r.Store.Named(r.Main)
	require.NotNil(t, tree, "there is no main tree")
	return tree
}

// RequireConverts checks that the YAML of a result bakes to the same hashes.
func RequireConverts(t testing.TB, r *load.Result) {
	t.Helper()
	if len(r.Store.Trees()) == 0 {
		return
	}
	text, err := r.Convert(native.YAML)
	require.NoError(t, err)
	again, err := load.Bytes("converted.bt.yaml", text)
	require.NoError(t, err, "%s", text)
	for _, tree := range r.Store.Trees() {
		require.NotNil(t, again.Named(tree.Name()), tree.Name())
		require.Equal(t, tree.Hash(), again.Named(tree.Name()).Hash(), tree.Name())
	}
}

// Messages returns the problems of one severity, a line each.
func Messages(r *load.Result, severity bake.Severity) string {
	var lines []string
	for _, p := range r.Problems {
		if p.Severity == severity {
			lines = append(lines, p.Position.String()+": "+p.Message)
		}
	}
	return strings.Join(lines, "\n")
}

// Outline spells a tree on one line, such as "sequence(wait:1s, action:Go{to=$home})".
func Outline(tree *blob.Tree) string { return outline(tree, 0) }

func outline(tree *blob.Tree, i int) string {
	node := tree.Node(i)
	data, text := tree.Data(node.DataID), node.Type.String()
	if data.Name != "" {
		text += ":" + data.Name
	}
	for _, value := range []blob.Expr{data.Value, data.Upper} {
		if value.Op != blob.OpNone {
			text += ":" + syntax.Format(value)
		}
	}
	var args, children []string
	for _, arg := range data.Args {
		args = append(args, arg.Name+"="+syntax.Format(arg.Value))
	}
	if data.SameTick {
		args = append(args, "same_tick")
	}
	if node.Weight != 1 {
		args = append(args, fmt.Sprint("weight=", node.Weight))
	}
	for _, child := range tree.Children(i) {
		children = append(children, outline(tree, child))
	}
	if args != nil {
		text += "{" + strings.Join(args, " ") + "}"
	}
	if children != nil {
		text += "(" + strings.Join(children, ", ") + ")"
	}
	return text
}
