// Package nav2 has those parents of ROS 2's navigation stack that need no robot.
// They are registered like a game's own, so a game that does without them may
// use their names.
package nav2

import (
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Register adds each parent whose name is still free.
func Register(leaves *bind.Leaves) {
	for name, leaf := range map[string]*bind.Leaf{
		"PipelineSequence":      overlapping(pipelineSequence),
		"NonblockingSequence":   overlapping(nonblockingSequence),
		"PersistentSequence":    parent(persistentSequence, persistentPorts{}, value.Shape{}),
		"RecoveryNode":          parent(recovery, recoveryPorts{NumberOfRetries: 1}, words(value.Signed, value.Signed)),
		"RoundRobin":            keeping(parent(roundRobin, roundRobinPorts{}, words(value.Signed, value.Signed, value.Signed))),
		"RateController":        keeping(parent(rateController, ratePorts{Hz: 10}, words(value.Time))),
		"SingleTrigger":         parent(singleTrigger, struct{}{}, value.Shape{}),
		"GoalUpdatedController": keeping(parent(goalUpdatedController, map[string]any{"goal": "$goal", "goals": "$goals"}, words(value.Unsigned))),
	} {
		if !leaves.Has(name) {
			leaves.Register(name, leaf)
		}
	}
}

// parent returns a leaf that is called with its ports, which have defaults.
func parent[Ports any](tick func(vm.Children, *Ports) value.Status, defaults Ports, memory value.Shape) *bind.Leaf {
	return &bind.Leaf{
		Role:   bind.Parent,
		Params: &bind.TypeKey{Value: reflect.ValueOf(&defaults).Elem()},
		Code: vm.Leaf{Memory: memory, Parent: func(c vm.Children) value.Status {
			return tick(c, &(*vm.LeafCallWith[Ports])(unsafe.Pointer(c.Call)).Params)
		}},
	}
}

// keeping lets a parent's memory outlast its runs.
func keeping(leaf *bind.Leaf) *bind.Leaf {
	leaf.Code.KeepMemory = true
	return leaf
}

// words describes a memory of 64-bit numbers.
func words(classes ...value.Class) value.Shape {
	shape := value.Shape{Size: 8 * uint32(len(classes)), Align: 8}
	for i, class := range classes {
		shape.Fields = append(shape.Fields, value.Field{Offset: 8 * uint32(i), Size: 8, Class: class})
	}
	return shape
}
