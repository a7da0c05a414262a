package vm

import (
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// A block's rows may come from many tables. Its numbering is cut into pages,
// and each page shows consecutive rows of one table, or fewer than it has room
// for. Finding a component thus takes one look-up, however the world is split.
const (
	// PageRows is the room in a page.
	PageRows = kernel.PageRows
	// MaxPages is the number of pages in a block.
	MaxPages = len(Pages{})
	// MaxColumns is the number of component types that the blocks of a process can map.
	MaxColumns = 1024
)

// Pages points at one component of each page's first row, or is nil there.
type Pages = kernel.Pages

// noPages stands for every column that is not mapped.
var noPages Pages

// mapping says what the pages of a block hold.
type mapping struct {
	columns []mappedColumn
	// shown identifies each page's first row, and layouts which components it has.
	shown   [MaxPages]*value.Entity
	layouts [MaxPages]uint64
	// last has the offset of each page's last row.
	last [MaxPages]uint8
	// pages is the number in use, and mixed says that they differ in their layouts.
	pages int
	mixed bool
	// whole says that the pages show consecutive rows of one table.
	whole bool
}

type mappedColumn struct {
	value.Column
	pages *Pages
}

// AddColumn appends a column to those that the block maps. The first must be
// that of the agents' states.
func (p *PageTable) AddColumn(c value.Column) {
	pages := &p.states
	if len(p.mapping.columns) > 0 {
		pages = new(Pages)
	}
	p.Columns[c.Index] = pages
	clear(p.mapping.shown[:])
	p.mapping.columns = append(p.mapping.columns, mappedColumn{Column: c, pages: pages})
}

// Mapped returns the number of columns that have been added.
func (p *PageTable) Mapped() int { return len(p.mapping.columns) }

// Shows reports whether a page still shows the rows of a table from that element
// of its entity column on, and so need not be mapped again.
func (p *PageTable) Shows(page uint8, first *value.Entity) bool {
	return p.mapping.shown[page] == first
}

// Map shows the rows of a table, from first on, in a page. bases has the table's
// start of each column, or nil. entity is for [PageTable.Shows], and may be nil.
func (p *PageTable) Map(page uint8, bases []unsafe.Pointer, first int, entity *value.Entity) {
	m := &p.mapping
	bases = bases[:len(m.columns)]
	var layout uint64
	for i := range m.columns {
		c, base := &m.columns[i], bases[i]
		layout = layout<<1 | uint64(value.One(base != nil))
		if first > 0 && base != nil {
			base = unsafe.Add(base, uintptr(first)*c.Size)
		}
		c.pages[page] = base
	}
	if len(m.columns) > 64 {
		layout = uint64(uintptr(bases[0])) // too many for a set, so each table counts as different
	}
	m.shown[page], m.layouts[page] = entity, layout
}

// UsePages says how many pages the rows for [Block.Run] lie in, and whether
// those show consecutive rows of one table.
func (p *PageTable) UsePages(n int, whole bool) {
	m := &p.mapping
	var differences uint64
	for _, layout := range m.layouts[:n] {
		differences |= layout ^ m.layouts[0]
	}
	m.pages, m.mixed, m.whole = n, differences != 0, whole
}

// complete reports whether every page has a column.
func (m *mapping) complete(column *Pages) bool {
	if m.mixed {
		return !slices.Contains(column[:m.pages], nil)
	}
	return column[0] != nil
}

// MapState puts another state in the place of the first row's.
func (p *PageTable) MapState(state *value.State) {
	p.states[0], p.mapping.shown[0] = unsafe.Pointer(state), nil
}

// Component returns a row's component, or nil.
func (p *PageTable) Component(c value.Column, r Row) unsafe.Pointer {
	first := p.Columns[c.Index%MaxColumns][r.Page()]
	if first == nil {
		return nil
	}
	return unsafe.Add(first, r.Offset()*c.Size)
}

// State returns a row's state.
func (p *PageTable) State(r Row) *value.State {
	return (*value.State)(unsafe.Add(p.states[r.Page()], r.Offset()*unsafe.Sizeof(value.State{})))
}

// PageTable says where the rows of a block lie.
type PageTable struct {
	// Columns locates each component. The faces rely on its coming first.
	Columns [MaxColumns]*Pages
	states  Pages
	mapping mapping
}

func (p *PageTable) init() {
	for i := range p.Columns {
		p.Columns[i] = &noPages
	}
}

// SetRows says how many rows a page has, for [Block.RunPlain].
func (p *PageTable) SetRows(page uint8, rows int) { p.mapping.last[page] = uint8(rows - 1) }
