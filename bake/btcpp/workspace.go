package btcpp

import (
	"cmp"
	"slices"

	"github.com/thicket/thicket/bake"
)

// workspace is all the files of one bake. A name means what it does in its own
// project, and only failing that what another has, so that files which each
// have their own tree of some name can still be baked together.
type workspace struct {
	projects, broken []*project
	// given holds the sources by their paths, and parsed what each path has given.
	given  map[string]*bake.Source
	parsed map[string]parsedFile
	// trees holds the different trees that have each name.
	trees  map[string][]*tree
	models palette
}

type parsedFile struct {
	root   *element
	markup int
}

func newWorkspace(sources []*bake.Source) *workspace {
	w := &workspace{given: map[string]*bake.Source{}, parsed: map[string]parsedFile{}, trees: map[string][]*tree{}, models: palette{}}
	for _, src := range sources {
		w.given[src.Path] = src
	}
	all := make([]*project, len(sources))
	for i, src := range sources {
		all[i] = newProject(w, src)
	}
	// A file that another includes is read as a part of that one, which has more files.
	taken := map[*bake.Source]bool{}
	for _, p := range slices.SortedStableFunc(slices.Values(all), func(a, b *project) int { return cmp.Compare(len(b.documents), len(a.documents)) }) {
		if p.problems.Err() != nil || taken[p.source] {
			continue
		}
		for _, doc := range p.documents {
			whole := !slices.ContainsFunc(doc.trees, func(t *tree) bool { return p.trees[t.name] != t })
			if doc.src == p.source || whole && w.given[doc.src.Path] == doc.src && !taken[doc.src] {
				taken[doc.src], p.given = true, append(p.given, doc)
			}
		}
	}
	for _, p := range all {
		if len(p.given) > 0 {
			w.projects = append(w.projects, p)
		} else if !taken[p.source] {
			w.broken = append(w.broken, p)
		}
	}
	w.index()
	return w
}

// parse reads each file once, however many projects include it, and charges each of them.
func (w *workspace) parse(src *bake.Source, markup *int) (*element, *syntaxError) {
	if known, ok := w.parsed[src.Path]; ok && *markup+known.markup <= maxMarkup && known.root.pos.File == src.Name {
		*markup += known.markup
		return known.root, nil
	}
	before := *markup
	root, err := parseXML(src.Name, string(src.Text), markup)
	if err == nil && src.FS != nil {
		w.parsed[src.Path] = parsedFile{root, *markup - before}
	}
	return root, err
}

// index gathers what the projects offer each other. A tree of a given file hides those that are only included.
func (w *workspace) index() {
	for _, p := range slices.Backward(w.projects) {
		for _, doc := range p.documents {
			w.models.declare(doc)
		}
	}
	included := map[string][]*tree{}
	for _, p := range w.projects {
		for _, t := range p.defined {
			list := included
			if slices.Contains(p.given, t.doc) {
				list = w.trees
			}
			isCopy := func(other *tree) bool { return other.doc.src.Path == t.doc.src.Path && other.doc.src.FS != nil }
			// Two are enough to tell that a name is ambiguous.
			if p.trees[t.name] == t && len(list[t.name]) < 2 && !slices.ContainsFunc(list[t.name], isCopy) {
				list[t.name] = append(list[t.name], t)
			}
		}
	}
	for name, trees := range included {
		if w.trees[name] == nil {
			w.trees[name] = trees
		}
	}
}

// find returns the tree that a name stands for in p, or nil.
func (p *project) find(name string) *tree {
	if others := p.workspace.trees[name]; p.trees[name] == nil && len(others) == 1 {
		return others[0]
	}
	return p.trees[name]
}

// model returns what the palette of p, or else of another project, says about a node type.
func (p *project) model(name string) *model { return cmp.Or(p.models[name], p.workspace.models[name]) }

// subtreePort returns the declaration of a port of a tree that p calls, or nil.
func (p *project) subtreePort(callee *tree, name string) *element {
	for _, models := range []palette{p.models, callee.project.models, p.workspace.models} {
		if m := models[callee.name]; m != nil && m.ports[name] != nil {
			return m.ports[name]
		}
	}
	return nil
}

// groups returns the projects that call each other. Those of a group share what
// they show about names and about the format; other projects make no difference to them.
func (w *workspace) groups() (groups [][]*project) {
	neighbours := map[*project][]*project{}
	for _, p := range w.projects {
		for _, t := range p.defined {
			for _, callee := range t.calls() {
				if other := callee.project; other != p {
					neighbours[p], neighbours[other] = append(neighbours[p], other), append(neighbours[other], p)
				}
			}
		}
	}
	for _, first := range w.projects {
		if first.names != nil {
			continue
		}
		first.names = &names{assigned: map[string]bool{}, values: map[string]bool{}}
		group := []*project{first}
		for i := 0; i < len(group); i++ {
			for _, other := range neighbours[group[i]] {
				if other.names == nil {
					other.names, group = first.names, append(group, other)
				}
			}
		}
		settleVersions(group)
		groups = append(groups, group)
	}
	return groups
}

// settleVersions takes the files that state no format for format 4 if any file of the group is.
func settleVersions(group []*project) {
	version := 3
	for _, p := range group {
		for _, doc := range p.documents {
			version = max(version, doc.version)
		}
	}
	for _, p := range group {
		for _, doc := range p.documents {
			if doc.assumed {
				doc.version = version
				p.problems.Addf(bake.Note, doc.root.pos, "BTCPP_format is missing; assumed format %d", version)
			}
		}
	}
}
