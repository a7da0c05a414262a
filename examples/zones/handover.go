package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	arkserde "github.com/mlange-42/ark-serde"
	"github.com/mlange-42/ark/ecs"
	"github.com/nats-io/nats.go/jetstream"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
)

// handover is a mob on its way.
type handover struct {
	From, To string
	// Number counts the handovers from From to To.
	Number uint64
	Mob    Mob
	Agent  []byte
}

// ledger is saved in one piece with the world, so that the two always agree.
type ledger struct {
	// Outbox holds the mobs that have left, and that NATS may not have yet.
	Outbox []handover
	// Sent and Received hold the last Number for each other zone.
	Sent, Received map[string]uint64
	// Read is the stream's sequence number of the last message that was dealt with.
	Read uint64
}

type savedZone struct {
	Ledger         ledger
	World, Thicket []byte
}

// checkpoint saves the zone, and hands over the mobs that have walked out of it.
func (z *zone) checkpoint(ctx context.Context) error {
	if err := z.detachLeavers(); err != nil {
		return err
	}
	// The save comes first, or a crash would bring back a mob that another zone has.
	if err := z.save(ctx); err != nil {
		return err
	}
	for _, leaver := range z.Outbox {
		if err := z.store.send(ctx, leaver); err != nil {
			return err
		}
	}
	z.Outbox = nil
	return z.store.forget(ctx, z.name, z.Read)
}

func (z *zone) detachLeavers() error {
	var leavers []ecs.Entity
	for query := z.allMobs.Query(); query.Next(); {
		if zoneAt(query.Get().At.X) != z.name {
			leavers = append(leavers, query.Entity())
		}
	}
	for _, e := range leavers {
		agent, err := z.ai.Detach(e)
		if err != nil {
			return err
		}
		mob := *z.mobs.Get(e)
		to := zoneAt(mob.At.X)
		z.Sent[to]++
		z.Outbox = append(z.Outbox, handover{From: z.name, To: to, Number: z.Sent[to], Mob: mob, Agent: agent})
		z.world.RemoveEntity(e)
	}
	return nil
}

// admit takes a mob in. After an error the zone must stop unsaved, which leaves the mob in the stream.
func (z *zone) admit(message jetstream.Msg) error {
	meta, err := message.Metadata()
	if err != nil {
		return err
	}
	z.Read = meta.Sequence.Stream
	var arrival handover
	if err := json.Unmarshal(message.Data(), &arrival); err != nil {
		return fmt.Errorf("message %d is no handover: %w", z.Read, err)
	}
	// A zone that has restarted sends its outbox again, perhaps long after NATS has stopped looking for duplicates.
	if arrival.Number <= z.Received[arrival.From] {
		return nil
	}
	z.Received[arrival.From] = arrival.Number
	// Migrate, since zones do not all take a patch in the same moment.
	return z.ai.Import(z.mobs.NewEntity(&arrival.Mob), arrival.Agent, systems.Migrate())
}

func (z *zone) save(ctx context.Context) error {
	var thicket bytes.Buffer
	if err := z.ai.Save(&thicket); err != nil {
		return err
	}
	world, err := arkserde.Serialize(z.world, arkserde.Opts.SkipComponents(ecs.C[bt.BehaviorTreeState](), ecs.C[bt.Brain]()))
	if err != nil {
		return err
	}
	data, err := json.Marshal(savedZone{Ledger: z.ledger, World: world, Thicket: thicket.Bytes()})
	if err != nil {
		return err
	}
	// Update fails if another process has saved this zone meanwhile, so only one of them ever sends.
	if z.revision, err = z.store.saves.Update(ctx, z.name, data, z.revision); err != nil {
		return fmt.Errorf("saving %d bytes: %w", len(data), err)
	}
	return nil
}

func (z *zone) load(ctx context.Context) (found bool, err error) {
	entry, err := z.store.saves.Get(ctx, z.name)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	var saved savedZone
	if err := json.Unmarshal(entry.Value(), &saved); err != nil {
		return true, err
	}
	z.ledger, z.revision = saved.Ledger, entry.Revision()
	if err := arkserde.Deserialize(saved.World, z.world); err != nil {
		return true, err
	}
	// Restore offers again the requests whose goroutines died with the process.
	return true, z.ai.Restore(bytes.NewReader(saved.Thicket), systems.Migrate())
}
