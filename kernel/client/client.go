// Package client is a small Jupyter client, for tests and benchmarks of any kernel.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"strings"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/google/uuid"

	"genebook/kernel/wire"
)

// Channel is a connection to one of a kernel's ports.
type Channel struct {
	Socket zmq4.Socket
	codec  *wire.Codec
	inbox  chan *wire.Message
}

// Client is connected to a kernel. One goroutine may use it at a time.
type Client struct {
	Shell, Control, Stdin, IOPub *Channel
	// Answered is when the kernel first replied to kernel_info.
	Answered time.Time

	cancel context.CancelFunc
}

// Dial connects to a kernel, waiting for it to start, until it has both answered and published.
func Dial(ctx context.Context, connection wire.Connection) (_ *Client, err error) {
	codec, err := wire.NewCodec(connection)
	if err != nil {
		return nil, err
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	options := []zmq4.Option{
		zmq4.WithID(zmq4.SocketIdentity(uuid.NewString())), zmq4.WithLogger(log.New(io.Discard, "", 0)),
		zmq4.WithDialerRetry(time.Millisecond), zmq4.WithDialerMaxRetries(-1),
	}
	channel := func(socket zmq4.Socket) *Channel {
		return &Channel{Socket: socket, codec: codec, inbox: make(chan *wire.Message, 1024)}
	}
	c := &Client{
		Shell: channel(zmq4.NewDealer(life, options...)), Control: channel(zmq4.NewDealer(life, options...)),
		Stdin: channel(zmq4.NewDealer(life, options...)), IOPub: channel(zmq4.NewSub(life, options...)), cancel: cancel,
	}
	defer func() {
		if err != nil {
			c.Close()
		}
	}()
	if err := c.IOPub.Socket.SetOption(zmq4.OptionSubscribe, ""); err != nil {
		return nil, err
	}
	for i, port := range []int{connection.IOPub, connection.Shell, connection.Control, connection.Stdin} {
		if err := c.channels()[i].Socket.Dial(Endpoint(connection, port)); err != nil {
			return nil, err
		}
		go c.channels()[i].read(life)
	}
	return c, c.greet(ctx)
}

// Endpoint returns a port's address as ZeroMQ writes it.
func Endpoint(connection wire.Connection, port int) string {
	_, address := connection.Address(port)
	return connection.Transport + "://" + address
}

func (c *Client) channels() []*Channel { return []*Channel{c.IOPub, c.Shell, c.Control, c.Stdin} }

// greet asks again until the status of its request arrives, since a subscription takes a moment to hold.
func (c *Client) greet(ctx context.Context) error {
	for {
		request, err := c.Shell.Send("kernel_info_request", struct{}{})
		if err != nil {
			return err
		}
		if _, err := c.Shell.Reply(ctx, request); err != nil {
			return err
		}
		if c.Answered.IsZero() {
			c.Answered = time.Now()
		}
		brief, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
		_, err = c.Published(brief, request)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
}

// Close hangs up, and leaves the kernel running.
func (c *Client) Close() {
	c.cancel()
	for _, channel := range c.channels() {
		_ = channel.Socket.Close()
	}
}

func (c *Channel) read(life context.Context) {
	defer close(c.inbox)
	for {
		frames, err := c.Socket.Recv()
		if err != nil || life.Err() != nil {
			return
		}
		if message, err := c.codec.Decode(frames.Frames); err == nil {
			select {
			case c.inbox <- message:
			case <-life.Done():
			}
		}
	}
}

// Send sends a message whose content is the value as JSON.
func (c *Channel) Send(kind string, content any) (*wire.Message, error) {
	message, err := c.codec.New(kind, nil, content)
	if err != nil {
		return nil, err
	}
	return message, c.Socket.SendMulti(zmq4.NewMsgFrom(c.codec.Encode(message)...))
}

// Reply returns the next message that the request caused, and drops those before it.
func (c *Channel) Reply(ctx context.Context, request *wire.Message) (*wire.Message, error) {
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case message, open := <-c.inbox:
			if !open {
				return nil, errors.New("the kernel hung up")
			}
			var parent wire.Header
			if json.Unmarshal(message.Parent, &parent) == nil && parent.ID == request.ID {
				return message, nil
			}
		}
	}
}

// Published returns what the request caused on iopub, up to and including its idle status.
func (c *Client) Published(ctx context.Context, request *wire.Message) ([]*wire.Message, error) {
	var messages []*wire.Message
	for {
		message, err := c.IOPub.Reply(ctx, request)
		if err != nil {
			return messages, err
		}
		messages = append(messages, message)
		if message.Type == "status" && strings.Contains(string(message.Content), `"idle"`) {
			return messages, nil
		}
	}
}

// Result is a request's reply and outputs.
type Result struct {
	Reply     *wire.Message
	Published []*wire.Message
}

// Await waits for the reply to a request on the shell channel, and for all its outputs.
func (c *Client) Await(ctx context.Context, request *wire.Message) (result Result, err error) {
	if result.Published, err = c.Published(ctx, request); err == nil {
		result.Reply, err = c.Shell.Reply(ctx, request)
	}
	return result, err
}

// Execute runs a cell, and returns an error if it fails.
func (c *Client) Execute(ctx context.Context, code string) (Result, error) {
	request, err := c.Shell.Send("execute_request", map[string]any{"code": code, "silent": false, "store_history": true, "allow_stdin": false})
	if err != nil {
		return Result{}, err
	}
	result, err := c.Await(ctx, request)
	if err != nil {
		return result, err
	}
	return result, result.Err()
}

// Err returns the failure that the reply reports, if any.
func (r Result) Err() error {
	var reply struct{ Status, EName, EValue string }
	if err := json.Unmarshal(r.Reply.Content, &reply); err != nil || reply.Status == "ok" {
		return err
	}
	return fmt.Errorf("%s: %s %s", reply.Status, reply.EName, reply.EValue)
}

// Text returns what was printed and shown, as plain text.
func (r Result) Text() string {
	var text strings.Builder
	for _, message := range r.Published {
		var output struct {
			Text string
			Data struct {
				Plain string `json:"text/plain"`
			}
		}
		if json.Unmarshal(message.Content, &output) == nil && output.Data.Plain != "" {
			output.Text = output.Data.Plain + "\n"
		}
		text.WriteString(output.Text)
	}
	return text.String()
}
