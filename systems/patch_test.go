package systems_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
)

// A story runs one agent for two frames of 100ms, patches its tree, and runs on.
type patchStory struct {
	before, after string
	// ended is what the patch logs, and then what the next frames do.
	ended, then string
	// reason is a part of why the agent restarts, and dropped of what it loses.
	reason, dropped string
}

const (
	patchA, patchB = "{action: A}", "{action: B}"
	patchCallee    = "\n---\nname: job\nroot: "
	// patchResumed is halted in its second frame, and comes back in its fourth.
	patchResumed = "{reactive_selector: [{guard: {check: now() == 200ms}, do: {wait: 200ms}}, {resumable: forever, do: "
)

var patchesThatGoOn = map[string]patchStory{
	"nodes are inserted around it": {
		before: "{sequence: [{action: Steps}]}", after: "{sequence: [say first, {action: Steps}, say last]}", then: "step 3 after 200ms",
	},
	"a deadline stays": {
		before: "{sequence: [{wait: 300ms}, say over]}", after: "{sequence: [say x, {wait: 1h}, say over]}", then: "|over",
	},
	"a count stays": {
		before: "{sequence: [{repeat: 9, do: say x}, say over]}", after: "{sequence: [{repeat: 4, do: say x}, say over]}", then: "x|x, over",
	},
	"a cooldown without a key stays": {
		before: "{selector: [{cooldown: 300ms, do: say x}, say no]}", after: "{selector: [{always: failure}, {cooldown: 300ms, do: say x}, say no]}",
		then: "no|x",
	},
	"a parallel gains a child": {
		before: "{parallel: [say x, {action: A}]}", after: "{parallel: [{action: B}, say x, {action: A}]}", then: "B start|",
	},
	"a parallel loses a child that has finished": {
		before: "{parallel: [say x, {wait: 200ms}, {sequence: [{wait: 300ms}, say last]}]}",
		after:  "{parallel: [{wait: 200ms}, {sequence: [{wait: 300ms}, say last]}]}", then: "|last",
	},
	"a random sequence keeps what it has tried": {
		before: "{sequence: [{random_sequence: [{sequence: [say x], weight: 1000000}, {wait: 200ms}]}, {action: A}]}",
		after:  "{sequence: [{random_sequence: [say new, {wait: 200ms}, {sequence: [say x], weight: 1000000}]}, {action: A}]}", then: "new, A start",
	},
	"a new timeout starts now": {before: patchA, after: "{timeout: 200ms, do: {action: A}}", then: "|A halted"},
	"a new finally will run":   {before: "{wait: 200ms}", after: "{finally: say tidy, do: {wait: 200ms}}", then: "tidy"},
	"a new parallel":           {before: patchA, after: "{parallel: [{action: B}, {action: A}]}", then: "B start|"},
	"a decorator is gone":      {before: "{timeout: 200ms, do: {action: A}}", after: patchA, then: "||"},
	"a label follows a move": {
		before: "{selector: [{sequence: [{wait: 200ms, name: rest}, say x]}, {sequence: [say y]}]}",
		after:  "{selector: [{sequence: [say x]}, {sequence: [{wait: 1s, name: rest}, say y]}]}", then: "y",
	},
	"a remembered place stays": {
		before: patchResumed + "{sequence: [say x, {action: A}]}}]}", after: patchResumed + "{sequence: [say x, say y, {action: A}]}}]}", then: "A start",
	},
	"a remembered place is gone": {
		before: patchResumed + "{sequence: [say x, {action: A}]}}]}", after: patchResumed + "{sequence: [say x, say y]}}]}", then: "x, y",
		dropped: "the remembered place in node 5 (sequence) is gone",
	},
	"a remembered parallel and its count stay": {
		before: patchResumed + "{parallel: [say x, {action: A}, {repeat: 3, do: say y}]}}]}",
		after:  patchResumed + "{parallel: [say new, {repeat: 3, do: say y}, say x, {action: A}]}}]}", then: "new, y, A start|y|",
	},
	"the caller changes": {
		before: "{run: job}" + patchCallee + "{action: Steps}", after: "{sequence: [say x, {run: job}]}" + patchCallee + "{action: Steps}",
		then: "step 3 after 200ms",
	},
	"the callee changes": {
		before: "{run: job}" + patchCallee + "{action: Steps}", after: "{run: job}" + patchCallee + "{sequence: [say x, {action: Steps}]}",
		then: "step 3 after 200ms",
	},
	"an int becomes a float": {
		before: "vars: {xp: 0}\nroot: {sequence: [{set: {xp: 50}}, {wait: 200ms}, say $xp]}",
		after:  "vars: {xp: 0.0}\nroot: {sequence: [{set: {xp: 50}}, {wait: 200ms}, say $xp]}", then: "50",
	},
	"a float does not become an int": {
		before: "vars: {xp: 0.0}\nroot: {sequence: [{set: {xp: 50}}, {wait: 200ms}, say $xp]}",
		after:  "vars: {xp: 1}\nroot: {sequence: [{set: {xp: 50}}, {wait: 200ms}, say $xp]}", then: "1",
		dropped: `tree "main": variable "xp" has changed from float to int (agents: 1)`,
	},
	"a subtree's variables follow their call": {
		before: "{parallel: [{subtree: job, name: wall}]}" + patchCounter,
		after:  "{parallel: [{subtree: job, name: yard}, {subtree: job, name: wall}]}" + patchCounter, then: "1, 3",
	},
}

