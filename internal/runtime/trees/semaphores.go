package trees

import (
	"slices"

	"github.com/thicket/thicket/internal/runtime/value"
)

// Permits returns the number that are out.
func (c *Catalog) Permits() (out int) {
	for _, semaphore := range c.Semaphores {
		out += semaphore.Out()
	}
	return out
}

func (c *Catalog) semaphoreNamed(name string) *value.Semaphore {
	if i := slices.IndexFunc(c.Semaphores, func(s *value.Semaphore) bool { return s.Name == name }); i >= 0 {
		return c.Semaphores[i]
	}
	return nil
}

func (c *Catalog) enterSemaphores(v *Version) {
	for semaphore, limit := range v.limits {
		if limit > 0 && !v.Retired() {
			semaphore.Max = limit
		}
		if !slices.Contains(c.Semaphores, semaphore) {
			c.Semaphores = append(c.Semaphores, semaphore)
		}
		if !slices.Contains(v.Of.semaphores, semaphore) {
			v.Of.semaphores = append(v.Of.semaphores, semaphore)
		}
	}
	if c.retired > 0 {
		c.settleLimits(v.Of)
		if !v.Retired() {
			c.pruneSemaphores(v.Of)
		}
	}
}

// settleLimits gives each of a tree's semaphores the max of the newest version
// that states one. A version that a reload has replaced counts only if no other does.
func (c *Catalog) settleLimits(t *Tree) {
	for _, semaphore := range t.semaphores {
		var best *Version
		for _, v := range c.Live {
			if v.limits[semaphore] > 0 && (best == nil || v.outranks(best)) {
				best = v
			}
		}
		if best != nil {
			semaphore.Max = best.limits[semaphore]
		}
	}
}

func (v *Version) outranks(other *Version) bool {
	if v.Retired() != other.Retired() {
		return other.Retired()
	}
	return v.serial > other.serial
}

// pruneSemaphores forgets those that only t's dropped versions have used. That has
// to wait for a reload or a release, since until then a rollback can revive them.
func (c *Catalog) pruneSemaphores(t *Tree) {
	for _, semaphore := range slices.Clone(t.semaphores) {
		this := func(other *value.Semaphore) bool { return other == semaphore }
		if !slices.ContainsFunc(t.versions, func(v *Version) bool { _, uses := v.limits[semaphore]; return uses }) {
			t.semaphores = slices.DeleteFunc(t.semaphores, this)
		}
		if !slices.ContainsFunc(c.Live, func(v *Version) bool { return slices.ContainsFunc(v.Of.semaphores, this) }) {
			c.Semaphores = slices.DeleteFunc(c.Semaphores, this)
		}
	}
}
