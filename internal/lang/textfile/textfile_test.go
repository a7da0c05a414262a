package textfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDecode(t *testing.T) {
	for _, saved := range []string{
		"a:😀\n", "\ufeffa:😀\r\n\x1a", "a:😀\r",
		"\xff\xfea\x00:\x00\x3d\xd8\x00\xde\r\x00\n\x00", "a\x00:\x00\x3d\xd8\x00\xde\n\x00", "\xfe\xff\x00a\x00:\xd8\x3d\xde\x00\x00\n",
	} {
		text, err := Decode([]byte(saved))
		require.NoError(t, err)
		assert.Equal(t, "a:😀\n", string(text), "%q", saved)
	}
	_, err := Decode([]byte("\xff\xfea"))
	assert.ErrorContains(t, err, "middle of a character")
}

func TestPlainJSONKeepsOffsets(t *testing.T) {
	for text, want := range map[string]string{
		"[1, // a\n]":      "[1      \n]",
		`{"//,]": 1,/**/}`: `{"//,]": 1     }`,
		`["\\",] {} // a`:  `["\\" ] {}     `,
		"{} /* open":       "{}        ",
	} {
		assert.Equal(t, want, string(PlainJSON([]byte(text))))
	}
}
