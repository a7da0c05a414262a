package live

import (
	"slices"

	"github.com/thicket/thicket/internal/runtime/sim"
)

const keptRestarts = 16

// Restart is the agents and bodies that one reload or load made start anew, for one reason.
type Restart struct {
	// Number tells it from those before.
	Number int    `json:"number"`
	Reason string `json:"reason"`
	Agents int    `json:"agents"`
	// Entities are the first of them.
	Entities []uint32 `json:"entities"`
}

// restartLog outlasts the pages, so that one can open after the fact.
type restartLog struct {
	all   []Restart
	count int
	// noted tells the last migration from any other.
	noted *sim.Restart
}

// note adds those of the system's last migration, unless it has them, and returns them.
func (log *restartLog) note(system *sim.System) (news []Restart) {
	restarted := system.Migrated.Restarted
	if len(restarted) == 0 || &restarted[0] == log.noted {
		return nil
	}
	log.noted = &restarted[0]
	for _, r := range restarted {
		i := slices.IndexFunc(news, func(known Restart) bool { return known.Reason == r.Reason })
		if i < 0 {
			log.count++
			i, news = len(news), append(news, Restart{Number: log.count, Reason: r.Reason})
		}
		if news[i].Agents++; news[i].Agents <= listedAgents {
			news[i].Entities = append(news[i].Entities, r.Entity.ID)
		}
	}
	log.all = append(log.all, news...)
	log.all = log.all[max(len(log.all)-keptRestarts, 0):]
	return news
}
