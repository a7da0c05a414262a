package wire

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyWholeInputIsRead(t *testing.T) {
	var w Writer
	w.Uint(math.MaxUint64)
	w.Int(math.MinInt64)
	w.Text("wolf")
	read := func(r *Reader) []any { return []any{r.Uint(), r.Int(), r.Text()} }
	whole := &Reader{Rest: w}
	assert.Equal(t, []any{uint64(math.MaxUint64), int64(math.MinInt64), "wolf"}, read(whole))
	assert.NoError(t, whole.Err)
	for i := range w {
		cut := &Reader{Rest: w[:i]}
		assert.Empty(t, read(cut)[2])
		assert.ErrorIs(t, cut.Err, ErrMalformed, "%d bytes", i)
	}
}
