package bake

import "github.com/thicket/thicket/blob"

// Tree is a behavior tree as its author wrote it.
type Tree struct {
	Name string
	// Params are what a subtree or run node may pass. In a tree that is run directly
	// they are ordinary variables.
	Params   []Variable
	Vars     []Variable
	Root     *Node
	Position blob.Position
	// Like, if set, stands in place of Params, Vars and Root.
	Like *Template
}

// Template names the tree that another is like. That one has the template's
// nodes and variables under their own names, and Args as constants.
type Template struct {
	Name string
	// Args are the entries of "with".
	Args     []Field
	Position blob.Position
}

// With gives a parameter of the template a constant, and returns the template.
func (t *Template) With(name string, value any) *Template {
	t.Args = putField(t.Args, name, value)
	return t
}

// Variable declares a variable or a parameter of a [Tree].
type Variable struct {
	Name string
	Type blob.Type
	// Default is a value as described at [Field]. Nil is the type's zero, and
	// obliges every caller to pass the parameter.
	Default any
	// Shared gives the whole system one value. It is not for parameters.
	Shared bool
	// Out lets the tree write a parameter.
	Out bool
	// Values, if set, is a slice of the only constants that a symbol may meet.
	Values   any
	Position blob.Position
}

// Node is one node of an authored tree. It mirrors the node's mapping in a tree
// file. One Node may stand in several places, and gets its own state in each.
type Node struct {
	// Kind is the kind key, such as "sequence", "cooldown" or "subtree".
	Kind string
	// Value is what follows the kind key, as described at [Field]. It is nil
	// where that is a node, a list of nodes or the assignments of a set.
	Value any
	// Settings are the other keys, such as "every", "weight" and "score".
	Settings []Field
	// Args are the entries of "with", or the assignments of a set.
	Args []Field
	// Bindings are the entries of "bind".
	Bindings []Field
	// Children of a guard are the test and then the guarded node. Those of a
	// service are the service and then the main node, and those of a finally
	// the main node and then the clean-up.
	Children []*Node
	Label    string
	Position blob.Position
}

// Field is a named value: a bool, a number, a [time.Duration], a string, or a
// slice or a string-keyed map of values.
//
// A string means what it would in a tree file, so "2s" will do for a duration,
// "3" for a number, and "$rest" is a variable. See [Var] and [Text]. Where an
// expression is expected, the string is its source.
type Field struct {
	Name  string
	Value any
	// Position defaults to that of the node.
	Position blob.Position
}

// Set gives the node a setting, in place of any of that name, and returns the node.
func (n *Node) Set(setting string, value any) *Node {
	n.Settings = putField(n.Settings, setting, value)
	return n
}

// With passes a parameter to a leaf, a custom parent, a subtree or a run, or
// adds an assignment to a set. It returns the node.
func (n *Node) With(name string, value any) *Node {
	n.Args = putField(n.Args, name, value)
	return n
}

// Bind is like [Node.With] for a parameter that is given as an expression.
func (n *Node) Bind(name string, expression any) *Node {
	n.Bindings = putField(n.Bindings, name, expression)
	return n
}

// Named gives the node a label, and returns the node.
func (n *Node) Named(label string) *Node {
	n.Label = label
	return n
}

func putField(fields []Field, name string, value any) []Field {
	for i := range fields {
		if fields[i].Name == name {
			fields[i].Value = value
			return fields
		}
	}
	return append(fields, Field{Name: name, Value: value})
}
