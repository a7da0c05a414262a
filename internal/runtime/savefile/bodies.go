package savefile

import (
	"fmt"
	"math"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/value"
)

// savedMachine says what becomes of a saved body.
type savedMachine struct {
	// pattern is the body without its entity and progress.
	pattern Body
	// changed says that the progress is of no use, and restart why, for a migration's report.
	changed bool
	restart string
}

func (l *loader) readMachine() (saved savedMachine) {
	name, hash := l.text(), l.text()
	var own *blob.Machine
	if l.version >= 2 {
		own = l.readMachineCopy(name, hash)
	}
	heir := mapped(l.MachineNames, name)
	m := l.Catalog.Machines.Named(heir)
	if m == nil && (heir != "" || name == "") {
		l.fail(missing("machine", "MapMachine", heir))
		return saved
	}
	saved.pattern.Machine, saved.changed = m, m == nil || !isHash(hash, m.Baked().Hash())
	switch {
	case !saved.changed:
	case (l.Migrate || l.RestartChanged) && own != nil:
		return savedMachine{pattern: Body{Machine: l.Catalog.Machines.Recall(own), Moves: true, Restarts: !l.Migrate, Heir: m}}
	case l.Migrate:
		saved.restart = fmt.Sprintf("the machine %q has changed or is gone, and a save of format version 1 does not hold the old one: "+
			"no exit hook has run", name)
	case !l.RestartChanged:
		l.fail(fmt.Errorf("the machine %q has changed since; the option RestartChanged restarts those bodies, and Migrate lets them go on", name))
	}
	return saved
}

func (l *loader) readMachineCopy(name, hash string) *blob.Machine {
	store, err := blob.Decode(l.bytes())
	switch {
	case err != nil:
		l.fail(fmt.Errorf("its copy of the machine %q: %w", name, err))
	case store.Machine(name) == nil || !isHash(hash, store.Machine(name).Hash()) || store.Machine(name).Len() >= math.MaxUint16:
		l.fail(errMalformed)
	default:
		return store.Machine(name)
	}
	return nil
}

func (l *loader) readBody(entity value.Entity, m savedMachine) {
	b, most := m.pattern, uint64(math.MaxUint16)
	if !m.changed {
		most = uint64(b.Machine.Baked().Len())
	}
	b.Entity = entity
	b.Progress = body.Progress{State: uint16(l.upTo(most)), FirstEnded: uint16(l.upTo(most)), Ended: uint16(l.upTo(most))}
	for depth := range b.Elapsed {
		b.Elapsed[depth] = min(time.Duration(l.int()), body.MaxElapsed)
	}
	if l.version >= 2 {
		b.Random = value.Stream(l.uint())
	}
	if l.version >= 3 {
		b.Glimpses = body.Glimpses{Entered: body.StateSet{l.uint(), l.uint()}, Ended: body.StateSet{l.uint(), l.uint()}}
	}
	if m.changed {
		b.Progress = body.Progress{}
	}
	if m.restart != "" {
		l.Restarted = append(l.Restarted, Restart{Entity: entity, Reason: m.restart})
	}
	l.Bodies = append(l.Bodies, b)
}

// Component returns the body as it was saved, or the zero one if it has no machine.
func (b *Body) Component(on value.Entity) body.Body {
	if b.Machine == nil {
		return body.Body{}
	}
	return b.Machine.Resume(on, b.Progress)
}

func writeBodies(w *writer, bodies []Body) error {
	var machines numbering[*body.Machine]
	for _, b := range bodies {
		machines.add(b.Machine)
	}
	w.count(len(machines.items))
	for _, m := range machines.items {
		portable, err := m.Portable()
		if err != nil {
			return err
		}
		hash := m.Baked().Hash()
		w.text(m.Baked().Name())
		w.text(string(hash[:]))
		w.text(string(portable))
	}
	w.count(len(bodies))
	for _, b := range bodies {
		w.entity(b.Entity)
		w.count(machines.indexes[b.Machine])
		w.uint(uint64(b.State))
		w.uint(uint64(b.FirstEnded))
		w.uint(uint64(b.Ended))
		for _, elapsed := range b.Elapsed {
			w.int(int64(elapsed))
		}
		for _, word := range [...]uint64{uint64(b.Random), b.Entered[0], b.Entered[1], b.Glimpses.Ended[0], b.Glimpses.Ended[1]} {
			w.uint(word)
		}
	}
	return nil
}
