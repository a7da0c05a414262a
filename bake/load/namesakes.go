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
// several of those files hold a copy of stays private to each.
func (s *session) separateNamesakes() {
	homes := map[string]map[string]bool{}
	for _, f := range s.Files {
		for _, t := range f.Trees {
			if homes[t.Name] == nil {
				homes[t.Name] = map[string]bool{}
			}
			homes[t.Name][t.Position.File] = true
		}
	}
	clashes := func(t *bake.Tree) bool { return len(homes[t.Name]) > 1 }
	names := map[string]string{}
	for _, f := range s.Files {
		i := slices.IndexFunc(f.Trees, func(t *bake.Tree) bool { return t.Name == f.Main })
		if !s.xml[f] || i < 0 || !slices.Contains(defaultNames, f.Main) || !clashes(f.Trees[i]) {
			continue
		}
		main := f.Trees[i]
		file := main.Position.File
		if names[file] == "" {
			names[file] = freeName(file, homes)
			homes[names[file]] = map[string]bool{file: true}
		}
		s.Problems.Addf(bake.Note, main.Position, "another file has a tree called %q, so this one is named %q", main.Name, names[file])
		// The file's other trees still find this one by its old name.
		original, private := *main, &bake.File{}
		main.Name, f.Main = names[file], names[file]
		private.Trees = append(private.Trees, &original)
		for _, t := range f.Trees {
			if clashes(t) {
				private.Trees = append(private.Trees, t)
			}
		}
		f.Trees = slices.DeleteFunc(f.Trees, clashes)
		private.Includes = []bake.Include{{File: f, Position: main.Position}}
		f.Includes = slices.Insert(f.Includes, 0, bake.Include{File: private, Position: main.Position})
	}
}

// freeName returns a file's name without its extension, and with as many of its
// folders as make it unlike the taken ones.
func freeName(file string, taken map[string]map[string]bool) string {
	parts := strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/")
	for i := len(parts) - 1; i >= 0; i-- {
		if name := strings.Join(parts[i:], "/"); taken[name] == nil {
			return name
		}
	}
	return file
}
