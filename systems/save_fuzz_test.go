package systems_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/systems"
)

// FuzzLoad seals its input, so that it gets past the checksum. What is accepted
// must tick, save again, and give back all that it holds.
func FuzzLoad(f *testing.F) {
	store := bakeRealm(f, string(readGoldenFile(f, "saved.bt.yaml")))
	small := newRealm(f).add(store, 0)
	small.spawn(3)
	small.play(1, 0, 12)
	dump, world := small.dump(), small.save()
	for _, saved := range [][]byte{world, readGoldenFile(f, "agent.save")} {
		f.Add(saved[:len(saved)-4], false)
		f.Add(saved[:len(saved)-4], true)
	}
	f.Fuzz(func(t *testing.T, content []byte, restart bool) {
		r := newRealm(t, systems.BlockSize(4)).add(store, 0).rebuild(dump)
		require.NoError(t, r.restore(world))
		var options []systems.LoadOption
		if restart {
			options = append(options, systems.RestartChanged())
		}
		saved := resealed(content)
		if r.restore(saved, options...) != nil && r.ai.Import(dump.Rows[0].Entity, saved, options...) != nil {
			require.Equal(t, world, r.save())
			return
		}
		for range 12 {
			// A forged status is a fault, and a forged clock may be at its end. Nothing may panic.
			var fault *systems.Fault
			if err := errors.Join(r.ai.Update(realmStep), r.bodies.Update(realmStep)); errors.As(err, &fault) {
				require.NotContains(t, err.Error(), "runtime error")
			}
		}
		require.NoError(t, r.restore(r.save()))
		for _, row := range dump.Rows {
			require.NoError(t, r.ai.Despawn(row.Entity))
		}
		require.Zero(t, r.usage())
	})
}