const patchCounter = "\n---\nname: job\nvars: {n: 0}\nroot: {repeat: forever, do: {sequence: [{set: {n: $n + 1}}, say $n]}}"

var patchesThatRestart = map[string]patchStory{
	"the action is gone": {
		before: "{finally: say release, do: {sequence: [say claim, {action: A}]}}", after: "{sequence: [say x, {action: B}]}",
		ended: "A halted, release", then: "x, B start", reason: `tree "main": node 3 (action A) is gone`,
	},
	"a finally is gone": {
		before: "{finally: say release, do: {action: A}}", after: patchA, ended: "A halted, release", then: "A start", reason: "(finally) is gone",
	},
	"a semaphore is gone": {
		before: "{semaphore: gate, do: {action: A}}", after: patchA, ended: "A halted", then: "A start", reason: "(semaphore gate) is gone",
	},
	"a semaphore counts otherwise": {
		before: "{semaphore: gate, do: {action: A}}", after: "{semaphore: gate, scope: agent, do: {action: A}}",
		ended: "A halted", then: "A start", reason: "counts its permits differently",
	},
	"the parent is of another kind": {
		before: "{sequence: [{action: A}, say x]}", after: "{selector: [{action: A}, say x]}", ended: "A halted", then: "A start", reason: "is gone",
	},
	"two that run are put in a sequence": {
		before: "{parallel: [{action: A}, {action: B}]}", after: "{parallel: [{sequence: [{action: A}, {action: B}]}]}",
		ended: "A halted, B halted", then: "A start", reason: "can no longer run beside",
	},
	"a parallel cannot tell which result it has lost": {
		before: "{parallel: [say x, {always: failure}, {action: A}], succeed: 2, fail: 3}",
		after:  "{parallel: [{always: failure}, {action: A}], succeed: 1, fail: 2}", ended: "A halted", then: "A start", reason: "with which result",
	},
	"it is moved into a clean-up": {
		before: "{action: A, name: it}", after: "{finally: {action: A, name: it}, do: {action: B}}", ended: "A halted", then: "B start",
		reason: "nothing stays running",
	},
	"a custom parent has to start": {
		before: patchA, after: "{custom: First, children: [{action: A}]}", ended: "A halted", then: "A start", reason: "has to start first",
	},
	"a custom parent's children change places": {
		before: "{custom: First, children: [{action: A}]}", after: "{custom: First, children: [{action: B}, {action: A}]}",
		ended: "A halted", then: "B start", reason: "changed places",
	},
	"only the call restarts": {
		before: "{parallel: [{action: A}, {run: job}]}" + patchCallee + patchB, after: "{parallel: [{action: A}, {run: job}]}" + patchCallee + "{action: C}",
		ended: "B halted", then: "C start", reason: `tree "job": node 0 (action B) is gone`,
	},
	"the clean-up's variables are kept": {
		before: "vars: {n: 0}\nroot: {finally: {set: {n: 7}}, do: {action: A}}", after: "vars: {n: 0}\nroot: {sequence: [say $n]}",
		ended: "A halted", then: "7", reason: "is gone",
	},
}

