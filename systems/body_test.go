package systems_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

const puppetMachine = `
machine: body
initial: idle
any: [dying]
states:
  idle: {enter: +idle, exit: -idle}
  run: {update: ~run, to: [idle, attack]}
  stunned: {lock: 200ms, to: [idle]}
  attack:
    enter: +attack
    update: ~attack
    exit: -attack
    to: [run]
    states:
      windup: {enter: +windup, exit: -windup, duration: 150ms, next: strike}
      strike: {enter: +strike, update: ~strike, exit: -strike, duration: 150ms, next: idle}
  combo: {duration: 250ms, next: idle, states: {jab: {duration: 100ms, next: hook}, hook: {duration: 100ms, next: jab}}}
  spin: {duration: 300ms, next: spin}
  wave: {enter: +wave, duration: 200ms}
  broken: {enter: Panic, exit: Panic}
  vanish: {enter: Vanish}
  dying: {enter: +dying, duration: 200ms, next: dead, to: []}
  dead: {enter: +dead, final: true}
`

// puppet is a realm with one body, whose hooks log their names.
type puppet struct {
	*realm
	e   ecs.Entity
	log []string
}

func newPuppet(t testing.TB, root string) *puppet {
	p := &puppet{realm: newRealm(t)}
	for _, state := range strings.Fields("idle run attack windup strike wave dying dead") {
		for _, name := range []string{"+" + state, "~" + state, "-" + state} {
			p.leaves.Hook(name, func(bt.Agent) { p.log = append(p.log, name) })
		}
	}
	p.leaves.Hook("Panic", func(bt.Agent) { panic("snapped") })
	p.leaves.Hook("Vanish", func(a bt.Agent) { a.Despawn(a.Entity()) })
	p.e = p.add(bakeRealm(t, smallTree("a", root)+"---"+puppetMachine), 0).spawn(1)[0]
	return p
}

func (p *puppet) self() *bt.Body { return (*bt.Body)(p.world.Get(p.e, p.body)) }

// heard returns the hooks that ran since the last call.
func (p *puppet) heard() string {
	defer func() { p.log = nil }()
	return strings.Join(p.log, " ")
}

func (p *puppet) request(state string, force bool) bool {
	accepted, err := p.bodies.Request(p.e, bt.Intern(state), force)
	require.NoError(p.t, err)
	return accepted
}

func TestHooksRunInOrderThroughNestedStates(t *testing.T) {
	p := newPuppet(t, "{always: running}")
	assert.Zero(t, p.self().State())
	p.run(1)
	assert.Equal(t, "+idle", p.heard())
	p.request("attack", false)
	assert.Equal(t, "-idle +attack +windup", p.heard())
	p.run(2)
	assert.Equal(t, "~attack -windup +strike ~attack ~strike", p.heard())
	assert.Equal(t, "strike", p.self().State().String())
	assert.Equal(t, 50*time.Millisecond, p.self().Elapsed(), "the time beyond an end counts for the next state")
	assert.True(t, p.self().In(bt.Intern("attack")))
	assert.False(t, p.self().In(bt.Intern("windup")))
	p.run(1)
	assert.Equal(t, "-strike -attack +idle", p.heard())
	assert.False(t, p.self().In(0))
}

func TestWhichRequestsAMachineAccepts(t *testing.T) {
	for _, c := range []struct {
		from   string
		frames int
		to     string
		force  bool
		want   string
		hooks  string
	}{
		{from: "idle", to: "strike", want: "strike", hooks: "-idle +attack +strike"},
		{from: "idle", to: "idle", want: "idle"},
		{from: "run", to: "strike", want: "strike", hooks: "+attack +strike"},
		{from: "run", to: "stunned"},
		{from: "run", to: "stunned", force: true},
		{from: "run", to: "dying", want: "dying", hooks: "+dying"},
		{from: "stunned", frames: 1, to: "idle"},
		{from: "stunned", frames: 1, to: "dying"},
		{from: "stunned", frames: 1, to: "dying", force: true, want: "dying", hooks: "+dying"},
		{from: "stunned", frames: 2, to: "idle", want: "idle", hooks: "+idle"},
		{from: "attack", to: "attack", want: "windup"},
		{from: "attack", to: "strike", want: "strike", hooks: "-windup +strike"},
		{from: "attack", to: "idle"},
		{from: "attack", to: "run", want: "run", hooks: "-windup -attack"},
		{from: "wave", frames: 1, to: "wave", want: "wave"},
		{from: "wave", frames: 2, to: "wave", want: "wave", hooks: "+wave"},
		{from: "dying", to: "idle", force: true},
		{from: "dying", frames: 2, to: "dying", force: true},
		{from: "dying", frames: 9, to: "dead", want: "dead"},
	} {
		for _, byTree := range []bool{false, true} {
			p := newPuppet(t, "{always: running}")
			require.True(t, p.request(c.from, false))
			p.run(c.frames)
			before := p.self().State().String()
			p.heard()
			if byTree {
				p.reload(map[bool]string{false: "{", true: "{force: true, "}[c.force]+"request_state: "+c.to+"}", systems.AtOnce)
				require.NoError(t, p.ai.Update(0))
				assert.Equal(t, c.want != "", p.stateOf(p.e).Status() == bt.Success, "%+v", c)
			} else {
				assert.Equal(t, c.want != "", p.request(c.to, c.force), "%+v", c)
			}
			if c.want != "" {
				before = c.want
			}
			assert.Equal(t, before, p.self().State().String(), "%+v", c)
			assert.Equal(t, c.hooks, p.heard(), "%+v", c)
		}
	}
}

