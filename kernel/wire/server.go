package wire

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"golang.org/x/time/rate"
)

const (
	drainTime      = time.Second
	mostTopics     = 64
	queuedRequests = 256
	stdinPatience  = 2 * time.Second
)

// Server is a kernel's end of the five channels. It answers heartbeats and subscriptions
// itself, and passes on only messages whose signature is right.
type Server struct {
	Shell, Control, Stdin <-chan *Message
	// Subscribed is closed once some client listens to what is published.
	Subscribed <-chan struct{}

	codec   *Codec
	log     *log.Logger
	refusal rate.Sometimes
	closed  chan struct{}

	shell, control, stdin, iopub, heartbeat socket
}

// Listen opens the five channels.
func Listen(connection Connection, logger *log.Logger) (*Server, error) {
	codec, err := NewCodec(connection)
	if err != nil {
		return nil, err
	}
	shell, control, stdin := make(chan *Message, queuedRequests), make(chan *Message, queuedRequests), make(chan *Message, queuedRequests)
	subscribed := make(chan struct{})
	s := &Server{
		Shell: shell, Control: control, Stdin: stdin, Subscribed: subscribed,
		codec: codec, log: logger, refusal: rate.Sometimes{First: 10, Interval: time.Minute}, closed: make(chan struct{}),
	}
	s.shell = socket{kind: zmq4.Router, limit: LargestRequest, receive: s.deliver(shell)}
	s.control = socket{kind: zmq4.Router, limit: LargestRequest, receive: s.deliver(control)}
	s.stdin = socket{kind: zmq4.Router, limit: LargestRequest, receive: s.deliver(stdin)}
	s.iopub = socket{kind: zmq4.XPub, limit: smallMessage, receive: s.subscriber(sync.OnceFunc(func() { close(subscribed) }))}
	s.heartbeat = socket{kind: zmq4.Router, limit: smallMessage, receive: func(from *peer, frames [][]byte) { from.send(packet{frames: frames}) }}

	ports := []int{connection.Shell, connection.Control, connection.Stdin, connection.IOPub, connection.Heartbeat}
	for i, socket := range s.sockets() {
		if socket.listener, err = connection.listen(ports[i]); err != nil {
			for _, opened := range s.sockets()[:i] {
				opened.close(time.Now())
			}
			return nil, fmt.Errorf("cannot open the kernel's channels: %w", err)
		}
	}
	for _, socket := range s.sockets() {
		socket.log = logger
		go socket.accept()
	}
	return s, nil
}

func (s *Server) sockets() []*socket {
	return []*socket{&s.shell, &s.control, &s.stdin, &s.iopub, &s.heartbeat}
}

// Close sends what is still queued, for a second at most, and closes the channels.
func (s *Server) Close() {
	close(s.closed)
	deadline := time.Now().Add(drainTime)
	for _, socket := range s.sockets() {
		socket.close(deadline)
	}
}

func (s *Server) deliver(to chan<- *Message) func(*peer, [][]byte) {
	return func(from *peer, frames [][]byte) {
		message, err := s.codec.Decode(frames)
		if err != nil {
			s.refusal.Do(func() { s.log.Printf("ignored a message: %v", err) })
			return
		}
		message.from = from
		select {
		case to <- message:
		case <-s.closed:
		}
	}
}

// subscriber handles ZMTP 3.0's subscriptions: a 1, or a 0 to cancel, followed by the topic.
func (s *Server) subscriber(announce func()) func(*peer, [][]byte) {
	return func(from *peer, frames [][]byte) {
		if len(frames[0]) == 0 || frames[0][0] > 1 {
			return
		}
		subscribes, topic := frames[0][0] == 1, string(frames[0][1:])
		from.mu.Lock()
		from.topics = slices.DeleteFunc(from.topics, func(old string) bool { return old == topic })
		if subscribes && len(from.topics) < mostTopics {
			from.topics = append(from.topics, topic)
		}
		from.mu.Unlock()
		if subscribes {
			from.send(packet{frames: s.encode("iopub_welcome", [][]byte{[]byte(topic)}, nil, map[string]string{"subscription": topic})})
			announce()
		}
	}
}

func (s *Server) encode(kind string, route [][]byte, parent *Message, content any) [][]byte {
	message, err := s.codec.New(kind, parent, content)
	if err != nil { // only a plugin's own malformed JSON can get here
		s.log.Print(err)
		return nil
	}
	message.Route = route
	return s.codec.Encode(message)
}

// Publish sends a message to every subscriber. Its parent may be nil.
func (s *Server) Publish(kind string, parent *Message, content any) {
	topic := "kernel." + s.codec.session + "." + kind
	frames := s.encode(kind, [][]byte{[]byte(topic)}, parent, content)
	for _, p := range s.iopub.connected() {
		p.mu.Lock()
		wanted := slices.ContainsFunc(p.topics, func(prefix string) bool { return strings.HasPrefix(topic, prefix) })
		p.mu.Unlock()
		if wanted {
			p.send(packet{frames: frames})
		}
	}
}

// Reply answers on the connection that asked or, if that has closed, on the one by which the client came back.
func (s *Server) Reply(request *Message, content any) {
	frames := s.encode(strings.TrimSuffix(request.Type, "_request")+"_reply", request.Route, request, content)
	if from := request.from; !from.send(packet{frames: frames}) && from.identity != "" {
		from.socket.sendTo(from.identity, frames)
	}
}

// Ask sends an input_request to the client that made the request.
func (s *Server) Ask(ctx context.Context, request *Message, content any) error {
	frames := s.encode("input_request", request.Route, request, content)
	// A client's channels connect one by one, so its stdin may be a moment behind its shell.
	for start := time.Now(); !s.stdin.sendTo(request.from.identity, frames); time.Sleep(pollInterval) {
		if ctx.Err() != nil || time.Since(start) > stdinPatience {
			return errors.New("the front end has no channel for input")
		}
	}
	return nil
}
