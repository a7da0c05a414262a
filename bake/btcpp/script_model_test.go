package btcpp_test

import (
	"fmt"
	"html"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/script"
	"github.com/thicket/thicket/test/importtest"
)

// Scripts are checked against an interpreter whose values are a float64 or a
// string, and which panics where BehaviorTree.CPP throws. A script that runs
// there must give the same result here, or else a warning or an error.

type blackboard map[string]any

type expression struct {
	source string
	value  func(blackboard) any
}

func number(v any) float64 {
	text, isText := v.(string)
	if !isText {
		return v.(float64)
	}
	n, err := strconv.ParseFloat(strings.NewReplacer("true", "1", "false", "0").Replace(text), 64)
	if err != nil {
		panic(err)
	}
	return n
}

func truth(b bool) any {
	if b {
		return 1.0
	}
	return 0.0
}

func compare(op string, a, b any) any {
	var x, y float64
	first, firstIsText := a.(string)
	if second, isText := b.(string); isText && firstIsText {
		x = float64(strings.Compare(first, second))
	} else {
		x, y = number(a), number(b)
	}
	same := math.Abs(x-y) <= 0x1p-23
	holdsNot := map[string]bool{"==": !same, "!=": same, "<": x >= y, ">": x <= y, "<=": x > y, ">=": x < y}
	return truth(!holdsNot[op])
}

func operate(op string, a, b any) any {
	if text, isText := a.(string); isText && op == "+" {
		return text + b.(string)
	}
	if strings.ContainsAny(op, "=<>") {
		return compare(op, a, b)
	}
	x, y := a.(float64), b.(float64)
	return map[string]any{"+": x + y, "-": x - y, "*": x * y, "/": x / y, "&&": truth(x != 0 && y != 0), "||": truth(x != 0 || y != 0)}[op]
}

func choose(random *rand.Rand, words string) string {
	all := strings.Fields(words)
	return all[random.IntN(len(all))]
}

func randomExpression(random *rand.Rand, depth int, operators string) expression {
	if depth == 0 {
		switch word := choose(random, "a b c a b c 0 1 7 10 0.5 true '7' '007' '10' '9' '0.50' '0.5' '1.0' 'true' 'x' 'y' '0'"); {
		case word >= "a" && word <= "c":
			return expression{word, func(b blackboard) any { return b[word] }}
		case word[0] == '\'':
			return expression{word, func(blackboard) any { return word[1 : len(word)-1] }}
		default:
			return expression{word, func(blackboard) any { return number(word) }}
		}
	}
	const every = "+ - * / / == != < >= && || ?"
	op := choose(random, operators)
	x, y := randomExpression(random, random.IntN(depth), every), randomExpression(random, random.IntN(depth), every)
	if op != "?" {
		return expression{"(" + x.source + " " + op + " " + y.source + ")", func(b blackboard) any { return operate(op, x.value(b), y.value(b)) }}
	}
	test := randomExpression(random, 1, "== <")
	return expression{fmt.Sprintf("(%s ? %s : %s)", test.source, x.source, y.source), func(b blackboard) any {
		if test.value(b) != 0.0 {
			return x.value(b)
		}
		return y.value(b)
	}}
}

// randomScript returns assignments, a test, and its result. That is "" if the script throws.
func randomScript(random *rand.Rand) (code, test, want string) {
	defer func() { _ = recover() }()
	entries := blackboard{}
	for _, name := range []string{"a", "b", "c", choose(random, "a b c")} {
		x := randomExpression(random, random.IntN(4)/3, "+ - * / ?")
		// A script that reads an entry too early throws, so it is drawn again.
		for strings.Contains(x.source, "a") && entries["a"] == nil || strings.Contains(x.source, "b") && entries["b"] == nil ||
			strings.Contains(x.source, "c") && entries["c"] == nil {
			x = randomExpression(random, 0, "")
		}
		value := x.value(entries)
		if old := entries[name]; old != nil && fmt.Sprintf("%T", old) != fmt.Sprintf("%T", value) {
			return "", "", ""
		}
		entries[name] = value
		code += name + " := " + x.source + "\n"
	}
	x := randomExpression(random, 2, "== == != < > <= >=")
	return code, x.source, map[any]string{1.0: "S", 0.0: "F"}[x.value(entries)]
}

func TestScriptsAgreeWithTheModel(t *testing.T) {
	ran, exact := 0, 0
	for seed := range uint64(4000) {
		code, test, want := randomScript(rand.New(rand.NewPCG(seed, 0)))
		if want == "" {
			continue
		}
		ran++
		r := read(document(4, `<Sequence><Script code="`+code+`"/><ScriptCondition code="`+html.EscapeString(test)+`"/></Sequence>`))
		if r.Store == nil || importtest.Messages(r, bake.Warning) != "" {
			continue
		}
		exact++
		if importtest.Play(t, r.Store.Named("Main"), script.Script{"Unused": "S"})[0] != want {
			t.Errorf("want %s from %q and %s", want, code, test)
		}
	}
	assert.Greater(t, exact, ran*2/3, "too many scripts are refused")
}
