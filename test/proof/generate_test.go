package proof

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

var (
	troupes     = flag.Int("troupes", 2, "how many sets of random trees to compile")
	firstTroupe = flag.Int("first-troupe", 0, "the seed of the first of those")
	keepIn      = flag.String("keep-in", "", "build the compiled trees in this `folder`, and leave it there")
)

const module = "github.com/thicket/thicket"

// generated is set only in the game that the test below makes.
var generated struct {
	trees    *blob.Store
	register func(*bt.Leaves, *game) bt.Intent[Ask]
}

// TestGeneratedTicks makes a game of this package and some random trees, and runs again in that.
func TestGeneratedTicks(t *testing.T) {
	if generated.trees != nil {
		compareCompiled(t, generated.trees, generated.register, *firstTroupe, *troupes)
		return
	}
	if testing.Short() {
		t.Skip("it builds programs")
	}
	dir := *keepIn
	if dir == "" {
		dir = t.TempDir()
	}
	for name, text := range gameFiles(t) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	goFlags := os.Getenv("GOFLAGS")
	run := func(args ...string) {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
		if ecs.OnArk {
			cmd.Env = append(cmd.Env, "GOFLAGS="+goFlags+" -tags=ark")
		}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "go %s:\n%s", args[0], out)
	}
	run("run", module+"/cmd/thicket", "generate", "trees", "--leaves", "by-hand.json")
	run("vet", ".")
	run("test", "-vet=off", "-failfast", ".", fmt.Sprint("-troupes=", *troupes), fmt.Sprint("-first-troupe=", *firstTroupe))
}

// gameFiles returns a module whose path lets it import the internal packages.
func gameFiles(t *testing.T) map[string]string {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(data)
	}
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	var byHand bytes.Buffer
	require.NoError(t, newWorld(t, trial{}, options{}).leaves.WriteList(&byHand))
	files := map[string]string{
		"go.mod": strings.Replace(read(root+"/go.mod"), module, module+"/test/proof/game", 1) +
			fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", module, root),
		"go.sum": read(root + "/go.sum"), "by-hand.json": byHand.String(), "trees/body.bt.yaml": machineSource,
		"main_test.go": mainSource,
	}
	for seed := range *troupes {
		for _, tree := range growTroupe(*firstTroupe + seed).all {
			files["trees/"+tree.baked.Name()+".bt.yaml"] = tree.source
		}
	}
	sources, err := filepath.Glob("*_test.go")
	require.NoError(t, err)
	for _, name := range sources {
		files[strings.TrimSuffix(name, "_test.go")+".go"] = read(name)
	}
	// The generator goes by the real package, both for the ECS and for what a game declares.
	bt := module + "/ecs"
	if ecs.OnArk {
		bt = module + "/ark/ecs"
	}
	for _, name := range []string{"plain.go", "world.go"} {
		files[name] = strings.Replace(files[name], `"`+module+`/test/either/bt"`, `bt "`+bt+`"`, 1)
	}
	return files
}

const mainSource = `package proof

import (
	"testing"

	"` + module + `/test/either/bt"
)

func TestCompiled(t *testing.T) {
	generated.trees = Trees()
	generated.register = func(leaves *bt.Leaves, g *game) bt.Intent[Ask] { return RegisterLeaves(leaves, g).Ask }
	TestGeneratedTicks(t)
}
`
