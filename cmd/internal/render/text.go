// Package render shows baked trees and machines to people and to other tools.
package render

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Printable escapes what a terminal would act on, and line ends.
func Printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// Text writes each tree as an outline beside its flat array, and each machine as an outline.
func Text(w io.Writer, s *blob.Store) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	gap := ""
	for _, t := range s.Trees() {
		fmt.Fprintf(table, "%stree %s, %s\nhash %v\n", gap, Printable(t.Name()), Count(t.Len(), "node"), t.Hash())
		for _, v := range t.Variables() {
			fmt.Fprintln(table, Printable(describeVariable(t, v)))
		}
		fmt.Fprintln(table, "\nindex\tdata\tchild\tcount\tnext\tweight\tnode")
		lead, lines := make([]string, t.Len()), Nodes(t)
		for i := range t.Len() {
			n, branch, below := t.Node(i), "├─ ", "│  "
			if i == 0 {
				branch, below = "", ""
			} else if n.NextSibling == blob.None {
				branch, below = "└─ ", "   "
			}
			below = lead[i] + below
			for _, child := range t.Children(i) {
				lead[child] = below
			}
			fmt.Fprintf(table, "%d\t%d\t%d\t%d\t%d\t%v\t%s\n", i, n.DataID, n.ChildStart, n.ChildCount, n.NextSibling, n.Weight,
				lead[i]+branch+Printable(lines[i]))
		}
		gap = "\n"
	}
	for _, m := range s.Machines() {
		fmt.Fprintf(table, "%smachine %s, %s\nhash %v\n\n", gap, Printable(m.Name()), Count(m.Len(), "state"), m.Hash())
		for i := range m.Len() {
			indent := ""
			for p := m.State(i).Parent; p != blob.None; p = m.State(int(p)).Parent {
				indent += "  "
			}
			fmt.Fprintln(table, indent+Printable(describeState(m, i)))
		}
		gap = "\n"
	}
	return table.Flush()
}

// Count returns "1 tree" or "2 trees".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func describeVariable(t *blob.Tree, v blob.Variable) string {
	line := "var " + syntax.Var(v.Name) + " " + v.Default.Type.String()
	if v.Default.Type != blob.TypeAuto {
		line += " = " + syntax.Format(syntax.Const(v.Default))
	}
	if v.Shared {
		line += " (shared)"
	}
	if param, _ := t.Param(v.Name); param.Out {
		line += " (out)"
	}
	return line
}

// Nodes describes each node of a tree, with its settings and its label.
func Nodes(t *blob.Tree) []string {
	lines := make([]string, t.Len())
	for i := range lines {
		n, source := t.Node(i), t.Source(i)
		d := t.Data(n.DataID)
		lines[i] = describeNode(n.Type, d) + lines[i]
		if source.Subtree != "" {
			lines[i] += " [subtree " + source.Subtree + "]"
		}
		if source.Label != "" {
			lines[i] += " # " + source.Label
		}
		for c, child := range t.Children(i)[:len(d.Scores)] {
			lines[child] = " [score " + d.Scores[c].Scorer + syntax.Format(d.Scores[c].Value) + arguments(d.Scores[c].Args) + "]"
		}
		for c, child := range t.Children(i)[:len(d.Cases)] {
			lines[child] = describeCase(d.Cases[c])
		}
	}
	return lines
}

// words collects the parts of a description.
type words []string

func (w *words) add(given bool, parts ...string) {
	if given {
		*w = append(*w, strings.Join(parts, ""))
	}
}

func describeCase(values []blob.Value) string {
	if len(values) == 0 {
		return " [otherwise]"
	}
	var w words
	for _, v := range values {
		w.add(true, syntax.Plain(v))
	}
	return " [case " + strings.Join(w, ", ") + "]"
}

func describeNode(kind blob.Kind, d blob.Data) string {
	w, row := words{kind.String()}, kinds.Of(kind)
	var flags words
	for _, s := range row.Own {
		key := s.Key + "="
		if s == row.Value {
			key = ""
		}
		switch {
		case s.Slot == kinds.SlotName:
			w.add(d.Name != "", key, d.Name)
		case s.Type == kinds.Variable:
			w.add(d.As != "", key, syntax.Var(d.As))
		case s.Computed():
			value := syntax.Format(*kinds.At[blob.Expr](&d, s.Slot))
			w.add(value != "", key, value)
			w.add(value == "" && s.Takes(kinds.Forever), key, kinds.Forever)
			w.add(s.Ranged() && d.Upper.Op != blob.OpNone, "to ", syntax.Format(d.Upper))
		case s.Worded():
			word := *kinds.At[string](&d, s.Slot)
			flags.add(word != "", key, word)
		case s.Type == kinds.Choice:
			flags.add(*kinds.At[bool](&d, s.Slot), key, s.Words[1-slices.Index(s.Words, s.Default)])
		case s.Type == kinds.Bool && s.Slot != kinds.NoSlot:
			flags.add(*kinds.At[bool](&d, s.Slot), s.Key)
		}
	}
	line := strings.Join(append(w, flags...), " ") + arguments(d.Args)
	if len(d.Bind) > 0 {
		line += " bind" + arguments(d.Bind)
	}
	return line
}

func arguments(args []blob.Arg) string {
	if len(args) == 0 {
		return ""
	}
	var w words
	for _, arg := range args {
		w.add(true, arg.Name, ": ", syntax.Format(arg.Value))
	}
	return " {" + strings.Join(w, ", ") + "}"
}

func describeState(m *blob.Machine, i int) string {
	s := m.State(i)
	w := words{s.Name}
	w.add(i == m.Initial() || s.Parent != blob.None && int(m.State(int(s.Parent)).Initial) == i, "(initial)")
	w.add(s.Enter != "", "enter=", s.Enter)
	w.add(s.Update != "", "update=", s.Update)
	w.add(s.Exit != "", "exit=", s.Exit)
	w.add(s.Lock > 0, "lock=", s.Lock.String())
	w.add(s.Duration > 0, "duration=", s.Duration.String())
	if s.Next != blob.None {
		w.add(true, "next=", m.State(int(s.Next)).Name)
	}
	var to words
	for _, target := range s.To {
		to.add(true, m.State(int(target)).Name)
	}
	w.add(s.Restricted, "to=[", strings.Join(to, ", "), "]")
	w.add(s.FromAny, "any")
	w.add(s.Final, "final")
	return strings.Join(w, " ")
}
