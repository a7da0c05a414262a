package importtest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
)

// times joins n copies of format, in which @ is the index and # the next one.
func times(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(format, "@", strconv.Itoa(i)), "#", strconv.Itoa(i+1)))
	}
	return text.String()
}

func xml(trees string) string { return `<root BTCPP_format="4">` + trees + "</root>" }

func xmlTree(body string) string { return xml("<BehaviorTree>" + body + "</BehaviorTree>") }

func b3(nodes string) string { return `{"root": "0", "nodes": {` + nodes + "}}" }

// graph returns an asset of n+1 nodes, of which all but the last have the given ports.
func graph(n int, ports string) string {
	return "--- !u!114 &11400000\nMonoBehaviour:\n  root: {fileID: 10}\n  nodes:\n" + times(n+1, "  - {fileID: 1@}\n") +
		times(n, "--- !u!114 &1@\nMonoBehaviour:\n  m_Name: Sequence\n  ports:\n    values:\n"+ports) +
		fmt.Sprintf("--- !u!114 &1%d\nMonoBehaviour:\n  m_Name: A\n  ports: {}\n", n)
}

func link(port, to string) string {
	return "    - _fieldName: " + port + "\n      _direction: 1\n      connections:\n      - node: {fileID: " + to + "}\n"
}

type excess struct {
	text func() string
	want string
}

// excesses are inputs past a limit. With scale 1 some fill the largest file.
func excesses(scale int) map[string]excess {
	fill := func(unit string) string { return strings.Repeat(unit, (bake.MaxFileSize-4096)/len(unit)/scale) }
	return map[string]excess{
		"xml/huge":        {func() string { return xmlTree(strings.Repeat(" ", bake.MaxFileSize)) }, "16 MiB"},
		"xml/deep":        {func() string { return xmlTree(fill("<Inverter>")) }, "depth limit of 256"},
		"xml/wide":        {func() string { return xmlTree("<Sequence>" + fill("<A/>") + "</Sequence>") }, "limit"},
		"xml/many nodes":  {func() string { return xmlTree("<Sequence>" + strings.Repeat("<A/>", 70000) + "</Sequence>") }, "65535 nodes"},
		"xml/deep script": {func() string { return xmlTree(`<A _while="` + strings.Repeat("(", 100000) + `"/>`) }, "2000 tokens"},
		"xml/long script": {func() string { return xmlTree(`<Script code="` + fill("a=1;") + `"/>`) }, "limit"},
		"xml/longest script": {func() string {
			return xmlTree(`<Script code="` + strings.Repeat("a=1;", 131000+100*(scale-1)) + `"/>`)
		}, "limit"},
		"xml/stateful nodes": {func() string {
			return xmlTree("<Sequence>" + strings.Repeat("<RunOnce><A/></RunOnce>", 20000) + "</Sequence>")
		}, "limit"},
		"xml/chained comparisons": {func() string {
			return xmlTree(`<A _while="` + strings.Repeat("a<(", 100) + "a" + strings.Repeat(")<a", 100) + `"/>`)
		}, "2000 tokens"},
		"xml/explosion": {func() string {
			return xml(times(60, `<BehaviorTree ID="T@"><Sequence><SubTree ID="T#"/><SubTree ID="T#"/></Sequence></BehaviorTree>`) +
				`<BehaviorTree ID="T60"><A/></BehaviorTree>`)
		}, "limit"},
		"xml/subtree chain": {func() string {
			return xml(times(100000/scale, `<BehaviorTree ID="T@"><SubTree ID="T#"/></BehaviorTree>`))
		}, "depth limit of 256"},
		"xml/shared entries": {func() string {
			return xml(`<BehaviorTree ID="T"><Sequence>` + strings.Repeat(`<SubTree ID="S" _autoremap="1"/>`, 5000) +
				`</Sequence></BehaviorTree><BehaviorTree ID="S"><Sequence>` + times(5000, `<A p@="{=}"/>`) + "</Sequence></BehaviorTree>")
		}, "blackboard entries"},
		"xml/long key": {func() string {
			return xml(`<BehaviorTree ID="T"><Sequence>` + strings.Repeat(`<SubTree ID="S" _autoremap="1"/>`, 100) +
				`</Sequence></BehaviorTree><BehaviorTree ID="S"><A p="{` + fill("k") + `}"/></BehaviorTree>`)
		}, "blackboard entries"},
		"xml/attributes":      {func() string { return xmlTree("<A " + times(300, `p@="" `) + "/>") }, "256 attributes"},
		"behavior3/deep JSON": {func() string { return `{"root": "0", "nodes": ` + fill("[") }, "depth limit"},
		"behavior3/deep":      {func() string { return b3(times(60000/scale, `"@": {"name": "Inverter", "child": "#"},`)) }, "depth limit of 256"},
		"behavior3/wide": {func() string {
			return b3(`"0": {"name": "Sequence", "children": [` + fill("1,") + `]}, "1": {"name": "A"}`)
		}, "limit"},
		"behavior3/cycle": {func() string { return b3(times(200, `"@": {"name": "Sequence", "children": ["#", "0"]},`)) }, "cycle"},
		"behavior3/explosion": {func() string {
			return b3(times(60, `"@": {"name": "Sequence", "children": ["#", "#"]},`) + `"60": {"name": "A"}`)
		}, "limit"},
		"xnode/deep":        {func() string { return graph(70000/scale, link("children", "1#")) }, "depth limit of 256"},
		"xnode/deep YAML":   {func() string { return graph(1, link("children", "1#")) + "  f: " + fill("[") }, "limit"},
		"xnode/wide YAML":   {func() string { return graph(1, link("children", "1#")) + "  f: [" + fill("1,") + "]" }, "limit"},
		"xnode/large cycle": {func() string { return graph(50000/scale, link("children 0", "10")+link("children 1", "1#")) }, "cycle"},
		"xnode/cycle":       {func() string { return graph(200, link("children 0", "1#")+link("children 1", "10")) }, "cycle"},
		"xnode/explosion":   {func() string { return graph(60, link("children 0", "1#")+link("children 1", "1#")) }, "limit"},
	}
}

