package kernel

import (
	"context"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"genebook/kernel/magic"
	"genebook/kernel/wire"
)

// Run makes this process the kernel of a connection file. SIGINT interrupts the running cell.
// It returns at shutdown, at SIGTERM, or when the process that started it has died.
func Run(ctx context.Context, connectionFile string, session *magic.Session, version string) error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	// Jupyter may close our stderr as it goes; that must not end the process before its queues drain.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()

	connection, err := wire.ReadConnection(connectionFile)
	if err != nil {
		return err
	}
	jupyter, _ := strconv.Atoi(os.Getenv("JPY_PARENT_PID")) // 0 if something else started us
	orphaned := watchParent(ctx, jupyter)
	k, err := Listen(connection, session, version)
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
