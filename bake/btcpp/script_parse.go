package btcpp

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
)

// maxTokens bounds a statement, and so the depth of all recursion over it.
const maxTokens = 2000

// term is a parsed script expression: a constant, a name or an operation.
type term struct {
	op    string
	args  []*term
	name  string
	value blob.Value
	// port marks a constant that is the text of a port, and so of any type.
	port bool
	// negated marks a number with a minus, which scripts take for a real.
	negated bool
	// size counts the operations below, shared ones as often as they are used.
	size int
}

// matches is the equality of a Switch in format 4, for which 01 is 1 even in text.
const matches = "matches"

func (t *term) isText() bool { return t.value.Type == blob.TypeSymbol }

func (t *term) isConstant() bool { return t.value.Type != blob.TypeAuto }

func (t *term) assigns() bool { return t.op == "=" || slices.ContainsFunc(t.args, (*term).assigns) }

var (
	assignments = []string{":=", "=", "+=", "-=", "*=", "/="}
	comparisons = []string{"==", "!=", "<", ">", "<=", ">="}
	// precedence lists the binary operators from loosest to tightest.
	precedence = [][]string{{"||"}, {"&&"}, comparisons, {"|", "^"}, {"&"}, {"+", "-", ".."}, {"*", "/"}}

	token = regexp.MustCompile(`^(?:'[^']*'|"[^"]*"|0[xX][[:xdigit:]]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|` +
		`[@_\pL][_\pL\pN\pM]*|[-+*/:=!<>]=|&&|\|\||\.\.|[-+*/=!<>&|^~?:();])`)
	identifier = regexp.MustCompile(`^[@_\pL]`)

	errTooLong = fmt.Errorf("a statement passes the limit of %d tokens", maxTokens)
)

type scriptParser struct {
	next, rest string
	tokens     int
	err        error
}

// parseScript returns the statements of a script. Nothing need stand between them.
func parseScript(code string) ([]*term, error) {
	p := &scriptParser{rest: code}
	var statements []*term
	for p.advance(); p.next != ""; {
		p.tokens = 0
		if p.accept(";") != "" {
			continue
		}
		statement := p.statement()
		if statements = append(statements, statement); statement.size > maxTokens {
			p.fail(errTooLong)
		}
	}
	return statements, p.err
}

// fail keeps the first error and ends the input, which unwinds the parser.
func (p *scriptParser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.next, p.rest = "", ""
}

func (p *scriptParser) advance() string {
	taken := p.next
	p.rest = strings.TrimLeft(p.rest, blanks)
	p.next = token.FindString(p.rest)
	p.rest = p.rest[len(p.next):]
	if p.tokens++; p.tokens > maxTokens {
		p.fail(errTooLong)
	} else if p.next == "" && p.rest != "" {
		p.fail(fmt.Errorf("cannot read %.20q", p.rest))
	}
	return taken
}

func (p *scriptParser) accept(tokens ...string) string {
	if slices.Contains(tokens, p.next) {
		return p.advance()
	}
	return ""
}

func (p *scriptParser) expect(want string) {
	if p.accept(want) == "" {
		p.unexpected(strconv.Quote(want))
	}
}

func (p *scriptParser) unexpected(want string) {
	if p.next == "" {
		p.fail(fmt.Errorf("expected %s at the end", want))
	} else {
		p.fail(fmt.Errorf("expected %s before %.20q", want, p.next))
	}
}

func (p *scriptParser) statement() *term {
	left := p.conditional()
	op := p.accept(assignments...)
	if op == "" {
		return left
	}
	if left.name == "" {
		p.fail(errors.New("only a name can be assigned to"))
	}
	right := p.statement()
	if op != ":=" && op != "=" {
		right = operation(op[:1], left, right)
	}
	return operation("=", left, right)
}

func (p *scriptParser) conditional() *term {
	test := p.binary(0)
	if p.accept("?") == "" {
		return test
	}
	then := p.statement()
	p.expect(":")
	return operation("?", test, then, p.conditional())
}

func (p *scriptParser) binary(level int) *term {
	if level == len(precedence) {
		return p.unary()
	}
	left := p.binary(level + 1)
	var compared *term
	for op := p.accept(precedence[level]...); op != ""; op = p.accept(precedence[level]...) {
		right := p.binary(level + 1)
		switch {
		case compared != nil: // a < b < c
			left = operation("&&", left, comparison(op, compared, right))
		case slices.Contains(comparisons, op):
			left = comparison(op, left, right)
		case op == "+" && left.isText() && right.isText(), op == ".." && left.isConstant() && right.isConstant():
			left = &term{value: textValue(joined(left) + joined(right))}
		default:
			left = operation(op, left, right)
		}
		if slices.Contains(comparisons, op) {
			compared = right
		}
	}
	return left
}

func (p *scriptParser) unary() *term {
	if op := p.accept("-", "~", "!"); op != "" {
		operand := p.unary()
		if op == "-" && isNumber(operand.value.Type) {
			v := operand.value
			return &term{value: blob.Value{Type: v.Type, Int: -v.Int, Float: [3]float64{0 - v.Float[0]}}, negated: true}
		}
		return operation(op, operand)
	}
	if p.accept("(") != "" {
		inner := p.statement()
		p.expect(")")
		return inner
	}
	return p.operand()
}

func (p *scriptParser) operand() *term {
	switch text := p.next; {
	case text == "true" || text == "false":
		return &term{value: boolValue(p.advance() == "true")}
	case identifier.MatchString(text):
		return &term{name: p.advance()}
	case text != "" && (text[0] == '\'' || text[0] == '"'):
		return &term{value: textValue(p.advance()[1 : len(text)-1])}
	}
	if value, ok := parseNumber(p.next); ok && !identifier.MatchString(p.rest) {
		p.advance()
		return &term{value: value}
	}
	p.unexpected("a value")
	return &term{}
}

// comparison moves a test into the branches of a choice that involves text, since
// how two values compare depends on whether both are text.
func comparison(op string, a, b *term) *term {
	splits := func(choice, other *term) bool {
		return choice.op == "?" && a.size*b.size+a.size+b.size < maxSplit && (other.isText() || choice.mayBeTextConstant())
	}
	switch {
	case splits(a, b):
		return operation("?", a.args[0], comparison(op, a.args[1], b), comparison(op, a.args[2], b))
	case splits(b, a):
		return operation("?", b.args[0], comparison(op, a, b.args[1]), comparison(op, a, b.args[2]))
	}
	return operation(op, a, b)
}

// maxSplit bounds the copies that comparison makes of its operands.
const maxSplit = 64

func (t *term) mayBeTextConstant() bool {
	return t.isText() || t.op == "?" && (t.args[1].mayBeTextConstant() || t.args[2].mayBeTextConstant())
}

func operation(op string, args ...*term) *term {
	t := &term{op: op, args: args, size: 1}
	for _, arg := range args {
		t.size = min(t.size+arg.size, maxTokens+1)
	}
	return t
}
