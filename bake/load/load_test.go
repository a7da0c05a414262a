package load_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
)

func ExampleBytes() {
	trees, err := load.Bytes("wolf.bt.yaml", []byte(`
root:
  selector:
    - action: Hunt
    - wait: 2s
`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(trees.Named("wolf").Len(), "nodes")
	// Output: 3 nodes
}

func folder(files map[string]string) load.Loader {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return load.Loader{FS: fsys}
}

func names(s *blob.Store) (names []string) {
	for _, t := range s.Trees() {
		names = append(names, t.Name())
	}
	return names
}

func TestFolderHoldsTreeFilesOfAnyFormat(t *testing.T) {
	r := folder(map[string]string{
		"ai/wolf.bt.yaml":      "include: [../lib/common.yaml]\nroot: {sequence: [{subtree: common}, {subtree: dog}]}",
		"ai/deep/dog.json":     `{"root": {"action": "Bark"}}`,
		"ai/cat.xml":           `<root BTCPP_format="4"><BehaviorTree ID="cat"><Purr/></BehaviorTree></root>`,
		"ai/package.json":      `{"name": "not a tree"}`,
		"ai/.hidden/x.bt.yaml": "broken",
		"ai/site.yaml":         "root: ./public",
		"ai/old.btb":           "stale",
		"lib/common.yaml":      "root: {action: Rest}",
	}).Load("ai", "ai/wolf.bt.yaml")
	require.NoError(t, r.Problems.Err())
	assert.Equal(t, []string{"cat", "dog", "wolf"}, names(r.Store))
	assert.Equal(t, "lib/common.yaml:1:7", r.Store.Named("wolf").Source(1).Position.String())
	assert.ElementsMatch(t, []string{"ai/cat.xml", "ai/deep/dog.json", "ai/wolf.bt.yaml", "lib/common.yaml"}, r.Read)
}

func TestBadPathsAreReported(t *testing.T) {
	l := folder(map[string]string{
		"a.yaml": "include: [b.yaml]\nroot: {action: A}", "b.yaml": "include: [a.yaml]\nroot: {action: B}",
		"up.yaml": "include: [../x.yaml]\nroot: {action: A}", "none/notes.txt": "", "bad/x.bt.yaml": "", "text.btb": "hello",
		"latin.yaml": "root:\n  action: Caf\xe9", "s.yaml": "include: [none]\nroot: {action: A}",
	})
	for path, want := range map[string]string{
		"a.yaml": `b.yaml:1:11: cannot include "a.yaml": the includes form a cycle: a.yaml -> b.yaml -> a.yaml`, "up.yaml": "leaves the folder",
		"none": "none: no tree files", "bad": "bad/x.bt.yaml:1:1: the file is empty", "gone": "gone: file does not exist",
		"text.btb": "not a .btb file", "latin.yaml": "latin.yaml:2:14: this is not text, or its encoding", "s.yaml": "not a regular file",
	} {
		assert.ErrorContains(t, l.Load(path).Problems.Err(), want)
	}
}

func TestSubtreeThatNeedsItsCallerIsLeftOut(t *testing.T) {
	const helper = "name: helper\nparams: {on: {type: symbol}}\nroot: {sequence: [{wait_for: $on}, {reset: k}]}"
	store, err := load.Bytes("main.bt.yaml", []byte(helper+"\n---\nroot: {limit: 1, key: k, do: {subtree: helper, with: {on: bell}}}"))
	require.NoError(t, err)
	assert.Equal(t, []string{"main"}, names(store))
	main := store.Named("main")
	assert.Equal(t, "bell", main.Data(main.Node(2).DataID).Name)

	_, err = load.Bytes("alone", []byte(helper))
	assert.ErrorContains(t, err, "takes only a constant")
	assert.ErrorContains(t, err, `unknown cooldown or limit key "k"`)
}

func TestBakedTreesServeAsSubtrees(t *testing.T) {
	l := folder(map[string]string{"old.btb": string(readFile(t, golden+".btb")), "new.yaml": "root: {invert: {subtree: everything}}"})
	old, r := l.Load("old.btb"), l.Load("new.yaml", "old.btb")
	require.NoError(t, r.Problems.Err())
	assert.Equal(t, "everything", old.Main)
	assert.Equal(t, "new", r.Main)
	assert.Equal(t, old.Store.Named("everything").Hash(), r.Store.Named("everything").Hash())
	assert.Equal(t, old.Store.Named("everything").Len()+1, r.Store.Named("new").Len())
}

func TestBytesDoNotDependOnPlaceOrOrder(t *testing.T) {
	dir := t.TempDir()
	a, b := filepath.Join(dir, "a.bt.yaml"), filepath.Join(dir, "b.bt.yaml")
	require.NoError(t, os.WriteFile(a, []byte("root: {subtree: b}"), 0o644))
	require.NoError(t, os.WriteFile(b, []byte("root: {action: B}"), 0o644))
	first, err := load.Files(b, a)
	require.NoError(t, err)
	t.Chdir(dir)
	second, err := load.Files(".")
	require.NoError(t, err)
	assert.Equal(t, first.Encode(), second.Encode())
}
