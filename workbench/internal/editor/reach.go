package editor

import (
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/behavior3"
	"github.com/thicket/thicket/bake/btcpp"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/bake/native"
	"github.com/thicket/thicket/bake/xnode"
)

var builtIn = []bake.Format{xnode.Format{}, btcpp.Format{}, behavior3.Format{}, native.Format{}}

// isTreeFile keeps the folder's other files out of reach.
func (e *Editor) isTreeFile(file string) bool {
	listed := func(f File) bool { return f.Path == file }
	return isNative(file) && isNamedAsTree(file) && e.holdsTrees(file) ||
		slices.ContainsFunc(e.known(), listed) || slices.ContainsFunc(e.Files(), listed)
}

// holdsTrees looks at the file itself, since a link or an include may lead to any.
func (e *Editor) holdsTrees(file string) bool {
	target, err := e.folder.Resolve(file)
	if err != nil {
		return false
	}
	if isNamedAsTree(target) {
		return true
	}
	src, err := bake.OpenSource(e.folder.FS(), file)
	return err == nil && slices.ContainsFunc(slices.Concat(e.formats, builtIn), func(f bake.Format) bool { return f.Detect(src.Text) })
}

// wouldList reports whether a bake of the folder would take a new file for a tree file.
func (e *Editor) wouldList(file string, data []byte) bool {
	if target, err := e.folder.Resolve(file); err != nil || target != file {
		return false
	}
	alone := load.Loader{FS: fstest.MapFS{file: {Data: data}}, Formats: e.formats}
	return slices.Contains(alone.Load(".").Read, file)
}

func isNamedAsTree(file string) bool {
	return strings.HasSuffix(strings.TrimSuffix(file, path.Ext(file)), ".bt")
}
