package load

import (
	"path"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
)

// defaultNames are what Groot and the tutorials of BehaviorTree.CPP call a new tree.
var defaultNames = []string{"BehaviorTree", "MainTree", "Untitled"}

// separateNamesakes lets XML files bake together although their main trees have
// one default name. Each such tree is named after its file, and a subtree that
// several files hold a copy of stays private to each.
func (s *session) separateNamesakes() {
	// claims gives the files that have a tree of a name, or that a name could stand for.
	claims := map[string]map[string]bool{}
	claim := func(name, file string) {
		if claims[name] == nil {
			claims[name] = map[string]bool{}
		}
		claims[name][file] = true
	}
	for _, f := range s.Files {
		for _, t := range f.Trees {
			claim(t.Name, t.Position.File)
		}
	}
	clashing := map[string]bool{}
	for name, files := range claims {
		clashing[name] = len(files) > 1
	}
	mains := map[*bake.File]*bake.Tree{}
	for _, x := range s.xml {
		f := x.file
		i := slices.IndexFunc(f.Trees, func(t *bake.Tree) bool { return t.Name == f.Main })
		if i >= 0 && slices.Contains(defaultNames, f.Main) && clashing[f.Main] && slices.Contains(s.Files, f) {
			mains[f] = f.Trees[i]
			for _, name := range namesOf(mains[f].Position.File) {
				claim(name, "file "+mains[f].Position.File)
			}
		}
	}
	for f, main := range mains {
		names := namesOf(main.Position.File)
		name := names[len(names)-1]
		if i := slices.IndexFunc(names, func(name string) bool { return len(claims[name]) == 1 }); i >= 0 {
			name = names[i]
		}
		s.Problems.Addf(bake.Note, main.Position, "another file has a tree called %q, so this one is named %q", main.Name, name)
		rename(f, main, name, func(t *bake.Tree) bool { return clashing[t.Name] })
	}
}

// namesOf returns a file's name without its extension, then with ever more of its folders, then whole.
func namesOf(file string) (names []string) {
	parts := strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/")
	for i := range slices.Backward(parts) {
		names = append(names, strings.Join(parts[i:], "/"))
	}
	return append(names, file)
}

// rename gives a file's main tree another name, and drops its clashing trees.
// Its calls still find them by their names, in its includes.
func rename(f *bake.File, main *bake.Tree, name string, clashes func(*bake.Tree) bool) {
	main.Name, f.Main = name, name
	f.Trees = slices.DeleteFunc(f.Trees, func(t *bake.Tree) bool { return t != main && clashes(t) })
}
