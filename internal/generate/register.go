package generate

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/generate/source"
)

// column is the variable that holds a component's handle.
type column struct {
	ident     string
	component types.Type
}

func (f *file) registerLeaves(offers string) {
	f.intentsStruct()
	args := []string{fmt.Sprintf("%s *%s.Leaves", f.leaves, f.bt)}
	for _, r := range f.Receivers {
		args = append(args, r.Ident+" "+f.Names.Type(r.Type))
	}
	f.line("// RegisterLeaves registers the package's leaves, and the types that its trees read.")
	f.line("func RegisterLeaves(%s) %s {", strings.Join(args, ", "), f.intentsType)
	if f.intents != "" {
		f.line("var %s %s", f.intents, f.intentsType)
	}
	f.registerTypes()
	for _, leaf := range f.Leaves {
		if f.registerLeaf(leaf); leaf.AlsoHook {
			f.registerHook(leaf)
		}
	}
	f.registerCode(offers)
	if f.intents != "" {
		f.line("return %s", f.intents)
	}
	f.line("}\n")
}

func (f *file) intentsStruct() {
	intents := slices.DeleteFunc(slices.Clone(f.Leaves), func(l *source.Leaf) bool { return l.Role != catalog.Intent })
	if len(intents) == 0 {
		return
	}
	f.intents, f.intentsType = f.Names.Fresh("intents"), f.Names.Fresh("Intents")
	f.line("// %s holds the handles through which the game's systems serve its intents.", f.intentsType)
	f.line("type %s struct {", f.intentsType)
	for _, intent := range intents {
		f.line("%s %s.Intent[%[1]s]", intent.Name, f.bt)
	}
	f.line("}\n")
}

func (f *file) registerTypes() {
	for _, c := range f.Components {
		switch {
		case c.Type == nil:
		case f.isArgument(c.Type):
			f.columns = append(f.columns, column{f.Names.Fresh(source.Lower(c.Name)), c.Type})
			f.line("%s := %s.Write[%s](%s)", f.columns[len(f.columns)-1].ident, f.bt, f.Names.Type(c.Type), f.leaves)
		default:
			f.line("%s.Read[%s](%s)", f.bt, f.Names.Type(c.Type), f.leaves)
		}
	}
	for _, r := range f.Resources {
		if r.Type != nil {
			f.line("%s.Resource[%s](%s)", f.bt, f.Names.Type(r.Type), f.leaves)
		}
	}
}

func (f *file) isArgument(component types.Type) bool {
	for _, leaf := range f.Leaves {
		for _, fn := range leaf.Funcs() {
			if slices.ContainsFunc(fn.Args, func(a source.Arg) bool { return a.Kind == source.ComponentArg && types.Identical(a.Type, component) }) {
				return true
			}
		}
	}
	return false
}

// handles says how a leaf's closures reach its parameters and its memory.
type handles struct {
	// params is an expression for the struct or a pointer to it, and memory the variable of a bt.Memory.
	params, memory string
}

