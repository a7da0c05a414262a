// Package parse reads the source of an expression. It stands apart from package
// syntax so that a game does not link the parser.
package parse

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// maxTerms bounds one expression. A chain such as a < b < c holds b twice, so
// the length of the source alone would not.
const maxTerms = 10_000

var (
	operators = map[string]blob.Op{
		"and": blob.OpAnd, "&&": blob.OpAnd, "or": blob.OpOr, "||": blob.OpOr,
		"==": blob.OpEq, "!=": blob.OpNe, "<": blob.OpLt, "<=": blob.OpLe, ">": blob.OpGt, ">=": blob.OpGe,
		"+": blob.OpAdd, "-": blob.OpSub, "*": blob.OpMul, "/": blob.OpDiv, "%": blob.OpMod,
	}

	durationLiteral = regexp.MustCompile(`^((\d+\.?\d*|\.\d+) ?(ns|us|µs|ms|s|m|h))+\b`)
	wideInteger     = regexp.MustCompile(`^(0[xXoObB][0-9a-fA-F_]+|[0-9_]{10,})\b`)
	placeholder     = regexp.MustCompile(`\$\d+`)

	// libraryKeywords are ordinary words in a tree.
	libraryKeywords = []string{"contains", "matches", "startsWith", "endsWith", "let", "if", "else"}
)

// Expr reads an expression without knowing any types. So it gives an
// [blob.OpField] for "$v.X" too, and leaves "-1" and "[1, 2]" unfolded.
func Expr(source string) (blob.Expr, error) {
	var p exprParser
	masked, err := p.mask(source)
	if err != nil {
		return blob.Expr{}, err
	}
	tree, err := parser.Parse(masked)
	if syntaxErr, ok := errors.AsType[*file.Error](err); ok {
		return blob.Expr{}, errors.New(p.explain(syntaxErr.Message))
	} else if err != nil {
		return blob.Expr{}, err
	}
	x := p.convert(tree.Node, 1)
	return x, p.err
}

type exprParser struct {
	atoms []blob.Expr // what "$0", "$1" and so on stand for
	terms int
	err   error
}

// mask replaces variables, durations, wide ints and some words, which the
// library's lexer would misread, with identifiers.
func (p *exprParser) mask(source string) (string, error) {
	if strings.TrimSpace(source) == "" {
		return "", errors.New("it is empty")
	} else if !utf8.ValidString(source) {
		return "", errors.New("it is not UTF-8")
	}
	var masked strings.Builder
	for rest := source; rest != ""; {
		n, atom := max(syntax.WordLength(rest), 1), blob.Expr{}
		switch c := rest[0]; {
		case c == '"' || c == '\'' || c == '`':
			n = quotedLength(rest)
		case c == '$':
			name, after, ok := syntax.CutVar(rest)
			if !ok {
				return "", errors.New(`a variable's name must follow "$"`)
			}
			n, atom = len(rest)-len(after), blob.Expr{Op: blob.OpVar, Name: name}
		case slices.Contains(libraryKeywords, rest[:n]):
			if before := strings.TrimSpace(source[:len(source)-len(rest)]); !strings.HasSuffix(before, ".") {
				atom = blob.Expr{Op: blob.OpField, Name: rest[:n]}
			}
		case c == '.' || c >= '0' && c <= '9':
			if literal := durationLiteral.FindString(rest[:min(len(rest), 64)]); literal != "" {
				d, err := syntax.ParseDuration(literal)
				if err != nil {
					return "", err
				}
				n, atom = len(literal), syntax.Const(syntax.Duration(d))
			} else if before := source[:len(source)-len(rest)]; !endsInNumber(before) {
				n, atom = wideLiteral(rest)
			}
		}
		if atom.Op == blob.OpNone {
			masked.WriteString(rest[:n])
		} else {
			fmt.Fprintf(&masked, " $%d ", len(p.atoms))
			p.atoms = append(p.atoms, atom)
		}
		rest = rest[n:]
		if len(p.atoms) > maxTerms {
			return "", errLongExpr
		}
	}
	return masked.String(), nil
}

func endsInNumber(s string) bool {
	return s != "" && strings.IndexByte("0123456789._", s[len(s)-1]) >= 0
}

// wideLiteral reads an int beyond 32 bits, which the library refuses on some
// platforms. Of anything else it takes one byte.
func wideLiteral(s string) (length int, atom blob.Expr) {
	literal := wideInteger.FindString(s[:min(len(s), 128)])
	v, ok := syntax.Number(strings.ReplaceAll(literal, "_", ""))
	if !ok || v.Type != blob.TypeInt || v.Int <= math.MaxInt32 || strings.HasPrefix(s[len(literal):], ".") {
		return 1, blob.Expr{}
	}
	return len(literal), syntax.Const(v)
}

