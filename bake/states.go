package bake

import (
	"cmp"
	"maps"
	"slices"

	"github.com/thicket/thicket/blob"
)

func (b *baker) machines() []*blob.Machine {
	var baked []*blob.Machine
	named := map[string]*Machine{}
	for _, f := range b.files {
		for _, m := range f.Machines {
			switch {
			case m == nil:
				b.errorf(blob.Position{}, "a machine is nil")
			case m.Name == "":
				b.errorf(m.Position, "the machine needs a name")
			case named[m.Name] != nil:
				b.errorf(m.Position, "two machines are named %q%s", m.Name, otherAt(named[m.Name].Position))
			default:
				named[m.Name] = m
				baked = append(baked, b.machine(m))
			}
		}
	}
	return baked
}

// stateLayout lays out the states of one machine in pre-order.
type stateLayout struct {
	*baker
	spec    blob.MachineSpec
	written []*State
	index   map[string]int32
	failed  bool
}

func (b *baker) machine(m *Machine) *blob.Machine {
	l := &stateLayout{baker: b, spec: blob.MachineSpec{Name: m.Name}, index: map[string]int32{}}
	if len(m.States) == 0 {
		l.errorf(m.Position, "the machine %q has no states", m.Name)
	}
	l.spec.Initial = l.level(m.States, m.Initial, blob.None, 1, m.Position)
	for i, s := range l.written {
		l.link(&l.spec.States[i], s, l.spec.Sources[i].Position)
	}
	for _, i := range l.findAll(m.Any, m.Position) {
		l.spec.States[i].FromAny = true
	}
	if l.failed {
		return nil
	}
	baked, err := blob.NewMachine(l.spec)
	if err != nil {
		b.errorf(m.Position, "%v", err)
	}
	return baked
}

func (l *stateLayout) errorf(at blob.Position, format string, args ...any) {
	l.failed = true
	l.baker.errorf(at, format, args...)
}

// level appends sibling states and all under them, and returns the initial one.
func (l *stateLayout) level(states []State, initial string, parent int32, depth int, at blob.Position) int32 {
	if len(states) > 0 && depth > blob.MaxStateDepth {
		l.errorf(at, "states nest deeper than the limit of %d", blob.MaxStateDepth)
		return blob.None
	}
	siblings := map[string]int32{}
	sorted := slices.SortedStableFunc(slices.Values(states), func(a, b State) int { return cmp.Compare(a.Name, b.Name) })
	for i := range sorted {
		s, index := &sorted[i], int32(len(l.written))
		here := orAt(s.Position, at)
		if first, taken := l.index[s.Name]; taken {
			l.errorf(here, "two states are named %q%s", s.Name, otherAt(l.spec.Sources[first].Position))
			continue
		} else if s.Name == "" {
			l.errorf(here, "a state needs a name")
		}
		l.index[s.Name], siblings[s.Name] = index, index
		l.written = append(l.written, s)
		l.spec.Sources = append(l.spec.Sources, blob.Source{Position: here})
		l.spec.States = append(l.spec.States, blob.State{
			Name: s.Name, Parent: parent, Next: blob.None, Restricted: s.To != nil, Final: s.Final,
			Lock: s.Lock, Duration: s.Duration, Enter: s.Enter, Update: s.Update, Exit: s.Exit,
		})
		child := l.level(s.States, s.Initial, index, depth+1, here)
		l.spec.States[index].Initial = child
	}
	if initial == "" {
		if len(states) == 0 {
			return blob.None
		}
		return siblings[states[0].Name]
	}
	index, found := siblings[initial]
	if !found {
		l.failed = true
		l.unknown(at, "initial state at this level:", initial, maps.Keys(siblings))
	}
	return index
}

func (l *stateLayout) link(baked *blob.State, s *State, at blob.Position) {
	baked.To = l.findAll(s.To, at)
	if s.Lock < 0 || s.Duration < 0 {
		l.errorf(at, "the state %q has a negative lock or duration", s.Name)
	}
	if s.Next == "" {
		return
	}
	if s.Duration == 0 {
		l.errorf(at, `the state %q has a "next" but no "duration", so it never ends`, s.Name)
	}
	for _, next := range l.findAll([]string{s.Next}, at) {
		baked.Next = next
	}
}

// findAll returns the indexes of the named states in ascending order.
func (l *stateLayout) findAll(names []string, at blob.Position) []int32 {
	var indexes []int32
	for _, name := range names {
		if i, found := l.index[name]; found {
			indexes = append(indexes, i)
		} else {
			l.failed = true
			l.unknown(at, "state", name, maps.Keys(l.index))
		}
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}
