package blob

// The .btb file, version 3.
//
//	file     magic version list(tree) list(machine) checksum
//	magic    89 42 54 42 0D 0A 1A 0A
//	version  4 bytes, little-endian
//	checksum SHA-256 of all that precedes it
//
//	tree     name:text body source{one for each node} flags(unlisted) list(param) list(call)
//	param    name:text flags(out)
//	call     subtree:text label:text node:uint
//	body     list(variable) list(node)
//	variable name:text value flags(shared)
//	node     kind:byte children:uint flags(weighted, has data) [weight:float] [data]
//	data     name:text value:expr upper:expr per:expr list(arg) list(score)
//	         flags(force, same tick, from start, agent scope, more) [more]
//	more     as:text by:expr where:expr bind:list(arg) list(list(value))
//	         flags(reactive, restart, counts starts, counts successes)
//	arg      name:text expr
//	score    expr scorer:text list(arg)
//	expr     op:byte, then nothing for none, value for a constant,
//	         and name:text list(expr) for the others
//	value    type:byte, then int for a bool, int or duration, text for a symbol,
//	         and 1, 2 or 3 floats for a float or a vector
//
//	machine  name:text states source{one for each state}
//	states   initial:int list(state)
//	state    name:text parent:int initial:int next:int list(int)
//	         flags(restricted, from any, final) lock:int duration:int
//	         enter:text update:text exit:text
//
//	source   flags(new file) [file:text] line:int column:int label:text subtree:text
//
// A uint is an unsigned varint and an int a zig-zag varint, as in
// encoding/binary. A float is IEEE 754, 8 bytes, little-endian. A list is a
// uint count and the items, and a text is a list of UTF-8 bytes. Flags are one
// byte, the first flag in the lowest bit. Trees and machines are sorted by
// name, and nodes lie in pre-order, which gives their links. A node is weighted
// unless its weight is 1. A source names its file only when that changes.
//
// A store is written in the lowest version that holds it. Version 2 has no
// claim, no flags for counts, and no range but that of a wait. In version 1 a
// tree also ends after its sources, and no data has more. A tree is unlisted if
// it was read from that version, which does not list parameters.
//
// The hash of a tree is the SHA-256 of treeDomain and its body; that of a
// machine, of machineDomain and its states.

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"strings"

	"github.com/thicket/thicket/internal/base/wire"
	"github.com/thicket/thicket/internal/lang/kinds"
)

const (
	// Magic is how a .btb file starts. A transfer as text would alter it.
	Magic         = "\x89BTB\r\n\x1a\n"
	latestVersion = 3

	treeDomain    = "thicket tree\n"
	machineDomain = "thicket machine\n"
)

// Encode returns the store as a .btb file. Positions keep only the base name of
// their file, so the bytes do not depend on where the sources lay.
func (s *Store) Encode() []byte {
	version := s.version()
	e := encoder{binary.LittleEndian.AppendUint32([]byte(Magic), version)}
	e.Count(len(s.trees))
	for _, t := range s.trees {
		e.Text(t.name)
		e.body(t.body)
		e.sources(t.sources)
		if version > 1 {
			e.paramsAndCalls(t)
		}
	}
	e.Count(len(s.machines))
	for _, m := range s.machines {
		e.Text(m.name)
		e.machineBody(m.body)
		e.sources(m.sources)
	}
	sum := sha256.Sum256(e.Writer)
	return append(e.Writer, sum[:]...)
}

func hashOf(domain string, write func(*encoder)) Hash {
	e := encoder{[]byte(domain)}
	write(&e)
	return sha256.Sum256(e.Writer)
}

type encoder struct{ wire.Writer }

func (e *encoder) byte(b byte) { e.Writer = append(e.Writer, b) }

func (e *encoder) float(f float64) {
	e.Writer = binary.LittleEndian.AppendUint64(e.Writer, math.Float64bits(f))
}

func (e *encoder) flags(flags ...bool) {
	var bits byte
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	e.byte(bits)
}

