//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("target", []byte("old"), 0o600))
	require.NoError(t, os.Symlink("target", "link"))
	require.NoError(t, Write(File{"link", []byte("new")}))

	data, err := os.ReadFile("target")
	require.NoError(t, err)
	assert.Equal(t, "new", string(data))
	info, err := os.Stat("target")
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode())
	assert.ErrorContains(t, Write(File{".", nil}), ".: cannot write: it is a folder")
}
