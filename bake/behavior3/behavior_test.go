package behavior3_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/internal/script"
	"github.com/thicket/thicket/test/importtest"
)

// TestBehavior covers the nodes that the recorded traces do not.
func TestBehavior(t *testing.T) {
	for _, c := range []struct{ text, letters, want string }{
		{over("Limiter", `"maxLoop": 2`), "SRFS", "S A:start:S | R A:start:R | F A:run:F | F"},
		{over("MaxTime", `"maxTime": 100`), "RRS", "R A:start:R | R A:run:R | F A:run:S"},
		{over("MaxTime", `"maxTime": 50`), "RR", "R A:start:R | F A:run:R A:halt"},
		{over("RepeatUntilSuccess", `"maxLoop": 0`), "S", "F"},
		{export(`"name": "MemSequence", "children": ["1", "2"]`, `"name": "Wait", "properties": {"milliseconds": 100}`, leaf),
			"SSS", "R | R | S A:start:S"},
	} {
		tree := importtest.Main(t, read(c.text))
		assert.Equal(t, c.want, strings.Join(importtest.Play(t, tree, script.Script{"A": c.letters}), " | "), c.text)
	}
}
