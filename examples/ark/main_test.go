package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
)

func Example() {
	main()
	// Output:
	// hunt halted
	// fleeing with 20
	// hunt halted
}

func TestBakedFileIsCurrent(t *testing.T) {
	store, err := load.Files("wolf.bt.yaml")
	require.NoError(t, err)
	assert.Equal(t, store.Encode(), baked, "run go generate")
}
