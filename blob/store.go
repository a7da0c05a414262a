package blob

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// ID stands for a tree's name where a fixed size is wanted, as in a network
// message. It is the first 8 bytes, big-endian, of the name's SHA-256, so
// edits, other trees and new releases leave it alone.
type ID uint64

func idOf(name string) ID {
	sum := sha256.Sum256([]byte(name))
	return ID(binary.BigEndian.Uint64(sum[:]))
}

// Store is a set of trees and machines, as one .btb file holds. It cannot be changed.
type Store struct {
	trees    []*Tree
	machines []*Machine
	byID     map[ID]*Tree
	byHash   map[Hash]*Tree
}

// NewStore returns a store. Two trees may not have one name, nor two machines.
func NewStore(trees []*Tree, machines []*Machine) (*Store, error) {
	s := &Store{byID: map[ID]*Tree{}, byHash: map[Hash]*Tree{}}
	var err error
	if s.trees, err = sortByName(trees, "trees"); err != nil {
		return nil, err
	}
	if s.machines, err = sortByName(machines, "machines"); err != nil {
		return nil, err
	}
	for _, t := range slices.Backward(s.trees) {
		if other := s.byID[t.ID()]; other != nil {
			return nil, fmt.Errorf("the trees %q and %q have the same ID; rename one", t.name, other.name)
		}
		s.byID[t.ID()], s.byHash[t.Hash()] = t, t
	}
	return s, nil
}

// Trees returns the trees, sorted by name.
func (s *Store) Trees() []*Tree { return slices.Clone(s.trees) }

// Named returns the tree with that name, or nil.
func (s *Store) Named(name string) *Tree { return findByName(s.trees, name) }

// ByID returns the tree with that ID, or nil.
func (s *Store) ByID(id ID) *Tree { return s.byID[id] }

// ByHash returns the first tree, by name, with that hash, or nil.
func (s *Store) ByHash(hash Hash) *Tree { return s.byHash[hash] }

// Machines returns the machines, sorted by name.
func (s *Store) Machines() []*Machine { return slices.Clone(s.machines) }

// Machine returns the machine with that name, or nil.
func (s *Store) Machine(name string) *Machine { return findByName(s.machines, name) }

type named interface {
	*Tree | *Machine
	Name() string
}

func sortByName[T named](items []T, what string) ([]T, error) {
	if slices.ContainsFunc(items, func(item T) bool { return item == nil || item.Name() == "" }) {
		return nil, errors.New("one of the " + what + " is nil or a zero value")
	}
	sorted := slices.SortedFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(a.Name(), b.Name()) })
	for i := 1; i < len(sorted); i++ {
		if sorted[i].Name() == sorted[i-1].Name() {
			return nil, fmt.Errorf("two %s are named %q", what, sorted[i].Name())
		}
	}
	return sorted, nil
}

func findByName[T named](sorted []T, name string) T {
	i, found := slices.BinarySearchFunc(sorted, name, func(item T, name string) int { return cmp.Compare(item.Name(), name) })
	if !found {
		return nil
	}
	return sorted[i]
}
