package main

import (
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	arche = "github.com/mlange-42/arche"
	ark   = "github.com/mlange-42/ark"
	cpu   = "golang.org/x/sys/cpu"
	tools = "golang.org/x/tools"
)

// storeys lists the module's folders from the bottom up. A package imports only
// those of its own folder and of earlier ones. The deepest folder counts.
var storeys = []string{
	"internal/base", "internal/lang/kinds", "blob", "internal/lang", "internal/reference",
	"internal/runtime/match", "internal/runtime/face", "internal/runtime/value", "internal/runtime/eval", "internal/runtime/program",
	"internal/runtime/resolve", "internal/runtime/compile", "internal/runtime/patch", "internal/runtime/command", "internal/runtime/vm",
	"internal/runtime/foreign", "internal/runtime/world", "internal/runtime/bind", "internal/runtime/nav2", "internal/runtime/intent",
	"internal/runtime/body", "internal/runtime/trees", "internal/runtime/savefile", "internal/runtime/sim", "internal/runtime/persist",
	"internal/runtime/debug", "internal/adapter", "internal/script",
	"bake", "internal/generate", "compiled", "ecs", "systems", "treetest", "ark", "workbench", "test", "cmd", "examples", "docs",
}

var (
	// blobParts are package blob and the tables that it stands on.
	blobParts = []string{"blob", "internal/lang/kinds", "internal/base/catalog", "internal/base/suggest", "internal/base/wire"}
	// runtimeParts are what a game links, whatever its ECS.
	runtimeParts = slices.Concat(blobParts, []string{"internal/lang/syntax", "internal/lang/params", "internal/lang/typing", "internal/runtime", cpu})
	archeParts   = slices.Concat(runtimeParts, []string{"internal/adapter/layout", "internal/adapter/arche", arche, "ecs", "systems"})
	arkParts     = slices.Concat(runtimeParts, []string{"internal/adapter/layout", "internal/adapter/ark", ark, "ark/ecs", "ark/systems"})
	// bakeParts turn files into trees, and know nothing of the runtime.
	bakeParts = []string{
		"blob", "bake", "internal/lang/kinds", "internal/base/catalog", "internal/base/suggest", "internal/lang/syntax", "internal/lang/textfile",
		"internal/lang/params", "internal/lang/parse", "internal/lang/yamlerr", "internal/lang/yamledit", "github.com/expr-lang/expr", "go.yaml.in/yaml/v4",
		"internal/base/wire", "github.com/tidwall/jsonc", "golang.org/x/text",
	}
)

// layers says what a folder's packages may link beside the standard library and
// each other, directly or not. The deepest folder counts.
var layers = map[string][]string{
	"blob":                    blobParts,
	"bake":                    bakeParts,
	"bake/watch":              append(slices.Clone(bakeParts), "github.com/fsnotify/fsnotify", "golang.org/x/sys"),
	"internal/runtime":        runtimeParts,
	"internal/adapter/memory": runtimeParts,
	"ecs":                     archeParts,
	"systems":                 archeParts,
	"ark/ecs":                 arkParts,
	"ark/systems":             arkParts,
	// A game with generated trees.
	"examples/hello": append(slices.Clone(archeParts), "compiled"),
}

// ecsOf says which ECS a folder's packages may link, if any. The deepest folder counts.
var ecsOf = map[string]string{
	"internal": "", "internal/adapter/arche": arche, "internal/adapter/ark": ark,
	"workbench": arche, "workbench/ark": ark, "workbench/internal": "",
}

// deepest returns the longest of the folders that holds a path, or "".
func deepest(path string, folders iter.Seq[string]) (found string) {
	for folder := range folders {
		if under(path, folder) && len(folder) > len(found) {
			found = folder
		}
	}
	return found
}

func storeyOf(path string) int { return slices.Index(storeys, deepest(path, slices.Values(storeys))) }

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
			path := short(p.ImportPath)
			linked := []string{path}
			for _, imported := range p.Imports {
				linked = append(linked, links[short(imported)]...)
			}
			slices.Sort(linked)
			links[path] = slices.Compact(linked)
			layer, ecsRule := deepest(path, maps.Keys(layers)), deepest(path, maps.Keys(ecsOf))
			if layer != "" {
				met[layer] = true
			}
			for _, imported := range p.Imports {
				if under(p.ImportPath, module) && under(imported, module) {
					assert.NotEqual(t, -1, storeyOf(short(imported)), "%s has no storey", imported)
					assert.LessOrEqual(t, storeyOf(short(imported)), storeyOf(path), "%s imports %s, which lies above it", path, imported)
				}
			}
			assert.Empty(t, p.CgoFiles, "%s uses cgo", path)
			for _, other := range links[path] {
				assert.True(t, layer == "" || under(other, layer) || under(other, layers[layer]...), "%s links %s on %s", path, other, platform)
				if ecsRule != "" && under(other, arche, ark) {
					assert.True(t, under(other, ecsOf[ecsRule]), "%s links %s", path, other)
				}
				assert.True(t, !under(other, "workbench") || under(path, "workbench", "cmd", "examples"), "%s links %s", path, other)
				assert.True(t, !under(other, tools) || under(path, tools, "internal/generate", "cmd/thicket", "test"), "%s links %s", path, other)
			}
		}
		assert.Len(t, met, len(layers), "a layer has no package")
	}
}
