package savefile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/typing"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
)

// savedTree says where the parts of a saved agent go.
type savedTree struct {
	version *trees.Version
	// left says that agents have only left it for another.
	left bool
	// changed says that only what has a name can be kept.
	changed   bool
	variables []destination
	signals   []value.Symbol
	cells     []savedCell

	// restart and dropped are for the report of a migration that cannot recall the tree.
	restart string
	dropped []string
	agents  int
}

// destination is a place in a record, or nowhere if offset is 0.
type destination struct {
	shape  value.Shape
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
	facts     *program.Facts
	copy      []byte
}

func (o *origin) agreesWith(p *trees.Version) bool {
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
	use := l.upTo(uint64(replaced + value.One(l.version >= 3)))
	o.outdated = use == replaced
	saved := &savedTree{left: use == onlyLeft}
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
	versions := l.Catalog.Tree(heir).Versions()
	if len(versions) == 0 && (heir != "" || o.name == "") && !saved.left {
		return missing("tree", "MapTree", heir)
	}
	what := fmt.Sprintf("the tree %q has", o.name)
	for _, v := range versions {
		if isHash(o.hash, v.Program.Tree.Hash()) && (saved.version == nil || v.Retired() == o.outdated) {
			what = fmt.Sprintf("the kinds, timing or memory of the leaves of tree %q have", o.name)
			if o.agreesWith(v) {
				saved.version = v
			}
		}
	}
	// Agents that were waiting to change to a reloaded tree just do so now.
	allowed := l.Migrate || l.RestartChanged || o.outdated || saved.left
	switch {
	case saved.version != nil:
		return o.checkCopy(saved.version)
	case !allowed:
		return fmt.Errorf("%s changed since; the option RestartChanged restarts those agents and keeps their variables, and Migrate lets them go on", what)
	case o.facts != nil:
		saved.version, err = l.recall(o, heir)
		l.Restarting[saved.version] = !l.Migrate
		return err
	case heir == "":
		saved.version, err = l.recallNothing(o.name)
	case l.Migrate:
		saved.restart = what + " changed, and a save of format version 1 does not hold the old one: no end hook or finally has run, " +
			"and cooldowns and limits without a key start anew"
		fallthrough
	default:
		saved.version = versions[0]
	}
	saved.changed = true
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
func (o *origin) checkCopy(p *trees.Version) error {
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

func (l *loader) recall(o *origin, heir string) (*trees.Version, error) {
	tree, err := o.decodeCopy()
	if err != nil {
		return nil, err
	}
	return l.bring(tree, o.facts, heir)
}

// recallNothing stands for a tree that is gone, and that the save has no copy of.
func (l *loader) recallNothing(name string) (*trees.Version, error) {
	root := blob.NodeSpec{Type: blob.KindAlways, Weight: 1, Data: &blob.Data{Name: "success"}}
	tree, err := blob.NewTree(blob.TreeSpec{Name: name, Nodes: []blob.NodeSpec{root}})
	if err != nil {
		return nil, errMalformed
	}
	l.Dropped = append(l.Dropped, fmt.Sprintf("tree %q: a save of format version 1 does not hold it, so no end hook or finally has run", name))
	return l.bring(tree, &program.Facts{}, "")
}

// recounted returns the saved variables of the subtrees that a tree now calls more or
// less often. Their names hold the position of their call, which may have changed.
func recounted(saved []value.Variable, tree *blob.Tree) map[string]bool {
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
func (l *loader) readClasses() []value.Field {
	if l.version < 2 {
		return []value.Field{{Class: value.Class(l.upTo(uint64(value.Time)))}}
	}
	fields := readList(l.reader, func() value.Field { return value.Field{Class: l.readClass()} })
	if len(fields) == 0 {
		l.fail(errMalformed)
	}
	return fields
}

func (l *loader) readClass() value.Class { return value.Class(l.upTo(uint64(value.Float64))) }

func (l *loader) readFacts() *program.Facts {
	facts := &program.Facts{Variables: readList(l.reader, l.readType), Timed: l.upTo(1) == 1, Nodes: map[int]program.NodeFacts{}}
	for n := l.count(); n > 0 && l.Err == nil; n-- {
		node, name := int(l.upTo(value.Nowhere)), ""
		facts.Nodes[node] = program.NodeFacts{
			Types: readList(l.reader, l.readType), LeafOptions: program.LeafOptions(l.upTo(uint64(program.AllLeafOptions))),
			Memory: readList(l.reader, func() program.MemoryField {
				name = cmp.Or(l.text(), name)
				return program.MemoryField{Name: name, Class: l.readClass()}
			}),
		}
	}
	return facts
}

func writeFacts(w *writer, facts *program.Facts) {
	types := func(all []blob.Type) {
		w.count(len(all))
		for _, t := range all {
			w.uint(uint64(t))
		}
	}
	types(facts.Variables)
	w.count(value.One(facts.Timed))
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

// savedCell says where a keyed cell goes: to an offset of the record, or else to an attachment.
type savedCell struct {
	shape  value.Shape
	offset uint32
	// Attachment has the cell's initial value. For a signal's cell its Type is that of the value, or auto for the time.
	value.Attachment
}

func (t *savedTree) newStay() Stay {
	return Stay{Version: t.version, Cursor: value.Nowhere, Record: t.version.NewRecord()}
}

// signature stands in version 1 for what the game's leaves, and the variable types
// that they decide, contribute to a saved agent.
func signature(v *trees.Version) string {
	var description []byte
	for i := range v.Nodes {
		if leaf := v.Nodes[i].Leaf; leaf != nil {
			description = append(description, byte(value.One(leaf.Acts)|value.One(leaf.Started != 0)<<1|value.One(leaf.KeepMemory)<<2))
			for _, f := range leaf.Memory.Fields {
				description = append(description, 0x80|byte(f.Class))
			}
		}
	}
	for _, variable := range v.Variables {
		description = append(description, byte(variable.Type))
	}
	sum := sha256.Sum256(description)
	return string(sum[:8])
}

func (l *loader) bring(tree *blob.Tree, facts *program.Facts, heir string) (*trees.Version, error) {
	v, err := l.Catalog.Recall(tree, facts, heir)
	if err != nil {
		return nil, err
	}
	l.Recalled = append(l.Recalled, v)
	return v, l.Catalog.Room(len(l.Recalled))
}

// lacks notes something that the save names and the game's tree has no place for. An unchanged tree has a place for all.
func (l *loader) lacks(saved *savedTree, name, format string, args ...any) {
	if !saved.changed {
		l.fail(errMalformed)
	} else if saved.restart != "" {
		saved.dropped = append(saved.dropped, fmt.Sprintf("tree %q: ", name)+fmt.Sprintf(format, args...))
	}
}

func (l *loader) readDestinations(name string, saved *savedTree) {
	p := saved.version.Program
	variables := readList(l.reader, func() value.Variable { return value.Variable{Name: l.text(), Type: l.readType()} })
	var ambiguous map[string]bool
	if saved.restart != "" {
		ambiguous = recounted(variables, p.Tree)
	}
	for _, old := range variables {
		v, d := p.Variable(old.Name), destination{shape: value.ShapeOf(old.Type)}
		switch why := v.Misfit(old.Type); {
		case why != "" || v.Type != old.Type && saved.restart == "":
			l.lacks(saved, name, "variable %q %s", old.Name, why)
		case ambiguous[old.Name]:
			l.lacks(saved, name, "variable %q belongs to a call of a subtree, and a save of format version 1 does not say which", old.Name)
		default:
			d.offset, d.widens = v.Offset, v.Type != old.Type
		}
		saved.variables = append(saved.variables, d)
	}
	if l.version < 3 {
		saved.signals = readList(l.reader, func() value.Symbol {
			signal := value.Intern(l.text())
			if !p.Receives(signal) && !p.Calls() {
				l.lacks(saved, name, "signal %q is no longer tested", signal)
			}
			return signal
		})
	}
	saved.cells = readList(l.reader, func() savedCell { return l.readCell(name, saved) })
}

func (l *loader) readCell(name string, saved *savedTree) savedCell {
	key, fields, p := l.text(), l.readClasses(), saved.version.Program
	if rest, ofSignal := strings.CutPrefix(key, "signal "); ofSignal {
		return l.signalCell(rest, len(fields))
	}
	own := p.Keyed(value.Intern(key))
	if len(fields) != 1 || fields[0].Class != value.Time && fields[0].Class != value.Signed || own != nil && own.Fields[0].Class != fields[0].Class {
		l.fail(errMalformed)
		return savedCell{}
	}
	cell := program.Cell{Shape: value.Scalar(8, fields[0].Class), Key: value.Intern(key)}
	if own != nil {
		return savedCell{shape: cell.Shape, offset: own.Offset}
	}
	if cell.Key == program.LastTickKey {
		return savedCell{shape: cell.Shape, offset: p.LastTick}
	}
	if !p.Calls() {
		l.lacks(saved, name, "%s is gone", key)
	}
	return savedCell{shape: cell.Shape, Attachment: cell.Attachment(value.Never * int64(value.One(fields[0].Class == value.Time)))}
}

// signalCell is for a key of version 2 that goes on with "time" or a type, and then with the
// signal's name. A value is followed by whether the signal came with it.
func (l *loader) signalCell(key string, fields int) savedCell {
	part, name, _ := strings.Cut(key, " ")
	cell := savedCell{shape: value.Scalar(8, value.Time), Attachment: value.Attachment{Key: uint32(value.Intern(name)), Type: typing.TypeNamed(part)}}
	if cell.Type != blob.TypeAuto {
		filled := value.Field{Offset: uint32(unsafe.Sizeof(value.Storage{})), Size: 1, Class: value.Bool}
		cell.shape.Fields = append(slices.Clone(value.ShapeOf(cell.Type).Fields), filled)
	}
	if len(cell.shape.Fields) != fields {
		l.fail(errMalformed)
	}
	return cell
}
