package parse

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/lang/syntax"
)

func TestSourceIsSpeltBack(t *testing.T) {
	for source, want := range map[string]string{
		"has(A) && has($e.A) && has(B.C[$i].A)": "has(A) and has($e.A) and has(B.C[$i].A)",
		"target(resource(R).E.M).A.B[2][$i][3]": "target(resource(R).E.M).A.B[2][$i][3]",
		"has(target(M).A)":                      "has(target(M).A)",
		"$a + 1 not in [1, b]":                  "not ($a + 1 in [1, b])",
		"curve(A.B, [[0, 1], [2, 3]])":          "curve(A.B, [[0, 1], [2, 3]])",
		"min(1, 2, 3, 4)":                       "min(min(min(1, 2), 3), 4)",
		// These words are keywords of the library.
		"$a == contains or $a in [matches, if, let, else]": "$a == contains or $a in [matches, if, let, else]",
		"startsWith.if != endsWith and not matches":        "startsWith.if != endsWith and not matches",
		// The library refuses these where an int has 32 bits.
		"3000000000 + 9_223_372_036_854_775_807 + 0x100000000": "3000000000 + 9223372036854775807 + 4294967296",
		"3000000000.5 + 0.30000000000 + 3000000000ms":          "3.0000000005e+09 + 0.3 + 833h20m",
	} {
		x, err := Expr(source)
		require.NoError(t, err, source)
		assert.Equal(t, want, syntax.Format(x))
	}
}
