package systems_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/ecs"
)

// Jobs is a list to claim from.
type Jobs struct{ Open [3]int }

func TestAResumedClaimGoesOnOnlyWithItsOwnElement(t *testing.T) {
	const source = "vars: {job: 0}\nroot: " + patchResumed +
		"{claim: Jobs.Open, permit: p, as: $job, by: $job, do: {sequence: [say first, {parallel: [{action: A}, {repeat: forever, do: say $job}]}]}}}]}"
	meanwhile := map[string]func(*patient){
		"nothing": func(*patient) {},
		"a patch": func(p *patient) { p.patch(strings.Replace(source, "say first", "say first, say second", 1)) },
		"a load":  func(p *patient) { require.NoError(p.t, p.ai.Restore(bytes.NewReader(p.saved()))) },
	}
	for then, open := range map[string][3]int{"A start, 3": {9, 3, 1}, "first, A start, 9": {9, 2, 1}} {
		for name, happen := range meanwhile {
			t.Run(name, func(t *testing.T) {
				p := newPatient(t, false)
				jobs := ecs.ComponentID[Jobs](p.world)
				p.install(source)
				p.agents = p.spawnMany(1, p.ai.Tree("main"), jobs)
				rigGet[Jobs](p.rig, p.agents[0]).Open = [3]int{1, 3, 2}
				require.Equal(t, "first, A start, 3|A halted", p.frames(2))

				rigGet[Jobs](p.rig, p.agents[0]).Open = open
				happen(p)
				assert.Equal(t, then, strings.Replace(p.frames(1), " second,", "", 1))
			})
		}
	}
}
