package main

import (
	"context"
	"encoding/json"

	"github.com/nats-io/nats.go/jetstream"
)

const subjectPrefix = "handovers."

// store is all that outlives a process: the zones' saves, and a stream of handovers with a subject for each zone.
type store struct {
	js        jetstream.JetStream
	handovers jetstream.Stream
	saves     jetstream.KeyValue
}

func openStore(ctx context.Context, js jetstream.JetStream, replicas int) (*store, error) {
	handovers, err := js.CreateStream(ctx, jetstream.StreamConfig{Name: "handovers", Subjects: []string{subjectPrefix + "*"}, Replicas: replicas})
	if err != nil {
		return nil, err
	}
	saves, err := js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: "zones", Replicas: replicas})
	return &store{js: js, handovers: handovers, saves: saves}, err
}

// send returns once the stream has stored the handover.
func (s *store) send(ctx context.Context, leaver handover) error {
	data, err := json.Marshal(leaver)
	if err != nil {
		return err
	}
	_, err = s.js.Publish(ctx, subjectPrefix+leaver.To, data)
	return err
}

// subscribe gives a zone's messages after the one that it has read, in order, until ctx ends.
func (s *store) subscribe(ctx context.Context, zone string, read uint64) (<-chan jetstream.Msg, error) {
	consumer, err := s.handovers.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{
		FilterSubjects: []string{subjectPrefix + zone},
		DeliverPolicy:  jetstream.DeliverByStartSequencePolicy,
		OptStartSeq:    read + 1,
	})
	if err != nil {
		return nil, err
	}
	messages := make(chan jetstream.Msg)
	consuming, err := consumer.Consume(func(message jetstream.Msg) {
		select {
		case messages <- message:
		case <-ctx.Done():
		}
	})
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, consuming.Stop)
	return messages, nil
}

// forget deletes a zone's messages up to the last one that its save includes.
func (s *store) forget(ctx context.Context, zone string, saved uint64) error {
	return s.handovers.Purge(ctx, jetstream.WithPurgeSubject(subjectPrefix+zone), jetstream.WithPurgeSequence(saved+1))
}
