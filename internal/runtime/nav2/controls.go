package nav2

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// progress is the memory of a sequence that goes back to its first child in every tick.
type progress struct {
	// reached counts the children that this run has ticked, and furthest is the last that gave Running.
	reached, furthest int64
}

// progressKey marks the parents whose memory is a progress.
var progressKey = unsafe.Pointer(new(byte))

func overlapping(tick func(engine.Children, *progress) engine.Status) *bind.Leaf {
	leaf := parent(func(c engine.Children, _ *struct{}) engine.Status {
		return tick(c, (*progress)(c.Memory()))
	}, struct{}{}, words(engine.Signed, engine.Signed))
	leaf.Code.Concurrent, leaf.Code.MemoryKey = true, progressKey
	return leaf
}

func (p *progress) tick(c engine.Children, i int) engine.Status {
	status := c.Tick(i)
	p.reached = max(p.reached, int64(i)+1)
	return status
}

// pipelineSequence goes on past a running child if it has been further before.
func pipelineSequence(c engine.Children, p *progress) engine.Status {
	for i := range c.Len() {
		switch status := p.tick(c, i); {
		case status == engine.Failure:
			return status
		case status == engine.Running && int64(i) >= p.furthest:
			p.furthest = int64(i)
			return status
		}
	}
	return engine.Success
}

// nonblockingSequence ticks all children in every tick, until they succeed together.
func nonblockingSequence(c engine.Children, p *progress) engine.Status {
	result := engine.Success
	for i := range c.Len() {
		switch status := p.tick(c, i); status {
		case engine.Failure:
			return status
		case engine.Running:
			result = status
		}
	}
	return result
}

type persistentPorts struct {
	CurrentChildIdx bind.Var[int] `bt:",out"`
}

// persistentSequence keeps its position in a variable, where it survives a halt.
func persistentSequence(c engine.Children, ports *persistentPorts) engine.Status {
	position := bind.HandleOf(ports.CurrentChildIdx).In(c.Block)
	if position.Shared != nil && position.Shared.Index == engine.Unbound {
		panic(engine.Misuse("PersistentSequence needs a variable for current_child_idx"))
	}
	status := engine.Success
	for i := max(*(*int64)(position.Address(c.Block.Record(c.Row))), 0); i < int64(c.Len()) && status == engine.Success; i++ {
		status = c.Tick(int(i))
		if status == engine.Success {
			*(*int64)(c.Block.Target(position, c.Row)) = i + 1
		}
	}
	if status != engine.Running {
		*(*int64)(c.Block.Target(position, c.Row)) = 0
	}
	return status
}

type recoveryPorts struct{ NumberOfRetries int64 }

// recovery runs its second child after each failure of its first, and then tries again.
func recovery(c engine.Children, ports *recoveryPorts) engine.Status {
	if c.Len() != 2 {
		panic(engine.Misuse("RecoveryNode needs exactly two children"))
	}
	memory, allowed := (*struct{ child, retries int64 })(c.Memory()), ports.NumberOfRetries
	for memory.retries <= allowed {
		switch status := c.Tick(int(memory.child)); {
		case memory.child == 0 && status == engine.Failure && memory.retries < allowed:
			memory.child = 1
		case memory.child == 1 && status == engine.Success:
			memory.child, memory.retries = 0, memory.retries+1
		default:
			return status
		}
	}
	return engine.Failure
}

type roundRobinPorts struct{ WrapAround bool }

// roundRobin is a selector that starts behind the child that last succeeded. A
// failure or a halt rewinds it. Without wrapping it fails after its last child,
// whatever that gave.
func roundRobin(c engine.Children, ports *roundRobinPorts) engine.Status {
	memory, children := (*struct{ child, failures, nextStart int64 })(c.Memory()), int64(c.Len())
	if c.Starting() {
		memory.child, memory.failures, memory.nextStart = memory.nextStart%children, 0, 0
	}
	for ; memory.failures < children; memory.failures++ {
		status := c.Tick(int(memory.child))
		if status == engine.Running {
			return status
		}
		memory.child = (memory.child + 1) % children
		if memory.child == 0 && !ports.WrapAround {
			break
		}
		if status == engine.Success {
			memory.nextStart = memory.child
			return status
		}
	}
	return engine.Failure
}
