package blob

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/thicket/thicket/internal/base/wire"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// Decode reads a .btb file and verifies all of it. The store keeps no reference to data.
func Decode(data []byte) (*Store, error) {
	const header = len(Magic) + 4
	switch {
	case !bytes.HasPrefix(data, []byte(Magic)) && !bytes.HasPrefix([]byte(Magic), data):
		if bytes.HasPrefix(data, []byte(Magic[:4])) {
			return nil, errors.New("the .btb file is damaged: its header was altered, as by a change of line ends")
		}
		return nil, errors.New("not a .btb file: it lacks the magic number")
	case len(data) < header+sha256.Size:
		return nil, errors.New("the .btb file is truncated")
	}
	version := binary.LittleEndian.Uint32(data[len(Magic):])
	if version < 1 || version > latestVersion {
		return nil, fmt.Errorf("the .btb file has version %d, and this release reads versions 1 to %d", version, latestVersion)
	}
	end := len(data) - sha256.Size
	if sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return nil, errors.New("the .btb file is truncated or altered: its checksum does not match")
	}
	d := &decoder{Reader: wire.Reader{Rest: data[header:end]}, version: version}
	trees, machines := list(d, math.MaxInt32, d.tree), list(d, math.MaxInt32, d.machine)
	if len(d.Rest) > 0 {
		d.Fail(errors.New("bytes follow its end"))
	}
	store, err := NewStore(trees, machines)
	d.Fail(err)
	if d.Err != nil {
		return nil, fmt.Errorf("the .btb file is invalid: %w", d.Err)
	}
	return store, nil
}

type decoder struct {
	wire.Reader
	version uint32
	depth   int
}

// list grows as it reads, since a count alone proves nothing.
func list[T any](d *decoder, most int, item func() T) []T {
	var items []T
	for n := d.count(most); n > 0 && d.Err == nil; n-- {
		items = append(items, item())
	}
	return items
}

// fixed reads n bytes, up to 8, as a little-endian number.
func (d *decoder) fixed(n int) uint64 {
	var word [8]byte
	copy(word[:], d.Take(n))
	return binary.LittleEndian.Uint64(word[:])
}

func (d *decoder) byte() byte         { return byte(d.fixed(1)) }
func (d *decoder) float() float64     { return math.Float64frombits(d.fixed(8)) }
func (d *decoder) count(most int) int { return int(d.UpTo(uint64(most))) }

func (d *decoder) int32() int32 {
	n := d.Int()
	if n != int64(int32(n)) {
		d.Fail(wire.ErrMalformed)
	}
	return int32(n)
}

func (d *decoder) flags(flags ...*bool) {
	bits := d.byte()
	if bits>>len(flags) != 0 {
		d.Fail(errors.New("an unknown flag is set"))
	}
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}

func (d *decoder) tree() *Tree {
	spec := TreeSpec{Name: d.Text(), Variables: list(d, MaxNodes, d.variable), Nodes: list(d, MaxNodes, d.node)}
	for i, source := range d.sources(len(spec.Nodes)) {
		spec.Nodes[i].Source = source
	}
	unlisted := true
	if d.version > 1 {
		d.flags(&unlisted)
		spec.Params, spec.Calls = list(d, MaxNodes, d.param), list(d, len(d.Rest), d.call)
	}
	t, err := NewTree(spec)
	if err != nil {
		d.Fail(err)
		return nil
	}
	t.unlisted = unlisted
	return t
}

func (d *decoder) param() Param {
	p := Param{Name: d.Text()}
	d.flags(&p.Out)
	return p
}

func (d *decoder) call() Call {
	return Call{Subtree: d.Text(), Label: d.Text(), Node: int32(d.count(MaxNodes))}
}

func (d *decoder) variable() Variable {
	v := Variable{Name: d.Text(), Default: d.value()}
	d.flags(&v.Shared)
	return v
}

func (d *decoder) node() NodeSpec {
	n := NodeSpec{Type: Kind(d.byte()), ChildCount: int32(d.count(MaxNodes)), Weight: 1}
	var weighted, hasData bool
	d.flags(&weighted, &hasData)
	if weighted {
		n.Weight = d.float()
	}
	if hasData {
		n.Data = d.data()
	}
	return n
}

func (d *decoder) data() *Data {
	data := &Data{Name: d.Text(), Value: d.expr(), Upper: d.expr(), Per: d.expr(), Args: d.args(), Scores: list(d, MaxNodes, d.score)}
	var more bool
	d.flags(&data.Force, &data.SameTick, &data.FromStart, &data.AgentScope, &more)
	if more {
		data.As, data.By, data.Where, data.Bind = d.Text(), d.expr(), d.expr(), d.args()
		data.Cases = list(d, MaxNodes, func() []Value { return list(d, len(d.Rest), d.value) })
		var starts, successes bool
		d.flags(&data.Reactive, &data.Restart, &starts, &successes)
		switch {
		case starts && successes:
			d.Fail(errors.New("a limit counts both starts and successes"))
		case starts:
			data.Count = kinds.Starts
		case successes:
			data.Count = kinds.Successes
		}
	}
	return data
}

func (d *decoder) score() Score { return Score{Value: d.expr(), Scorer: d.Text(), Args: d.args()} }

func (d *decoder) args() []Arg {
	return list(d, MaxNodes, func() Arg { return Arg{Name: d.Text(), Value: d.expr()} })
}

func (d *decoder) expr() Expr {
	x := Expr{Op: Op(d.byte())}
	switch {
	case x.Op == OpNone && d.depth == 0:
	case x.Op == OpNone:
		d.Fail(errors.New("an operand is missing"))
	case d.depth == MaxDepth:
		d.Fail(errDeepExpr)
	case x.Op == OpConst:
		x.Const = d.value()
	default:
		d.depth++
		x.Name, x.Args = d.Text(), list(d, len(d.Rest), d.expr)
		d.depth--
	}
	return x
}

func (d *decoder) value() Value {
	v := Value{Type: Type(d.byte())}
	switch row := v.Type.row(); {
	case row.Int:
		v.Int = d.Int()
	case row.Text:
		v.Text = d.Text()
	}
	for i := range v.Type.row().Floats {
		v.Float[i] = d.float()
	}
	return v
}

func (d *decoder) machine() *Machine {
	spec := MachineSpec{Name: d.Text(), Initial: d.int32(), States: list(d, MaxNodes, d.state)}
	spec.Sources = d.sources(len(spec.States))
	m, err := NewMachine(spec)
	d.Fail(err)
	return m
}

func (d *decoder) state() State {
	s := State{Name: d.Text(), Parent: d.int32(), Initial: d.int32(), Next: d.int32(), To: list(d, MaxNodes, d.int32)}
	d.flags(&s.Restricted, &s.FromAny, &s.Final)
	s.Lock, s.Duration = time.Duration(d.Int()), time.Duration(d.Int())
	s.Enter, s.Update, s.Exit = d.Text(), d.Text(), d.Text()
	return s
}

func (d *decoder) sources(n int) []Source {
	sources, file := make([]Source, n), ""
	for i := range sources {
		var newFile bool
		d.flags(&newFile)
		if newFile {
			file = d.Text()
		}
		sources[i] = Source{Position: Position{File: file, Line: int(d.int32()), Column: int(d.int32())}, Label: d.Text(), Subtree: d.Text()}
	}
	return sources
}
