package load_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/bake/native"
	"github.com/thicket/thicket/blob"
)

const melee = `
name: melee
params: {damage: {type: int}, move: {type: symbol}, reach: 1.5}
vars: {foe: nil}
root: {sequence: [{subtree: turn}, {action: $move, with: {at: $foe, damage: $damage, reach: $reach}}]}
---
{name: turn, root: {action: Turn}}
`

func baked(t *testing.T, source string) *blob.Store {
	store, err := load.Bytes("main.bt.yaml", []byte(source))
	require.NoError(t, err)
	return store
}

func TestATreeLikeATemplateEqualsOneWrittenOut(t *testing.T) {
	store := baked(t, melee+`---
- {name: orc, like: melee, with: {damage: 12, move: Chop}}
- {name: chief, like: orc, with: {damage: 20}}
- {name: camp, root: {subtree: orc}}
- {name: plain, root: {subtree: melee, with: {damage: 12, move: Chop}}}`)
	for name, damage := range map[string]int{"orc": 12, "chief": 20} {
		want := baked(t, fmt.Sprintf(`{params: {reach: 1.5}, vars: {foe: nil},
 root: {sequence: [{action: Turn}, {action: Chop, with: {at: $foe, damage: %d, reach: $reach}}]}}`, damage)).Named("main")
		assert.Equal(t, want.Hash(), store.Named(name).Hash(), name)
		assert.Equal(t, []blob.Param{{Name: "reach"}}, store.Named(name).Params())
	}
	assert.Nil(t, store.Named("melee"), "it has no name for its action")
	assert.Equal(t, "orc.foe", store.Named("camp").Variables()[0].Name)
	strike := func(name string) []blob.Arg { return store.Named(name).Data(store.Named(name).Node(2).DataID).Args[1:] }
	assert.Equal(t, strike("plain"), strike("camp"))
}

func TestATemplateInAnotherFile(t *testing.T) {
	files := fstest.MapFS{
		"lib/melee.yaml":  {Data: []byte(melee)},
		"mobs/table.yaml": {Data: []byte("name: orc\ninclude: ../lib/melee.yaml\nlike: melee\nwith: {damage: 12, move: Chop}\n")},
		"mobs/words.yaml": {Data: []byte("like: Gefällt mir\n")},
		"mobs/turn.yaml":  {Data: []byte("root: {action: Spin}\n")},
	}
	r := load.Loader{FS: files}.Load("mobs")
	require.Empty(t, r.Problems)
	orc := r.Store.Named("orc")
	assert.Equal(t, "Turn", orc.Data(orc.Node(1).DataID).Name, "a template calls what its own file does")

	r = load.Loader{FS: files}.Load("mobs/table.yaml")
	for _, write := range []func(*bake.File) ([]byte, error){native.YAML, native.JSON} {
		text, err := r.Convert(write)
		require.NoError(t, err)
		assert.Contains(t, string(text), "like")
		assert.Equal(t, orc.Hash(), baked(t, string(text)).Named("orc").Hash())
	}
}

func TestLongTablesAndChainsOfTemplates(t *testing.T) {
	var table, chain strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&table, "- {name: k%d, like: melee, with: {damage: %[1]d, move: Chop}}\n", i)
		fmt.Fprintf(&chain, "- {name: k%d, like: k%d}\n", i, i+1)
	}
	assert.Len(t, baked(t, melee+"---\n"+table.String()).Trees(), 1501)
	_, err := load.Bytes("chain", []byte(chain.String()))
	assert.ErrorContains(t, err, "templates nest deeper than the limit of 256")
}

func TestBuilderSaysClaimsRangesAndTemplates(t *testing.T) {
	soldier := &bake.Tree{
		Name:   "soldier",
		Params: []bake.Variable{{Name: "damage", Type: blob.TypeInt}, {Name: "rest", Type: blob.TypeDuration, Default: "2s"}},
		Vars:   []bake.Variable{{Name: "spot", Type: blob.TypeEntity}, {Name: "lane", Default: 0}, {Name: "most", Default: 4}},
		Root: bake.ReactiveSelector(
			bake.Guard(bake.Check("Health.HP < 30"),
				bake.Claim("resource(Level).Covers", "cover", "$spot", bake.Timeout(bake.Between("1s", "$rest"), bake.Action("Hide").With("at", "$spot"))).
					Where("$spot.Cover.Height > 1").By("-distance(Pos, $spot.Pos)").Max("$spot.Cover.Seats"),
			).Every(bake.Between("100ms", "300ms")),
			bake.Limit(1, bake.Delay(bake.Between("0s", "1s"), bake.Action("Summon"))).Count("starts"),
			bake.Limit(2, bake.Retry(bake.Between(2, "$most"), bake.Action("Heal"))).Count("successes").Key("heal"),
			bake.Cooldown(bake.Between("1s", "3s"), bake.Repeat(bake.Between(1, 3), bake.Action("Strike").With("damage", "$damage"))),
			bake.Service(bake.Between("1s", "2s"), bake.Action("Look"),
				bake.Claim("Route.Lanes", "lane", "$lane", bake.Timer(bake.Between("2s", "4s"), bake.Action("March")))),
		),
	}
	orc, err := (&bake.Tree{Name: "orc", Like: bake.Like("soldier").With("damage", 12)}).Bake(soldier)
	require.NoError(t, err)
	pinned, err := load.Files(golden3 + ".btb")
	require.NoError(t, err)
	assert.Equal(t, pinned.Named("orc").Hash(), orc.Hash())

	_, err = (&bake.Tree{Name: "orc", Like: bake.Like("solder")}).Bake(soldier)
	assert.Regexp(t, `template_test.go:\d+: unknown tree "solder"`, err)
}

func TestOnlyWhatNeedsVersion3GetsIt(t *testing.T) {
	for node, version := range map[string]int{
		"wait: [1s, 2s]": 1, "parallel: [{action: A}]": 1, "limit: 1, count: finishes, do: {action: A}": 1,
		"limit: 1, count: starts, do: {action: A}": 3, "repeat: [2, 2], do: {action: A}": 3,
		"guard: {condition: C}, every: [0s, 1s], do: {action: A}": 3, "claim: A.B, permit: p, as: $e, do: {action: A}": 3,
	} {
		store := baked(t, "vars: {e: nil}\nroot: {"+node+"}\n---\n{name: heir, like: main}")
		assert.EqualValues(t, version, store.Encode()[len(blob.Magic)], node)
	}
}
