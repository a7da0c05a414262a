package watch_test

import (
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/bake/watch"
)

// desk is a temporary working directory with a watcher on it.
type desk struct {
	*testing.T
	watcher *watch.Watcher
	reads   atomic.Int64
}

func newDesk(t *testing.T) *desk {
	t.Chdir(t.TempDir())
	return &desk{T: t}
}

func (d *desk) watch(paths ...string) {
	var err error
	d.watcher, err = watch.New(load.Loader{Progress: func(string, int, int) { d.reads.Add(1) }}, paths...)
	require.NoError(d, err)
	d.Cleanup(func() { assert.NoError(d, d.watcher.Close()) })
}

func (d *desk) write(name, text string) {
	require.NoError(d, os.MkdirAll(filepath.Dir(name), 0o777))
	require.NoError(d, os.WriteFile(name, []byte(text), 0o666))
}

func does(action string) string { return "root: {action: " + action + "}" }

// await skips results, such as that of a half-written file, until one fits.
func (d *desk) await(what string, fits func(*load.Result) bool) {
	d.Helper()
	require.Eventually(d, func() bool {
		r := d.watcher.Poll()
		return r != nil && fits(r)
	}, 20*time.Second, 2*time.Millisecond, "no bake with %s", what)
}

func (d *desk) awaitTree(name, action string) {
	d.Helper()
	d.await(action, func(r *load.Result) bool {
		if r.Store == nil || r.Store.Named(name) == nil {
			return false
		}
		tree := r.Store.Named(name)
		return tree.Data(tree.Node(0).DataID).Name == action
	})
}

func (d *desk) awaitError() {
	d.Helper()
	d.await("an error", func(r *load.Result) bool { return r.Store == nil && r.Problems.Err() != nil })
}

func TestEveryWayOfSaving(t *testing.T) {
	for name, save := range map[string]func(d *desk, text string){
		"in place": func(d *desk, text string) { d.write("wolf.bt.yaml", text) },
		"renamed over": func(d *desk, text string) {
			d.write(".wolf.tmp", text)
			require.NoError(d, os.Rename(".wolf.tmp", "wolf.bt.yaml"))
		},
		"moved to a backup first": func(d *desk, text string) {
			require.NoError(d, os.Rename("wolf.bt.yaml", "wolf.bt.yaml~"))
			d.write("wolf.bt.yaml", text)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.write("wolf.bt.yaml", does("Idle"))
			d.watch("wolf.bt.yaml")
			require.NotNil(t, d.watcher.Poll().Store.Named("wolf"))
			require.Nil(t, d.watcher.Poll())
			for _, action := range []string{"Howl", "Hunt"} {
				save(d, does(action))
				d.awaitTree("wolf", action)
			}
		})
	}
}

func TestErrorIsReportedThenMended(t *testing.T) {
	d := newDesk(t)
	d.write("wolf.bt.yaml", does("Idle"))
	d.watch("wolf.bt.yaml")
	d.write("wolf.bt.yaml", "root: {wait: 2}")
	d.await("the cause", func(r *load.Result) bool {
		return r.Store == nil && regexp.MustCompile(`^wolf.bt.yaml:1:.*needs a unit`).MatchString(r.Problems.Error())
	})
	d.write("wolf.bt.yaml", does("Idle"))
	d.awaitTree("wolf", "Idle")
}

func TestIncludesAreFollowed(t *testing.T) {
	d := newDesk(t)
	d.write("trees/wolf.bt.yaml", does("Idle"))
	d.watch("trees/wolf.bt.yaml")
	d.write("trees/wolf.bt.yaml", "include: [../common/moves/rest.bt.yaml]\nroot: {subtree: rest}")
	d.awaitError()
	for _, action := range []string{"Doze", "Sleep"} {
		d.write("common/moves/rest.bt.yaml", does(action))
		d.awaitTree("wolf", action)
	}
}

func TestFolderGainsAndLosesTrees(t *testing.T) {
	d := newDesk(t)
	d.write("trees/wolf.bt.yaml", does("Idle"))
	d.write("trees/boar.yaml", "")
	d.watch("trees")
	d.write("trees/boar.yaml", does("Dig"))
	d.awaitTree("boar", "Dig")
	for _, action := range []string{"Fly", "Perch"} {
		d.write("trees/air/birds/crow.bt.yaml", does(action))
		d.awaitTree("crow", action)
	}
	require.NoError(t, os.RemoveAll("trees/air"))
	d.await("no crow", func(r *load.Result) bool { return r.Store != nil && r.Store.Named("crow") == nil })
}

func TestFolderComesAndGoes(t *testing.T) {
	for _, path := range []string{"trees", "trees/wolf.bt.yaml"} {
		t.Run(path, func(t *testing.T) {
			d := newDesk(t)
			d.watch(path)
			for _, action := range []string{"Howl", "Hunt"} {
				d.awaitError()
				d.write("trees/wolf.bt.yaml", does(action))
				d.awaitTree("wolf", action)
				require.NoError(t, os.RemoveAll("trees"))
			}
		})
	}
}

func TestFolderIsSwappedForAnother(t *testing.T) {
	d := newDesk(t)
	d.write("trees/wolf.bt.yaml", does("Idle"))
	d.write("new/wolf.bt.yaml", does("Howl"))
	d.watch("trees")
	require.NoError(t, os.Rename("trees", "old"))
	require.NoError(t, os.Rename("new", "trees"))
	d.awaitTree("wolf", "Howl")
	d.write("trees/wolf.bt.yaml", does("Hunt"))
	d.awaitTree("wolf", "Hunt")
}

func TestLinkedFile(t *testing.T) {
	d := newDesk(t)
	d.write("assets/real.yaml", does("Idle"))
	if err := os.Symlink("assets/real.yaml", "wolf.bt.yaml"); err != nil {
		t.Skip(err)
	}
	d.watch("wolf.bt.yaml")
	d.write("assets/real.yaml", does("Howl"))
	d.awaitTree("wolf", "Howl")
}

func TestNoNewsWithoutAChange(t *testing.T) {
	d := newDesk(t)
	d.write("wolf.bt.yaml", does("Idle"))
	d.write("game.log", "")
	d.watch(".")
	require.NotNil(t, d.watcher.Poll())

	reads := d.reads.Load()
	d.write("game.log", "a line")
	d.write(".wolf.swp", "a draft")
	time.Sleep(400 * time.Millisecond) // long enough for a look at the footprint
	require.Equal(t, reads, d.reads.Load(), "other files cause no bake")

	d.write(".wolf.swp", does("Idle"))
	require.NoError(t, os.Rename(".wolf.swp", "wolf.bt.yaml"))
	require.Eventually(t, func() bool { return d.reads.Load() > reads }, 20*time.Second, 2*time.Millisecond)
	require.NoError(t, d.watcher.Close())
	assert.Nil(t, d.watcher.Poll(), "an equal bake is no news")
	assert.Zero(t, testing.AllocsPerRun(10, func() { d.watcher.Poll() }))
}

func TestNewRefuses(t *testing.T) {
	_, err := watch.New(load.Loader{})
	assert.ErrorContains(t, err, "no path")
	_, err = watch.New(load.Loader{FS: fstest.MapFS{}}, ".")
	assert.ErrorContains(t, err, "operating system's files")
}
