package source

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/leaflist"
)

// Fit checks trees and machines against the package, as thicket check --leaves
// does against a list. The game is nil if any problem is an error. Call it once.
func (p *Package) Fit(store *blob.Store) (*Game, bake.Problems) {
	problems := p.findHooks(store)
	written := wordsIn(store)
	// Which words of a path are components shows only once their types are known.
	wide := p.game(store, written, reads{components: written, resources: written})
	g := wide
	if read, ok := readsIn(store, wide.List); ok {
		g = p.game(store, written, read)
	}
	unknownLeaf := false
	for _, problem := range leaflist.Check(p.withHints(g.List, written), store) {
		severity := bake.Error
		if problem.Warning {
			severity = bake.Warning
		}
		unknownLeaf = unknownLeaf || strings.HasPrefix(problem.Message, "unknown ")
		problems.Addf(severity, problem.Position, "%s", problem.Message)
	}
	if problems = problems.Sorted(); problems.Err() == nil {
		return g, problems
	}
	if unknownLeaf {
		problems.Addf(bake.Note, p.position(p.built[0].Name.Pos()), "mark a leaf of this package with //thicket:leaf, and declare those that the game registers by hand with --leaves")
	}
	return nil, append(problems, p.declared.unread...)
}

// findHooks makes hooks of the functions without a result that machines name.
func (p *Package) findHooks(store *blob.Store) (problems bake.Problems) {
	asHook, inTree := map[string]blob.Position{}, map[string]blob.Position{}
	for _, use := range slices.Backward(leaflist.Uses(store)) {
		if use.Kinds[0] == catalog.Hook {
			asHook[use.Name] = use.Position
		} else {
			inTree[use.Name] = use.Position
		}
	}
	for _, leaf := range p.Leaves {
		at, isHook := asHook[leaf.Name]
		if !isHook || leaf.Func == nil || leaf.Result != NoResult {
			continue
		}
		if _, leaf.AlsoHook = inTree[leaf.Name]; !leaf.AlsoHook {
			leaf.Role = catalog.Hook
		}
		if leaf.Memory != nil || len(leaf.Ends) > 0 || slices.ContainsFunc(leaf.Params, func(p *Param) bool { return p.Var != nil }) {
			problems.Addf(bake.Error, leaf.Position, "%s is a hook at %s, so it has no memory, end hook or bt.Var; use a component, the state's exit or bt.NewVar", leaf.Name, at)
		}
	}
	return problems
}

// nameOf returns what expressions call a component or a resource.
func (p *Package) nameOf(t types.Type) string {
	if i := slices.IndexFunc(p.declared.aliases, func(a Data) bool { return a.Name != "" && types.Identical(a.Type, t) }); i >= 0 {
		return p.declared.aliases[i].Name
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return goType(t)
	}
	if named.TypeArgs().Len() > 0 {
		return strings.TrimPrefix(goType(t), named.Obj().Pkg().Name()+".")
	}
	return named.Obj().Name()
}

// arguments returns the components that leaves and end hooks take.
func (p *Package) arguments() (all []types.Type) {
	for _, leaf := range p.Leaves {
		for _, f := range leaf.Funcs() {
			for _, arg := range f.Args {
				if arg.Kind == ComponentArg && !containsType(all, arg.Type) {
					all = append(all, arg.Type)
				}
			}
		}
	}
	return all
}

// isOwn reports whether a type is one of Thicket's own, which expressions do not read.
func (p *Package) isOwn(t types.Type) bool {
	return p.isBT(t, "BehaviorTreeState") || p.isBT(t, "Brain") || p.isBT(t, "Body")
}

// candidates returns the types that each name may stand for: the known ones and those with
// an alias, else the package's own, else those of other packages, else those local to a function.
func (p *Package) candidates(known []types.Type) map[string][]types.Type {
	tiers := [4][]types.Type{known}
	for _, alias := range p.declared.aliases {
		tiers[0] = append(tiers[0], alias.Type)
	}
	for _, t := range p.declared.mentioned {
		switch o := t.(*types.Named).Obj(); {
		case p.isOwn(t):
		case o.Pkg() != p.Types:
			tiers[2] = append(tiers[2], t)
		case p.Names.reaches(o):
			tiers[1] = append(tiers[1], t)
		case o.Parent() != nil && o.Parent() != p.Types.Scope():
			tiers[3] = append(tiers[3], t)
		}
	}
	byName, isGames := map[string][]types.Type{}, func(t types.Type) bool { return !p.isOwn(t) }
	for _, tier := range tiers {
		found := map[string][]types.Type{}
		for _, t := range tier {
			if name := p.nameOf(t); !slices.ContainsFunc(byName[name], isGames) && !containsType(found[name], t) {
				found[name] = append(found[name], t)
			}
		}
		for name, all := range found {
			byName[name] = append(byName[name], all...)
		}
	}
	return byName
}

