package workbench_test

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/workbench"
	"github.com/thicket/thicket/workbench/internal/editor"
)

const sentry = `# Keeps watch.
root:
  selector:
    - cooldown: 4s # tuned
      do: {action: Shoot}
    - action: Patrol
`

type listing struct {
	Files  []editor.File
	Leaves []editor.Leaf
}

func TestSaveChangesOneLineAndKeepsTheFilesMode(t *testing.T) {
	dir := folderWith(t, map[string]string{"sentry.bt.yaml": sentry})
	require.NoError(t, os.Chmod(filepath.Join(dir, "sentry.bt.yaml"), 0o600))
	b := open(t, workbench.Config{Dir: dir})
	file := b.openFile("sentry.bt.yaml")

	for _, duration := range []string{"5s", "6s"} {
		file.Documents[0].Root.Children[0].Fields[0].Text = duration
		file.Revision = decode[struct{ Revision string }](t, b.try("save", draft(file))).Revision
		assert.Equal(t, strings.Replace(sentry, "4s", duration, 1), contents(t, dir, "sentry.bt.yaml"))
	}
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, entries, 1)
	if info, err := entries[0].Info(); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode())
	}
}

func TestSaveLeavesAFileThatChanged(t *testing.T) {
	dir := folderWith(t, map[string]string{"sentry.bt.yaml": sentry})
	b := open(t, workbench.Config{Dir: dir})
	file := b.openFile("sentry.bt.yaml")
	theirs := strings.Replace(sentry, "4s", "9s", 1)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "sentry.bt.yaml"), []byte(theirs), 0o666))

	for _, attempt := range []editor.Opened{file, newFile(t, "sentry.bt.yaml", sentry)} {
		assert.Equal(t, http.StatusConflict, b.try("save", draft(attempt)).Code)
		assert.Equal(t, theirs, contents(t, dir, "sentry.bt.yaml"))
	}
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestSaveWritesThroughALinkInTheFolder(t *testing.T) {
	dir := folderWith(t, map[string]string{"real/sentry.txt": sentry})
	symlink(t, filepath.Join("real", "sentry.txt"), filepath.Join(dir, "sentry.bt.yaml"))
	b := open(t, workbench.Config{Dir: dir})
	file := b.openFile("sentry.bt.yaml")
	file.Documents[0].Root.Children[0].Fields[0].Text = "5s"
	require.Equal(t, http.StatusOK, b.try("save", draft(file)).Code)
	assert.Contains(t, contents(t, dir, "real/sentry.txt"), "5s")
}

func TestProblemsLandOnTheirNodes(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"sentry.bt.yaml": sentry,
		"leaves.json":    `{"version": 1, "leaves": [{"name": "Shoot", "kind": "action"}, {"name": "Patrol", "kind": "intent"}]}`,
	})
	b := open(t, workbench.Config{Dir: dir, Leaves: filepath.Join(dir, "leaves.json")})
	assert.Equal(t, []editor.Leaf{{Name: "Patrol", Kind: "action"}, {Name: "Shoot", Kind: "action"}},
		decode[listing](t, b.try("workspace", nil)).Leaves)

	for text, c := range map[string]struct {
		child   int
		message string
	}{"4": {0, "needs a unit"}, "Patrl": {1, `"Patrol"`}} {
		file := b.openFile("sentry.bt.yaml")
		node := file.Documents[0].Root.Children[c.child]
		node.Fields[0].Text = text
		problems := decode[editor.Checked](t, b.try("check", draft(file))).Problems
		require.Len(t, problems, 1)
		assert.Equal(t, node.ID, problems[0].Node)
		assert.Contains(t, problems[0].Message, c.message)
	}
}

func TestSubtreesComeFromTheFolderWhateverElseIsBroken(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"boss.bt.yaml":      "root: {subtree: middle}\n",
		"lib/middle.bt.yml": "root: {subtree: sentry}\n",
		"sentry.bt.yaml":    sentry,
		"broken.bt.yaml":    "root: [unclosed\n",
		"settings.yaml":     "volume: 3\n",
	})
	b := open(t, workbench.Config{Dir: dir})
	var paths []string
	for _, f := range decode[listing](t, b.try("workspace", nil)).Files {
		paths = append(paths, f.Path)
	}
	assert.Equal(t, []string{"boss.bt.yaml", "broken.bt.yaml", "lib/middle.bt.yml", "sentry.bt.yaml"}, paths)

	checked := decode[editor.Checked](t, b.try("check", draft(b.openFile("boss.bt.yaml"))))
	assert.Empty(t, checked.Problems)
	want, err := load.Bytes("sentry.bt.yaml", []byte(sentry))
	require.NoError(t, err)
	assert.Equal(t, want.Named("sentry").Hash().String(), checked.Hashes["boss"])

	broken := b.openFile("broken.bt.yaml")
	assert.Equal(t, "root: [unclosed\n", broken.Text)
	assert.Contains(t, broken.Unreadable, "line")
}

func TestAnImportedFileIsSavedAsNative(t *testing.T) {
	const xml = `<root BTCPP_format="4"><BehaviorTree ID="Door">
		<Fallback><Condition ID="IsOpen"/><Action ID="Open" speed="2"/></Fallback>
	</BehaviorTree></root>`
	dir := folderWith(t, map[string]string{"door.xml": xml})
	b := open(t, workbench.Config{Dir: dir})
	require.Equal(t, http.StatusOK, b.try("save", draft(b.openFile("door.xml"))).Code)

	assert.Equal(t, xml, contents(t, dir, "door.xml"))
	want, err := load.Files(filepath.Join(dir, "door.xml"))
	require.NoError(t, err)
	checked := decode[editor.Checked](t, b.try("check", draft(b.openFile("door.bt.yaml"))))
	assert.Equal(t, want.Named("Door").Hash().String(), checked.Hashes["Door"])
	assert.Equal(t, http.StatusConflict, b.try("save", draft(b.openFile("door.xml"))).Code)
}

func TestOddEncodingsOpen(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(sentry, ""), "\x00") + "\x00"
	b := open(t, workbench.Config{Dir: folderWith(t, map[string]string{
		"wide.bt.yaml": utf16, "mac.bt.yaml": strings.ReplaceAll(sentry, "\n", "\r"),
	})})
	assert.Equal(t, sentry, b.openFile("wide.bt.yaml").Text)
	assert.Equal(t, sentry, b.openFile("mac.bt.yaml").Text)
}
