package kernel

import (
	"context"
	"os"

	"golang.org/x/sys/windows"
)

// watchParent returns a channel that closes when Jupyter dies, or else our parent.
// On Windows, what jupyter_client passes for its process id is a handle that we inherit.
func watchParent(_ context.Context, jupyter int) <-chan struct{} {
	orphaned := make(chan struct{})
	handle := windows.Handle(jupyter)
	if jupyter == 0 {
		var err error
		if handle, err = windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(os.Getppid())); err != nil {
			return orphaned
		}
	}
	go func() {
		if event, err := windows.WaitForSingleObject(handle, windows.INFINITE); err == nil && event == windows.WAIT_OBJECT_0 {
			close(orphaned)
		}
	}()
	return orphaned
}
