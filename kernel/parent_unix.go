//go:build unix

package kernel

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"
)

const parentInterval = 500 * time.Millisecond

// watchParent returns a channel that closes when our parent dies, or Jupyter does, if a
// wrapper stands between us. A process that cannot be seen from here, as from a container, is not watched.
func watchParent(ctx context.Context, jupyter int) <-chan struct{} {
	exists := func() bool { return jupyter > 0 && !errors.Is(syscall.Kill(jupyter, 0), syscall.ESRCH) }
	parent, visible := os.Getppid(), exists()
	orphaned := make(chan struct{})
	go func() {
		for os.Getppid() == parent && (!visible || exists()) {
			select {
			case <-time.After(parentInterval):
			case <-ctx.Done():
				return
			}
		}
		close(orphaned)
	}()
	return orphaned
}