func (story patchStory) tell(t *testing.T) {
	bothWays(t, func(t *testing.T, p *patient) {
		p.begin(story.before, 1)
		p.tick(2)
		log, report := p.patch(story.after)
		assert.Equal(t, story.ended, strings.ReplaceAll(log, "1:", ""))
		assert.Equal(t, story.then, p.frames(1+strings.Count(story.then, "|")))
		if story.reason == "" {
			assert.Equal(t, p.agents, report.Continued, "%s", report)
		} else if assert.Len(t, report.Restarted, 1) {
			assert.Contains(t, report.Restarted[0].Reason, story.reason)
			assert.Equal(t, p.agents[0], report.Restarted[0].Entity)
		}
		if story.dropped == "" {
			assert.Empty(t, report.Dropped)
		} else {
			assert.Contains(t, report.String(), story.dropped)
		}
		require.NoError(t, p.ai.Despawn(p.agents[0]))
		assert.Zero(t, p.usage())
	})
}

func TestAnAgentGoesOnThroughAPatch(t *testing.T) {
	for name, story := range patchesThatGoOn {
		t.Run(name, story.tell)
	}
}

func TestAPatchEndsWhatCannotGoOn(t *testing.T) {
	for name, story := range patchesThatRestart {
		t.Run(name, story.tell)
	}
}

func TestTuningASubtreeThatNobodyRunsRestartsNobody(t *testing.T) {
	const source = `{random: [{action: A}, {semaphore: gate, max: 5, do: {action: B}}, {wait: [1s, 2s]}, {guard: {check: now() > 1h}, do: {subtree: job}}]}` +
		patchCallee + "{sequence: [{wait: 500ms}, say x]}"
	bothWays(t, func(t *testing.T, p *patient) {
		p.begin(source, 300)
		p.tick(5)
		log, report := p.patch(strings.ReplaceAll(source, "500ms", "600ms"))
		assert.Empty(t, log)
		assert.Equal(t, "300 continued, 0 restarted", report.String())
		assert.Equal(t, [2]int{300, 5}, p.usage())
	})
}

func TestANewSemaphoreKeepsAsManyAsItHasPermits(t *testing.T) {
	bothWays(t, func(t *testing.T, p *patient) {
		p.begin(patchA, 3)
		p.tick(1)
		log, report := p.patch("{semaphore: gate, max: 2, do: {action: A}}")
		assert.Equal(t, "3:A halted", log)
		assert.Equal(t, p.agents[:2], report.Continued)
		assert.Empty(t, p.tick(2))
		assert.Equal(t, [2]int{3, 2}, p.usage())
	})
}

func TestATicketOutlastsPatches(t *testing.T) {
	const errand = "{action: Errand, bind: {count: 1 + 2}}"
	for name, versions := range map[string][]string{
		"in the tree": {errand, "{sequence: [" + errand + ", say done]}", "{sequence: [say x, say y, " + errand + ", say done]}"},
		"in a call": {
			"{run: job}" + patchCallee + errand, "{sequence: [{run: job}, say done]}" + patchCallee + errand,
			"{sequence: [say x, {run: job}, say done]}" + patchCallee + "{sequence: [say y, " + errand + "]}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, p *patient) {
				p.begin(versions[0], 1)
				p.tick(3)
				_, ticket, _ := p.errand.Of(rigGet[bt.Brain](p.rig, p.agents[0]))
				for _, version := range versions[1:] {
					p.patch(version)
					order, same, _ := p.errand.Of(rigGet[bt.Brain](p.rig, p.agents[0]))
					assert.Equal(t, ticket, same)
					assert.Equal(t, 3, order.Count)
					p.tick(1)
				}
				assert.True(t, p.errand.Report(ticket, bt.Success))
				assert.Equal(t, "done", p.frames(1))
			})
		})
	}
}
