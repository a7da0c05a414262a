package blob

import (
	"fmt"

	"github.com/thicket/thicket/internal/lang/kinds"
)

// None stands for a missing index in a [Node] or a [State].
const None = -1

// Node is one element of a tree's flat array. Nodes lie in depth-first
// pre-order with the root at 0, so a subtree is a contiguous range.
type Node struct {
	Type Kind
	// DataID is the argument of [Tree.Data], or None for a kind without settings.
	DataID int32
	// ChildStart is the index of the first child, or None.
	ChildStart int32
	ChildCount int32
	// NextSibling is the index of the parent's next child, or None.
	NextSibling int32
	// Weight is the node's share in a random parent's draw. It is 1 under any
	// other parent.
	Weight float64
}

// Data holds the settings of a node. A field that the kind does not list is
// zero. Where a type is given, any expression of that type may stand.
//
//	condition, action, leaf, custom  Name, Args, Bind
//	always                           Name: "success", "failure" or "running"
//	wait                             Value (duration)*
//	wait_for, signal                 Name; As and Value (duration): within, if given
//	on_signal                        The same, and Restart
//	check                            Value (bool)
//	set                              Args: variable names and any expressions
//	best                             Value: a list; As; By (float); Where (bool), if given
//	reset                            Name: the key
//	run                              Value (symbol); Args, Bind
//	parallel                         Value, Upper (int): successes and failures that end it
//	utility                          Value (float): the margin; Scores
//	switch                           Value: any type but a vector; Cases; Reactive
//	guard                            Value (duration)*: every, if given; Force
//	service                          Value (duration)*: every
//	restart_on                       Value: any type
//	resumable                        Value (duration), missing for forever; Name: the key, if any
//	repeat, retry                    Value (int)*, missing for forever; SameTick
//	for_each                         Value: a list; As; SameTick
//	timeout, timer, delay            Value (duration)*
//	cooldown                         Value (duration)*; Name: the key, if any; FromStart
//	limit                            Value (int); Name: the key, if any; Count
//	chance                           Value (float)
//	semaphore                        Name; Value (int): max; Per; AgentScope
//	claim                            Value: a list; Name: the semaphore; As; Upper (int): max; By and Where, if given
//	request_state                    Name; Force
//	in_state, wait_state             Name
//
// A Value with a * is drawn from a range if Upper, its other end, is given.
// An int that is no constant may stand where a float is listed. [OpIndex] says
// what a list is.
type Data struct {
	Name  string
	Value Expr
	Upper Expr
	// Per has any type but a vector.
	Per Expr
	// Args are sorted by name.
	Args []Arg
	// Scores has one element for each child.
	Scores []Score

	Force      bool
	SameTick   bool
	FromStart  bool
	AgentScope bool

	// As is the variable that receives an element, or a signal's value.
	As    string
	By    Expr
	Where Expr
	// Bind gives parameters as any expressions. It is sorted by name, and has no name of Args.
	Bind []Arg
	// Cases has one element for each child, of which only the last may be empty.
	// A symbol among them may turn out to name an enum's value.
	Cases    [][]Value
	Reactive bool
	Restart  bool

	// Count is "starts" or "successes", or empty for a limit that counts finishes.
	Count string
}

// filled returns the set of fields that are not zero.
func (d *Data) filled() (set kinds.Slots) {
	for i, present := range [...]bool{
		d.Name != "", d.Value.present(), d.Upper.present(), d.Per.present(), len(d.Args) > 0, len(d.Scores) > 0,
		d.Force, d.SameTick, d.FromStart, d.AgentScope,
		d.As != "", d.By.present(), d.Where.present(), len(d.Bind) > 0, len(d.Cases) > 0, d.Reactive, d.Restart,
		d.Count != "",
	} {
		if present {
			set |= 1 << i
		}
	}
	return set
}

// Arg is a named value. In the Args of a leaf or a run it is a variable, a constant,
// or an [OpList] or [OpMap] of constants. The leaf's own type decides what a
// constant means there, so a duration is the symbol "2s" and a vector is a list.
type Arg struct {
	Name  string
	Value Expr
}

// Score rates one child of a utility node, by an expression or else by the
// game's scorer of that name.
type Score struct {
	Value  Expr
	Scorer string
	// Args are the scorer's parameters, sorted by name.
	Args []Arg
}

// Variable is a named value of each agent, or of the whole system if Shared.
type Variable struct {
	Name string
	// Default has the variable's type. With [TypeAuto], the leaves and
	// assignments that use the variable decide it when the tree is added.
	Default Value
	Shared  bool
}

// Position is a place in a source file. Lines and columns count from 1; 0
// means unknown.
type Position struct {
	File         string
	Line, Column int
}

// String returns "file:line:column", without the parts that are unknown.
func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Source is a node's debug data, which the hash does not cover.
type Source struct {
	Label    string
	Position Position
	// Subtree names the tree whose inlined root this node is, if any.
	Subtree string
}
