package rules

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	arkserde "github.com/mlange-42/ark-serde"
	"github.com/mlange-42/ark/ecs"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
)

// halves is a saved game. It is stored with gzip, whose checksum notices damage.
type halves struct{ World, Thicket []byte }

// Save returns the game as it stands.
func (g *Game) Save() ([]byte, error) {
	saved, err := g.halves()
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	packer := gzip.NewWriter(&file)
	err = errors.Join(json.NewEncoder(packer).Encode(saved), packer.Close())
	return file.Bytes(), err
}

func (g *Game) halves() (halves, error) {
	var thicket bytes.Buffer
	if err := g.AI.Save(&thicket); err != nil {
		return halves{}, err
	}
	own := arkserde.Opts.SkipComponents(ecs.C[bt.BehaviorTreeState](), ecs.C[bt.Brain]())
	world, err := arkserde.Serialize(g.world, own)
	return halves{World: world, Thicket: thicket.Bytes()}, err
}

// Load goes back to a save, which may be from before an edit to the trees.
// After an error the game goes on as it was.
func (g *Game) Load(file []byte) error {
	saved, err := unpack(file)
	if err != nil {
		return fmt.Errorf("the save is damaged: %w", err)
	}
	if err := g.AI.CheckSave(bytes.NewReader(saved.Thicket), systems.Migrate()); err != nil {
		return err
	}
	// ark-serde has no such check, so keep a way back.
	before, err := g.halves()
	if err != nil {
		return err
	}
	if err := g.restore(saved); err != nil {
		return errors.Join(err, g.restore(before))
	}
	return nil
}

func unpack(file []byte) (saved halves, err error) {
	unpacker, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		return saved, err
	}
	text, err := io.ReadAll(unpacker)
	if err != nil {
		return saved, err
	}
	err = json.Unmarshal(text, &saved)
	return saved, err
}

func (g *Game) restore(saved halves) error {
	g.clear()
	if err := arkserde.Deserialize(saved.World, g.world); err != nil {
		return err
	}
	if g.Level.Number < 0 || g.Level.Number >= len(Levels) {
		return fmt.Errorf("the save is of level %d, and this game has %d", g.Level.Number+1, len(Levels))
	}
	g.Map = Levels[g.Level.Number]
	return g.AI.Restore(bytes.NewReader(saved.Thicket), systems.Migrate())
}
