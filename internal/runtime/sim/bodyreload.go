package sim

import (
	"errors"
	"fmt"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// ReloadMachine replaces the machine of the same name, and moves its bodies. Faults
// of their hooks are reported by the next Update.
func (s *System) ReloadMachine(baked *blob.Machine) error {
	if baked == nil {
		return errors.New("thicket: the machine is nil; is its name in the store?")
	}
	if err := s.idle(); err != nil {
		return err
	}
	machine := s.machines.Named(baked.Name())
	if machine == nil {
		return fmt.Errorf("thicket: cannot reload %q, since the system has no machine of that name", baked.Name())
	}
	var started []vm.Entity
	s.eachBody(func(b *body.Body, e vm.Entity) {
		if s.machines.Of(b) == machine && b.Progress(e).State != 0 {
			started = append(started, e)
		}
	})
	old, err := machine.Replace(baked)
	if err != nil {
		return err
	}
	m := s.newMigration(nil)
	if old != nil {
		for _, e := range started {
			m.moveBody(e, old, machine)
		}
		m.noteLostStates(old, machine)
	}
	m.finish()
	s.applyCommands()
	return nil
}

// moveBody takes an entity's body from its machine to another, or with nil to none.
func (m *migration) moveBody(e vm.Entity, from, to *body.Machine) {
	s, obstacle := m.system, ""
	b := s.registry.bodyOf(e)
	started := b.Progress(e).State != 0
	s.actOutside(from, b, e, func(a body.Actor) {
		if to == nil {
			obstacle = goneForGood("machine", from.Baked().Name())
			a.Dismiss()
		} else {
			obstacle = a.MoveTo(to)
		}
	})
	switch {
	case obstacle != "":
		m.restarted(e, obstacle)
	case started:
		m.report.Continued = append(m.report.Continued, e)
	}
}

// noteLostStates reports the nodes that will fault for these bodies until their tree is reloaded too.
func (m *migration) noteLostStates(old, machine *body.Machine) {
	for _, t := range m.system.Trees() {
		tree := t.Baked()
		for i := range tree.Len() {
			n := tree.Node(i)
			if n.Type != blob.KindRequestState && n.Type != blob.KindInState && n.Type != blob.KindWaitState {
				continue
			}
			if state := tree.Data(n.DataID).Name; old.Has(state) && !machine.Has(state) {
				text := fmt.Sprintf("machine %q: state %q is gone, but %s still names it", old.Baked().Name(), state, vm.Where(tree, i))
				m.report.Dropped = append(m.report.Dropped, text)
			}
		}
	}
}
