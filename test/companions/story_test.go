package companions

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
)

const step = 100 * time.Millisecond

// Purse is the game's own component.
type Purse struct{ Coins int }

// miner depends on a timer, a variable and the random stream, so a game goes on
// alike only if they are all restored.
func miner(t *testing.T) *blob.Tree {
	store, err := load.Bytes("miner.bt.yaml", []byte(`
vars: {trips: 0}
root:
  sequence:
    - wait: [200ms, 900ms]
    - set: {trips: $trips + 1}
    - action: Earn
`))
	require.NoError(t, err)
	return store.Named("miner")
}
