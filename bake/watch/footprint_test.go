package watch_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/bake/watch"
	"github.com/thicket/thicket/bake/xnode"
	"github.com/thicket/thicket/blob"
)

// sharedDesk is a desk for a parallel test, which must spell its paths with at.
func sharedDesk(t *testing.T) (d *desk, at func(string) string) {
	t.Parallel()
	root := t.TempDir()
	return &desk{T: t}, func(name string) string { return filepath.Join(root, name) }
}

func (d *desk) link(target, name string) {
	if err := os.Symlink(target, name+".new"); err != nil {
		d.Skip(err)
	}
	require.NoError(d, os.Rename(name+".new", name))
}

func (d *desk) swap(path, with string) {
	require.NoError(d, os.Rename(path, with+".old"))
	require.NoError(d, os.Rename(with, path))
}

func TestThePathLeadsElsewhere(t *testing.T) {
	const tree = "/ai/pack/deep/wolf.bt.yaml"
	for name, swapped := range map[string]string{"parent": "", "folder": "/ai", "subfolder": "/ai/pack", "link": ""} {
		for what, watched := range map[string]string{"folder": "/ai", "file": tree} {
			t.Run(name+" swapped, "+what+" watched", func(t *testing.T) {
				d, at := sharedDesk(t)
				d.write(at("next"+tree), does("Howl"))
				if name == "link" {
					d.write(at("first"+tree), does("Idle"))
					d.link("first", at("hop"))
					d.link("hop", at("game"))
				} else {
					d.write(at("game"+tree), does("Idle"))
				}
				d.watch(at("game" + watched))
				if name == "link" {
					d.link("next", at("hop"))
				} else {
					d.swap(at("game"+swapped), at("next"+swapped))
				}
				d.awaitTree("wolf", "Howl")

				// Only a watch on the new folder can notice a save that keeps size and time.
				before, err := os.Stat(at("game" + tree))
				require.NoError(t, err)
				d.write(at("game"+tree), does("Hunt"))
				require.NoError(t, os.Chtimes(at("game"+tree), time.Time{}, before.ModTime()))
				d.awaitTree("wolf", "Hunt")
			})
		}
	}
}

func TestALinkGainsItsTarget(t *testing.T) {
	d, at := sharedDesk(t)
	d.link("assets/real.yaml", at("wolf.bt.yaml"))
	d.watch(at("wolf.bt.yaml"))
	d.awaitError()
	d.write(at("assets/real.yaml"), does("Howl"))
	d.awaitTree("wolf", "Howl")
}

const (
	guid  = "0123456789abcdef0123456789abcdef"
	graph = `%YAML 1.1
--- !u!114 &11400000
MonoBehaviour:
  m_Name: wolf
  nodes:
  - {fileID: 1}
--- !u!114 &1
MonoBehaviour:
  m_Script: {fileID: 11500000, guid: ` + guid + `, type: 3}
  m_Name: Unnamed
  ports: {values: []}
`
)

func TestMetaFilesAreFollowed(t *testing.T) {
	d, at := sharedDesk(t)
	d.write(at("Assets/Trees/wolf.asset"), graph)
	d.watch(at("Assets/Trees"))
	d.awaitTree("wolf", "Unnamed")
	d.write(at("Assets/Scripts/Howl.cs.meta"), "guid: "+guid)
	d.awaitTree("wolf", "Howl")
	require.NoError(t, os.Rename(at("Assets/Scripts/Howl.cs.meta"), at("Assets/Scripts/Hunt.cs.meta")))
	d.awaitTree("wolf", "Hunt")
	d.write(at("Assets/Scripts/Hunt.cs.meta"), "guid: "+strings.Repeat("f", 32)+"\n")
	d.awaitTree("wolf", "Unnamed")
}

func TestAMappingIsFollowed(t *testing.T) {
	const asAction, asCondition = "classes: {Unnamed: action}", "classes: {Unnamed: condition}"
	for name, open := range map[string]func(path string) (*bake.Source, error){
		"opened": func(path string) (*bake.Source, error) {
			return bake.OpenSource(os.DirFS(filepath.Dir(path)), filepath.Base(path))
		},
		"read": func(path string) (*bake.Source, error) { return bake.NewSource(path, []byte(asAction)) },
	} {
		t.Run(name, func(t *testing.T) {
			d, at := sharedDesk(t)
			d.write(at("Assets/wolf.asset"), graph)
			d.write(at("mapping.yaml"), asAction)
			src, err := open(at("mapping.yaml"))
			require.NoError(t, err)
			d.watchMapped(src, at("Assets"))
			d.awaitKind(blob.KindAction)

			d.write(at("mapping.yaml"), "clases: {}")
			d.await("the cause", func(r *load.Result) bool {
				return r.Store == nil && strings.Contains(r.Problems.Error(), `mapping.yaml:1:1: unknown key "clases"`)
			})
			d.write(at("mapping.yaml"), asCondition)
			d.awaitKind(blob.KindCondition)
		})
	}
	t.Run("in memory", func(t *testing.T) {
		d, at := sharedDesk(t)
		d.write(at("Assets/wolf.asset"), graph)
		d.write(at("mapping.yaml"), asAction)
		d.watchMapped(&bake.Source{Name: at("mapping.yaml"), Text: []byte(asCondition)}, at("Assets"))
		d.awaitKind(blob.KindCondition)
	})
}

func (d *desk) watchMapped(mapping *bake.Source, path string) {
	format, err := xnode.ReadMapping(mapping)
	require.NoError(d, err)
	d.watcher, err = watch.New(load.Loader{Formats: []bake.Format{format}}, path)
	require.NoError(d, err)
	d.Cleanup(func() { assert.NoError(d, d.watcher.Close()) })
}

func (d *desk) awaitKind(kind blob.Kind) {
	d.Helper()
	d.await(kind.String(), func(r *load.Result) bool { return r.Store != nil && r.Store.Named("wolf").Node(0).Type == kind })
}
