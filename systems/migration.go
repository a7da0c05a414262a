package systems

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/blob"
	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/persist"
)

// Migrate accepts trees, machines and leaves that have changed since the save. It
// treats agents as a reload [InPlace] does, and bodies as [Bodies.Reload] does. So
// hooks do run, for what cannot go on, once the whole save is known to fit.
func Migrate() LoadOption {
	return loadFunc(func(o *persist.LoadOptions) { o.Migrate = true })
}

// MapTree is [Migrate], and gives the agents of a saved tree the one named heir.
// With "" their runs are ended, and they are left without a tree.
func MapTree(saved, heir string) LoadOption {
	return loadFunc(func(o *persist.LoadOptions) { o.Migrate, o.TreeNames = true, withName(o.TreeNames, saved, heir) })
}

// MapMachine is [MapTree] for the bodies of a machine.
func MapMachine(saved, heir string) LoadOption {
	return loadFunc(func(o *persist.LoadOptions) { o.Migrate, o.MachineNames = true, withName(o.MachineNames, saved, heir) })
}

func withName(names map[string]string, saved, heir string) map[string]string {
	if names == nil {
		names = map[string]string{}
	}
	names[saved] = heir
	return names
}

// Migration tells what a patch has done to the agents and bodies whose tree or
// machine it changed. An entity that has both may be listed for each.
type Migration struct {
	// Continued lists those that go on where they were.
	Continued []ecs.Entity
	// Restarted lists those whose run, or one of whose calls, had to end.
	Restarted []Restart
	// Dropped describes each kind of value that has no place any more.
	Dropped []string
}

// Restart is an agent or a body that could not go on through a patch.
type Restart struct {
	Entity ecs.Entity
	// Reason is for people, and the same text for all with the same cause.
	Reason string
}

// LastMigration returns the report of the latest call that migrated: [BehaviorTree.Patch], a reload
// [InPlace], [Bodies.Reload], an Import, or a Restore that had to. A call that fails leaves it as it was.
func (s *BehaviorTree) LastMigration() Migration {
	report := &s.system().Migrated
	m := Migration{Dropped: slices.Clone(report.Dropped)}
	for _, e := range report.Continued {
		m.Continued = append(m.Continued, adapter.Native(e))
	}
	for _, restart := range report.Restarted {
		m.Restarted = append(m.Restarted, Restart{Entity: adapter.Native(restart.Entity), Reason: restart.Reason})
	}
	return m
}

// String sums the migration up for a log, with a line for each reason and each dropped value.
func (m Migration) String() string {
	lines := []string{fmt.Sprintf("%d continued, %d restarted", len(m.Continued), len(m.Restarted))}
	counts := map[string]int{}
	for _, restart := range m.Restarted {
		counts[restart.Reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		lines = append(lines, fmt.Sprintf("restarted %d: %s", counts[reason], reason))
	}
	for _, dropped := range m.Dropped {
		lines = append(lines, "dropped: "+dropped)
	}
	return strings.Join(lines, "\n")
}

// Patch replaces, [InPlace], those of a store's machines and trees that the system has. It
// replaces all of them and returns one report, or after an error none. The error lists every
// mistake with its position. The next Update returns the faults of the hooks that it runs.
func (s *BehaviorTree) Patch(store *blob.Store) (Migration, error) {
	if err := persist.Patch(s.system(), store); err != nil {
		return Migration{}, err
	}
	return s.LastMigration(), nil
}