// registerLeaf writes the statements that register one leaf of any role.
func (f *file) registerLeaf(leaf *source.Leaf) {
	f.line("")
	var h handles
	var options []string
	declare := func(suffix, value string) string {
		ident := f.Names.Fresh(source.Lower(leaf.Name) + suffix)
		f.line("%s := %s", ident, value)
		return ident
	}
	switch {
	case leaf.Role == catalog.Intent:
		f.line("%s.%s = %s.NewIntent(%s, %+[2]q, %[5]s)", f.intents, leaf.Name, f.bt, f.leaves, leaf.Defaults)
		if len(leaf.Ends) > 0 {
			f.line("%s.%s.OnEnd(func(%s %s.Agent, %s %[2]s, %[6]s %[4]s.Ticket, %[7]s %[4]s.Outcome) {\n%[8]s})",
				f.intents, leaf.Name, f.agent, f.bt, f.params, f.ticket, f.why, f.endCalls(leaf, handles{params: f.params}))
		}
		return
	case leaf.Role == catalog.Hook:
		f.registerHook(leaf)
		return
	case len(leaf.Params) > 0:
		options = append(options, declare("Params", f.bt+".With("+leaf.Defaults+")"))
		h.params = options[0] + ".Of(" + f.agent + ")"
	}
	if leaf.Memory != nil {
		h.memory = declare("Memory", f.bt+".Scratch["+f.Names.Type(leaf.Memory)+"]()")
		options = append(options, h.memory)
	}
	if leaf.Timed() {
		options = append(options, f.bt+".Timed()")
	}
	if len(leaf.Ends) > 0 {
		options = append(options, fmt.Sprintf("%s.OnEnd(func(%s %[1]s.Agent, %[3]s %[1]s.Outcome) {\n%[4]s})", f.bt, f.agent, f.why, f.endCalls(leaf, h)))
	}
	body := ""
	if len(leaf.Params) > 1 {
		body, h.params = f.params+" := "+h.params+"\n", f.params
	}
	if leaf.Result == source.NoResult {
		body += f.call(leaf.Func, h) + "\nreturn " + f.bt + ".Success"
	} else {
		body += "return " + f.call(leaf.Func, h)
	}
	result := map[string]string{catalog.Condition: "bool", catalog.Action: f.bt + ".Status", catalog.Scorer: "float64"}[leaf.Role]
	closure := fmt.Sprintf("func(%s %s.Agent) %s {\n%s\n}", f.agent, f.bt, result, body)
	f.line("%s.%s(%+q, %s)", f.leaves, source.Upper(leaf.Role), leaf.Name, strings.Join(append([]string{closure}, options...), ", "))
}

func (f *file) endCalls(leaf *source.Leaf, h handles) (calls string) {
	for _, hook := range leaf.Ends {
		calls += f.call(hook, h) + "\n"
	}
	return calls
}

// call spells a call from a registered closure.
func (f *file) call(fn *source.Func, h handles) string {
	args := make([]string, len(fn.Args))
	for i, arg := range fn.Args {
		switch arg.Kind {
		case source.AgentArg:
			args[i] = f.agent
		case source.ComponentArg:
			at := slices.IndexFunc(f.columns, func(c column) bool { return types.Identical(c.component, arg.Type) })
			args[i] = f.columns[at].ident + ".Of(" + f.agent + ")"
		case source.MemoryArg:
			args[i] = h.memory + ".Of(" + f.agent + ")"
		case source.ParamArg:
			args[i] = h.params + "." + arg.Param.Field
		case source.OutcomeArg:
			args[i] = f.why
		case source.TicketArg:
			args[i] = f.ticket
		case source.IntentArg:
			args[i] = h.params
		}
	}
	if fn.Receiver == nil {
		return fn.Call("", args)
	}
	return fn.Call(fn.Receiver.Ident, args)
}

func (f *file) paramTypes() {
	for _, leaf := range f.Leaves {
		if leaf.Func == nil || len(leaf.Params) == 0 {
			continue
		}
		f.line("type %s struct {", leaf.ParamsType)
		for _, p := range leaf.Params {
			f.line("%s %s `bt:%q`", p.Field, f.Names.Type(p.Type), p.Name)
		}
		f.line("}\n")
	}
}

// registerCode ends RegisterLeaves with what stands on package compiled.
func (f *file) registerCode(offers string) {
	if offers == "" && len(f.Enums) == 0 {
		return
	}
	f.line("\n%s := %s.NewPackage(%s,", f.pkg, f.compiled, f.leaves)
	for _, leaf := range f.Leaves {
		if leaf.Func != nil {
			f.line("%+q,", leaf.Name)
		}
	}
	f.line(")")
	for _, enum := range f.Enums {
		f.line("%s.Enum(%s, map[string]%s{", f.compiled, f.pkg, f.Names.Type(enum.Type))
		for _, word := range slices.Sorted(maps.Keys(enum.Constants)) {
			f.line("%+q: %s,", word, f.Names.Object(enum.Constants[word]))
		}
		f.line("})")
	}
	f.body.WriteString(offers)
}

// registerHook lets machines call a function without a result.
func (f *file) registerHook(leaf *source.Leaf) {
	var h handles
	if len(leaf.Params) > 0 {
		h.params = f.Names.Fresh(source.Lower(leaf.Name) + "Defaults")
		f.line("%s := %s", h.params, leaf.Defaults)
	}
	f.line("%s.Hook(%+q, func(%s %s.Agent) {\n%s\n})", f.leaves, leaf.Name, f.agent, f.bt, f.call(leaf.Func, h))
}
