package notebooktest

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// Patience bounds a wait for another program. It detects a hang, and measures nothing.
const Patience = 5 * time.Minute

// FreePort returns a loopback port that nothing listens on for now.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// Serve starts a server, waits until the address answers, and stops the server when the test
// ends. If the test has failed, it shows the end of the server's log.
func Serve(t testing.TB, server *exec.Cmd, address string) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	server.Stdout, server.Stderr = log, log
	check(t, server.Start())
	exited := make(chan struct{})
	go func() {
		_ = server.Wait() // the log says more than the status
		close(exited)
	}()
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM) // so that it stops its own children
		select {
		case <-exited:
		case <-time.After(Patience):
			_ = server.Process.Kill()
		}
		if text, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("%s:\n%s", server.Path, text[max(0, len(text)-5000):])
		}
		_ = log.Close()
	})
	for deadline := time.After(Patience); !answers(address); {
		select {
		case <-exited:
			t.Fatal("the server has exited")
		case <-deadline:
			t.Fatal("no answer from " + address)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func answers(address string) bool {
	response, err := http.Get(address)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
