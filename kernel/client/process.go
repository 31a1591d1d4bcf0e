package client

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/google/uuid"

	"genebook/kernel/wire"
)

// Kernel is a kernel's process, and a client of it.
type Kernel struct {
	*Client
	Connection wire.Connection
	// Command's ProcessState, with the peak memory, is set once Exited is closed.
	Command *exec.Cmd
	Exited  <-chan struct{}
	// StartUp is the time from starting the process to its reply to kernel_info.
	StartUp time.Duration

	folder string
}

// Loopback returns a connection with a new key and five ports that are free for now.
func Loopback() (wire.Connection, error) {
	c := wire.Connection{Transport: "tcp", IP: "127.0.0.1", Key: uuid.NewString(), Scheme: "hmac-sha256"}
	for _, port := range []*int{&c.Shell, &c.Control, &c.Stdin, &c.IOPub, &c.Heartbeat} {
		listener, err := net.Listen("tcp", c.IP+":0")
		if err != nil {
			return c, err
		}
		defer listener.Close()
		*port = listener.Addr().(*net.TCPAddr).Port
	}
	return c, nil
}

// Start starts a kernel and connects to it. It adds -f CONNECTION_FILE to the command, such as
// "genebook kernel" or "python -m ipykernel_launcher".
func Start(ctx context.Context, command *exec.Cmd) (*Kernel, error) {
	connection, err := Loopback()
	if err != nil {
		return nil, err
	}
	content, err := json.Marshal(connection)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "genebook-client-")
	if err != nil {
		return nil, err
	}
	file := filepath.Join(folder, "connection.json")
	command.Args = append(command.Args, "-f", file)
	err = os.WriteFile(file, content, 0o600)
	start := time.Now()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		_ = os.RemoveAll(folder)
		return nil, err
	}
	exited := make(chan struct{})
	k := &Kernel{Connection: connection, Command: command, Exited: exited, folder: folder}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_ = command.Wait() // ProcessState says how it went
		close(exited)
		cancel()
	}()
	if k.Client, err = Dial(ctx, connection); err != nil {
		k.kill()
		return nil, fmt.Errorf("%s did not answer (%v): %w", command.Path, command.ProcessState, err)
	}
	k.StartUp = k.Answered.Sub(start)
	return k, nil
}

// Close asks the kernel to shut down, and kills it if it has not after five seconds.
func (k *Kernel) Close() {
	if _, err := k.Control.Send("shutdown_request", map[string]bool{"restart": false}); err == nil {
		select {
		case <-k.Exited:
		case <-time.After(5 * time.Second):
		}
	}
	k.Client.Close()
	k.kill()
}

func (k *Kernel) kill() {
	_ = k.Command.Process.Kill() // it may have exited
	<-k.Exited
	_ = os.RemoveAll(k.folder)
}
