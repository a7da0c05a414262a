package live

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/sim"
)

// Setting is a value for a variable of all agents of a tree, or without a tree of the watched agent.
type Setting struct {
	Tree     string `json:"tree"`
	Variable string `json:"variable"`
	Value    string `json:"value"`
	// Entity is the agent that the value was typed for. Another may be watched by now.
	Entity uint32 `json:"entity,omitempty"`
}

type setAnswer struct {
	Agents int `json:"agents"`
}

func (d *Debugger) set(ctx context.Context, s Setting) (answer setAnswer, err error) {
	err = d.do(ctx, func() (err error) {
		answer.Agents, err = d.apply(s)
		return err
	})
	return answer, err
}

func (d *Debugger) apply(s Setting) (agents int, err error) {
	tree := d.system.Tree(s.Tree)
	switch {
	case s.Tree == "" && d.watched == nil:
		return 0, errors.New("no agent is watched")
	case s.Tree == "" && s.Entity != 0 && s.Entity != d.watched.entity.ID:
		return 0, fmt.Errorf("not set: the value is for #%d, and #%d is watched now", s.Entity, d.watched.entity.ID)
	case s.Tree == "":
		return 1, debug.SetVariable(d.system, d.watched.entity, s.Variable, s.Value)
	case tree == nil:
		return 0, fmt.Errorf("the game has no tree %q", s.Tree)
	}
	agents, err = debug.SetVariableOnAll(d.system, tree, s.Variable, s.Value)
	if err == nil {
		d.defaults.forget(s.Tree, s.Variable)
	}
	return agents, err
}

// defaults finds those that a reload has changed. An agent keeps a value that was set,
// or that its tree may write, which surprises whoever is tuning one.
type defaults struct {
	seen    map[string]*blob.Tree
	changed []Setting
}

func (d *defaults) compare(system *sim.System) {
	before := d.seen
	d.seen = map[string]*blob.Tree{}
	for _, t := range system.Trees() {
		now := t.Baked()
		d.seen[now.Name()] = now
		old := before[now.Name()]
		if old == nil || old == now {
			continue
		}
		for _, was := range old.Variables() {
			variables := now.Variables()
			i := slices.IndexFunc(variables, func(v blob.Variable) bool { return v.Name == was.Name && v.Default.Type == was.Default.Type })
			if i >= 0 && variables[i].Default == was.Default {
				continue
			}
			d.forget(now.Name(), was.Name)
			if i >= 0 {
				d.changed = append(d.changed, Setting{Tree: now.Name(), Variable: was.Name, Value: debug.Spell(variables[i].Default)})
			}
		}
	}
}

func (d *defaults) forget(tree, variable string) {
	d.changed = slices.DeleteFunc(d.changed, func(s Setting) bool { return s.Tree == tree && s.Variable == variable })
}
