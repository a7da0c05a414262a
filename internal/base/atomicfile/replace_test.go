package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReplaceWaitsForAFileInUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		denied, full := errors.New("access is denied"), errors.New("the disk is full")
		attempt := func(cause error, lasts time.Duration) (time.Duration, error) {
			start := time.Now()
			err := replace(func() error {
				if time.Since(start) >= lasts {
					return nil
				}
				return &os.LinkError{Op: "rename", Old: ".thicket-X", New: "ai.btb", Err: cause}
			}, func(err error) bool { return errors.Is(err, denied) }, patience)
			return time.Since(start), err
		}
		_, err := attempt(denied, time.Second)
		require.NoError(t, err)

		waited, err := attempt(denied, time.Hour)
		require.EqualError(t, describe("out/ai.btb", err), "out/ai.btb: cannot write: another program may have it open: access is denied")
		assert.Less(t, waited, 3*time.Second)

		waited, err = attempt(full, time.Hour)
		require.EqualError(t, err, "the disk is full")
		assert.Zero(t, waited)
	})
}

func TestWriteOutlastsAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ai.btb")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	reader, err := os.Open(path)
	require.NoError(t, err)
	closed := make(chan error)
	time.AfterFunc(20*time.Millisecond, func() { closed <- reader.Close() })
	require.NoError(t, Write(File{path, []byte("new")}))
	require.NoError(t, <-closed)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "new", string(data))
}
