package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	arche = "github.com/mlange-42/arche"
	cpu   = "golang.org/x/sys/cpu"
)

var (
	// blobParts are package blob and the tables that it stands on.
	blobParts = []string{"blob", "internal/lang/kinds", "internal/base/catalog", "internal/base/suggest"}
	// runtimeParts are what packages ecs and systems are made of.
	runtimeParts = append(slices.Clone(blobParts), "internal/lang/syntax", "internal/lang/typing", "internal/runtime", "internal/adapter", arche, cpu)
	// bakeParts turn files into trees, and know nothing of the runtime.
	bakeParts = []string{
		"blob", "bake", "internal/lang/kinds", "internal/base/catalog", "internal/base/suggest", "internal/lang/syntax", "internal/lang/textfile",
		"internal/lang/parse", "internal/lang/yamlerr", "github.com/expr-lang/expr", "go.yaml.in/yaml/v4",
	}
)

// layers says what a folder's packages may link beside the standard library and
// each other, directly or not. The deepest folder counts.
var layers = map[string][]string{
	"blob":                    blobParts,
	"bake":                    bakeParts,
	"bake/watch":              append(slices.Clone(bakeParts), "github.com/fsnotify/fsnotify", "golang.org/x/sys"),
	"internal/runtime/engine": append(slices.Clone(blobParts), "internal/lang/syntax", "internal/lang/typing", cpu),
	"ecs":                     runtimeParts,
	"systems":                 append(slices.Clone(runtimeParts), "ecs"),
	// A game that loads baked trees.
	"examples/hello": append(slices.Clone(runtimeParts), "ecs", "systems"),
}

func under(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

func TestImportsFollowTheLayers(t *testing.T) {
	for _, platform := range [][2]string{{"linux", "amd64"}, {"windows", "arm64"}, {"js", "wasm"}} {
		t.Setenv("GOOS", platform[0])
		t.Setenv("GOARCH", platform[1])
		t.Setenv("CGO_ENABLED", "1")
		all, err := list("-deps", module+"/...")
		require.NoError(t, err)

		// go list names a package after all that it imports.
		links, met := map[string][]string{}, map[string]bool{}
		for _, p := range all {
			if p.Standard {
				continue
			}
			// The test cache sees what this process opens, but not what go list does.
			_, err := os.ReadDir(p.Dir)
			require.NoError(t, err)
			path, layer := short(p.ImportPath), ""
			linked := []string{path}
			for _, imported := range p.Imports {
				linked = append(linked, links[short(imported)]...)
			}
			slices.Sort(linked)
			links[path] = slices.Compact(linked)
			for folder := range layers {
				if under(path, folder) && len(folder) > len(layer) {
					layer, met[folder] = folder, true
				}
			}
			assert.Empty(t, p.CgoFiles, "%s uses cgo", path)
			for _, other := range links[path] {
				assert.True(t, layer == "" || under(other, layer) || under(other, layers[layer]...), "%s links %s on %s", path, other, platform)
				assert.True(t, !under(other, "workbench") || under(path, "workbench", "cmd", "examples"), "%s links %s", path, other)
			}
		}
		assert.Len(t, met, len(layers), "a layer has no package")
	}
}
