package xnode

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/thicket/thicket/internal/base/suggest"
)

// Kinds that a class can have beside the native ones.
const (
	kindRoot      = "root"
	kindRepeater  = "repeater"
	kindReplacer  = "result_replacer"
	kindInterrupt = "interrupt"
	// The plain composites are reactive or resuming, as the graph is.
	kindPlainSequence = "plain_sequence"
	kindPlainSelector = "plain_selector"
)

// parentKinds gives the kind of a node with children by the words of its class.
var parentKinds = func() map[string]string {
	table := map[string]string{}
	for kind, names := range map[string]string{
		kindRoot:            "root start entry entrypoint",
		kindPlainSequence:   "sequence sequencer",
		kindPlainSelector:   "selector select fallback priority priorityselector",
		"sequence":          "memsequence memorysequence",
		"selector":          "memselector memoryselector mempriority",
		"reactive_sequence": "reactivesequence activesequence activesequencer dynamicsequence",
		"reactive_selector": "reactiveselector activeselector dynamicselector reactivefallback",
		"random":            "random weightedrandom randomchoice",
		"random_selector":   "randomselector weightedrandomselector weightedselector",
		"random_sequence":   "randomsequence randomsequencer",
		"parallel":          "parallel",
		"invert":            "inverter invertor invert inverse not negate negator",
		"force_success":     "succeeder forcesuccess alwayssucceed alwayssuccess returnsuccess",
		"force_failure":     "failer forcefailure alwaysfail alwaysfailure returnfailure",
		"until_fail":        "untilfail untilfailure repeatuntilfail repeatuntilfailure",
		"cooldown":          "cooldown",
		"timeout":           "timeout timelimit",
		"delay":             "delay",
		kindRepeater:        "repeater repeat",
		kindReplacer:        "resultreplacer",
		kindInterrupt:       "interrupt",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = kind
		}
	}
	return table
}()

var (
	copied = regexp.MustCompile(`\s*\([^()]*\)\s*$`)
	noise  = []string{"node", "graph", "bt", "ai", "ecs", "x", "behaviour", "behavior", "tree", "composite", "decorator", "authoring"}
	// telling words change what a composite does, so a class with one is not guessed at.
	telling = []string{"utility", "score", "scored", "parallel", "random", "weighted", "state", "switch", "target", "conditional", "round"}
)

// words splits a class name at its capitals, into lower case.
func words(class string) []string {
	var spaced strings.Builder
	runes := []rune(class)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func meaningfulWords(class string) []string {
	return slices.DeleteFunc(words(class), func(w string) bool { return slices.Contains(noise, w) })
}

// parentKind returns the kind that a class is named after, or "". It is a guess
// if only the end of the name matches, as in WolfSelector.
func parentKind(class string) (kind string, guessed bool) {
	const longestName = 8
	parts := meaningfulWords(class)
	for i := 0; i < len(parts) && len(parts) <= longestName; i++ {
		if kind := parentKinds[strings.Join(parts[i:], "")]; kind != "" && (i == 0 || len(parts[len(parts)-1]) > len("entry")) {
			return kind, i > 0
		}
		if slices.Contains(telling, parts[i]) {
			break
		}
	}
	return "", false
}

// leafKind tells conditions and actions by the first or the last word of their class.
func leafKind(class string) string {
	parts := meaningfulWords(class)
	for _, kind := range []string{"condition", "action"} {
		if len(parts) > 0 && (parts[0] == kind || parts[len(parts)-1] == kind) {
			return kind
		}
	}
	return "leaf"
}

// plainName gives a class and the title that xNode derives from it the same form.
func plainName(name string) string {
	name = strings.ReplaceAll(copied.ReplaceAllString(name, ""), " ", "")
	for _, suffix := range []string{"Node", "Graph"} {
		if name != suffix {
			name = strings.TrimSuffix(name, suffix)
		}
	}
	return name
}

// typeName returns the class of a node or, failing that, its title.
func (o *object) typeName() string {
	if o.class != "" {
		return plainName(o.class)
	}
	return plainName(o.name)
}

func isSubgraphField(name string) bool {
	name = suggest.Fold(name)
	return strings.HasSuffix(name, "tree") || strings.HasSuffix(name, "graph")
}

var (
	remark = regexp.MustCompile(`\b(comments?|desc|description|notes?|memo|remarks?|tooltip|label|title|guid|colou?r|tint|gizmos?|` +
		`breakpoint|collapsed|expanded|foldout|folded)( text)?$|^(display |editor )?name$|^group$`)
	runState = regexp.MustCompile(`^(m )?((is|has|was|current|last|cur) )?` +
		`(state|status|result|started|running|executing|evaluating|entered|visited|finished|done|initiali[sz]ed|init)$|` +
		`^(m )?(current|cur|running|last)( running)?( child| index| child index)?$|\b(runtime|debug)\b`)
)

// isRemark says whether a field or a class is named as what only people and the editor read.
func isRemark(name string) bool { return remark.MatchString(strings.Join(meaningfulWords(name), " ")) }

// isRunState says whether a field is named as what a node notes while it runs, which Unity saves too.
func isRunState(name string) bool {
	return runState.MatchString(strings.Join(meaningfulWords(name), " "))
}
