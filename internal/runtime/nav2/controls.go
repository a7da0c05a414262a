package nav2

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// progress is the memory of a sequence that goes back to its first child in every tick.
type progress struct {
	// reached counts the children that this run has ticked, and furthest is the last that gave Running.
	reached, furthest int64
}

// progressKey marks the parents whose memory is a progress.
var progressKey = unsafe.Pointer(new(byte))

func overlapping(tick func(vm.Children, *progress) value.Status) *bind.Leaf {
	leaf := parent(func(c vm.Children, _ *struct{}) value.Status {
		return tick(c, (*progress)(c.Memory()))
	}, struct{}{}, words(value.Signed, value.Signed))
	leaf.Code.Concurrent, leaf.Code.MemoryKey = true, progressKey
	return leaf
}

func (p *progress) tick(c vm.Children, i int) value.Status {
	status := c.Tick(i)
	p.reached = max(p.reached, int64(i)+1)
	return status
}

// pipelineSequence goes on past a running child if it has been further before.
func pipelineSequence(c vm.Children, p *progress) value.Status {
	for i := range c.Len() {
		switch status := p.tick(c, i); {
		case status == value.Failure:
			return status
		case status == value.Running && int64(i) >= p.furthest:
			p.furthest = int64(i)
			return status
		}
	}
	return value.Success
}

// nonblockingSequence ticks all children in every tick, until they succeed together.
func nonblockingSequence(c vm.Children, p *progress) value.Status {
	result := value.Success
	for i := range c.Len() {
		switch status := p.tick(c, i); status {
		case value.Failure:
			return status
		case value.Running:
			result = status
		}
	}
	return result
}

type persistentPorts struct {
	CurrentChildIdx bind.Var[int] `bt:",out"`
}

// persistentSequence keeps its position in a variable, where it survives a halt.
func persistentSequence(c vm.Children, ports *persistentPorts) value.Status {
	position := bind.RefOf(ports.CurrentChildIdx).Handle.In(c.Block)
	if position.Shared != nil && position.Shared.Index == value.Unbound {
		panic(value.Misuse("PersistentSequence needs a variable for current_child_idx"))
	}
	status := value.Success
	for i := max(*(*int64)(position.Address(c.Block.Record(c.Row))), 0); i < int64(c.Len()) && status == value.Success; i++ {
		status = c.Tick(int(i))
		if status == value.Success {
			c.Block.Set(position, c.Row, value.OfInt(i+1).Storage(position.Type))
		}
	}
	if status != value.Running {
		c.Block.Set(position, c.Row, value.Storage{})
	}
	return status
}

type recoveryPorts struct{ NumberOfRetries int64 }

// recovery runs its second child after each failure of its first, and then tries again.
func recovery(c vm.Children, ports *recoveryPorts) value.Status {
	if c.Len() != 2 {
		panic(value.Misuse("RecoveryNode needs exactly two children"))
	}
	memory, allowed := (*struct{ child, retries int64 })(c.Memory()), ports.NumberOfRetries
	for memory.retries <= allowed {
		switch status := c.Tick(int(memory.child)); {
		case memory.child == 0 && status == value.Failure && memory.retries < allowed:
			memory.child = 1
		case memory.child == 1 && status == value.Success:
			memory.child, memory.retries = 0, memory.retries+1
		default:
			return status
		}
	}
	return value.Failure
}

type roundRobinPorts struct{ WrapAround bool }

// roundRobin is a selector that starts behind the child that last succeeded. A
// failure or a halt rewinds it. Without wrapping it fails after its last child,
// whatever that gave.
func roundRobin(c vm.Children, ports *roundRobinPorts) value.Status {
	memory, children := (*struct{ child, failures, nextStart int64 })(c.Memory()), int64(c.Len())
	if c.Starting() {
		memory.child, memory.failures, memory.nextStart = memory.nextStart%children, 0, 0
	}
	for ; memory.failures < children; memory.failures++ {
		status := c.Tick(int(memory.child))
		if status == value.Running {
			return status
		}
		memory.child = (memory.child + 1) % children
		if memory.child == 0 && !ports.WrapAround {
			break
		}
		if status == value.Success {
			memory.nextStart = memory.child
			return status
		}
	}
	return value.Failure
}