// game returns the model for trees that have those words and read those names.
func (p *Package) game(store *blob.Store, written map[string]bool, read reads) *Game {
	g := &Game{Package: p, Store: store, List: &catalog.List{Version: catalog.Version, Leaves: []catalog.Leaf{}}}
	p.met = slices.Clone(p.declared.registered)
	for _, leaf := range p.Leaves {
		if g.List.Leaves = append(g.List.Leaves, p.listLeaf(leaf)); leaf.AlsoHook {
			g.List.Leaves = append(g.List.Leaves, catalog.Leaf{Name: leaf.Name, Kind: catalog.Hook})
		}
	}
	used := maps.Clone(read.components)
	for _, t := range p.arguments() {
		used[p.nameOf(t)] = true
	}
	g.Components, g.List.Components = p.data(used, slices.Concat(p.arguments(), p.declared.handled), p.byHand.Components)
	g.Resources, g.List.Resources = p.data(read.resources, nil, p.byHand.Resources)
	p.meetEnumsOf(written)
	for _, enum := range slices.SortedFunc(slices.Values(p.met), func(a, b *Enum) int { return cmp.Compare(a.Name, b.Name) }) {
		g.List.Enums = append(g.List.Enums, enum.Enum)
		if enum.Constants != nil {
			g.Enums = append(g.Enums, enum)
		}
	}
	l := g.List
	l.Leaves = merge(l.Leaves, p.byHand.Leaves, func(l catalog.Leaf) string { return l.Name })
	l.Enums = merge(l.Enums, p.byHand.Enums, func(e catalog.Enum) string { return e.Name })
	l.Signals = merge(distinct(p.declared.signals), p.byHand.Signals, func(s catalog.Signal) string { return s.Name })
	l.Variables = merge(distinct(p.declared.variables), p.byHand.Variables, func(v catalog.Variable) string { return v.Name })
	return g
}

// data returns the used components or resources, and lists them with the known ones and those declared by hand.
func (p *Package) data(used map[string]bool, known []types.Type, byHand []catalog.Field) (data []Data, listed []catalog.Field) {
	candidates := p.candidates(known)
	for _, name := range slices.Sorted(maps.Keys(candidates)) {
		for _, t := range candidates[name] {
			// The list may know that the name stands for a type that the package never mentions.
			other := slices.ContainsFunc(byHand, func(f catalog.Field) bool { return f.Name == name && f.GoType != "" }) &&
				!slices.ContainsFunc(byHand, func(f catalog.Field) bool { return f.Name == name && f.GoType == goType(t) })
			if !containsType(known, t) && (other || !used[name]) {
				continue
			}
			if !p.isOwn(t) {
				f := p.field(name, t, nil)
				f.Relation = p.isRelation(t)
				listed = append(listed, f)
			}
			if named, ok := types.Unalias(t).(*types.Named); !p.Names.CanSpell(t) || ok && !p.inEveryBuild(named.Obj()) {
				t = nil
			}
			if used[name] {
				data = append(data, Data{Name: name, Type: t})
			}
		}
	}
	var unnamed []Data
	for _, f := range byHand {
		if used[f.Name] {
			unnamed = append(unnamed, Data{Name: f.Name})
		}
	}
	return merge(data, unnamed, func(d Data) string { return d.Name }), merge(listed, byHand, func(f catalog.Field) string { return f.Name })
}

// meetEnumsOf adds the enums that a tree names only by a value, as in a variable's.
func (p *Package) meetEnumsOf(written map[string]bool) {
	unexplained := maps.Clone(written)
	for _, enum := range p.met {
		for word := range enum.Values {
			delete(unexplained, word)
		}
	}
	for _, t := range p.declared.mentioned {
		if enum := p.enumOf(t); enum != nil && enum.Type.Obj().Pkg().Path() != p.ECS.BT && slices.ContainsFunc(slices.Collect(maps.Keys(enum.Values)), func(word string) bool { return unexplained[word] }) {
			p.enumName(t)
		}
	}
}

// withHints adds the names of the types that no tree spells, so that a misspelt one gets its suggestion.
func (p *Package) withHints(list *catalog.List, written map[string]bool) *catalog.List {
	var hints []catalog.Field
	for name := range p.candidates(nil) {
		if !written[name] {
			hints = append(hints, catalog.Field{Name: name})
		}
	}
	hinted := *list
	hinted.Components, hinted.Resources = slices.Concat(list.Components, hints), slices.Concat(list.Resources, hints)
	return &hinted
}

// merge sorts the package's entries together with those declared by hand. The package
// wins, since a list that the game wrote has the generated entries of its day too.
func merge[T any](own, byHand []T, name func(T) string) []T {
	taken := map[string]bool{}
	for _, entry := range own {
		taken[name(entry)] = true
	}
	own = append(own, slices.DeleteFunc(slices.Clone(byHand), func(entry T) bool { return taken[name(entry)] })...)
	slices.SortStableFunc(own, func(a, b T) int { return cmp.Compare(name(a), name(b)) })
	return slices.DeleteFunc(own, func(entry T) bool { return name(entry) == "" })
}

func distinct[T comparable](all []T) (kept []T) {
	for _, entry := range all {
		if !slices.Contains(kept, entry) {
			kept = append(kept, entry)
		}
	}
	return kept
}