func (e *encoder) body(b *body) {
	e.Count(len(b.vars))
	for _, v := range b.vars {
		e.Text(v.Name)
		e.value(v.Default)
		e.flags(v.Shared)
	}
	e.Count(len(b.nodes))
	for _, n := range b.nodes {
		e.byte(byte(n.Type))
		e.Count(int(n.ChildCount))
		e.flags(n.Weight != 1, n.DataID != None)
		if n.Weight != 1 {
			e.float(n.Weight)
		}
		if n.DataID != None {
			e.data(&b.data[n.DataID])
		}
	}
}

func (e *encoder) data(d *Data) {
	e.Text(d.Name)
	e.expr(&d.Value)
	e.expr(&d.Upper)
	e.expr(&d.Per)
	e.args(d.Args)
	e.Count(len(d.Scores))
	for i := range d.Scores {
		e.expr(&d.Scores[i].Value)
		e.Text(d.Scores[i].Scorer)
		e.args(d.Scores[i].Args)
	}
	e.flags(d.Force, d.SameTick, d.FromStart, d.AgentScope, d.hasMore())
	if d.hasMore() {
		e.more(d)
	}
}

func (e *encoder) more(d *Data) {
	e.Text(d.As)
	e.expr(&d.By)
	e.expr(&d.Where)
	e.args(d.Bind)
	e.Count(len(d.Cases))
	for _, values := range d.Cases {
		e.Count(len(values))
		for _, v := range values {
			e.value(v)
		}
	}
	e.flags(d.Reactive, d.Restart, d.Count == kinds.Starts, d.Count == kinds.Successes)
}

func (e *encoder) paramsAndCalls(t *Tree) {
	e.flags(t.unlisted)
	e.Count(len(t.params))
	for _, p := range t.params {
		e.Text(p.Name)
		e.flags(p.Out)
	}
	e.Count(len(t.calls))
	for _, c := range t.calls {
		e.Text(c.Subtree)
		e.Text(c.Label)
		e.Count(int(c.Node))
	}
}

func (e *encoder) args(args []Arg) {
	e.Count(len(args))
	for i := range args {
		e.Text(args[i].Name)
		e.expr(&args[i].Value)
	}
}

func (e *encoder) expr(x *Expr) {
	e.byte(byte(x.Op))
	switch x.Op {
	case OpNone:
	case OpConst:
		e.value(x.Const)
	default:
		e.Text(x.Name)
		e.Count(len(x.Args))
		for i := range x.Args {
			e.expr(&x.Args[i])
		}
	}
}

func (e *encoder) value(v Value) {
	e.byte(byte(v.Type))
	switch row := v.Type.row(); {
	case row.Int:
		e.Int(v.Int)
	case row.Text:
		e.Text(v.Text)
	}
	for _, f := range v.Float[:v.Type.row().Floats] {
		e.float(f)
	}
}

func (e *encoder) machineBody(b *machineBody) {
	e.Int(int64(b.initial))
	e.Count(len(b.states))
	for _, s := range b.states {
		e.Text(s.Name)
		e.Int(int64(s.Parent))
		e.Int(int64(s.Initial))
		e.Int(int64(s.Next))
		e.Count(len(s.To))
		for _, to := range s.To {
			e.Int(int64(to))
		}
		e.flags(s.Restricted, s.FromAny, s.Final)
		e.Int(int64(s.Lock))
		e.Int(int64(s.Duration))
		e.Text(s.Enter)
		e.Text(s.Update)
		e.Text(s.Exit)
	}
}

func (e *encoder) sources(sources []Source) {
	path, file := "", ""
	for _, s := range sources {
		previous := file
		if s.Position.File != path {
			path = s.Position.File
			file = path[strings.LastIndexAny(path, `/\`)+1:]
		}
		e.flags(file != previous)
		if file != previous {
			e.Text(file)
		}
		e.Int(int64(s.Position.Line))
		e.Int(int64(s.Position.Column))
		e.Text(s.Label)
		e.Text(s.Subtree)
	}
}
