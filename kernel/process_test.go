//go:build unix

package kernel_test

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"

	"genebook/kernel/client"
	"genebook/kernel/magic/magictest"
)

// spawn is for tests that run alone: between fork and exec a child holds every listener,
// and so keeps a port that another test has just found free.
func spawn(t *testing.T, command *exec.Cmd) (*client.Kernel, *user) {
	ctx := deadline(t)
	k := must(client.Start(ctx, command))
	t.Cleanup(k.Close)
	return k, &user{Client: k.Client, t: t, ctx: ctx, connection: k.Connection}
}

func kernelCommand() *exec.Cmd { return exec.Command(must(os.Executable()), "kernel") }

func (u *user) exits(k *client.Kernel) {
	u.t.Helper()
	select {
	case <-k.Exited:
		equal(u.t, k.Command.ProcessState.ExitCode(), 0)
	case <-u.ctx.Done():
		u.t.Fatal("the kernel goes on")
	}
}

func TestSIGINTInterruptsAndSIGTERMStops(t *testing.T) {
	k, u := spawn(t, kernelCommand())
	u.survives(func() {
		request := u.send("wait for it")
		u.until(request, "stream")
		must(0, k.Command.Process.Signal(os.Interrupt))
		magictest.Contains(t, u.await(request).Err().Error(), "Interrupted")
	})
	must(0, k.Command.Process.Signal(os.Interrupt))
	equal(t, u.control("kernel_info_request", object{})["status"], "ok")
	must(0, k.Command.Process.Signal(syscall.SIGTERM))
	u.exits(k)
}

func TestShutdownEndsARunningCellAndLosesNoMessage(t *testing.T) {
	k, u := spawn(t, kernelCommand())
	u.until(u.send("wait for it"), "stream")
	request := must(u.Control.Send("shutdown_request", object{"restart": true}))
	equal(t, contentOf(must(u.Control.Reply(u.ctx, request))), object{"status": "ok", "restart": true})
	equal(t, kinds(client.Result{Published: must(u.Published(u.ctx, request))}), "status shutdown_reply status")
	u.exits(k)
}

func TestTheKernelEndsWithItsParent(t *testing.T) {
	k, u := spawn(t, exec.Command("sh", "-c", `"$@" & wait`, "sh", must(os.Executable()), "kernel"))
	heart := u.open(u.connection.Heartbeat, "REQ", "")
	must(0, k.Command.Process.Kill())
	u.isDropped(heart)
}

func TestTheKernelEndsWithJupyterBehindAWrapper(t *testing.T) {
	jupyter, command := exec.Command("sleep", "120"), kernelCommand()
	must(0, jupyter.Start())
	command.Env = append(os.Environ(), "JPY_PARENT_PID="+strconv.Itoa(jupyter.Process.Pid))
	k, u := spawn(t, command)
	must(0, jupyter.Process.Kill())
	_ = jupyter.Wait() // it reports the kill
	u.exits(k)
}
