package kernel

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"genebook/display"
	"genebook/kernel/magic"
	"genebook/kernel/wire"
)

// mergeTime is how long printed text waits for more, so that a loop sends few messages.
const mergeTime = 50 * time.Millisecond

var errNoInput = errors.New("this front end cannot ask for input")

// frontend publishes the outputs of one request.
type frontend struct {
	server             *wire.Server
	request            *wire.Message
	silent, allowStdin bool

	mu        sync.Mutex
	allowance display.Allowance
	pending   []*printed // at most one for each stream
}

type printed struct {
	stream string
	text   strings.Builder
}

func (f *frontend) Display(item magic.Item) {
	f.mu.Lock()
	defer f.mu.Unlock()
	kind, transient, bundle, allowed := "display_data", object{}, item.Bundle, true
	if item.Update {
		kind = "update_display_data"
	}
	if item.ID != "" {
		transient["display_id"] = item.ID
	} else {
		bundle, allowed = f.allowance.Show(bundle)
	}
	if f.silent || !allowed {
		return
	}
	f.publishPending()
	for _, output := range display.ForJupyter(bundle) {
		data, metadata := output.MIME()
		f.server.Publish(kind, f.request, object{"data": data, "metadata": metadata, "transient": transient})
	}
}

func (f *frontend) Stream(name, text string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if text = f.allowance.Print(text); f.silent || text == "" {
		return
	}
	for _, earlier := range f.pending {
		if earlier.stream == name {
			earlier.text.WriteString(text)
			return
		}
	}
	next := &printed{stream: name}
	next.text.WriteString(text)
	f.pending = append(f.pending, next)
	time.AfterFunc(mergeTime, f.flush)
}

func (f *frontend) flush() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.publishPending()
}

func (f *frontend) publishPending() {
	for _, next := range f.pending {
		f.server.Publish("stream", f.request, object{"name": next.stream, "text": next.text.String()})
	}
	f.pending = nil
}

func (f *frontend) Input(ctx context.Context, prompt string, password bool) (string, error) {
	if !f.allowStdin {
		return "", errNoInput
	}
	f.flush()
	f.dropLateAnswers()
	if err := f.server.Ask(ctx, f.request, object{"prompt": prompt, "password": password}); err != nil {
		return "", err
	}
	for {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case reply := <-f.server.Stdin:
			var answer struct{ Value string }
			if reply.Type == "input_reply" && json.Unmarshal(reply.Content, &answer) == nil {
				return answer.Value, nil
			}
		}
	}
}

// dropLateAnswers keeps the answer to a prompt that was interrupted from serving the next one.
func (f *frontend) dropLateAnswers() {
	for {
		select {
		case <-f.server.Stdin:
		default:
			return
		}
	}
}

// lastShown is the front end of a user expression.
type lastShown struct {
	atomic.Pointer[display.Bundle]
}

func (l *lastShown) Display(item magic.Item) {
	if item.ID == "" {
		l.Store(&item.Bundle)
	}
}

func (*lastShown) Stream(_, _ string) {}

func (*lastShown) Input(context.Context, string, bool) (string, error) { return "", errNoInput }
