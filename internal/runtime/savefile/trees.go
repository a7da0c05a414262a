package savefile

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// savedTree says where the parts of a saved agent go.
type savedTree struct {
	version Tree
	// changed says that only what has a name can be kept.
	changed   bool
	variables []destination
	signals   []vm.Symbol
	cells     []destination

	// restart and dropped are for the report of a migration that cannot recall the tree.
	restart string
	dropped []string
	agents  int
}

// destination is a place in a record, or nowhere if offset is 0.
type destination struct {
	shape  vm.Shape
	offset uint32
	// widens says that an int is stored there as a float.
	widens bool
}

// origin is the tree that some agents were saved with.
type origin struct {
	name, hash string
	outdated   bool
	// Version 1 has only a signature of the facts, and no copy.
	signature string
	facts     *vm.Facts
	copy      []byte
}

func (o *origin) agreesWith(p *vm.Program) bool {
	if o.facts == nil {
		return signature(p) == o.signature
	}
	return o.facts.Agree(p.Facts())
}

func (l *loader) readTree() *savedTree {
	o := origin{name: l.text(), hash: l.text()}
	if l.version < 2 {
		o.signature = l.text()
	} else {
		o.copy, o.facts = l.bytes(), l.readFacts()
	}
	o.outdated = l.upTo(1) == 1
	saved := &savedTree{}
	if l.Err == nil {
		l.fail(l.findVersion(&o, saved))
	}
	if l.Err == nil {
		l.readDestinations(o.name, saved)
	}
	return saved
}

func (l *loader) findVersion(o *origin, saved *savedTree) (err error) {
	heir := mapped(l.TreeNames, o.name)
	versions := l.Versions(heir)
	if len(versions) == 0 && (heir != "" || o.name == "") {
		return missing("tree", "MapTree", heir)
	}
	saved.changed = true
	what := fmt.Sprintf("the tree %q has", o.name)
	for _, v := range versions {
		if isHash(o.hash, v.Tree.Hash()) && (saved.changed || v.Retired == o.outdated) {
			what = fmt.Sprintf("the kinds, timing or memory of the leaves of tree %q have", o.name)
			if o.agreesWith(v.Program) {
				saved.version, saved.changed = v, false
			}
		}
	}
	switch {
	case !saved.changed:
		err = o.checkCopy(saved.version.Program)
	case l.Migrate && o.facts != nil:
		saved.version, err = l.recall(o, heir)
		saved.changed = false
	case heir == "":
		saved.version, err = l.recallNothing(o.name)
	case l.Migrate:
		saved.version = versions[0]
		saved.restart = what + " changed, and a save of format version 1 does not hold the old one: no end hook or finally has run, " +
			"and cooldowns and limits without a key start anew"
	case l.RestartChanged || o.outdated: // agents that were waiting to change to a reloaded tree just do so now
		saved.version = versions[0]
	default:
		err = fmt.Errorf("%s changed since; the option RestartChanged restarts those agents and keeps their variables, and Migrate lets them go on", what)
	}
	return err
}

func mapped(names map[string]string, name string) string {
	if heir, ok := names[name]; ok {
		return heir
	}
	return name
}

func missing(kind, option, name string) error {
	return fmt.Errorf("it needs the %s %q, which has not been added; the option %s names another in its place, or none", kind, name, option)
}

// checkCopy refuses a damaged copy also where the game has the tree itself.
func (o *origin) checkCopy(p *vm.Program) error {
	if o.facts == nil {
		return nil
	}
	own, err := p.Portable()
	if err == nil && !bytes.Equal(own, o.copy) {
		_, err = o.decodeCopy()
	}
	return err
}

func (o *origin) decodeCopy() (*blob.Tree, error) {
	store, err := blob.Decode(o.copy)
	if err != nil {
		return nil, fmt.Errorf("its copy of the tree %q: %w", o.name, err)
	}
	tree := store.Named(o.name)
	if tree == nil || !isHash(o.hash, tree.Hash()) {
		return nil, errMalformed
	}
	return tree, nil
}

func isHash(text string, hash blob.Hash) bool { return text == string(hash[:]) }

func (l *loader) recall(o *origin, heir string) (Tree, error) {
	tree, err := o.decodeCopy()
	if err != nil {
		return Tree{}, err
	}
	return l.Recall(tree, o.facts, heir)
}

// recallNothing stands for a tree that is gone, and that the save has no copy of.
func (l *loader) recallNothing(name string) (Tree, error) {
	root := blob.NodeSpec{Type: blob.KindAlways, Weight: 1, Data: &blob.Data{Name: "success"}}
	tree, err := blob.NewTree(blob.TreeSpec{Name: name, Nodes: []blob.NodeSpec{root}})
	if err != nil {
		return Tree{}, errMalformed
	}
	l.Dropped = append(l.Dropped, fmt.Sprintf("tree %q: a save of format version 1 does not hold it, so no end hook or finally has run", name))
	return l.Recall(tree, &vm.Facts{}, "")
}

