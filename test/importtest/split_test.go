package importtest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/conformance"
)

var (
	xmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)
	rootTag    = regexp.MustCompile(`<root\b[^>]*>`)
	treeText   = regexp.MustCompile(`(?s)<BehaviorTree\b.*?</BehaviorTree>`)
	modelsText = regexp.MustCompile(`(?s)<TreeNodesModel>.*?</TreeNodesModel>`)
)

// spread returns folders that each hold the trees of text, one in each file.
// The order of the files and the place of the palette are random.
func spread(text string, random *rand.Rand) map[string]Files {
	text = xmlComment.ReplaceAllString(text, "")
	root, trees := rootTag.FindString(text), treeText.FindAllString(text, -1)
	if len(trees) < 2 || strings.Contains(text, "<include") {
		return nil
	}
	layouts := map[string]Files{}
	for _, layout := range []string{"loose", "one includes all", "each includes the next", "project"} {
		parts := append([]string{""}, trees...)
		parts[random.IntN(len(parts))] += strings.Join(modelsText.FindAllString(text, -1), "")
		random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		names, files := random.Perm(len(parts)), Files{}
		include := func(i int) string { return fmt.Sprintf(`<include path="%d.xml"/>`, names[i]) }
		all := ""
		for i := 1; i < len(parts); i++ {
			all += include(i)
		}
		for i, part := range parts {
			switch {
			case layout == "one includes all" && i == 0:
				part += all
			case layout == "each includes the next" && i+1 < len(parts):
				part += include(i + 1)
			}
			files[fmt.Sprintf("ai/%d.xml", names[i])] = root + part + "</root>"
		}
		if layout == "project" {
			files[fmt.Sprintf("ai/%d.btproj", random.IntN(len(parts)))] = root + include(0) + all + "</root>"
		}
		layouts[layout] = files
	}
	return layouts
}

// requireSameWhenSpread says whether text has several trees. Trees of equal hashes behave alike.
func requireSameWhenSpread(t *testing.T, name, text string) bool {
	whole := Files{"t.xml": text}.Load("t.xml")
	layouts := spread(text, rand.New(rand.NewPCG(28, uint64(len(text)))))
	for layout, files := range layouts {
		r := files.Load("ai")
		if whole.Store == nil {
			require.Error(t, r.Problems.Err(), "%s, %s", name, layout)
			continue
		}
		require.NoError(t, r.Problems.Err(), "%s, %s", name, layout)
		require.Len(t, r.Store.Trees(), len(whole.Store.Trees()), "%s, %s", name, layout)
		for _, want := range whole.Store.Trees() {
			got := r.Store.Named(want.Name())
			if slices.ContainsFunc(want.Params(), func(p blob.Param) bool { return p.Name == "_skipped" || p.Name[0] == '@' }) {
				continue // only its callers need these, so alone in a file it has none
			}
			require.Equal(t, Outline(want), Outline(got), "%s, %s: %s", name, layout, want.Name())
			require.Equal(t, want.Hash(), got.Hash(), "%s, %s: %s", name, layout, want.Name())
		}
		require.Equal(t, Messages(whole, bake.Warning) == "", Messages(r, bake.Warning) == "", "%s, %s: %s", name, layout, r.Problems)
		RequireConverts(t, r)
	}
	return layouts != nil
}

func TestTracesMeanTheSameWhenSpread(t *testing.T) {
	cases, err := conformance.Read("../../testdata/traces/btcpp.jsonl")
	require.NoError(t, err)
	count := 0
	for _, c := range cases {
		if requireSameWhenSpread(t, c.Name, c.Source) {
			count++
		}
	}
	t.Log(count, "cases have several trees")
	require.NotZero(t, count)
}

func TestCorpusMeansTheSameWhenSpread(t *testing.T) {
	folder := os.Getenv("THICKET_CORPUS")
	if folder == "" {
		t.Skip("THICKET_CORPUS is not set")
	}
	count := 0
	require.NoError(t, filepath.WalkDir(folder, func(path string, _ os.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".xml" {
			return err
		}
		text, err := os.ReadFile(path)
		if requireSameWhenSpread(t, path, string(text)) {
			count++
		}
		return err
	}))
	t.Log(count, "files have several trees")
	require.NotZero(t, count)
}

func subtree(id, body string) string {
	return `<BehaviorTree ID="` + id + `">` + body + "</BehaviorTree>"
}

