package vm

import "github.com/thicket/thicket/internal/runtime/value"

// The steps here are small, so that Go inlines them in generated code.

// Store sets a count.
func (Rules) Store(count *int64, x int64) { *count = x }

// Count adds one to a count.
func (Rules) Count(count *int64) { *count++ }

// Below reports whether a count has not reached x.
func (Rules) Below(count *int64, x int64) bool { return *count < x }

// StoreSmall sets a cursor, a position or a tally.
func (Rules) StoreSmall(small *uint16, x int64) { *small = uint16(x) }

// CountSmall adds one to a tally.
func (Rules) CountSmall(small *uint16) { *small++ }

// AtLeast reports whether a position or a tally has reached x.
func (Rules) AtLeast(small *uint16, x int64) bool { return int64(*small) >= x }

// StoreFlag sets a flag to whether x is not 0.
func (Rules) StoreFlag(flag *bool, x int64) { *flag = x != 0 }

// IsSet reads a flag.
func (Rules) IsSet(flag *bool) bool { return *flag }

// HoldsAny reports whether a list of attachments has any.
func (Rules) HoldsAny(list *uint32) bool { return *list != 0 }

// after returns when d will have passed since a time.
func (b *Block) after(since, d int64) int64 { return value.Later(since, b.Shortfall.Trim(d)) }

// StartTimer sets a deadline to d from now.
func (t Rules) StartTimer(deadline *int64, d int64) { *deadline = t.b.after(t.b.Now, d) }

// Schedule is StartTimer for a deadline that this tick will not test.
func (t Rules) Schedule(r Row, deadline *int64, d int64) {
	t.StartTimer(deadline, d)
	t.b.wakeAt(r, *deadline)
}

// Due reports whether a deadline has come. If not, the agent wakes by then.
func (t Rules) Due(r Row, deadline *int64) bool {
	if *deadline <= t.b.Now {
		return true
	}
	if t.b.scope.sleeps {
		t.b.wakeAt(r, *deadline)
	}
	return false
}

// Expire makes a deadline one that has passed.
func (Rules) Expire(deadline *int64) { *deadline = value.Never }

// Stamp notes the time.
func (t Rules) Stamp(stamp *int64) { *stamp = t.b.Now }

// Cooled reports whether d has passed since a stamp, or there is none.
func (t Rules) Cooled(r Row, stamp *int64, d int64) bool {
	end := t.b.after(*stamp, d)
	return *stamp == value.Never || t.Due(r, &end)
}

// WasHalted reports whether a resumable has bookmarks.
func (Rules) WasHalted(halted *int64) bool { return *halted != value.Never }

// Lapsed reports whether more than d has passed since a time.
func (t Rules) Lapsed(since *int64, d int64) bool { return t.b.Now > value.Later(*since, d) }

// TakeBookmark drops a bookmark, and reports whether there was one.
func (Rules) TakeBookmark(bookmark *uint16) bool {
	had := *bookmark != 0
	*bookmark = 0
	return had
}