func (l *loader) readDestinations(name string, saved *savedTree) {
	// A tree that has not changed has everything that the save names, but for
	// what it had for the sake of other trees.
	lacks := func(format string, args ...any) {
		if !saved.changed {
			l.fail(errMalformed)
		} else if saved.restart != "" {
			saved.dropped = append(saved.dropped, fmt.Sprintf("tree %q: ", name)+fmt.Sprintf(format, args...))
		}
	}
	variables := readList(l.reader, func() vm.Variable { return vm.Variable{Name: l.text(), Type: l.readType()} })
	var ambiguous map[string]bool
	if saved.restart != "" {
		ambiguous = recounted(variables, saved.version.Tree)
	}
	for _, old := range variables {
		v, d := saved.version.Variable(old.Name), destination{shape: vm.ShapeOf(old.Type)}
		switch why := v.Misfit(old.Type); {
		case why != "" || v.Type != old.Type && saved.restart == "":
			lacks("variable %q %s", old.Name, why)
		case ambiguous[old.Name]:
			lacks("variable %q belongs to a call of a subtree, and a save of format version 1 does not say which", old.Name)
		default:
			d.offset, d.widens = v.Offset, v.Type != old.Type
		}
		saved.variables = append(saved.variables, d)
	}
	saved.signals = readList(l.reader, func() vm.Symbol {
		signal := vm.Intern(l.text())
		if !slices.Contains(saved.version.Signals, signal) && !saved.version.Calls() {
			lacks("signal %q is no longer tested", signal)
		}
		return signal
	})
	saved.cells = readList(l.reader, func() destination {
		key, fields := l.text(), l.readClasses()
		cell := KeyedCell(saved.version.Program, key)
		if cell != nil && slices.EqualFunc(cell.Fields, fields, func(a, b vm.Field) bool { return a.Class == b.Class }) {
			return destination{shape: cell.Shape, offset: cell.Offset}
		}
		if cell != nil || !saved.version.Borrows(key) {
			lacks("%s is gone", key)
		}
		return destination{shape: vm.Shape{Fields: fields}}
	})
}

// recounted returns the saved variables of the subtrees that a tree now calls more or
// less often. Their names hold the position of their call, which may have changed.
func recounted(saved []vm.Variable, tree *blob.Tree) map[string]bool {
	names, calls := map[string]bool{}, map[string]int{}
	for _, call := range tree.Calls() {
		calls[call.Subtree]++
	}
	for subtree, count := range calls {
		prefixes, own := map[string]bool{}, map[string]bool{}
		for _, v := range saved {
			if rest, ok := strings.CutPrefix(v.Name, subtree); ok && strings.IndexAny(rest, ".#") == 0 {
				number, _, _ := strings.Cut(rest, ".")
				prefixes[number], own[v.Name] = true, true
			}
		}
		if len(prefixes) != count {
			maps.Copy(names, own)
		}
	}
	return names
}

// readClasses reads the fields of a keyed cell, of which only the classes are known.
func (l *loader) readClasses() []vm.Field {
	if l.version < 2 {
		return []vm.Field{{Class: vm.Class(l.upTo(uint64(vm.Time)))}}
	}
	fields := readList(l.reader, func() vm.Field { return vm.Field{Class: l.readClass()} })
	if len(fields) == 0 {
		l.fail(errMalformed)
	}
	return fields
}

func (l *loader) readClass() vm.Class { return vm.Class(l.upTo(uint64(vm.Float64))) }

func (l *loader) readFacts() *vm.Facts {
	facts := &vm.Facts{Variables: readList(l.reader, l.readType), Timed: l.upTo(1) == 1, Nodes: map[int]vm.NodeFacts{}}
	for n := l.count(); n > 0 && l.Err == nil; n-- {
		node, name := int(l.upTo(vm.Nowhere)), ""
		facts.Nodes[node] = vm.NodeFacts{
			Types: readList(l.reader, l.readType), LeafOptions: vm.LeafOptions(l.upTo(uint64(vm.AllLeafOptions))),
			Memory: readList(l.reader, func() vm.MemoryField {
				name = cmp.Or(l.text(), name)
				return vm.MemoryField{Name: name, Class: l.readClass()}
			}),
		}
	}
	return facts
}

func writeFacts(w *writer, facts *vm.Facts) {
	types := func(all []blob.Type) {
		w.count(len(all))
		for _, t := range all {
			w.uint(uint64(t))
		}
	}
	types(facts.Variables)
	w.count(bit(facts.Timed))
	w.count(len(facts.Nodes))
	for _, node := range slices.Sorted(maps.Keys(facts.Nodes)) {
		f := facts.Nodes[node]
		w.count(node)
		types(f.Types)
		w.uint(uint64(f.LeafOptions))
		w.count(len(f.Memory))
		for i, field := range f.Memory {
			if i > 0 && field.Name == f.Memory[i-1].Name {
				field.Name = ""
			}
			w.text(field.Name)
			w.uint(uint64(field.Class))
		}
	}
}
