package workbench_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/xnode"
	"github.com/thicket/thicket/workbench"
	"github.com/thicket/thicket/workbench/internal/editor"
)

func changes(all ...object) object { return object{"changes": all} }

func removal(f editor.Opened) object {
	return object{"path": f.SavePath, "revision": f.Revision, "removed": true}
}

func (b browser) problems(all ...object) (said []string) {
	for _, p := range decode[editor.Report](b.t, b.try("project/check", changes(all...))).Problems {
		said = append(said, p.File+": "+p.Message)
	}
	return said
}

func TestProblemsAreThoseOfTheWholeFolderWithItsDrafts(t *testing.T) {
	b := open(t, workbench.Config{Dir: folderWith(t, map[string]string{
		"boss.bt.yaml":   "root: {sequence: [{wait: 1s}, {subtree: chase}]}\n",
		"sentry.bt.yaml": sentry,
	})})
	report := decode[editor.Report](t, b.try("project/check", object{"shown": "sentry.bt.yaml"}))
	require.Len(t, report.Problems, 1)
	assert.Equal(t, []int{0, 0, 1}, report.Problems[0].Path)
	assert.Contains(t, report.Hashes, "sentry")

	chase := draft(newFile(t, "chase.bt.yaml", "params: {foe: {type: entity}}\nroot: {check: alive($foe)}\n"))
	assert.Equal(t, []string{`boss.bt.yaml: the parameter "foe" of chase is not passed, so it is nil`}, b.problems(chase))
	step := draft(b.openFile("boss.bt.yaml"))
	step["tree"], step["others"] = "boss", []object{chase}
	assert.Equal(t, http.StatusOK, b.try("step", step).Code)

	twin, noBoss := draft(newFile(t, "twin.bt.yaml", "name: sentry\n"+sentry)), removal(b.openFile("boss.bt.yaml"))
	assert.Equal(t, []string{`twin.bt.yaml: two trees are named "sentry"; the other is at sentry.bt.yaml:2:1`}, b.problems(twin, noBoss))
}

func TestFilesAreSavedTogetherOrNotAtAll(t *testing.T) {
	dir := folderWith(t, map[string]string{"sentry.bt.yaml": sentry, "gone.bt.yaml": sentry})
	b := open(t, workbench.Config{Dir: dir})
	gone := b.openFile("gone.bt.yaml")
	rename := []object{removal(b.openFile("sentry.bt.yaml")), draft(newFile(t, "lib/guard.bt.yaml", sentry))}
	require.NoError(t, os.Remove(filepath.Join(dir, "gone.bt.yaml")))

	refused := b.try("project/save", changes(append(rename, draft(gone))...))
	assert.Equal(t, http.StatusConflict, refused.Code)
	assert.Contains(t, refused.Body.String(), "gone.bt.yaml was deleted")
	assert.NoDirExists(t, filepath.Join(dir, "lib"))

	require.Equal(t, http.StatusOK, b.try("project/save", changes(rename...)).Code)
	listed := decode[[]editor.Listed](t, b.try("project/list", nil))
	require.Len(t, listed, 1)
	assert.Equal(t, sentry, listed[0].Opened.Text)
	again := b.try("project/list", object{"stamps": object{"lib/guard.bt.yaml": listed[0].Stamp}})
	assert.Nil(t, decode[[]editor.Listed](t, again)[0].Opened)
}

func TestAnImportedFileLeavesIncludedTreesWhereTheyAre(t *testing.T) {
	b := open(t, workbench.Config{Dir: folderWith(t, map[string]string{
		"main.xml": `<root BTCPP_format="4"><include path="lib.xml"/><BehaviorTree ID="Main"><SubTree ID="Lib"/></BehaviorTree></root>`,
		"lib.xml":  `<root BTCPP_format="4"><BehaviorTree ID="Lib"><Action ID="Open"/></BehaviorTree></root>`,
	})})
	imported := b.openFile("main.xml")
	assert.NotContains(t, imported.Text, "Open")
	change := draft(imported)
	change["replaces"] = "main.xml"
	assert.Empty(t, b.problems(change))
}

func TestGraphsOpenWithTheGivenMapping(t *testing.T) {
	const dir, boar = "../testdata/import/unity", "Assets/Trees/Boar.asset"
	src, err := bake.OpenSource(os.DirFS(dir), "mapping.yaml")
	require.NoError(t, err)
	format, err := xnode.ReadMapping(src)
	require.NoError(t, err)
	mapped := open(t, workbench.Config{Dir: dir, Formats: []bake.Format{format}}).openFile(boar)
	assert.Contains(t, mapped.Text, "IsHurt")
	assert.NotContains(t, open(t, workbench.Config{Dir: dir}).try("open", object{"path": boar}).Body.String(), "IsHurt")
}

func TestOnlyATreeFileCanBeRestored(t *testing.T) {
	const xml = `<root BTCPP_format="4"><BehaviorTree ID="Door"><Action ID="Open"/></BehaviorTree></root>`
	dir := folderWith(t, map[string]string{"settings.json": "{}"})
	b := open(t, workbench.Config{Dir: dir})
	restore := func(path, text string) int {
		return b.try("project/save", changes(object{"path": path, "original": []byte(text)})).Code
	}
	for _, file := range [][2]string{{"main.go", xml}, {"other.json", "{}"}, {".hidden/door.xml", xml}, {"settings.json", xml}} {
		assert.NotEqual(t, http.StatusOK, restore(file[0], file[1]), file[0])
	}
	assert.Equal(t, http.StatusOK, restore("door.xml", xml))
	assert.Equal(t, xml, contents(t, dir, "door.xml"))
}

func TestAnImportedTreeHasTheNameThatTheFolderGivesIt(t *testing.T) {
	const xml = `<root BTCPP_format="4"><BehaviorTree ID="MainTree"><Action ID="Open"/></BehaviorTree></root>`
	b := open(t, workbench.Config{Dir: folderWith(t, map[string]string{"door.xml": xml, "gate.xml": xml})})
	assert.Contains(t, b.openFile("gate.xml").Text, "name: gate\n")
}

func TestATreeFindsItsTemplateInTheFolder(t *testing.T) {
	const orc = "name: orc\nlike: melee\nwith: {blows: 2} # the least\n"
	b := open(t, workbench.Config{Dir: folderWith(t, map[string]string{
		"melee.bt.yaml": "params: {blows: 1}\nroot: {repeat: [$blows, 3], do: {action: Hit}}\n",
		"orc.bt.yaml":   orc,
	})})
	step := draft(b.openFile("orc.bt.yaml"))
	step["tree"] = "orc"
	assert.Equal(t, http.StatusOK, b.try("step", step).Code)
	assert.Equal(t, []string{`orc.bt.yaml: unknown tree "melee"`}, b.problems(removal(b.openFile("melee.bt.yaml"))))
}
