package xnode

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
)

// Format is the [bake.Format] of xNode graphs. Its zero value needs no settings.
type Format struct{ mapping *mapping }

// Detect says whether text is a Unity asset with nodes that have ports.
func (Format) Detect(text []byte) bool {
	start := bytes.TrimSpace(text)
	return bytes.ContainsAny(start[:min(len(start), 1)], "%-#") &&
		bytes.Contains(text, []byte("--- !u!114")) && bytes.Contains(text, []byte(" ports:"))
}

// asset is a file while it is read.
type asset struct {
	src     *bake.Source
	mapping *mapping
	objects map[string]*object
	// paths gives the script or the asset that each GUID stands for.
	paths map[string]string
	// graphNames holds the graphs of other assets, by path and file ID.
	graphNames map[string]map[string]string
	file       *bake.File
	problems   bake.Problems
}

// Read returns a tree for each graph of the asset, and the assets of its
// sub-graphs as includes. It looks for .meta files in the source's project.
func (f Format) Read(src *bake.Source) (*bake.File, bake.Problems) {
	a := &asset{
		src: src, mapping: f.mapping, file: &bake.File{},
		objects: map[string]*object{}, graphNames: map[string]map[string]string{},
	}
	if a.mapping == nil {
		a.mapping = &mapping{}
	}
	graphs := a.parse()
	if len(graphs) == 0 && a.problems.Err() == nil {
		a.problems.Addf(bake.Error, src.At(1, 1), `the asset holds no graph: no object has a "nodes" list`)
	}
	if a.problems.Err() != nil {
		return nil, a.problems
	}
	a.findFiles(graphs)
	for _, g := range graphs {
		if tree := a.translate(g); tree != nil {
			a.file.Trees = append(a.file.Trees, tree)
		}
	}
	return a.file, a.problems.Sorted()
}

// mainObject is the file ID of the object that an asset is saved for.
const mainObject = "11400000"

// parse reads every object and returns the graphs, the main one first.
func (a *asset) parse() (graphs []*object) {
	values := 0
	for d := range documents(a.src.Text) {
		n := d.values()
		// A parser costs as much to start as some values do to read.
		if values += max(n, 10); n > maxObjectValues || values > maxFileValues {
			a.problems.Addf(bake.Error, a.src.At(d.line, 1),
				"the asset passes the limit of %d values in an object and %d in all", maxObjectValues, maxFileValues)
			return nil
		}
		o := parseObject(a.src, d, &a.problems)
		if len(a.problems) > 0 {
			return nil
		}
		if o == nil {
			continue
		}
		if other := a.objects[o.id]; other != nil {
			a.problems.Addf(bake.Error, o.pos, "the object at line %d has the same file ID, %s", other.pos.Line, o.id)
			return nil
		}
		if a.objects[o.id] = o; o.members != nil {
			graphs = append(graphs, o)
		}
	}
	if i := slices.IndexFunc(graphs, func(g *object) bool { return g.id == mainObject }); i > 0 {
		graphs[0], graphs[i] = graphs[i], graphs[0]
	}
	return graphs
}

// findFiles looks up the scripts and sub-graphs of the live nodes.
func (a *asset) findFiles(graphs []*object) {
	wanted := map[string]bool{}
	live := map[*object]bool{}
	for _, g := range graphs {
		for _, id := range g.members {
			if o := a.objects[id]; o != nil {
				live[o] = true
			}
		}
	}
	for o := range live {
		wanted[o.script] = true
		for _, f := range o.fields {
			if ref, ok := f.value.(reference); ok && ref.id == mainObject || ok && isSubgraphField(f.name) {
				wanted[ref.guid] = true
			}
		}
	}
	delete(wanted, "")
	a.paths = findGUIDs(a.src, wanted)
	for o := range live {
		if script, ok := strings.CutSuffix(a.paths[o.script], ".cs"); ok && !o.wrapper {
			o.class = path.Base(script)
		}
	}
}

func graphName(src *bake.Source, graph *object) string {
	if graph.name == "" {
		return src.Stem()
	}
	return graph.name
}

// subgraph returns the name of the graph that ref points to, and includes its asset.
func (a *asset) subgraph(from *object, ref reference) string {
	if local := a.objects[ref.id]; ref.guid == "" && local != nil && local.members != nil {
		return graphName(a.src, local)
	}
	file := a.paths[ref.guid]
	if file == "" {
		a.problems.Addf(bake.Error, from.pos, "cannot find the sub-graph of %.80q: no .asset.meta file of the project has the GUID %.80q", from.name, ref.guid)
		return ""
	}
	if a.graphNames[file] == nil {
		a.graphNames[file] = map[string]string{}
		src, err := a.src.Open(file)
		if err != nil {
			a.problems.Addf(bake.Error, from.pos, "cannot read the sub-graph %q: %v", file, err)
			return ""
		}
		for d := range documents(src.Text) {
			if bytes.Contains(d.body, []byte(" nodes:")) && d.values() <= maxObjectValues {
				if o := parseObject(src, d, &a.problems); o != nil && o.members != nil {
					a.graphNames[file][o.id] = graphName(src, o)
				}
			}
		}
		a.file.Includes = append(a.file.Includes, bake.Include{Path: file, Position: from.pos})
	}
	name := a.graphNames[file][ref.id]
	if name == "" {
		a.problems.Addf(bake.Error, from.pos, "%q holds no graph with the file ID %s", file, ref.id)
	}
	return name
}
