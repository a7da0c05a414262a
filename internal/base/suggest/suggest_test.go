package suggest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHint(t *testing.T) {
	known := []string{"sequence", "selector", "IsDead", "wait", "wait_for", "추격하기", "cat", "bat"}
	for typed, meant := range map[string]string{
		"sequnce": "sequence", "selcetor": "selector", "is_dead": "IsDead", "wiat": "wait", "추격하가": "추격하기", "rat": "bat",
	} {
		assert.Equal(t, ` (did you mean "`+meant+`"?)`, Hint(typed, known), typed)
	}
	for _, typed := range []string{"", "x", "parallel", "sequence", strings.Repeat("wait", 100)} {
		assert.Empty(t, Hint(typed, known), typed)
	}
}
