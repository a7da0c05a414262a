package command

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/internal/runtime/value"
)

// post has a channel whose handler logs its payloads.
type post struct {
	Channels
	*Channel[string]
	log []string
}

func newPost() *post {
	p := &post{}
	p.Channel = NewChannel(&p.Channels, Event, func(_, _ value.Entity, text *string) { p.log = append(p.log, *text) })
	return p
}

func (p *post) send(l *List, from, to uint32, text string) {
	l.Channels = &p.Channels
	p.Issue(l, Targeted, value.Entity{ID: from}, value.Entity{ID: to}, text)
}

func TestCommandsComeByIssuerAndThenAsIssued(t *testing.T) {
	p := newPost()
	var one, two List
	p.send(&one, 3, 0, "c")
	p.send(&two, 2, 0, "a")
	p.send(&one, 3, 0, "d")
	p.send(&two, 2, 0, "b")
	var box Outbox
	box.Take(&one)
	box.Take(&two)
	box.Drain(Command.Handle)
	box.Drain(Command.Handle)
	assert.Equal(t, []string{"a", "b", "c", "d"}, p.log)
}

func TestAPartingEventIsHandledEarlyAndOnce(t *testing.T) {
	p, leaver := newPost(), value.Entity{ID: 2}
	var l List
	p.send(&l, 1, 2, "despawn")
	p.send(&l, 2, 2, "ordinary")
	l.Parting = true
	p.send(&l, 2, 1, "to another")
	p.send(&l, 2, 2, "parting")

	var box Outbox
	var copied List
	copied.AddAll(&l)
	box.Take(&l)
	box.Drain(func(c Command) {
		box.TakePartings(leaver, Command.Handle)
		c.Handle()
	})
	want := []string{"parting", "despawn", "ordinary", "to another"}
	assert.Equal(t, want, p.log)

	p.log = nil
	l.Reset()
	copied.TakePartings(leaver, Command.Handle)
	box.Take(&copied)
	box.Drain(Command.Handle)
	assert.Equal(t, want, p.log, "a copy has payloads of its own")
}

func TestChannelsOfOneTypeAreNamedInTheirOrder(t *testing.T) {
	p := newPost()
	second := NewChannel[string](&p.Channels, Event, nil)
	assert.Same(t, &p.info, p.Named("event string"))
	assert.Same(t, &second.info, p.Named("event string (2)"))
}

func TestAChannelOfAnotherGameIsRefused(t *testing.T) {
	assert.PanicsWithError(t, "the command belongs to other Leaves, or was never made", func() {
		newPost().Issue(&List{Channels: &Channels{}}, Untargeted, value.Entity{}, value.Entity{}, "")
	})
}
