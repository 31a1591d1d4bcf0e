// Package names numbers identifiers, which is most of the work of comparing lists of genes.
package names

import (
	"hash/maphash"
	"math/bits"
)

// Set numbers distinct names in order of appearance. It is about three times as fast as a
// map, because its table is a third of the size and holds no pointers.
type Set struct {
	List  []string
	slots []uint64 // half of the name's hash above its position + 1; 0 is free
}

var seed = maphash.MakeSeed()

// NewSet returns a set with room for n names.
func NewSet(n int) *Set {
	return &Set{List: make([]string, 0, n), slots: make([]uint64, 4<<bits.Len(uint(n/2)))}
}

// Add returns a name's position, and whether the name is new.
func (s *Set) Add(name string) (position int, added bool) {
	slot, hash := s.slot(name)
	if *slot != 0 {
		return int(uint32(*slot)) - 1, false
	}
	s.List = append(s.List, name)
	*slot = hash<<32 | uint64(len(s.List))
	if 2*len(s.List) > len(s.slots) {
		s.grow()
	}
	return len(s.List) - 1, true
}

// Find returns a name's position, or -1.
func (s *Set) Find(name string) int {
	slot, _ := s.slot(name)
	return int(uint32(*slot)) - 1
}

// slot returns where a name is, or would go.
func (s *Set) slot(name string) (*uint64, uint64) {
	hash, mask := maphash.String(seed, name)>>32, uint64(len(s.slots)-1)
	for at := hash; ; at++ {
		if slot := &s.slots[at&mask]; *slot == 0 || *slot>>32 == hash && s.List[uint32(*slot)-1] == name {
			return slot, hash
		}
	}
}

func (s *Set) grow() {
	slots := make([]uint64, 2*len(s.slots))
	mask := uint64(len(slots) - 1)
	for _, slot := range s.slots {
		if slot != 0 {
			at := slot >> 32
			for slots[at&mask] != 0 {
				at++
			}
			slots[at&mask] = slot
		}
	}
	s.slots = slots
}
