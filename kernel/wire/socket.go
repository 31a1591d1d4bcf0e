package wire

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	handshakeTime = 5 * time.Second
	mostPeers     = 512
	acceptPause   = 50 * time.Millisecond
)

// socket is one listening port. Each connection has its own goroutines, so nothing that one
// peer sends, or fails to read, reaches another.
type socket struct {
	listener net.Listener
	kind     zmq4.SocketType
	limit    uint64
	receive  func(from *peer, frames [][]byte)
	log      *log.Logger

	mu     sync.Mutex
	peers  []*peer // past their handshake, oldest first; replaced, never changed in place
	closed bool
}

func (s *socket) accept() {
	slots := make(chan struct{}, mostPeers)
	for {
		slots <- struct{}{}
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil { // out of file descriptors, say
			<-slots
			time.Sleep(acceptPause)
			continue
		}
		go func() {
			defer func() { <-slots }()
			if err := s.serve(newPeer(s, conn)); !isHangUp(err) {
				s.log.Printf("dropped a client of %s: %v", s.listener.Addr(), err)
			}
		}()
	}
}

func isHangUp(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, net.ErrClosed) || errors.Is(err, zmq4.ErrClosedConn)
}

func (s *socket) serve(p *peer) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("malformed ZMTP: %v", cause)
		}
		p.close()
		s.remove(p)
	}()
	guarded := newGuard(p.conn)
	_ = p.conn.SetDeadline(time.Now().Add(handshakeTime)) // on a closed connection, Open fails too
	conn, err := zmq4.Open(guarded, null.Security(), s.kind, nil, true, nil)
	if err != nil {
		return err
	}
	_ = p.conn.SetDeadline(time.Time{})

	buffer := bufio.NewWriterSize(p, 16<<10)
	guarded.writer, guarded.limit = buffer, s.limit
	guarded.onPing = func(context []byte) { p.send(packet{frames: [][]byte{context}, pong: true}) }
	p.identity = conn.Peer.Meta["Identity"]
	if !s.add(p) {
		return net.ErrClosed
	}
	go p.writeQueue(conn, buffer)
	for {
		message, err := conn.RecvMsg()
		if err != nil {
			return err
		}
		s.receive(p, message.Frames)
	}
}

func (s *socket) add(p *peer) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers = append(slices.Clip(s.peers), p)
	return !s.closed
}

func (s *socket) remove(p *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers = slices.DeleteFunc(slices.Clone(s.peers), func(other *peer) bool { return other == p })
}

func (s *socket) connected() []*peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.peers
}

// sendTo sends to the newest peer with the identity, and reports whether there was one.
func (s *socket) sendTo(identity string, frames [][]byte) bool {
	for _, p := range slices.Backward(s.connected()) {
		if p.identity == identity && p.send(packet{frames: frames}) {
			return true
		}
	}
	return false
}

// close writes out what is queued, until the deadline, and hangs up.
func (s *socket) close(deadline time.Time) {
	_ = s.listener.Close()
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	for _, p := range s.connected() {
		for !p.isDrained() && time.Now().Before(deadline) {
			time.Sleep(pollInterval)
		}
		p.close()
	}
}
