package blob

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const goldenFile = "../testdata/golden/everything.btb"

func ExampleDecode() {
	baked, err := os.ReadFile(goldenFile) // a game would use go:embed
	if err != nil {
		log.Fatal(err)
	}
	trees, err := Decode(baked)
	if err != nil {
		log.Fatal(err)
	}
	stroll := trees.Named("stroll")
	for i := range stroll.Len() {
		fmt.Println(i, stroll.Node(i).Type, stroll.Children(i))
	}
	// Output:
	// 0 sequence [1 2]
	// 1 action []
	// 2 wait []
}

func golden(t testing.TB) ([]byte, *Store) {
	data, err := os.ReadFile(goldenFile)
	require.NoError(t, err)
	store, err := Decode(data)
	require.NoError(t, err)
	return data, store
}

func TestNodesAreLinkedInPreOrder(t *testing.T) {
	tree, err := NewTree(spec(node(KindSequence, 2, nil), node(KindInvert, 1, nil), action, action))
	require.NoError(t, err)
	assert.Equal(t, []Node{
		{KindSequence, None, 1, 2, None, 1}, {KindInvert, None, 2, 1, 3, 1}, {KindAction, 0, None, 0, None, 1}, {KindAction, 0, None, 0, None, 1},
	}, tree.body.nodes)
}

func TestEqualTreesShareOneNodeArray(t *testing.T) {
	_, first := golden(t)
	_, second := golden(t)
	assert.Same(t, &first.Named("everything").body.nodes[0], &second.Named("everything").body.nodes[0])
	assert.Same(t, first.Machine("body").body, second.Machine("body").body)

	wolf, err := NewTree(TreeSpec{Name: "wolf", Nodes: []NodeSpec{action}})
	require.NoError(t, err)
	labelled := action
	labelled.Source.Label = "bark"
	dog, err := NewTree(TreeSpec{Name: "dog", Nodes: []NodeSpec{labelled}})
	require.NoError(t, err)
	assert.Same(t, wolf.body, dog.body)
	assert.Equal(t, []string{"", "bark"}, []string{wolf.Source(0).Label, dog.Source(0).Label})

	store, err := NewStore([]*Tree{wolf, dog}, nil)
	require.NoError(t, err)
	assert.Same(t, wolf, store.Named("wolf"))
	assert.Same(t, wolf, store.ByID(wolf.ID()))
	assert.Same(t, dog, store.ByHash(wolf.Hash()))
	assert.Nil(t, store.Named("cat"))
	_, err = NewStore([]*Tree{wolf, wolf}, nil)
	assert.ErrorContains(t, err, `two trees are named "wolf"`)
}

func TestUnusedTreesAreForgotten(t *testing.T) {
	tree, err := NewTree(spec(node(KindAction, 0, &Data{Name: "OnlyHere"})))
	require.NoError(t, err)
	hash := tree.Hash()
	assert.Eventually(t, func() bool {
		runtime.GC()
		bodies.mu.Lock()
		defer bodies.mu.Unlock()
		_, kept := bodies.values[hash]
		return !kept
	}, time.Minute, time.Millisecond)
}

func TestCallersCannotChangeAStore(t *testing.T) {
	data, store := golden(t)
	var wipe func(*Expr)
	wipe = func(x *Expr) {
		for i := range x.Args {
			wipe(&x.Args[i])
		}
		*x = Expr{}
	}
	wipeArgs := func(args []Arg) {
		for i := range args {
			wipe(&args[i].Value)
		}
	}
	tree, machine := store.Named("everything"), store.Machine("body")
	for i := range tree.Len() {
		d := tree.Data(tree.Node(i).DataID)
		wipe(&d.Value)
		wipeArgs(d.Args)
		for j := range d.Scores {
			wipe(&d.Scores[j].Value)
			wipeArgs(d.Scores[j].Args)
		}
	}
	for i := range machine.Len() {
		clear(machine.State(i).To)
	}
	clear(tree.Variables())
	clear(store.Trees())
	assert.Equal(t, data, store.Encode())

	args := []Arg{{"kept", number(1)}}
	fresh, err := NewTree(spec(node(KindAction, 0, &Data{Name: "Fresh", Args: args})))
	require.NoError(t, err)
	clear(args)
	assert.Equal(t, "kept", fresh.Data(0).Args[0].Name)
}

func TestDamagedFilesAreRefused(t *testing.T) {
	data, _ := golden(t)
	for i := range data {
		_, err := Decode(data[:i])
		require.ErrorContains(t, err, "truncated")
		altered := slices.Clone(data)
		altered[i] ^= 0x10
		_, err = Decode(altered)
		require.Error(t, err)
	}
	data[len(Magic)] = 4
	_, err := Decode(data)
	assert.ErrorContains(t, err, "version 4")
}

// decodeSealed adds a right checksum, so that the verifier is reached.
func decodeSealed(t *testing.T, content []byte) {
	sum := sha256.Sum256(content)
	store, err := Decode(slices.Concat(content, sum[:]))
	if err != nil {
		return
	}
	again, err := Decode(store.Encode())
	require.NoError(t, err)
	require.Equal(t, store.Encode(), again.Encode())
	for _, tree := range store.Trees() {
		reached := 1
		for i := range tree.Len() {
			tree.Data(tree.Node(i).DataID)
			reached += len(tree.Children(i))
		}
		require.Equal(t, tree.Len(), reached)
	}
}

func TestDamageBehindARightChecksumIsHarmless(t *testing.T) {
	data, err := os.ReadFile("../testdata/golden/additions.btb")
	require.NoError(t, err)
	for i := range len(data) - sha256.Size {
		altered := slices.Clone(data[:len(data)-sha256.Size])
		altered[i] ^= 1 << (i % 6)
		decodeSealed(t, altered)
	}
}

func FuzzDecode(f *testing.F) {
	data, store := golden(f)
	f.Add(data[:len(data)-sha256.Size])
	small, err := NewStore([]*Tree{store.Named("stroll")}, store.Machines())
	require.NoError(f, err)
	data = small.Encode()
	f.Add(data[:len(data)-sha256.Size])
	data, err = os.ReadFile("../testdata/golden/additions.btb")
	require.NoError(f, err)
	f.Add(data[:len(data)-sha256.Size])
	f.Fuzz(decodeSealed)
}
