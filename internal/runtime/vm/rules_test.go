package vm

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
)

func TestEveryKindHasARule(t *testing.T) {
	for number := range 256 {
		kind := blob.Kind(number)
		assert.Equal(t, kinds.Of(kind) != nil, rules[kind].lower != nil, "whether kind %d, %s, has a rule", number, kind)
	}
}
