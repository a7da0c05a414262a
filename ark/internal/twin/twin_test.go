package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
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
	stale, err = staleAliases(root)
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
