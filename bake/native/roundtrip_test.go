package native_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/native"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

func TestMain(m *testing.M) {
	// A seed on the command line overrides this one.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func read(data []byte) (*bake.File, *blob.Store, error) {
	src, err := bake.NewSource("t.bt.yaml", data)
	if err != nil {
		return nil, nil, err
	}
	f, problems := native.Format{}.Read(src)
	store, more := bake.Bake(f)
	return f, store, append(problems, more...).Err()
}

func hashes(s *blob.Store) map[string]blob.Hash {
	all := map[string]blob.Hash{}
	for _, t := range s.Trees() {
		all["tree "+t.Name()] = t.Hash()
	}
	for _, m := range s.Machines() {
		all["machine "+m.Name()] = m.Hash()
	}
	return all
}

// roundTrip writes a file both as authored and as it comes out of a .btb.
func roundTrip(t require.TestingT, f *bake.File, store *blob.Store) {
	decoded, err := blob.Decode(store.Encode())
	require.NoError(t, err)
	for _, file := range []*bake.File{f, bake.Unbake(decoded)} {
		for _, write := range []func(*bake.File) ([]byte, error){native.YAML, native.JSON} {
			text, err := write(file)
			require.NoError(t, err)
			_, again, err := read(text)
			require.NoError(t, err, "%s", text)
			require.Equal(t, hashes(store), hashes(again), "%s", text)
		}
	}
}

