package systems_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// patient is a rig whose agents have the tree "main", and go through a patch.
//
// Its actions A, B and C run for good, and log their starts and ends. Say logs its
// parameters and succeeds, Steps logs a count in its memory, and Errand is an intent.
type patient struct {
	*rig
	bodies *systems.Bodies
	errand bt.Intent[struct{ Count int }]
	agents []ecs.Entity
	// bySave says that a patch is a new game that loads the old one's save.
	bySave bool
}

// bothWays runs a test once with reloads, and once with saves.
func bothWays(t *testing.T, test func(*testing.T, *patient)) {
	t.Run("reload", func(t *testing.T) { test(t, newPatient(t, false)) })
	t.Run("save", func(t *testing.T) { test(t, newPatient(t, true)) })
}

func newPatient(t testing.TB, bySave bool) *patient {
	r := newRig(t)
	p := &patient{rig: r, bodies: systems.NewBodies(r.ai), bySave: bySave}
	for _, name := range []string{"A", "B", "C"} {
		r.leaves.Action(name, func(a bt.Agent) bt.Status {
			if a.Starting() {
				r.note(a, "%s start", name)
			}
			return bt.Running
		}, bt.OnEnd(func(a bt.Agent, why bt.Outcome) { r.note(a, "%s %s", name, why) }))
	}
	said := bt.With(struct {
		Text  string
		Value float64
	}{})
	r.leaves.Action("Say", func(a bt.Agent) bt.Status {
		if s := said.Of(a); s.Text != "" {
			r.note(a, "%s", s.Text)
		} else {
			r.note(a, "%v", s.Value)
		}
		return bt.Success
	}, said)
	steps := bt.Scratch[int]()
	r.leaves.Action("Steps", func(a bt.Agent) bt.Status {
		*steps.Of(a)++
		r.note(a, "step %d after %v", *steps.Of(a), a.Elapsed())
		return bt.Running
	}, steps, bt.Timed())
	r.leaves.Parent("First", func(_ bt.Agent, c bt.Children) bt.Status { return c.Tick(0) }, steps)
	p.errand = bt.NewIntent(r.leaves, "Errand", struct{ Count int }{})
	for _, name := range []string{"InA", "OutA", "InB", "OutB", "InC", "OutC"} {
		r.leaves.Hook(name, func(a bt.Agent) { r.note(a, "%s", name) })
	}
	return p
}

// bakeAll bakes a file, or a bare root. "say x" stands for the action Say.
func (p *patient) bakeAll(source string) *blob.Store {
	if source[0] == '{' {
		source = "root: " + source
	}
	words := strings.Split(source, "say ")
	for i, rest := range words[1:] {
		end := strings.IndexAny(rest, ",]}\n")
		key := map[bool]string{true: "value", false: "text"}[rest[0] == '$']
		words[i+1] = "{action: Say, with: {" + key + ": " + rest[:end] + "}}" + rest[end:]
	}
	return bakeRealm(p.t, "name: main\n"+strings.Join(words, ""))
}

func (p *patient) install(source string) *patient {
	store := p.bakeAll(source)
	for _, machine := range store.Machines() {
		_, err := p.bodies.Add(machine)
		require.NoError(p.t, err)
	}
	for _, tree := range store.Trees() {
		_, err := p.ai.Add(tree)
		require.NoError(p.t, err)
	}
	return p
}

// begin spawns some agents.
func (p *patient) begin(source string, agents int) {
	p.install(source)
	p.agents = p.spawnMany(agents, p.ai.Tree("main"), ecs.ComponentID[bt.Brain](p.world))
}

func (p *patient) saved() []byte {
	var saved bytes.Buffer
	require.NoError(p.t, p.ai.Save(&saved))
	return saved.Bytes()
}

// successor returns a game without trees that has the same entities.
func (p *patient) successor() *patient {
	next := newPatient(p.t, p.bySave)
	next.agents = p.agents
	next.world.LoadEntities(new(p.world.DumpEntities()))
	return next
}

// patch changes to other trees and machines, and returns what that logged and reported.
func (p *patient) patch(source string) (log string, report systems.Migration) {
	if p.bySave {
		saved := p.saved()
		*p = *p.successor().install(source)
		require.NoError(p.t, p.ai.Restore(bytes.NewReader(saved), systems.Migrate()))
		return p.logged(), p.ai.LastMigration()
	}
	note := func(err error) {
		require.NoError(p.t, err)
		last := p.ai.LastMigration()
		report.Continued, report.Restarted = append(report.Continued, last.Continued...), append(report.Restarted, last.Restarted...)
		report.Dropped = append(report.Dropped, last.Dropped...)
	}
	store := p.bakeAll(source)
	for _, machine := range store.Machines() {
		note(p.bodies.Reload(machine))
	}
	for _, tree := range store.Trees() {
		note(p.ai.Reload(tree, systems.InPlace))
	}
	return p.logged(), report
}

// frames runs n frames, and returns their logs without the agents' numbers, divided by bars.
func (p *patient) frames(n int) string {
	logs := make([]string, n)
	for i := range logs {
		logs[i] = strings.ReplaceAll(p.tick(1), "1:", "")
	}
	return strings.Join(logs, "|")
}
