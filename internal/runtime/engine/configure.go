package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
)

// configure gives a node its settings and its storage. The order in which a
// kind asks for storage is the order in saves, so it must not change.
func (c *compiler) configure(o *op, data blob.Data) (err error) {
	if err := unbuilt(o.kind, data); err != nil {
		return err
	}
	o.force, o.sameTick, o.fromStart, o.ownScope = data.Force, data.SameTick, data.FromStart, data.AgentScope
	switch o.kind {
	case blob.KindCondition, blob.KindAction, blob.KindLeaf, blob.KindCustom,
		blob.KindRequestState, blob.KindInState, blob.KindWaitState:
		return c.bindLeaf(o, data)
	case blob.KindAlways:
		o.result = map[string]Status{"success": Success, "failure": Failure, "running": Running}[data.Name]
		o.rests = o.result == Running
	case blob.KindWaitFor, blob.KindSignal:
		o.signal, o.rests = c.signalID(data.Name), o.kind == blob.KindWaitFor
	case blob.KindCheck:
		o.test, err = c.expression(data.Value, blob.TypeBool)
	case blob.KindSet:
		return c.bindAssignments(o, data)
	case blob.KindParallel:
		c.whileRunning(o, tallyShape, &o.at)
		c.openLanes(o, o.children)
		return c.settings(o, data, blob.TypeInt)
	case blob.KindRandomSelector, blob.KindRandomSequence:
		c.whileRunning(o, array(bitsetSize(len(o.children)), 1), &o.at)
	case blob.KindUtility:
		c.bindScores(o, data)
		return c.settings(o, data, blob.TypeFloat)
	case blob.KindUntilFail:
		o.rests = true
	case blob.KindGuard:
		if data.Value.Op != blob.OpNone {
			c.keep(scalar(8, Time), "", &o.at).initial = never
			c.keep(scalar(1, Bool), "", &o.extra)
		}
		return c.settings(o, data, blob.TypeDuration)
	case blob.KindRepeat, blob.KindRetry:
		if data.Value.Op != blob.OpNone {
			c.whileRunning(o, scalar(8, Signed), &o.at)
		}
		o.rests, c.loops = true, c.loops || o.sameTick
		return c.settings(o, data, blob.TypeInt)
	case blob.KindWait, blob.KindDelay, blob.KindTimeout, blob.KindTimer:
		c.whileRunning(o, scalar(8, Time), &o.at)
		if o.rests = o.kind != blob.KindTimeout; o.kind == blob.KindTimer {
			c.openLanes(o, o.children)
		}
		return c.settings(o, data, blob.TypeDuration)
	case blob.KindCooldown:
		o.memory = c.keyedCell(o.kind, data.Name, Time)
		o.memory.initial = never
		return c.settings(o, data, blob.TypeDuration)
	case blob.KindLimit:
		o.memory = c.keyedCell(o.kind, data.Name, Signed)
		return c.settings(o, data, blob.TypeInt)
	case blob.KindChance:
		return c.settings(o, data, blob.TypeFloat)
	case blob.KindSemaphore:
		return c.bindSemaphore(o, data)
	case blob.KindFinally:
		c.openLanes(o, o.children[1:])
	}
	return err
}

func (c *compiler) settings(o *op, data blob.Data, want blob.Type) error {
	return errors.Join(c.setting(&o.value, data.Value, want), c.setting(&o.upper, data.Upper, want))
}

func (c *compiler) setting(s *setting, e blob.Expr, want blob.Type) error {
	s.given, s.constant, s.real = e.Op != blob.OpNone, e.Const.Int, e.Const.Float[0]
	if e.Op != blob.OpVar {
		return nil
	}
	s.variable = c.watch(e.Name)
	if t := s.variable.Type; t != want && (t != blob.TypeInt || want != blob.TypeFloat) {
		return fmt.Errorf("$%s has type %s, want %s", e.Name, t, want)
	}
	return nil
}

// whileRunning gives o storage that lasts from its start to its end.
func (c *compiler) whileRunning(o *op, shape Shape, offset *uint32) {
	cell := &Cell{Shape: shape}
	c.layout.place(shape, true, &cell.Offset, offset)
	o.running = append(o.running, cell)
}

