package workload

import (
	"fmt"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/reference"
)

// seed is that of every engine's random streams.
const seed = 1

// place is the component that ties an entity to the interpreter.
type place struct {
	// Program counts from 1.
	Program int32
	Slot    reference.Slot
}

// interpreted holds the components of the agent that is being ticked.
type interpreted struct {
	senses *Senses
	out    *Out
}

func recursive(w *World) (Engine, error) {
	trees, err := bakeAll(w.plan.sources, false)
	if err != nil {
		return Engine{}, err
	}
	system, current, id := reference.NewSystem(seed), &interpreted{}, ecs.ComponentID[place](&w.World)
	programs := make([]*reference.Program, 1+len(trees))
	for i, tree := range trees {
		if programs[1+i], err = system.Add(tree, reference.Host{Leaf: current.leaf}); err != nil {
			return Engine{}, err
		}
	}
	return Engine{
		Components: []ecs.ID{id},
		Start: func(e ecs.Entity, tree int) {
			*(*place)(w.Get(e, id)) = place{int32(1 + tree), programs[1+tree].Spawn(reference.NewEntity(e.ID(), e.Generation()))}
		},
		Remove: func(e ecs.Entity) error {
			at := (*place)(w.Get(e, id))
			current.senses, current.out = (*Senses)(w.Get(e, w.Senses)), (*Out)(w.Get(e, w.Out))
			programs[at.Program].Release(at.Slot)
			w.RemoveEntity(e)
			return nil
		},
		Update: func() error {
			system.Advance(frameTime)
			query := w.Query(w.All)
			for query.Next() {
				if at := (*place)(query.Get(id)); at.Program != 0 {
					current.senses, current.out = (*Senses)(query.Get(w.Senses)), (*Out)(query.Get(w.Out))
					programs[at.Program].Tick(at.Slot)
				}
			}
			system.Commit()
			return nil
		},
		BytesPerAgent: func(tree int) int { return int(unsafe.Sizeof(place{})) + programs[1+tree].BytesPerAgent() },
	}, nil
}

func (c *interpreted) leaf(_ *reference.Program, name string, args []blob.Arg) (reference.Leaf, error) {
	with := map[string]int64{}
	for _, arg := range args {
		with[arg.Name] = arg.Value.Const.Int
	}
	k, sense, limit := uint32(with["k"]), with["sense"], float32(with["limit"])
	countHalts := func(_ *reference.Agent, why reference.Status) {
		if why == reference.Halted {
			c.out.Halts++
		}
	}
	switch name {
	case "Below":
		return reference.Leaf{Test: func(*reference.Agent) bool { return c.senses.V[sense] < limit }}, nil
	case "Act":
		return reference.Leaf{End: countHalts, Act: func(*reference.Agent) reference.Status {
			c.out.Sum += k
			return reference.Running
		}}, nil
	case "Emit":
		return reference.Leaf{Act: func(*reference.Agent) reference.Status {
			c.out.Sum += k
			return reference.Success
		}}, nil
	case "Walk":
		return reference.Leaf{End: countHalts, Act: func(*reference.Agent) reference.Status {
			if c.out.walk(k) {
				return reference.Success
			}
			return reference.Running
		}}, nil
	}
	return reference.Leaf{}, fmt.Errorf("unknown leaf %q", name)
}
