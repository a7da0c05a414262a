package main

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// suites are the packages whose tests run on both ECSs.
var suites = []string{"systems", "treetest", "test/proof", "test/soak"}

// A suite reaches Ark through a package that offers it under arche's names.
const likeArche = `"` + module + `/test/likearche"`

var suiteWords = strings.NewReplacer(append([]string{
	`"github.com/mlange-42/arche/ecs"`, "ecs " + likeArche,
	`"github.com/mlange-42/arche/ecs/event"`, "event " + likeArche,
	`"github.com/mlange-42/arche/generic"`, "generic " + likeArche,
	`"github.com/mlange-42/arche/listener"`, "listener " + likeArche,
	"bt.NewLeaves(", "likearche.NewLeaves(",
	"systems.NewBehaviorTree(", "likearche.NewBehaviorTree(",
	"systems.Filter(", "likearche.FilterOption(",
	".Listener()", ".Observer()",
	".Generation()", ".Gen()",
}, sharedWords...)...)

var (
	packageClause = regexp.MustCompile(`(?m)^package \w+$`)
	relation      = regexp.MustCompile(`\becs\.Relation\b`)
)

// translateSuite keeps every line's number, so that a failure points at the source.
func translateSuite(text string) string {
	text = relation.ReplaceAllString(suiteWords.Replace(text), "ecs.RelationMarker")
	if !strings.Contains(text, "likearche.") {
		return text
	}
	end := packageClause.FindStringIndex(text)[1]
	text = text[:end] + "; import " + likeArche + text[end:]
	// An import must not lose its last use.
	if strings.Contains(text, `/ark/ecs"`) {
		text += "var _ bt.Status\n"
	}
	if strings.Contains(text, `/ark/systems"`) {
		text += "var _ systems.Option\n"
	}
	return text
}

// onlyForArche reports whether a suite's file is left out on Ark. The examples
// document arche's face.
func onlyForArche(name string) bool {
	return strings.HasSuffix(name, "_arche_test.go") || strings.HasPrefix(name, "example")
}

// goOnArk runs a go command in root, with an overlay that translates the suites.
func goOnArk(root string, out io.Writer, args ...string) error {
	dir, err := os.MkdirTemp("", "thicket-ark")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // the folder is temporary
	overlay, err := writeOverlay(root, dir)
	if err != nil {
		return err
	}
	cmd := exec.Command("go", append([]string{args[0], "-overlay=" + overlay}, args[1:]...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = root, out, out
	return cmd.Run()
}

func writeOverlay(root, dir string) (path string, _ error) {
	replace := map[string]string{}
	for _, suite := range suites {
		files, err := readGoFiles(filepath.Join(root, suite))
		if err != nil {
			return "", err
		}
		for name, text := range files {
			source := filepath.Join(root, suite, name)
			switch {
			case faces[suite] != "" && !strings.HasSuffix(name, "_test.go"):
			case onlyForArche(name):
				replace[source] = ""
			default:
				replace[source] = filepath.Join(dir, filepath.Base(suite)+"_"+name)
				if err := os.WriteFile(replace[source], []byte(translateSuite(text)), 0o600); err != nil {
					return "", err
				}
			}
		}
	}
	data, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, data, 0o600)
}
