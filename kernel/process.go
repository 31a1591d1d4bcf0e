package kernel

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"syscall"

	"genebook/kernel/magic"
	"genebook/kernel/wire"
)

// Run makes this process the kernel of a connection file. SIGINT interrupts the running cell.
// It returns at shutdown, at SIGTERM, or when the process that started it has died.
func Run(ctx context.Context, connectionFile string, session *magic.Session) error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	// Jupyter may close our stderr as it goes; that must not end the process before its queues drain.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()

	heedMemoryShare()
	connection, err := wire.ReadConnection(connectionFile)
	if err != nil {
		return err
	}
	jupyter, _ := strconv.Atoi(os.Getenv("JPY_PARENT_PID")) // 0 if something else started us
	orphaned := watchParent(ctx, jupyter)
	k, err := Listen(connection, session)
	if err != nil {
		return err
	}
	go func() {
		for ctx.Err() == nil {
			select {
			case <-interrupts:
				k.Interrupt()
			case <-orphaned:
				stop()
			case <-ctx.Done():
			}
		}
	}()
	k.Serve(ctx)
	return nil
}

// heedMemoryShare makes the collector work harder near JupyterHub's MEM_LIMIT. Left alone it
// lets garbage grow as large as the live values, and a kernel whose values fit could be killed.
func heedMemoryShare() {
	if limit, err := strconv.ParseInt(os.Getenv("MEM_LIMIT"), 10, 64); err == nil && limit > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(limit / 4 * 3) // the student's Jupyter server lives in the same share
	}
}
