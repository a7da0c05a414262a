package vm

import (
	"slices"

	"github.com/thicket/thicket/blob"
)

// whileRunning gives n storage that lasts from its start to its end.
func (c *compiler) whileRunning(n *node, shape Shape, offset *uint32) {
	cell := &Cell{Shape: shape}
	c.layout.place(shape, true, &cell.Offset, offset)
	n.running = append(n.running, cell)
}

// whileTicking reserves storage that means nothing once a node's tick is over,
// and so is never saved.
func (c *compiler) whileTicking(shape Shape, offset *uint32) { c.layout.place(shape, true, offset) }

// keep returns storage that lasts as long as the agent has the tree.
func (c *compiler) keep(shape Shape, key string, offsets ...*uint32) *Cell {
	cell := &Cell{Shape: shape, Key: key}
	c.layout.place(shape, false, append(offsets, &cell.Offset)...)
	c.Kept = append(c.Kept, cell)
	return cell
}

func cellKey(kind blob.Kind, key string) string { return kind.String() + " " + key }

// keyedCell returns the number that the nodes of one kind and key share.
func (c *compiler) keyedCell(n *node, key string, class Class) *Cell {
	if key == "" {
		return c.keep(scalar(8, class), "")
	}
	key = cellKey(n.kind, key)
	n.keys = []string{key}
	if c.keyed[key] == nil {
		c.keyed[key] = c.keep(scalar(8, class), key)
	}
	return c.keyed[key]
}

// cellsOf returns the cooldown and the limit with that key, as far as they exist.
func (c *compiler) cellsOf(key string) []*Cell {
	cells := []*Cell{c.keyed[cellKey(blob.KindCooldown, key)], c.keyed[cellKey(blob.KindLimit, key)]}
	return slices.DeleteFunc(cells, func(cell *Cell) bool { return cell == nil })
}

// setAside gives a lane to a child that n ticks once, and halts if it runs.
func (c *compiler) setAside(n *node, child int) {
	n.aside = n.children[child]
	c.openLanes(n, n.children[child:child+1])
}

// openLanes gives each of some children a cursor of its own.
func (c *compiler) openLanes(n *node, firsts []*node) {
	n.lanes = firsts
	for _, first := range firsts {
		c.layout.place(scalar(2, Unsigned), true, &first.lane)
	}
}