// Comment returns the part of an expression's source from which on the parser
// skips a comment, or "". Other languages divide with "//".
func Comment(source string) string {
	for rest := source; rest != ""; {
		n := 1
		switch c := rest[0]; {
		case c == '"' || c == '\'' || c == '`':
			n = quotedLength(rest)
		case c == '$':
			if _, after, ok := syntax.CutVar(rest); ok {
				n = len(rest) - len(after)
			}
		case strings.HasPrefix(rest, "//"):
			return rest
		}
		rest = rest[n:]
	}
	return ""
}

var errLongExpr = fmt.Errorf("it is beyond the limit of %d terms or a depth of %d", maxTerms, blob.MaxDepth)

func quotedLength(s string) int {
	for i := 1; i < len(s); i++ {
		if s[i] == s[0] {
			return i + 1
		} else if s[i] == '\\' && s[0] != '`' {
			i++
		}
	}
	return len(s)
}

func (p *exprParser) atom(identifier string) (blob.Expr, bool) {
	digits, masked := strings.CutPrefix(identifier, "$")
	i, err := strconv.Atoi(digits)
	if !masked || err != nil || i >= len(p.atoms) {
		return blob.Expr{}, false
	}
	return p.atoms[i], true
}

// explain puts a message of the library in the author's terms.
func (p *exprParser) explain(message string) string {
	switch {
	case strings.HasPrefix(message, "compilation failed"):
		return errLongExpr.Error()
	case message == "unexpected token EOF":
		return "it ends too early"
	case strings.HasSuffix(message, `Operator("=")`):
		return `unexpected "="; compare with "=="`
	case strings.HasSuffix(message, `Operator(",")`):
		return "unexpected comma; decimals take a point"
	}
	if token, found := strings.CutPrefix(message, "unexpected token "); found && strings.HasSuffix(token, ")") {
		message = "unexpected " + token[strings.IndexByte(token, '(')+1:len(token)-1]
	}
	return placeholder.ReplaceAllStringFunc(message, func(identifier string) string {
		if x, ok := p.atom(identifier); ok {
			return syntax.Format(x)
		}
		return identifier
	})
}

func (p *exprParser) failf(format string, args ...any) blob.Expr {
	if p.err == nil {
		p.err = errors.New(p.explain(fmt.Sprintf(format, args...)))
	}
	return blob.Expr{}
}

func (p *exprParser) convert(node ast.Node, depth int) blob.Expr {
	p.terms++
	if p.err != nil || p.terms > maxTerms || depth > blob.MaxDepth {
		return p.failf("%v", errLongExpr)
	}
	apply := func(op blob.Op, operands ...ast.Node) blob.Expr {
		x := blob.Expr{Op: op}
		for _, operand := range operands {
			x.Args = append(x.Args, p.convert(operand, depth+1))
		}
		return x
	}
	switch n := node.(type) {
	case *ast.NilNode:
		return syntax.Const(blob.Value{Type: blob.TypeEntity})
	case *ast.BoolNode:
		return syntax.Const(syntax.Bool(n.Value))
	case *ast.IntegerNode:
		return syntax.Const(syntax.Int(int64(n.Value)))
	case *ast.FloatNode:
		return syntax.Const(syntax.Float(n.Value))
	case *ast.StringNode:
		return syntax.Const(syntax.Symbol(strings.ToValidUTF8(n.Value, "\ufffd")))
	case *ast.IdentifierNode:
		if x, ok := p.atom(n.Value); ok {
			return x
		}
		return blob.Expr{Op: blob.OpField, Name: n.Value}
	case *ast.MemberNode:
		return p.member(p.convert(n.Node, depth+1), n.Property, depth)
	case *ast.ArrayNode:
		return apply(blob.OpList, n.Nodes...)
	case *ast.ConditionalNode:
		return apply(blob.OpCond, n.Cond, n.Exp1, n.Exp2)
	case *ast.UnaryNode:
		switch n.Operator {
		case "+":
			return p.convert(n.Node, depth+1)
		case "-":
			return apply(blob.OpNeg, n.Node)
		}
		return apply(blob.OpNot, n.Node)
	case *ast.BinaryNode:
		if op, ok := operators[n.Operator]; ok {
			return apply(op, n.Left, n.Right)
		}
		if n.Operator == "in" {
			return p.spread(apply(blob.OpIn, n.Left, n.Right), `"in" takes a list of constants, as in [a, b]`)
		}
		return p.failf("there is no operator %q", n.Operator)
	case *ast.BuiltinNode:
		return p.call(n.Name, apply(blob.OpNone, n.Arguments...).Args)
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok {
			return p.call(callee.Value, apply(blob.OpNone, n.Arguments...).Args)
		}
		return p.failf("methods cannot be called")
	}
	return p.failf("it uses syntax that trees do not have")
}
