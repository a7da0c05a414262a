package importtest

import (
	"encoding/binary"
	"maps"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
)

func inUTF16(text string) string {
	data := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		data = binary.LittleEndian.AppendUint16(data, unit)
	}
	return string(data)
}

// RequireSameWhenResaved checks that path keeps its hash when all files are
// saved as other editors would, and after each of the given edits.
func RequireSameWhenResaved(t *testing.T, files Files, path string, edits ...func(string) string) {
	t.Helper()
	want := Main(t, files.Load(path)).Hash()
	for i, edit := range append(edits,
		inUTF16,
		func(text string) string { return "\ufeff" + text },
		strings.NewReplacer("\n", "  \r\n").Replace,
		strings.TrimSpace,
	) {
		resaved := Files{}
		for name, text := range files {
			resaved[name] = edit(text)
		}
		require.NotEqual(t, files, resaved, "edit %d changes nothing", i)
		require.Equal(t, want, Main(t, resaved.Load(path)).Hash(), "edit %d", i)
	}
}

// insistent is a format that claims every file, so that damaged ones reach it.
type insistent struct{ bake.Format }

func (insistent) Detect([]byte) bool { return true }

// Fuzz reads text as the file at path. Either that is an error with a place, or
// the trees bake and convert.
func Fuzz(t *testing.T, neighbours Files, path, text string, format bake.Format) {
	format.Detect([]byte(text))
	files := Files{}
	maps.Copy(files, neighbours)
	files[path] = text
	r := files.Load(path, insistent{format})
	for _, p := range r.Problems {
		require.NotEmpty(t, p.Position.File, p.Message)
	}
	if r.Problems.Err() == nil {
		RequireConverts(t, r)
	}
}
