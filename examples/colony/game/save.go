package game

import (
	"bytes"
	"encoding/json"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/systems"
)

// savedGame has the game's own half of a save, and Thicket's.
type savedGame struct {
	Entities ecs.EntityDump
	Things   []thing
	Searches []request
	Tally    Tally
	Thicket  []byte
}

// thing is an entity with those of the game's components that it has.
type thing struct {
	Entity  ecs.Entity
	Pos     *Pos
	Home    *Home
	Board   *Board
	Commons *Commons
	Smart   *Smart
	Squad   *Squad
	Path    *Path
	Order   *Order
	Tired   *Tired
	Hurt    *Hurt
	// Captain is the target of MemberOf.
	Captain ecs.Entity
}

// Save returns the whole game.
func (c *Colony) Save() ([]byte, error) {
	var thicket bytes.Buffer
	if err := c.AI.Save(&thicket); err != nil {
		return nil, err
	}
	saved := savedGame{Entities: c.world.DumpEntities(), Searches: c.paths.queue, Tally: c.Tally, Thicket: thicket.Bytes()}
	w, memberOf := c.world, ecs.ComponentID[MemberOf](c.world)
	query := w.Query(ecs.All())
	for query.Next() {
		e := query.Entity()
		t := thing{
			Entity: e, Pos: get[Pos](w, e), Home: get[Home](w, e), Board: get[Board](w, e), Commons: get[Commons](w, e),
			Smart: get[Smart](w, e), Squad: get[Squad](w, e), Path: get[Path](w, e),
			Order: get[Order](w, e), Tired: get[Tired](w, e), Hurt: get[Hurt](w, e),
		}
		if query.Has(memberOf) {
			t.Captain = query.Relation(memberOf)
		}
		saved.Things = append(saved.Things, t)
	}
	return json.Marshal(saved)
}

// Load replaces the game with a save, which may be from before the patch. If the
// save is refused, the game goes on as it was.
func (c *Colony) Load(data []byte) error {
	var saved savedGame
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	// The searches are in the save, so their intents stay taken.
	options := []systems.LoadOption{systems.Migrate(), systems.KeepTaken()}
	if err := c.AI.CheckSave(bytes.NewReader(saved.Thicket), options...); err != nil {
		return err
	}
	w, memberOf := c.world, ecs.ComponentID[MemberOf](c.world)
	w.Reset()
	w.LoadEntities(&saved.Entities)
	for _, t := range saved.Things {
		put(w, t.Entity, t.Pos)
		put(w, t.Entity, t.Home)
		put(w, t.Entity, t.Board)
		put(w, t.Entity, t.Commons)
		put(w, t.Entity, t.Smart)
		put(w, t.Entity, t.Squad)
		put(w, t.Entity, t.Path)
		put(w, t.Entity, t.Order)
		put(w, t.Entity, t.Tired)
		put(w, t.Entity, t.Hurt)
		if !t.Captain.IsZero() {
			w.Add(t.Entity, memberOf)
			w.Relations().Set(t.Entity, memberOf, t.Captain)
		}
	}
	c.paths.queue, c.Tally = saved.Searches, saved.Tally
	return c.AI.Restore(bytes.NewReader(saved.Thicket), options...)
}

// get returns nil if the entity has no T.
func get[T any](w *ecs.World, e ecs.Entity) *T {
	return (*T)(w.Get(e, ecs.ComponentID[T](w)))
}

func put[T any](w *ecs.World, e ecs.Entity, component *T) {
	if component != nil {
		w.Add(e, ecs.ComponentID[T](w))
		*get[T](w, e) = *component
	}
}