func TestADeathPlaysOnce(t *testing.T) {
	p := newPuppet(t, "{request_state: dying}")
	p.run(20)
	assert.Equal(t, "+idle -idle +dying +dead", p.heard())
}

func TestATreeWaitsForTheEndOfAState(t *testing.T) {
	for _, c := range []struct {
		request, wait string
		rate          int
		want          string
	}{
		{"wave", "wave", 1, "rrs"},
		{"attack", "windup", 1, "rrs"},
		{"attack", "attack", 1, "rrrs"},
		{"combo", "combo", 1, "rrrs"},
		{"dying", "dying", 1, "rrs"},
		{"spin", "spin", 1, "rrrsrrs"},
		{"idle", "idle", 1, "rrrr"},
		{"idle", "attack", 1, "f"},
		{"attack", "windup", 5, "nnnnrrrrrs"},
	} {
		p := newPuppet(t, "{sequence: [{request_state: "+c.request+"}, {wait_state: "+c.wait+"}]}")
		require.NoError(t, p.ai.SetRate(p.e, c.rate))
		got := ""
		for range c.want {
			p.run(1)
			got += p.stateOf(p.e).Status().String()[:1]
		}
		assert.Equal(t, c.want, got, "%+v", c)
	}

	p := newPuppet(t, "{sequence: [{request_state: attack}, {wait_state: attack}]}")
	p.run(2)
	require.True(t, p.request("run", false))
	p.run(1)
	assert.Equal(t, bt.Failure, p.stateOf(p.e).Status(), "a state that is cut short fails the wait")
}

func TestARefusedRequestDisplacesNothing(t *testing.T) {
	p := newPuppet(t, "{reactive_selector: [{guard: {in_state: stunned}, do: {request_state: idle}}, {action: Toil}]}")
	p.run(1)
	p.request("stunned", false)
	for _, open := range []int{1, 1, 0} {
		p.run(1)
		assert.Equal(t, open, p.diaryOf(p.e).Open)
	}
	assert.Equal(t, "idle", p.self().State().String())
}

func TestABodyNeedsNoTreeAndACopyStartsAnew(t *testing.T) {
	p := newPuppet(t, "{always: running}")
	p.world.Remove(p.e, p.state)
	p.request("attack", false)
	twin := p.world.NewEntity(p.body)
	*(*bt.Body)(p.world.Get(twin, p.body)) = *p.self()
	p.heard()
	require.NoError(t, p.bodies.Update(realmStep))
	assert.Equal(t, "~attack +idle", p.heard())

	require.NoError(t, p.ai.Despawn(p.e))
	assert.Equal(t, "-windup -attack", p.heard())
	p.world.SetListener(systems.Listener(p.ai))
	p.world.RemoveEntity(twin)
	assert.Equal(t, "-idle", p.heard())
}

func TestAHookMayPanicOrGiveCommands(t *testing.T) {
	p := newPuppet(t, "{request_state: idle}")
	accepted, err := p.bodies.Request(p.e, bt.Intern("broken"), false)
	assert.True(t, accepted)
	var fault *systems.Fault
	require.ErrorAs(t, err, &fault)
	assert.Equal(t, p.e, fault.Entity)
	assert.ErrorContains(t, err, `machine "body", state "broken"`)
	assert.ErrorContains(t, p.ai.Update(realmStep), "snapped")
	assert.Equal(t, "idle", p.self().State().String())
	assert.False(t, p.world.IsLocked())

	p.request("vanish", false)
	assert.False(t, p.world.Alive(p.e))
}

func TestMistakesWithMachinesAreReported(t *testing.T) {
	p := newPuppet(t, "{in_state: idle}")
	add := func(source string) error {
		_, err := p.bodies.Add(bakeRealm(t, source).Machines()[0])
		return err
	}
	assert.NoError(t, add(puppetMachine))
	assert.ErrorContains(t, add("machine: body\nstates: {idle: {}}"), `another machine named "body"`)
	err := add("machine: m\nstates: {a: {enter: Entre}, b: {exit: Toil}}")
	assert.ErrorContains(t, err, `state "a": unknown hook "Entre"`)
	assert.ErrorContains(t, err, `"Toil" is registered as an action, but used as a hook`)
	_, err = p.bodies.Add(nil)
	assert.ErrorContains(t, err, "the machine is nil")
	_, err = p.ai.Add(bakeRealm(t, smallTree("b", "{wait_state: atack}")).Named("b"))
	assert.ErrorContains(t, err, `no machine has the state "atack"`)
	_, err = p.bodies.Request(p.e, bt.Intern("fly"), false)
	assert.ErrorContains(t, err, `machine "body" has no state "fly"`)
	assert.ErrorContains(t, p.bodies.Update(-1), "cannot advance")

	p.world.Remove(p.e, p.body)
	_, err = p.bodies.Request(p.e, bt.Intern("idle"), false)
	assert.ErrorContains(t, err, "has no Body")
	assert.ErrorContains(t, p.ai.Update(realmStep), "has no Body")
}
