package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type ran struct {
	status         int
	stdout, stderr string
}

func runLine(t *testing.T, line string) ran {
	var stdout, stderr strings.Builder
	status := run(t.Context(), strings.Fields(line), &stdout, &stderr)
	return ran{status, stdout.String(), stderr.String()}
}

// inFolder makes a new folder with these files the working directory.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
}

func contentOf(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

const smallTree = "root: {sequence: [{condition: Hungry}, {action: Eat}]}"

func TestWrongUsageGivesStatus2(t *testing.T) {
	inFolder(t, map[string]string{"a.yaml": smallTree})
	for _, line := range []string{
		"", "bkae", "--nope", "bake a.yaml", "bake -o x", "bake a.yaml -o a.yaml", "bake a.yaml -o x --go x", "check", "check --nope a.yaml",
		"inspect a.yaml a.yaml", "inspect --dot --json a.yaml", "convert a.yaml", "convert a.yaml -o a.yaml", "schema extra",
		"help bkae", "completion", "completion tcsh",
	} {
		got := runLine(t, line)
		assert.Equal(t, exitUsage, got.status, line)
		assert.Contains(t, got.stderr, "--help", line)
		assert.Empty(t, got.stdout, line)
	}
	assert.Equal(t, smallTree, contentOf(t, "a.yaml"))
}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	for _, build := range commands {
		name := build().Name()
		assert.Contains(t, runLine(t, name+" --help").stdout, "Examples:\n  thicket "+name)
	}
	for line, want := range map[string]string{
		"--help": "Examples:", "help": "Examples:", "help bake": "thicket bake", "--version": "thicket version ",
		"completion bash": "__start_thicket", "schema": "draft-07",
	} {
		got := runLine(t, line)
		assert.Equal(t, exitOK, got.status, line)
		assert.Contains(t, got.stdout, want)
	}
}

func TestFailedBakeReportsAllAndKeepsTheOutput(t *testing.T) {
	inFolder(t, map[string]string{"good.yaml": smallTree, "bad.yaml": "root:\n  sequence:\n    - wiat: 1s\n    - wait: 2\n", "ai.btb": "old"})
	assert.Equal(t, ran{exitFault, "", `bad.yaml:3:7: unknown kind "wiat" (did you mean "wait"?)
bad.yaml:4:7: wait: the duration 2 needs a unit: write 2s or 2ms
`}, runLine(t, "bake good.yaml bad.yaml -o ai.btb"))
	assert.Equal(t, exitFault, runLine(t, "bake good.yaml -o ai.btb --go no/such/folder.go").status)
	assert.Equal(t, "old", contentOf(t, "ai.btb"))
	left, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, left, 3)

	assert.Equal(t, ran{}, runLine(t, "bake good.yaml -o ai.btb"))
	assert.Equal(t, runLine(t, "inspect good.yaml"), runLine(t, "inspect ai.btb"))
}

func TestCheckFailsOnWarningsOnlyIfStrict(t *testing.T) {
	inFolder(t, map[string]string{"a.yaml": "vars: {n: 0}\n" + smallTree})
	const warning = "a.yaml:1:8: warning: the variable \"n\" is unused in the tree\n"
	assert.Equal(t, ran{exitOK, "", warning}, runLine(t, "check a.yaml"))
	assert.Equal(t, ran{exitFault, "", warning}, runLine(t, "check --strict a.yaml"))
	assert.JSONEq(t, `{"ok": true, "problems": [{"file": "a.yaml", "line": 1, "column": 8, "severity": "warning",
		"message": "the variable \"n\" is unused in the tree"}]}`, runLine(t, "check --json a.yaml").stdout)
}

func TestLeavesFileFailsTheBuild(t *testing.T) {
	inFolder(t, map[string]string{"a.yaml": smallTree, "leaves.json": `{"version": 1, "leaves": [
		{"name": "Hungry", "kind": "condition"}, {"name": "Eats", "kind": "intent"}]}`})
	want := ran{exitFault, "", "a.yaml:1:40: unknown action \"Eat\" (did you mean \"Eats\"?)\n"}
	assert.Equal(t, want, runLine(t, "check --leaves leaves.json a.yaml"))
	assert.Equal(t, want, runLine(t, "bake --leaves leaves.json a.yaml -o ai.btb"))
	assert.NoFileExists(t, "ai.btb")
}

func TestInspectShowsTheFlatArray(t *testing.T) {
	inFolder(t, map[string]string{"a.yaml": smallTree})
	assert.Contains(t, runLine(t, "inspect a.yaml").stdout, `
index  data  child  count  next  weight  node
0      -1    1      2      -1    1       sequence
1      0     -1     0      2     1       ├─ condition Hungry
2      1     -1     0      -1    1       └─ action Eat
`)
	var got struct{ Trees []map[string]json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(runLine(t, "inspect --json a.yaml").stdout), &got))
	assert.Regexp(t, `^"a" "[0-9a-f]{64}"$`, string(got.Trees[0]["name"])+" "+string(got.Trees[0]["hash"]))
	assert.Contains(t, string(got.Trees[0]["nodes"]), `{"type":"condition","dataID":0,"childStart":-1,"childCount":0,"nextSibling":2,"weight":1}`)
	assert.Contains(t, runLine(t, "inspect --tree b a.yaml").stderr, `a.yaml: unknown tree "b"`)
}