func TestExcessIsRefused(t *testing.T) {
	for name, e := range excesses(16) {
		t.Run(name, func(t *testing.T) {
			require.ErrorContains(t, Files{"t": e.text()}.Load("t").Problems.Err(), e.want)
		})
	}
}

func benchmarkLoad(b *testing.B, text string, bakes bool) {
	b.ReportAllocs()
	for b.Loop() {
		if r := (Files{"t": text}).Load("t"); (r.Store != nil) != bakes {
			b.Fatal(r.Problems.Err())
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	all := excesses(1)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		b.Run(name, func(b *testing.B) { benchmarkLoad(b, all[name].text(), false) })
	}
}

func BenchmarkImport60000(b *testing.B) {
	const n = 60000
	b.Run("xml", func(b *testing.B) {
		benchmarkLoad(b, xmlTree("<Sequence>"+times(n, `<A speed="@" to="{goal}"/>`)+"</Sequence>"), true)
	})
	b.Run("behavior3", func(b *testing.B) {
		benchmarkLoad(b, b3(`"0": {"name": "MemSequence", "children": [`+times(n, `"#",`)+"]},"+
			times(n, `"#": {"id": "#", "name": "A", "title": "A", "properties": {"speed": @}, "display": {"x": 0, "y": @}},`)), true)
	})
	b.Run("xnode", func(b *testing.B) {
		benchmarkLoad(b, "--- !u!114 &11400000\nMonoBehaviour:\n  nodes:\n  - {fileID: 9}\n"+times(n, "  - {fileID: 1@}\n")+
			"--- !u!114 &9\nMonoBehaviour:\n  m_Name: Sequence\n  ports:\n    values:\n    - _fieldName: children\n      _direction: 1\n      connections:\n"+
			times(n, "      - node: {fileID: 1@}\n")+
			times(n, "--- !u!114 &1@\nMonoBehaviour:\n  m_Name: A\n  position: {x: 0, y: @}\n  ports: {}\n  speed: @\n"), true)
	})
}
