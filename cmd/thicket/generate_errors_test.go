package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/internal/generate/source"
)

const gameHeader = `package main; import bt "` + source.Module + `/ecs"; var _ bt.Agent` + "\n"

// mistakes are each a file of one package. The place of the error is that of the ‸.
var mistakes = []struct{ file, code, want string }{
	{"", "‸//thicket:laef\nfunc A1() {}", `(did you mean "leaf"?)`},
	{"", "‸// thicket:leaf\nfunc A2() {}", "write //thicket:leaf"},
	{"", "‸//thicket:leaf\n\nfunc A3() {}", "put it right above a function"},
	{"", "‸//thicket:leaf\nvar A4 = func() {}", "put it right above a function"},
	{"", "‸//thicket:intent\nfunc A5() {}", "right above a package-level struct type"},
	{"", "//thicket:intent\ntype ‸A6 int", "an intent is a struct type"},
	{"", "//thicket:intent\ntype ‸A7[T any] struct{}", "without type parameters"},
	{"x_windows.go", "//thicket:leaf\nfunc ‸A8() {}", "move it to a file without build tags"},
	{"x_test.go", "//thicket:leaf\nfunc ‸A9() {}", "is in a test file"},
	{"", "func ‸Trees() {}", "give this one another name"},

	{"", "//thicket:leaf\nfunc B1() ‸int { return 0 }", "B1 returns int; return bool for a condition"},
	{"", "//thicket:leaf\nfunc B2() ‸(bool, error) { return false, nil }", "B2 returns (bool, error)"},
	{"", "//thicket:leaf\nfunc ‸B3[T any](v T) {}", "mark a plain function that calls it"},
	{"", "type b4[T any] struct{}\n//thicket:leaf\nfunc (b4[T]) ‸B4() {}", "is generic"},
	{"", "//thicket:leaf\nfunc ‸init() {}", "cannot call init"},
	{"", "//thicket:leaf\nfunc B5(‸int) {}", "give it one"},
	{"", "//thicket:leaf\nfunc B6(maxHP, ‸max_hp int) {}", "rename one"},
	{"", "//thicket:leaf\nfunc B7(‸f []func()) {}", "a tree cannot give a []func()"},
	{"", "//thicket:leaf\nfunc B8(‸n *int) {}", "write //thicket:memory n"},
	{"", "//thicket:leaf\nfunc B9(‸a *bt.Agent) {}", "take bt.Agent by value"},
	{"", "//thicket:leaf\nfunc B10(‸why bt.Outcome) {}", "only an end hook takes bt.Outcome"},
	{"", "//thicket:leaf\nfunc B11(‸b bt.Batch) {}", "--leaves"},
	{"", "//thicket:leaf\nfunc B12(h *‸Helth) {}", "undefined: Helth"},
	{"", "type b13 int\n//thicket:leaf\nfunc B13() {}\n//thicket:leaf\nfunc (b13) ‸B13() {}", "there is a leaf named B13 already"},
	{"", "//thicket:leaf\nfunc B14(‸f bt.Finder[int]) {}", "keep the handle in its receiver"},

	{"", "//thicket:leaf ‸speed\nfunc C1(speed int) {}", "write name=value"},
	{"", "//thicket:leaf ‸sped=1\nfunc C2(speed int) {}", `(did you mean "speed"?)`},
	{"", "//thicket:leaf ‸n=256\nfunc C3(n uint8) {}", "want a whole number that fits uint8"},
	{"", "//thicket:leaf n=1 ‸n=2\nfunc C4(n int) {}", "has a default already"},
	{"", "//thicket:leaf ‸s=\"a b\nfunc C5(s string) {}", "close each quote"},
	{"", "//thicket:leaf ‸v=1\nfunc C6(v bt.Var[int]) {}", "give the tree's variable a default"},
	{"", "type c7 int\nconst Sword c7 = 1\n//thicket:leaf ‸w=swort\nfunc C7(w c7) {}", `(did you mean "`},
	{"", "//thicket:leaf ‸to=[1,2,3]\nfunc C8(to bt.Vec2) {}", "a value for each field"},
	{"", "//thicket:leaf ‸x=1);panic(1\nfunc C9(x float64) {}", "want a number"},
	{"", "//thicket:leaf ‸x=Inf\nfunc C10(x float64) {}", "want a finite number"},
	{"", "//thicket:leaf ‸s=$name\nfunc C11(s string) {}", "a default is a constant"},
	{"", "//thicket:intent ‸m={a: 1, a: 2}\ntype C12 struct{ M map[string]int }", "a: it is given twice"},

	{"", "‸//thicket:memory m\nfunc D1(m *int) {}", "add //thicket:leaf"},
	{"", "//thicket:leaf\n//thicket:memory ‸n\nfunc D2(m int) {}", `has no argument "n"`},
	{"", "//thicket:leaf\n//thicket:memory m\nfunc D3(‸m int) {}", "write m *int"},
	{"", "//thicket:leaf\n//thicket:memory m\nfunc D4(‸m *struct{ s string }) {}", "holds a string"},
	{"", "//thicket:leaf\n//thicket:memory m\nfunc D5(‸m *int) bool { return true }", "only an action has memory"},

	{"leaves.go", "type mem struct{}\n//thicket:leaf\nfunc Test() bool { return true }\n//thicket:leaf\nfunc Walk(speed int) {}\n" +
		"//thicket:leaf\n//thicket:memory m\nfunc Dig(m *mem) {}\n‸//thicket:end\nfunc E0(bt.Outcome) {}", "needs the names of the leaves"},
	{"", "//thicket:end ‸Wlak\nfunc E1(bt.Outcome) {}", `(did you mean "Walk"?)`},
	{"", "//thicket:end ‸Test\nfunc E2(bt.Outcome) {}", "only actions and intents end"},
	{"", "//thicket:end Walk\nfunc ‸E3() {}", "why bt.Outcome"},
	{"", "//thicket:end Walk\nfunc E4(bt.Outcome) ‸bool { return true }", "returns nothing"},
	{"", "//thicket:end Walk Dig\nfunc E5(_ bt.Outcome, ‸speed int) {}", `Dig has no parameter "speed"`},
	{"", "//thicket:end Walk\nfunc E6(_ bt.Outcome, ‸speed float64) {}", "but int in Walk"},
	{"", "//thicket:end Walk Dig\nfunc E7(_ bt.Outcome, ‸m *mem) {}", "Walk has no memory of type mem"},
	{"", "//thicket:end Walk\nfunc E8(_ bt.Outcome, ‸t bt.Ticket) {}", "Walk is no intent"},
	{"", "//thicket:end Walk ‸Walk\nfunc E9(bt.Outcome) {}", "named twice"},
}

