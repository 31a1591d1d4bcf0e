package gocell

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

const deadlockPoll = 100 * time.Millisecond

// timers are the clocks that cells have set, any of which could wake a waiting goroutine.
type timers struct {
	mu  sync.Mutex
	due map[any]time.Time // by timer, ticker or context
}

// untilStopped is how long a ticker counts as due.
const untilStopped = 100 * 365 * 24 * time.Hour

func (t *timers) set(clock any, after time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.due == nil {
		t.due = map[any]time.Time{}
	}
	t.due[clock] = time.Now().Add(after)
	if len(t.due)%1024 == 0 {
		t.prune()
	}
}

func (t *timers) stop(clock any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.due, clock)
}

func (t *timers) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	clear(t.due)
}

// prune drops the timers that fired long enough ago to have had their effect.
func (t *timers) prune() {
	past := time.Now().Add(-5 * deadlockPoll)
	maps.DeleteFunc(t.due, func(_ any, due time.Time) bool { return due.Before(past) })
}

func (t *timers) pending() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.prune()
	return len(t.due) > 0
}

// deadlocked reports whether every goroutine of the session waits on another. The runtime cannot
// tell, because the kernel's own goroutines are alive; but its dump of them all is one instant.
func (s *supervisor) deadlocked() bool {
	if s.timers.pending() {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	alive := 0
	for j, goroutines := range s.jobs {
		if j.ctx.Err() == nil {
			alive += goroutines
		}
	}
	for trace := range strings.SplitSeq(allStacks(), "\n\n") {
		var id uint64
		if _, err := fmt.Sscanf(trace, "goroutine %d", &id); err != nil {
			continue
		}
		if j, ok := s.threads.Load(id); ok && j.(*job).ctx.Err() == nil && waitsInCell(trace) {
			alive--
		}
	}
	return alive == 0 && !s.timers.pending()
}

func allStacks() string {
	for size := 1 << 16; ; size *= 4 {
		buffer := make([]byte, size)
		if n := runtime.Stack(buffer, true); n < size {
			return string(buffer[:n])
		}
	}
}

// waitsInCell reports whether a goroutine waits on a channel or a lock at the wish of interpreted
// code. A compiled function that waits may have goroutines of its own.
func waitsInCell(trace string) bool {
	lines := strings.Split(trace, "\n")
	_, state, _ := strings.Cut(lines[0], "[")
	if !hasPrefix(state, "chan ", "select", "sync.") {
		return false
	}
	for _, line := range lines[1:] {
		if !hasPrefix(line, "\t", "runtime.", "reflect.", "sync.", "internal/", "io.") {
			return hasPrefix(line, "github.com/goplus/")
		}
	}
	return false
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
