package kernel_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"genebook/display"
	"genebook/kernel"
	"genebook/kernel/client"
	"genebook/kernel/magic"
	"genebook/kernel/wire"
)

// patience bounds every wait. It detects a hang, and measures nothing.
const patience = 60 * time.Second

type object = map[string]any

// script is an interpreter whose few words reach every part of a front end.
type script struct{}

func (script) Declares(string) bool                                 { return false }
func (script) Complete(*magic.Session, string, int) ([]string, int) { return nil, 0 }
func (script) Inspect(*magic.Session, string, int) string           { panic("a fault in inspection") }

func (script) Run(ctx context.Context, cell *magic.Cell, code string, _ int) error {
	var verb string
	var n, size int
	_, _ = fmt.Sscan(code, &verb, &n, &size) // some verbs take no numbers
	switch verb {
	case "print":
		for i := range n {
			cell.Frontend.Stream("stdout", fmt.Sprintln(i))
		}
	case "show":
		for range n {
			cell.Frontend.Display(magic.Item{Bundle: display.Bundle{Text: strings.Repeat("x", size)}})
		}
	case "ask":
		name, err := cell.Frontend.Input(ctx, "Name? ", false)
		cell.Frontend.Stream("stdout", "hello "+name)
		return err
	case "wait":
		cell.Frontend.Stream("stdout", "waiting")
		<-ctx.Done()
		return ctx.Err()
	default:
		panic("a fault in the interpreter")
	}
	return nil
}

type command func(ctx context.Context)

type runner struct{ run command }

func (r *runner) Run(ctx context.Context, _ *magic.Call) (magic.Value, error) {
	r.run(ctx)
	return magic.Int(1), nil
}

func newSession() (*magic.Session, error) {
	var commands []magic.Command
	for name, run := range map[string]command{
		"panic":    func(context.Context) { panic("a fault in a plugin") },
		"stubborn": func(context.Context) { time.Sleep(2 * patience) },
	} {
		commands = append(commands, magic.Command{Name: name, Summary: "Misbehave.", New: func() magic.Runner { return &runner{run} }})
	}
	return magic.NewSession(commands, script{})
}

// TestMain lets the test binary stand in for genebook kernel -f FILE.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "kernel" {
		os.Exit(m.Run())
	}
	session, err := newSession()
	if err == nil {
		err = kernel.Run(context.Background(), os.Args[3], session)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// user is a client that fails its test on any fault of the protocol.
type user struct {
	*client.Client
	t          testing.TB
	ctx        context.Context
	connection wire.Connection
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start serves a kernel in this process, and returns its first user.
func start(t testing.TB) *user { return startOn(t, must(client.Loopback())) }

func startOn(t testing.TB, connection wire.Connection) *user {
	k, stopped := must(kernel.Listen(connection, must(newSession()))), make(chan struct{})
	go func() {
		k.Serve(t.Context())
		close(stopped)
	}()
	t.Cleanup(func() { <-stopped })
	return connect(t, connection)
}

func deadline(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func connect(t testing.TB, connection wire.Connection) *user {
	u := &user{t: t, ctx: deadline(t), connection: connection}
	u.Client = must(client.Dial(u.ctx, connection))
	t.Cleanup(u.Close)
	return u
}

func (u *user) send(code string) *wire.Message {
	return must(u.Shell.Send("execute_request", object{"code": code, "allow_stdin": true}))
}

func (u *user) await(request *wire.Message) client.Result {
	u.t.Helper()
	result, err := u.Await(u.ctx, request)
	if err != nil {
		u.t.Fatalf("%s %.80s: %v", request.Type, request.Content, err)
	}
	return result
}

func (u *user) request(kind string, content any) client.Result {
	u.t.Helper()
	return u.await(must(u.Shell.Send(kind, content)))
}

func (u *user) run(code string) client.Result {
	u.t.Helper()
	result := u.await(u.send(code))
	if err := result.Err(); err != nil {
		u.t.Fatalf("%s: %v", code, err)
	}
	return result
}

// until returns the first message of a kind that the request publishes.
func (u *user) until(request *wire.Message, kind string) *wire.Message {
	for {
		if message := must(u.IOPub.Reply(u.ctx, request)); message.Type == kind {
			return message
		}
	}
}

func (u *user) control(kind string, content any) object {
	return contentOf(must(u.Control.Reply(u.ctx, must(u.Control.Send(kind, content)))))
}

// survives checks that the kernel still serves after trouble, with the value that it had before.
func (u *user) survives(trouble func()) {
	u.t.Helper()
	u.run("kept = 42")
	trouble()
	equal(u.t, u.run("kept").Text(), "42\n")
	equal(u.t, connect(u.t, u.connection).run("kept").Text(), "42\n")
}

func contentOf(message *wire.Message) object {
	var content object
	err := json.Unmarshal(message.Content, &content)
	return must(content, err)
}

func kinds(result client.Result) string {
	var names []string
	for _, message := range result.Published {
		names = append(names, message.Type)
	}
	return strings.Join(names, " ")
}

func equal(t testing.TB, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%.2000s", diff)
	}
}