var awkward = rapid.OneOf(rapid.StringN(1, 6, -1), rapid.SampledFrom([]string{
	"No", "null", "~", "007", "1.50", "2", "1e3", "true", "tRue", "2s", "$x", "$$", "${", "}", "a: b", "a, b", "#", "!x", "<<", "- a", " x ",
	"a\nb", "\t", `"`, "'", `\`, "*a", "---", "nil", "추격", "😀", "\u2028", "\ufeff", "0x1F", "1_000", ".inf", "2026-01-02",
}))

type generator struct {
	*rapid.T
	vars []bake.Variable
}

func (g generator) pick(n int) int { return rapid.IntRange(0, n-1).Draw(g.T, "choice") }
func (g generator) name() string   { return bake.Text(awkward.Draw(g.T, "name")) }
func (g generator) float() float64 { return rapid.Float64().Draw(g.T, "float") }

func (g generator) variable(t blob.Type) string { return bake.Var(g.vars[t].Name) }

func (g generator) duration() any {
	switch g.pick(4) {
	case 0:
		return g.variable(blob.TypeDuration)
	case 1:
		return []string{"(reload)", "1s - now()", "1s * (" + g.expr(blob.TypeFloat, 1) + ")"}[g.pick(3)]
	}
	return time.Duration(rapid.Int64Min(0).Draw(g.T, "duration"))
}

func (g generator) expr(t blob.Type, depth int) string {
	sub := func(t blob.Type) string { return "(" + g.expr(t, depth-1) + ")" }
	choice := g.pick(2)
	if depth > 0 {
		choice = g.pick(7)
	}
	switch {
	case choice == 0:
		return g.variable(t)
	case choice == 1 && t == blob.TypeFloat:
		return syntax.Format(syntax.Const(syntax.Float(g.float())))
	case choice == 1:
		return syntax.Format(syntax.Const(syntax.Symbol(g.name()))) + " == " + g.variable(blob.TypeSymbol)
	case choice == 2:
		return sub(blob.TypeBool) + " ? " + sub(t) + " : " + sub(t)
	case t == blob.TypeBool && choice == 3:
		return "not " + sub(t)
	case t == blob.TypeBool && choice == 4:
		return sub(blob.TypeFloat) + []string{"<", ">=", "!="}[g.pick(3)] + sub(blob.TypeFloat)
	case t == blob.TypeBool && choice == 5:
		return []string{"has(A.B[floor(" + sub(blob.TypeFloat) + ")].C)", sub(blob.TypeFloat) + " in [-1, 2.0, 0.5]", "A.B not in [word, 1s, nil]"}[g.pick(3)]
	case t == blob.TypeBool:
		return sub(t) + []string{"&&", "||", "=="}[g.pick(3)] + sub(t)
	case choice == 3:
		return "-" + sub(t)
	case choice == 4:
		return []string{"Speed * 1", g.variable(blob.TypeEntity) + ".A.B[2]", "[" + sub(t) + ", -1].Y", "-1.5s / 1m", "min(1, 2, " + sub(t) + ")"}[g.pick(5)]
	case choice == 5:
		return []string{"curve(" + sub(t) + ", [[-1, 0.5], [2, 3]])", "resource(R).A[len(target(M).B)][1].C * 1.5", "normalize([" + sub(t) + ", 1]).X"}[g.pick(3)]
	}
	return sub(t) + []string{"+", "-", "*", "/", "%"}[g.pick(5)] + sub(t)
}

func (g generator) parameter(depth int) any {
	switch g.pick(5 + 2*min(depth, 1)) {
	case 0:
		return g.name()
	case 1:
		return g.float()
	case 2:
		return g.pick(2) == 0
	case 3:
		return nil
	case 4:
		return time.Duration(g.pick(1e9))
	case 5:
		return []any{g.parameter(depth - 1), g.parameter(depth - 1)}
	}
	return map[string]any{g.name(): g.parameter(depth - 1)}
}

func (g generator) node(depth int) *bake.Node {
	child := func() *bake.Node { return g.node(depth - 1) }
	makers := []func() *bake.Node{
		func() *bake.Node { return bake.Action(g.name()).With(g.name(), g.parameter(2)).Named(g.name()) },
		func() *bake.Node { return bake.Check(g.expr(blob.TypeBool, 3)) },
		func() *bake.Node { return bake.Set(g.vars[blob.TypeFloat].Name, g.expr(blob.TypeFloat, 3)) },
		func() *bake.Node { return bake.Wait(g.duration()) },
		func() *bake.Node { return bake.Parallel(child(), child()).Succeed(1 + g.pick(2)) },
		func() *bake.Node { return bake.Random(child().Weight(float64(g.pick(9))/7), child()) },
		func() *bake.Node {
			return bake.Utility(child().Score(g.expr(blob.TypeFloat, 2)), child().Scorer(g.name(), map[string]any{"p": g.parameter(1)}))
		},
		func() *bake.Node { return bake.Guard(bake.Signal(g.name()), child()).Every(g.duration()) },
		func() *bake.Node { return bake.Cooldown(g.duration(), child()).Key(g.name()).FromStart() },
		func() *bake.Node { return bake.Semaphore(g.name(), child()).Per(g.variable(blob.TypeAuto)) },
		func() *bake.Node { return bake.Finally(child(), bake.Invert(child())) },
		func() *bake.Node { return bake.Custom(g.name(), child(), child()).With("v", g.variable(blob.TypeVec2)) },
		func() *bake.Node { return bake.Switch("A.B", child().Case(g.name()), child()).Reactive() },
		func() *bake.Node { return bake.Switch(g.expr(blob.TypeFloat, 1), child().Case(g.float())) },
		func() *bake.Node {
			return bake.OnSignal(g.name(), child()).As(g.variable(blob.TypeVec2)).Within(g.duration()).Restart()
		},
		func() *bake.Node {
			return bake.Service(g.duration(), child(), bake.RestartOn(g.expr(blob.TypeBool, 2), child()))
		},
		func() *bake.Node {
			return bake.Resumable(g.duration(), bake.ForEach("A.B", g.variable(blob.TypeInt), child())).Key(g.name())
		},
		func() *bake.Node {
			return bake.Best("A.B", g.variable(blob.TypeInt), g.expr(blob.TypeFloat, 2)).Where(g.expr(blob.TypeBool, 1))
		},
		func() *bake.Node {
			return bake.Run(g.variable(blob.TypeSymbol)).With("p", g.parameter(1)).Bind("q", g.expr(blob.TypeFloat, 2))
		},
	}
	if depth == 0 {
		makers = makers[:4]
	}
	return makers[g.pick(len(makers))]()
}

func TestWrittenTreesBakeToTheSameHash(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := generator{T: t}
		for i, name := range rapid.SliceOfNDistinct(awkward, 8, 8, rapid.ID).Draw(t, "variables") {
			g.vars = append(g.vars, bake.Variable{Name: name, Type: blob.Type(i), Shared: g.pick(2) == 0 && blob.Type(i) != blob.TypeInt})
		}
		g.vars[blob.TypeSymbol].Default, g.vars[blob.TypeVec2].Default = g.name(), []float64{g.float(), 1}
		state := awkward.Draw(t, "state")
		f := &bake.File{
			Trees:    []*bake.Tree{{Name: g.name(), Vars: g.vars, Root: g.node(3)}},
			Machines: []*bake.Machine{{Name: g.name(), States: []bake.State{{Name: state, Enter: g.name(), To: []string{state}}}}},
		}
		store, problems := bake.Bake(f)
		require.NoError(t, problems.Err())
		roundTrip(t, f, store)
	})
}

func FuzzRead(f *testing.F) {
	seeds, err := filepath.Glob("../load/testdata/problems/*")
	require.NoError(f, err)
	for _, seed := range append(seeds, goldens...) {
		data, err := os.ReadFile(seed)
		require.NoError(f, err)
		f.Add(data)
	}
	f.Add([]byte(`{"vars": {"a": 1.5}, "root": {"sequence": [{"check": "$a > -1 ? true : A.B[1] < 2s"}, {"action": "A", "with": {"x": [1]}}]}}`))
	f.Add([]byte("root: {subtree: s, with: {p: 1, q: x}}\n---\nname: s\nparams: {p: {type: auto}, q: a}\nroot: {repeat: $p, do: {signal: $q}}"))
	f.Add([]byte("vars: {m: a, v: [1, 2]}\nroot:\n  utility:\n  - &a {score: $v.X, set: {m: b}}\n  - {<<: *a, score: S}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, store, err := read(data); err == nil {
			roundTrip(t, file, store)
		}
	})
}
