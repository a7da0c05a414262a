package main

import (
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheArkFacesAreUpToDate(t *testing.T) {
	root, err := moduleRoot()
	require.NoError(t, err)
	stale, err := staleFaces(root)
	require.NoError(t, err)
	assert.Empty(t, slices.Sorted(maps.Keys(stale)), "run make generate")
}

func TestStaleFilesAreFound(t *testing.T) {
	root := t.TempDir()
	write := func(path, text string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, path)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(root, path), []byte(text), 0o600))
	}
	for source, twin := range faces {
		write(source+"/own_arche.go", "package p\n")
		write(twin+"/own_ark.go", "package p\n")
	}
	for source, twin := range twinFiles {
		write(source, "package p\n")
		write(twin, generated+source+". DO NOT EDIT.\n\npackage p\n")
	}
	write("ecs/a.go", "package p\n\nimport _ \"github.com/mlange-42/arche/ecs\"\n")
	write("ark/ecs/gone.go", generated+"ecs/gone.go. DO NOT EDIT.\n")
	stale, err := staleFaces(root)
	require.NoError(t, err)
	assert.Equal(t, map[string][]byte{
		filepath.Join(root, "ark/ecs/a.go"):    []byte(generated + "ecs/a.go. DO NOT EDIT.\n\npackage p\n\nimport _ \"github.com/mlange-42/ark/ecs\"\n"),
		filepath.Join(root, "ark/ecs/gone.go"): nil,
	}, stale)

	write("ecs/a.go", "package p\n\nimport _ \"github.com/mlange-42/arche/generic\"\n")
	_, err = staleFaces(root)
	assert.ErrorContains(t, err, "ecs/a.go imports a package of arche that has no twin")
}

func TestTheSuitesPassOnArk(t *testing.T) {
	root, err := moduleRoot()
	require.NoError(t, err)
	args := []string{"test", "-vet=off"}
	if testing.Short() {
		args = append(args, "-short")
	}
	build, _ := debug.ReadBuildInfo()
	for _, setting := range build.Settings {
		if setting.Key == "-race" || setting.Key == "-tags" {
			args = append(args, setting.Key+"="+setting.Value)
		}
	}
	for _, suite := range suites {
		args = append(args, "./"+suite)
	}
	dependOnSources(t, root)

	var out strings.Builder
	require.NoError(t, goOnArk(root, &out, append([]string{"list", "-deps", "-test"}, args[len(args)-len(suites):]...)...))
	require.Contains(t, out.String(), module+"/ark/systems\n", "the overlay has no effect")

	out.Reset()
	assert.NoError(t, goOnArk(root, &out, args...), "on Ark:\n%s", &out)
}

// dependOnSources reads the folders of the module, since the test cache sees what
// this process opens, but not what the go command does.
func dependOnSources(t *testing.T, root string) {
	require.NoError(t, filepath.WalkDir(root, func(_ string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "node_modules", "web"}, entry.Name()) {
			return filepath.SkipDir
		}
		return err
	}))
}
