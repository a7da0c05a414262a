package companions

import (
	"testing"
	"time"

	"github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche-model/system"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/systems"
)

// Thinking is a system for arche-model's scheduler.
type Thinking struct {
	AI      *systems.BehaviorTree
	Step    time.Duration
	OnError func(error)
}

func (s *Thinking) Initialize(*ecs.World) {}

func (s *Thinking) Update(*ecs.World) {
	if err := s.AI.Update(s.Step); err != nil {
		s.OnError(err)
	}
}

func (s *Thinking) Finalize(*ecs.World) { s.AI.Close() }

func TestThicketRunsInArcheModelsScheduler(t *testing.T) {
	m := model.New()
	scheduled := newArcheGame(t, &m.World).populate()
	ai, report := scheduled.ai, func(err error) { t.Error(err) }
	m.AddSystem(&Thinking{AI: ai, Step: step, OnError: report})
	m.AddSystem(&system.FixedTermination{Steps: 50})
	m.Run()

	assert.Equal(t, 50*step, ai.Now())
	want := newArcheGame(t, new(ecs.NewWorld())).populate().play(50)
	assert.Equal(t, want, scheduled.play(0))
	assert.NotZero(t, want[1])
}
