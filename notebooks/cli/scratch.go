package cli

import (
	"os"
	"slices"
	"sync"
)

// scratchFiles lets a notebook read back what it saves, and yet leave the folder as it was:
// a file that exists is not replaced, and one that is new is removed afterwards.
type scratchFiles struct {
	mu    sync.Mutex
	added []string
}

func (s *scratchFiles) allow(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := os.Lstat(path); err == nil {
		return slices.Contains(s.added, path)
	}
	s.added = append(append(s.added, missingFolders(path)...), path)
	return true
}

func (s *scratchFiles) remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range slices.Backward(s.added) {
		_ = os.Remove(path) // a %save that failed has made nothing
	}
}
