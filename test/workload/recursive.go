package workload

import (
	"fmt"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/reference"
)

// interpreted holds the components of the agent that is being ticked.
type interpreted struct {
	senses *Senses
	out    *Out
}

func recursive(w *World) (Engine, error) {
	baked, err := bakeAll(w.plan.sources, false)
	if err != nil {
		return Engine{}, err
	}
	system, current := reference.NewSystem(seed), &interpreted{}
	programs := make([]*reference.Program, len(baked))
	for i, tree := range baked {
		programs[i], err = system.Add(tree, reference.Host{Leaf: current.leaf})
		if err != nil {
			return Engine{}, err
		}
	}
	tickAll := w.OneByOne(func(senses *Senses, out *Out, handle *Handle) {
		if handle.Started {
			current.senses, current.out = senses, out
			programs[handle.Tree].Tick(reference.Slot(handle.Slot))
		}
	})
	return Engine{
		Start: func(agent, tree int) {
			slot := programs[tree].Spawn(reference.NewEntity(w.identity(agent)))
			*w.Handle(agent) = Handle{Started: true, Tree: uint16(tree), Slot: uint32(slot)}
		},
		Remove: func(agent int) error {
			handle := w.Handle(agent)
			current.senses, current.out = w.components(agent)
			programs[handle.Tree].Release(reference.Slot(handle.Slot))
			w.remove(agent)
			return nil
		},
		Update: func() error {
			system.Advance(frameTime)
			tickAll()
			system.Commit()
			return nil
		},
		BytesPerAgent: func(tree int) int { return int(unsafe.Sizeof(Handle{})) + programs[tree].BytesPerAgent() },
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
			if c.out.Step(k) {
				return reference.Success
			}
			return reference.Running
		}}, nil
	}
	return reference.Leaf{}, fmt.Errorf("unknown leaf %q", name)
}
