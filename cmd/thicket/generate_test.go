package main

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/generate/source"
)

var updateGenerated = flag.Bool("update-generated", false, "rewrite testdata/"+source.OutputFile+".golden")

const generateGame = "generate trees --leaves by-hand.json --write-leaves leaves.json"

// inModule is inFolder for a module that depends on this checkout.
func inModule(t *testing.T, files map[string]string) {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	files["go.mod"] = strings.Replace(contentOf(t, root+"/go.mod"), source.Module, "example.com/game", 1) +
		fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", source.Module, root)
	files["go.sum"] = contentOf(t, root+"/go.sum")
	t.Setenv("GOWORK", "off")
	inFolder(t, files)
}

// gameFiles returns a game for arche that has every kind of leaf and argument.
func gameFiles(t *testing.T) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS("testdata/game"), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = contentOf(t, "testdata/game/"+path)
		}
		return err
	}))
	return files
}

func onArk(files map[string]string) map[string]string {
	replacer := strings.NewReplacer(
		source.Arche.BT, source.Ark.BT, source.Arche.Systems, source.Ark.Systems, source.Arche.Native, source.Ark.Native,
		"ecs.Relation", "ecs.RelationMarker", "new(ecs.NewWorld())", "ecs.NewWorld()", "w.Add(", "w.Unsafe().Add(", "w.Get(", "w.Unsafe().Get(")
	for name, text := range files {
		files[name] = replacer.Replace(text)
	}
	return files
}

func TestGeneratedGameRuns(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds programs")
	}
	for name, files := range map[string]map[string]string{"arche": gameFiles(t), "ark": onArk(gameFiles(t))} {
		t.Run(name, func(t *testing.T) {
			inModule(t, files)
			goCommand := func(args ...string) string {
				out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
				require.NoError(t, err, "%s", out)
				return string(out)
			}
			require.Equal(t, ran{}, runLine(t, generateGame))
			assert.Equal(t, "equip 2 1.5s "+fmt.Sprintf("%d", []byte("a \"b\" `c`\n%d */"))+` red hey! map[gold:3] 1 0 [1 2]
equip 0 1s [120] blue ho! map[gems:1] 2 7 [9]
chase 1 {1 2.5} 4 1s
chase 2 {1 2.5} 4 1s
stop succeeded 4 2 12
arrived succeeded true {3 4} 3
health 16 ends 2
allocations 0 ends 10
`, goCommand("run", "."))
			goCommand("vet", "-tags", "extra", ".")
			assert.NotRegexp(t, "yaml|expr-lang|x/tools|thicket/bake", goCommand("list", "-deps", "."))

			// Only a run shows what UnmarshalText makes of a default.
			assert.Equal(t, strings.Replace(contentOf(t, "runtime.json"), `"default": "hey!",`+"\n          ", "", 1), contentOf(t, "leaves.json"))
			assert.Equal(t, ran{}, runLine(t, "generate --check trees --leaves runtime.json"), "the game's whole list declares the same")
		})
	}
}

func TestGeneratedFileIsAlwaysTheSame(t *testing.T) {
	golden, err := filepath.Abs("testdata/" + source.OutputFile + ".golden")
	require.NoError(t, err)
	files := gameFiles(t)
	for name, text := range files {
		files[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	files[source.OutputFile] = "<<<<<<< a conflict"
	inModule(t, files)
	t.Setenv("GOFLAGS", "-tags=extra")

	assert.Equal(t, ran{exitFault, "", "thicket_gen.go is stale; run go generate\nleaves.json is missing; run go generate\n"}, runLine(t, generateGame+" --check"))
	assert.Equal(t, files[source.OutputFile], contentOf(t, source.OutputFile))
	assert.NoFileExists(t, "leaves.json")

	require.Equal(t, ran{}, runLine(t, generateGame))
	code := contentOf(t, source.OutputFile)
	if *updateGenerated {
		require.NoError(t, os.WriteFile(golden, []byte(code), 0o644))
	}
	assert.Equal(t, contentOf(t, golden), code, "if the change is right, test with -update-generated")

	require.NoError(t, os.WriteFile(source.OutputFile, []byte(strings.ReplaceAll(code, "\n", "\r\n")), 0o644))
	assert.Equal(t, ran{}, runLine(t, generateGame+" --check"))
	assert.Equal(t, exitUsage, runLine(t, generateGame+" --write-leaves by-hand.json").status)
}
