package rules

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
)

// picture is what a player could see of the game.
func (y yard) picture() string {
	var text strings.Builder
	fmt.Fprintln(&text, y.Map.Name, y.Level, y.Thief)
	for query := y.Guards.Query(); query.Next(); {
		at, guard, eyes := query.Get()
		fmt.Fprintln(&text, query.Entity(), *at, *guard, *eyes, y.inspect(query.Entity()))
	}
	return text.String()
}

// romp plays as a noisy thief who uses every tool.
func (y yard) romp(seed uint64, moves int) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range moves {
		y.play(time.Second/2, Input{
			Move: Pos{random.NormFloat64(), random.NormFloat64()}, Run: random.IntN(2) == 0,
			Stun: random.IntN(4) == 0, Slow: random.IntN(8) == 0, Stone: random.IntN(4) == 0,
		})
	}
}

func (y yard) save() []byte {
	file, err := y.Save()
	require.NoError(y.t, err)
	return file
}

func TestALoadedGameGoesOnExactly(t *testing.T) {
	y, other := newGame(t), newGame(t)
	for seed := range uint64(24) {
		y.Start(int(seed) % len(Levels))
		y.Thief.At, y.Thief.Health = y.Map.Find('+')[seed%7], 1000
		y.romp(seed, int(seed))
		file, then := y.save(), y.picture()
		y.romp(seed+100, 20)
		later := y.picture()
		for _, loader := range []yard{y, other} {
			require.NoError(t, loader.Load(file))
			require.Equal(t, then, loader.picture(), "seed %d", seed)
			loader.romp(seed+100, 20)
			require.Equal(t, later, loader.picture(), "seed %d", seed)
		}
	}
}

func TestABadSaveLeavesTheGameAsItWas(t *testing.T) {
	y, twin := newGame(t), newGame(t)
	file := y.save()
	edited := func(edit func(*halves)) []byte {
		saved, err := unpack(file)
		require.NoError(t, err)
		edit(&saved)
		var file bytes.Buffer
		packer := gzip.NewWriter(&file)
		require.NoError(t, json.NewEncoder(packer).Encode(saved))
		require.NoError(t, packer.Close())
		return file.Bytes()
	}
	replaced := func(old, with string) []byte {
		return edited(func(h *halves) { h.World = bytes.ReplaceAll(h.World, []byte(old), []byte(with)) })
	}
	y.Start(1)
	twin.Start(1)
	for cause, bad := range map[string][]byte{
		"damaged: EOF":            nil,
		"damaged: unexpected EOF": file[:len(file)-3],
		"save":                    edited(func(h *halves) { h.Thicket = h.Thicket[:len(h.Thicket)/2] }),
		"rules.Ears":              replaced("rules.Eyes", "rules.Ears"),
		"level 8":                 replaced(`"Number":0`, `"Number":7`),
	} {
		require.ErrorContains(t, y.Load(bad), cause)
		y.romp(1, 4)
		twin.romp(1, 4)
		require.Equal(t, twin.picture(), y.picture(), cause)
	}
}

func TestASaveOfOlderTreesMigrates(t *testing.T) {
	source, err := os.ReadFile("trees/guard.bt.yaml")
	require.NoError(t, err)
	older, err := load.Bytes("guard.bt.yaml", bytes.Replace(source, []byte("cooldown: 8s"), []byte("cooldown: 20s"), 1))
	require.NoError(t, err)

	y := newYard(t, Pos{16.5, 2.5})
	_, err = y.AI.Patch(older)
	require.NoError(t, err)
	guard := y.addGuard("guard", Pos{13.5, 1.5})
	y.until(guard, "take cover")

	today := newGame(t)
	require.NoError(t, today.Load(y.save()))
	require.Contains(t, today.AI.LastMigration().Continued, guard)
	require.Equal(t, y.picture(), today.picture())
	today.until(guard, "shoot")
}
