package compile

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// usage counts the bytes of each region: one for times, then one for each
// alignment from 8 down to 1. That leaves no padding between nodes, and no time
// shares its place with anything else.
type usage [5]uint32

func (u usage) atLeast(other usage) usage {
	for i := range u {
		u[i] = max(u[i], other[i])
	}
	return u
}

// layout places storage in a record. Kept storage is a node's alone. Running storage
// is handed out like a stack, so branches that never run together overlap.
type layout struct {
	kept, running, peak usage
	placed              []placement
}

// placement is an offset that counts from the start of its region until finish. It is never 0.
type placement struct {
	offset  *uint32
	region  int
	running bool
}

func (l *layout) place(shape value.Shape, running bool, offsets ...*uint32) {
	region := 4 - bits.TrailingZeros32(min(max(shape.Align, 1), 8))
	if shape.Size == 8 && len(shape.Fields) == 1 && shape.Fields[0].Class == value.Time {
		region = 0
	}
	used := &l.kept
	if running {
		used = &l.running
	}
	for _, offset := range offsets {
		*offset = used[region] + 1
		l.placed = append(l.placed, placement{offset, region, running})
	}
	used[region] += (shape.Size + max(shape.Align, 1) - 1) &^ (max(shape.Align, 1) - 1)
	l.peak = l.peak.atLeast(l.running)
}

// finish makes the offsets final, from start on. It returns their end, and those of the times.
func (l *layout) finish(start uint32) (end uint32, times []uint32) {
	var starts usage
	end = start
	for region := range starts {
		starts[region] = end
		end += l.kept[region] + l.peak[region]
	}
	for _, p := range l.placed {
		*p.offset += starts[p.region] - 1
		if p.running {
			*p.offset += l.kept[p.region]
		}
	}
	for offset := start; offset < starts[1]; offset += 8 {
		times = append(times, offset)
	}
	return (end + 7) &^ 7, times
}

// fork is the running storage of a node's children.
type fork struct {
	layout     *layout
	start, end usage
}

func (l *layout) fork() fork { return fork{layout: l, start: l.running, end: l.running} }

// rewind lets the next child overlap those before it.
func (f *fork) rewind() { f.end, f.layout.running = f.end.atLeast(f.layout.running), f.start }

// join lets nothing that follows overlap any child.
func (f *fork) join() { f.layout.running = f.end.atLeast(f.layout.running) }

var (
	timeShape  = value.Scalar(8, value.Time)
	countShape = value.Scalar(8, value.Signed)
	smallShape = value.Scalar(2, value.Unsigned)
	flagShape  = value.Scalar(1, value.Bool)
)

func bitsShape(n int) value.Shape { return value.Array(value.BitsSize(n), 1) }

// whileRunning gives n storage that lasts from its start to its end.
func (l *layout) whileRunning(n *node, shape value.Shape, offset *uint32) {
	cell := &program.Cell{Shape: shape}
	l.place(shape, true, &cell.Offset, offset)
	n.Running = append(n.Running, cell)
}

// whileTicking reserves storage that means nothing once a node's tick is over, and so is never saved.
func (c *compiler) whileTicking(shape value.Shape, offset *uint32) { c.own.place(shape, true, offset) }

// whileResuming is whileRunning for a counter that a resumable remembers.
func (c *compiler) whileResuming(n *node, shape value.Shape, offset *uint32) {
	if n.Resumer == nil {
		c.own.whileRunning(n, shape, offset)
	} else {
		c.keep(&c.own, shape, offset)
	}
}

// keep returns storage that lasts as long as the agent has the tree.
func (c *compiler) keep(in *layout, shape value.Shape, offsets ...*uint32) *program.Cell {
	cell := &program.Cell{Shape: shape}
	in.place(shape, false, append(offsets, &cell.Offset)...)
	c.Kept = append(c.Kept, cell)
	return cell
}

// scratch gives a variable storage of its own. A hidden one needs that too, since a
// guard's test overlaps the child that runs meanwhile.
func (c *compiler) scratch(v *value.Variable) { c.own.place(value.ShapeOf(v.Type), false, &v.Offset) }

// openLanes gives each of some children a cursor of its own.
func (l *layout) openLanes(n *node, firsts []*node) {
	n.Lanes = firsts
	for _, first := range firsts {
		l.place(smallShape, true, &first.Lane)
	}
}

// setAside gives a lane to a child that n ticks once, and halts if it runs.
func (c *compiler) setAside(n *node, child int) {
	n.Aside = n.Children[child]
	c.own.openLanes(n, n.Children[child:child+1])
}

// finishRecord makes all offsets final, and writes the pattern.
func (c *compiler) finishRecord() {
	asksAge := slices.ContainsFunc(c.Receivers, func(n *node) bool { return n.Value != nil })
	if c.Timed || c.Calls() || asksAge {
		cell := c.keep(&c.leaves, timeShape, &c.LastTick)
		c.leaves.place(timeShape, false, &c.TickBefore)
		if !c.Timed {
			// Saves from before the tree needed it lack it, so it goes by a name.
			cell.Key, cell.Initial = program.LastTickKey, value.Never
		}
	}
	middle, ownTimes := c.own.finish(value.HeaderSize)
	size, leafTimes := c.leaves.finish(middle)
	c.Pattern, c.Times = make([]uint64, size/8), append(ownTimes, leafTimes...)
	owes := slices.ContainsFunc(c.Leaves, func(l *program.Leaf) bool { return l.Ends })
	c.Optional = size == value.HeaderSize && !owes && !c.Loops && c.Receivers == nil

	record := unsafe.Pointer(&c.Pattern[0])
	value.HeaderOf(record).Cursor = value.Nowhere
	for _, v := range c.Variables {
		if v.Shared == nil {
			v.Default.Store(v.Address(record), v.Type)
		}
	}
	for _, cell := range c.Kept {
		if cell.Initial != 0 {
			*value.Within[int64](record, cell.Offset) = cell.Initial
		}
		for _, field := range cell.Fields {
			if field.Class == value.Time && len(cell.Fields) > 1 {
				c.Times = append(c.Times, cell.Offset+field.Offset)
			}
		}
	}
}