func TestHostileNamesStayText(t *testing.T) {
	const hostile = `"]; x -> y\n<b>&amp;\\\u001b*/`
	inFolder(t, map[string]string{"game/game.go": "package hunt", "a.json": `{"name": "\` + hostile + `", "root": {"sequence": [
		{"action": "\` + hostile + `"}, {"action": "go home"}, {"action": "go-home"}, {"action": "추격"}]}}`})
	assert.Contains(t, runLine(t, "inspect --dot a.json").stdout, `n0_1 [label="action \"]; x -&gt; y\\n&lt;b&gt;&amp;amp;\\\\x1b*/"];`)
	assert.Contains(t, runLine(t, "inspect --mermaid a.json").stdout, `n0_1["action #34;#93;#59; x -#62; y#92;n#60;b#62;#38;amp#59;#92;#92;x1b#42;#47;"]`)
	assert.NotContains(t, runLine(t, "inspect a.json").stdout, "\x1b")

	require.Equal(t, ran{}, runLine(t, "bake a.json -o ai.btb --go game/names.go"))
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "game/names.go", nil, 0)
	require.NoError(t, err)
	pkg, err := new(types.Config).Check("", files, []*ast.File{file}, nil)
	require.NoError(t, err)
	assert.Equal(t, "hunt", pkg.Name())
	assert.Equal(t, []string{"LeafGoHome", "LeafGoHome_2", "LeafXYBAmp", "Leaf추격", "TreeXYBAmp"}, pkg.Scope().Names())
	assert.Equal(t, `"\"]; x -> y\n<b>&amp;\\\x1b*/"`, pkg.Scope().Lookup("TreeXYBAmp").(*types.Const).Val().ExactString())
}

func TestConvertedFileStandsAlone(t *testing.T) {
	inFolder(t, map[string]string{
		"kept.yaml":  "include: [lib/b.yaml]\nroot: {subtree: b}",
		"lib/b.yaml": "params: {d: 1s}\nroot: {invert: {subtree: c}}\n---\nname: c\nroot: {action: Theirs}",
		"clash.yaml": "include: [lib/b.yaml]\nroot: {sequence: [{subtree: b}, {subtree: c}]}\n---\nname: c\nroot: {action: Ours}",
	})
	for _, name := range []string{"kept", "clash"} {
		want := runLine(t, "inspect --json --tree "+name+" "+name+".yaml").stdout
		require.NotEmpty(t, want)
		for _, out := range []string{name + ".out.yaml", name + ".out.json"} {
			require.Equal(t, exitOK, runLine(t, "convert "+name+".yaml -o "+out).status)
			assert.NotContains(t, contentOf(t, out), "include")
			assert.Equal(t, want, runLine(t, "inspect --json --tree "+name+" "+out).stdout)
		}
	}
	assert.Contains(t, contentOf(t, "kept.out.yaml"), "subtree: b")
	assert.True(t, json.Valid([]byte(contentOf(t, "kept.out.json"))))
}

func TestInspectShowsTheAdditions(t *testing.T) {
	got := runLine(t, "inspect ../../testdata/golden/additions.btb").stdout + runLine(t, "inspect ../../testdata/golden/claims.btb").stdout
	for _, want := range []string{
		"claim Route.Lanes permit=lane as=$lane max=1", "limit 2 key=heal count=successes", "retry 2 to $most", "guard every=100ms to 300ms",
		"var $found int = 0 (out)", "switch Gear.Weapon reactive", "[case sword, axe]", "action Flee [otherwise]",
		"best Senses.Visible as=$foe where=$foe.Health.HP > 0 by=-distance(Pos, $foe.Pos)", "on_signal noise as=$at within=5s restart",
		"run Needs.Seat.Smart.Tree {found: $loot} bind {pause: Gear.Reload * 2}", "resumable forever key=round", "service every=1s",
	} {
		assert.Contains(t, got, want)
	}
}

func TestCheckVerifiesExpressionsAgainstTheGame(t *testing.T) {
	list, err := os.ReadFile("../../testdata/golden/additions.leaves.json")
	require.NoError(t, err)
	inFolder(t, map[string]string{"leaves.json": string(list), "a.yaml": "vars: {mode: calm}\nroot:\n  check: Helth.HPP < 3 and $mode == pasive\n"})
	assert.Equal(t, exitOK, runLine(t, "check --strict a.yaml").status)
	for _, line := range []string{"check --leaves leaves.json a.yaml", "bake --leaves leaves.json a.yaml -o a.btb"} {
		got := runLine(t, line)
		assert.Equal(t, exitFault, got.status)
		assert.Contains(t, got.stderr, `a.yaml:3:3: the world has no component Helth (did you mean "Health"?)`)
	}
}