// keep returns storage that lasts as long as the agent has the tree.
func (c *compiler) keep(shape Shape, key string, offsets ...*uint32) *Cell {
	cell := &Cell{Shape: shape, Key: key}
	c.layout.place(shape, false, append(offsets, &cell.Offset)...)
	c.Kept = append(c.Kept, cell)
	return cell
}

func cellKey(kind blob.Kind, key string) string { return kind.String() + " " + key }

func (c *compiler) keyedCell(kind blob.Kind, key string, class Class) *Cell {
	if key == "" {
		return c.keep(scalar(8, class), "")
	}
	key = cellKey(kind, key)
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

func (c *compiler) openLanes(o *op, firsts []*op) {
	o.lanes = firsts
	for _, first := range firsts {
		c.layout.place(scalar(2, Unsigned), true, &first.lane)
	}
}

func (c *compiler) signalID(name string) int {
	id, known := c.signalIDs[name]
	if !known {
		id = len(c.Signals)
		c.signalIDs[name], c.Signals = id, append(c.Signals, Intern(name))
	}
	return id
}

// hostLeaf asks the host for the code of a node or a scorer.
func (c *compiler) hostLeaf(kind blob.Kind, data blob.Data) (*Leaf, error) {
	leaf, err := c.binder.Leaf(c.Program, kind, data)
	if err != nil {
		return nil, err
	}
	leaf.ParamsKey, leaf.MemoryKey = cmp.Or(leaf.ParamsKey, noKey), cmp.Or(leaf.MemoryKey, noKey)
	c.timed = c.timed || leaf.Timed
	return leaf, nil
}

func (c *compiler) bindLeaf(o *op, data blob.Data) error {
	leaf, err := c.hostLeaf(o.kind, data)
	if err != nil {
		return err
	}
	o.leaf = leaf
	switch {
	case leaf.Parent != nil:
		leaf.Act, c.loops = actAsParent, true
		if leaf.Concurrent {
			c.openLanes(o, o.children)
		} else {
			c.openLanes(o, o.children[:1])
		}
	case leaf.Act == nil:
		o.kind = blob.KindCondition
		return nil
	case leaf.Test == nil:
		o.kind = blob.KindAction
	}
	o.rests = true
	if leaf.Timed {
		c.whileRunning(o, runClockShape, &leaf.clock)
	}
	switch {
	case leaf.Memory.Size == 0:
	case leaf.KeepMemory:
		c.keep(leaf.Memory, "", &leaf.MemoryOffset)
	default:
		c.whileRunning(o, leaf.Memory, &leaf.MemoryOffset)
	}
	return nil
}

func (c *compiler) bindAssignments(o *op, data blob.Data) error {
	var problems []error
	for _, arg := range data.Args {
		v := c.variables[arg.Name]
		value, err := c.expression(arg.Value, v.Type)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", arg.Name, err))
			continue
		}
		o.assigns = append(o.assigns, assignment{v, value})
	}
	return errors.Join(problems...)
}

func (c *compiler) bindScores(o *op, data blob.Data) {
	o.scores = make([]score, len(data.Scores))
	for i, given := range data.Scores {
		var err error
		if given.Scorer == "" {
			o.scores[i].value, err = c.expression(given.Value, blob.TypeFloat)
		} else {
			o.scores[i].leaf, err = c.hostLeaf(blob.KindUtility, blob.Data{Name: given.Scorer, Args: given.Args})
		}
		c.report(o.children[i], err)
	}
}

func (c *compiler) bindSemaphore(o *op, data blob.Data) (err error) {
	c.semaphores = append(c.semaphores, o)
	c.layout.place(scalar(1, Bool), false, &o.extra)
	if data.Per.Op == blob.OpVar {
		if o.per = c.watch(data.Per.Name); width(o.per.Type) > 1 {
			return fmt.Errorf("per: $%s is a vector, which cannot name a set of permits", o.per.Name)
		}
		cell := &Cell{Shape: ShapeOf(o.per.Type)}
		c.layout.place(cell.Shape, false, &cell.Offset, &o.at)
		o.running = append(o.running, cell)
	}
	if !o.ownScope {
		c.Contested = true
		o.semaphore, err = c.binder.Semaphore(data.Name, data.Value.Const.Int)
	} else if o.semaphore = c.private[data.Name]; o.semaphore == nil {
		o.semaphore = &Semaphore{Name: data.Name}
		c.private[data.Name] = o.semaphore
	}
	return errors.Join(err, c.settings(o, data, blob.TypeInt))
}
