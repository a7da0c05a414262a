package systems_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/systems"
)

// BenchmarkMigrate loads one save into the game that wrote it, and into one where
// every tree and the machine have changed. The second may take three times as long.
func BenchmarkMigrate(b *testing.B) {
	const agents = 100_000
	same, patched := golden2Realm(b, false), golden2Realm(b, true)
	same.spawn(agents)
	same.run(25)
	saved := same.save()
	patched.rebuild(same.dump())
	timed := func(r *realm, options ...systems.LoadOption) time.Duration {
		start := time.Now()
		require.NoError(b, r.restore(saved, options...))
		return time.Since(start)
	}
	var restoring, migrating time.Duration
	for b.Loop() {
		restoring += timed(same)
		migrating += timed(patched, systems.Migrate())
	}
	report := patched.ai.LastMigration()
	require.Equal(b, 2*agents, len(report.Continued)+len(report.Restarted), "agents and bodies")
	ratio := float64(migrating) / float64(restoring)
	b.ReportMetric(restoring.Seconds()*1e3/float64(b.N), "ms/restore")
	b.ReportMetric(migrating.Seconds()*1e3/float64(b.N), "ms/migration")
	b.ReportMetric(ratio, "times")
	b.ReportMetric(float64(len(report.Restarted)), "restarts")
	require.LessOrEqual(b, ratio, 3.0)
}
