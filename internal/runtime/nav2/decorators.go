package nav2

import (
	"hash/crc64"
	"strings"
	"time"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// isReset says whether a decorator starts afresh. In BehaviorTree.CPP a node that
// has finished keeps its state until its parent resets it, which the overlapping
// sequences do only when they end.
func isReset(c vm.Children) bool {
	if !c.Starting() {
		return false
	}
	above, position := c.Above()
	if above == nil || above.MemoryKey != progressKey {
		return true
	}
	return int64(position) >= (*progress)(unsafe.Add(c.Block.Record(c.Row), above.MemoryOffset)).reached
}

type ratePorts struct{ Hz float64 }

// rateController starts its child at once, and again a period after each success.
func rateController(c vm.Children, ports *ratePorts) value.Status {
	since, now := (*int64)(c.Memory()), c.Block.Now
	if isReset(c) {
		*since = now
	} else if !c.Running(0) && float64(now-*since) < float64(time.Second)/ports.Hz {
		return value.Running
	}
	status := c.Tick(0)
	if status == value.Success {
		*since = now
	}
	return status
}

// singleTrigger runs its child once, and then fails until it is reset.
func singleTrigger(c vm.Children, _ *struct{}) value.Status {
	if c.Starting() && !isReset(c) {
		return value.Failure
	}
	return c.Tick(0)
}

// goalUpdatedController starts its child at once, and again whenever a goal has changed.
func goalUpdatedController(c vm.Children, ports *map[string]any) value.Status {
	seen, goals := (*uint64)(c.Memory()), uint64(0)
	for _, port := range [...]string{"goal", "goals"} {
		text, _ := (*ports)[port].(string)
		if name, isVariable := strings.CutPrefix(text, "$"); isVariable {
			goals = fingerprint(c, goals, c.Block.Tree().Variable(name))
		}
	}
	changed := goals != *seen
	*seen = goals
	if changed || isReset(c) || c.Running(0) {
		return c.Tick(0)
	}
	return value.Running
}

var fingerprints = crc64.MakeTable(crc64.ECMA)

// fingerprint extends a checksum by a variable of any type. A symbol counts by
// its text, since its number would differ after a restore.
func fingerprint(c vm.Children, sum uint64, v *value.Variable) uint64 {
	if v == nil {
		return sum
	}
	record := c.Block.Record(c.Row)
	bytes := v.Bytes(record)
	if v.Type == blob.TypeSymbol {
		text := (*value.Symbol)(v.Address(record)).String()
		bytes = unsafe.Slice(unsafe.StringData(text), len(text))
	}
	return crc64.Update(sum+1, fingerprints, bytes)
}
