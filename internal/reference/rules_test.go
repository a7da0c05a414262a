package reference

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
)

func TestEveryKindHasARule(t *testing.T) {
	for _, k := range kinds.All() {
		if k.Key != kinds.Subtree {
			assert.NotNil(t, kindOf(blob.Kind(k.Baked)).tick, k.Key)
		}
	}
}