func TestRulesOfOneFileHoldAcrossFiles(t *testing.T) {
	const (
		fight   = `<Fallback><Text in="hit" _failureIf="%s == 0"/><Text in="flee"/></Fallback>`
		palette = `<TreeNodesModel><SubTree ID="S"><input_port name="ammo" default="3"/></SubTree></TreeNodesModel>`
	)
	global, local := subtree("S", fmt.Sprintf(fight, "@ammo")), subtree("S", fmt.Sprintf(fight, "ammo"))
	load := scripted("ammo := 7")
	for name, c := range map[string]struct{ file, want string }{
		"global entry":      {sequenceFile(4, load+`<SubTree ID="S"/>`, global), "hit"},
		"global, two deep":  {sequenceFile(4, load+`<SubTree ID="T"/>`, subtree("T", `<SubTree ID="S"/>`), global), "hit"},
		"port's default":    {sequenceFile(4, `<SubTree ID="S"/>`, local, palette), "hit"},
		"shared blackboard": {sequenceFile(4, load+`<SubTree ID="S" _autoremap="true"/>`, local), "hit"},
		"unused port":       {sequenceFile(4, load+`<SubTree ID="S" ammo="{ammo}" dt="{dt}"/>`, local), "hit"},
		"skipped subtree": {sequenceFile(4, `<Fallback><SubTree ID="S"/><Text in="next"/></Fallback>`,
			subtree("S", `<Text in="hit" _skipIf="true"/>`)), "next"},
		"type of an entry": {sequenceFile(4, load+`<SubTree ID="S" n="{ammo}"/><Float in="{ammo}"/>`, subtree("S", scripted("n = n / 2"))), "3.5"},
		"leaf's default": {sequenceFile(4, load+`<SubTree ID="S" _autoremap="1"/>`, subtree("S", "<Int/>"),
			`<TreeNodesModel><Action ID="Int"><input_port name="in" default="{ammo}"/></Action></TreeNodesModel>`), "7"},
		"list in an entry":   {sequenceFile(4, `<SubTree ID="S" q="4;5"/>`, subtree("S", `<LoopInt queue="{q}" value="{v}"><Int in="{v}"/></LoopInt>`)), "4"},
		"action of format 3": {sequenceFile(3, stored("5")+`<Action ID="S" p="k"/>`, subtree("S", `<Int in="{p}"/>`)), "5"},
		"unstated format": {strings.Replace(sequenceFile(4, load+`<SubTree ID="S"/>`, subtree("S", `<Repeat num_cycles="2"><Int in="1"/></Repeat>`)),
			`BTCPP_format="4"`, "", 1), "1"},
	} {
		g := typedGame(t)
		g.start(c.file)
		assert.Equal(t, c.want, g.tick(), name)
		assert.True(t, requireSameWhenSpread(t, name, c.file))
	}
}

func TestASubtreeThatIsRunDirectlyIsTheOutermost(t *testing.T) {
	for _, body := range []string{
		scripted("ammo := 7") + `<Int in="{@ammo}"/>`,
		scripted("ammo := 7") + `<Int in="7" _failureIf="@ammo < 1"/>`,
		scripted("@ammo := 7") + `<Int in="{ammo}"/>`,
	} {
		r := Files{"t": sequenceFile(4, `<SubTree ID="S"/>`, subtree("S", "<Sequence>"+body+"</Sequence>"))}.Load("t")
		Main(t, r)
		g := typedGame(t)
		require.NoError(t, g.add(r.Store.Named("S")))
		assert.Equal(t, "7", g.tick(), body)
	}

	files := Files{"m.xml": sequenceFile(4, scripted("ammo := 1")+`<SubTree ID="S"/>`), "s.xml": xml(subtree("S", `<A _skipIf="@ammo == 0"/>`))}
	assert.Equal(t, files.Load("s.xml").Store.Named("S").Hash(), files.Load(".").Store.Named("S").Hash())
}

func TestFilesKeepTheirOwnTrees(t *testing.T) {
	calls := func(id string) string { return `<SubTree ID="` + id + `"/>` }
	files := Files{
		"ai/a.xml":   xml(subtree("MainTree", "<Sequence>"+calls("Step")+calls("Rest")+"</Sequence>") + subtree("Step", "<A/>")),
		"ai/b.xml":   xml(subtree("MainTree", calls("Step")) + subtree("Step", "<B/>") + subtree("Rest", calls("Step"))),
		"ai/C.yaml":  "root: {subtree: Rest}",
		"ai/d.xml":   xml(subtree("D", calls("C"))),
		"lone/e.xml": xml(subtree("E", calls("Step"))),
	}
	r := files.Load("ai")
	require.NoError(t, r.Problems.Err())
	assert.Equal(t, "sequence(leaf:A, leaf:B)", Outline(r.Store.Named("a")))
	assert.Equal(t, "leaf:B", Outline(r.Store.Named("D")))
	assert.Regexp(t, `^lone/e.xml:1:\d+: subtree "Step" is defined both at ai/a.xml:\S+ and at ai/b.xml:`, Messages(files.Load("."), bake.Error))

	cycle := Files{"a.xml": xml(subtree("A", calls("B"))), "b.xml": xml(subtree("B", calls("A")))}
	require.ErrorContains(t, cycle.Load(".").Problems.Err(), "subtrees form a cycle: A -> B -> A")
}