func TestMistakesInLeavesHaveAPlaceAndARemedy(t *testing.T) {
	files := map[string]string{"a.yaml": smallTree, source.OutputFile: "old"}
	want := map[string]string{}
	for i, m := range mistakes {
		if m.file == "" {
			m.file = fmt.Sprintf("f%d.go", i)
		}
		before, after, _ := strings.Cut(gameHeader+m.code, "‸")
		files[m.file] = before + after
		want[fmt.Sprintf("%s:%d:%d", m.file, strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n"))] = m.want
	}
	inModule(t, files)
	got := runLine(t, "generate a.yaml")
	assert.Equal(t, exitFault, got.status)
	for line := range strings.Lines(got.stderr) {
		place, message, _ := strings.Cut(line, ": ")
		if assert.Contains(t, want, place, "one error too many: %s", line) {
			assert.Contains(t, message, want[place])
		}
		delete(want, place)
	}
	assert.Empty(t, want)
	assert.Equal(t, "old", contentOf(t, source.OutputFile))
}

func TestTreesAreCheckedAgainstThePackage(t *testing.T) {
	inModule(t, map[string]string{
		"game.go": gameHeader + `type Health struct{ HP int }
type Weather struct{ Night bool }
//thicket:leaf
func Eat(bites uint8) {}
//thicket:leaf
func Rest() {}
func setUp(l *bt.Leaves, name string) { bt.NewSignal[int](l, name); bt.NewVar[bool](l, "n") }
`,
		"body.yaml": "machine: body\nstates: {idle: {enter: Rest}}",
		"wolf.yaml": `vars: {n: 0}
root:
  sequence:
    - check: Helth.HP < 1
    - check: resource(Weather).Nite
    - {action: Eat, with: {bites: 300}}
    - condition: Eat
    - action: Eta
    - action: Rest
    - {signal: noise, as: $n}
`,
	})
	got := runLine(t, "generate .")
	assert.Equal(t, exitFault, got.status)
	for _, want := range []string{
		`wolf.yaml:4:7: the world has no component Helth (did you mean "Health"?)`,
		`wolf.yaml:5:7: resource(Weather).Nite: main.Weather has no exported field Nite`,
		`the parameter "bites": got 300, want a whole number that fits uint8`,
		`wolf.yaml:7:7: "Eat" is used as condition, but the game binds it as action`,
		`wolf.yaml:8:7: unknown action "Eta" (did you mean "Eat"?)`,
		`the game has no signal "noise"`, `variable "n" has type int, but the game's Var has type bool`,
		`game.go:8:41: note: bt.NewSignal is given no constant`,
	} {
		assert.Contains(t, got.stderr, want)
	}
	assert.NotContains(t, got.stderr, "Rest", "a function without a result may be both a hook and an action")
	assert.NoFileExists(t, source.OutputFile)
}

func TestPackagesThatCannotBeRead(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"this folder has no Go file":                            {},
		"a.go:2:6: expected 'IDENT'":                            {"a.go": gameHeader + "func {"},
		"b.go:1:9: this file is in package other":               {"a.go": gameHeader, "b.go": "package other"},
		"a.go:1:9: the package does not show which ECS":         {"a.go": "package main"},
		"b.go:1:22: this import is for Ark":                     {"a.go": gameHeader, "b.go": `package main; import "` + source.Ark.BT + `"`},
		"b.go:1:22: could not import example.com/game/missing ": {"a.go": gameHeader, "b.go": "package main; import \"example.com/game/missing\"\n//thicket:leaf\nfunc A(*missing.T) {}"},
	} {
		t.Run(want, func(t *testing.T) {
			files["a.yaml"] = smallTree
			inModule(t, files)
			got := runLine(t, "generate a.yaml")
			assert.Equal(t, exitFault, got.status)
			assert.Contains(t, got.stderr, want)
		})
	}
}
