package wire

import (
	"bufio"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	// A peer may fall this many bytes behind at no cost to anyone. Past that its sender waits,
	// for as long as the peer keeps reading; one that has read nothing for stallTime is dropped.
	largestBacklog = 32 << 20
	stallTime      = 2 * time.Second

	packetOverhead = 256 // roughly what a queued packet costs beside its bytes
	writeChunk     = 64 << 10
	pollInterval   = 2 * time.Millisecond
)

// packet is a message or, if pong is set, the answer to the PING whose context is its one frame.
type packet struct {
	frames [][]byte
	pong   bool
}

func (p packet) cost() int {
	total := packetOverhead
	for _, frame := range p.frames {
		total += len(frame)
	}
	return total
}

// peer is one connection, with a queue of its own so that no client waits for another.
type peer struct {
	socket   *socket
	conn     net.Conn
	identity string
	wake     chan struct{}
	closed   chan struct{}
	close    func()

	mu       sync.Mutex
	queue    []packet
	backlog  int       // the cost of what is queued or being written
	progress time.Time // when the peer last took bytes, or had none to take
	topics   []string
}

func newPeer(socket *socket, conn net.Conn) *peer {
	p := &peer{socket: socket, conn: conn, wake: make(chan struct{}, 1), closed: make(chan struct{})}
	p.close = sync.OnceFunc(func() {
		close(p.closed)
		_ = conn.Close()
	})
	return p
}

func (p *peer) isClosed() bool {
	select {
	case <-p.closed:
		return true
	default:
		return false
	}
}

// send queues a packet, and reports whether the peer was there to take it.
func (p *peer) send(next packet) bool {
	for !p.isClosed() {
		queued, stalled := p.offer(next)
		switch {
		case queued:
			select {
			case p.wake <- struct{}{}:
			default:
			}
			return true
		case stalled:
			p.close()
		default:
			time.Sleep(pollInterval)
		}
	}
	return false
}

func (p *peer) offer(next packet) (queued, stalled bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.backlog >= largestBacklog {
		return false, time.Since(p.progress) > stallTime
	}
	if p.backlog == 0 {
		p.progress = time.Now()
	}
	p.queue, p.backlog = append(p.queue, next), p.backlog+next.cost()
	return true, false
}

func (p *peer) isDrained() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.backlog == 0 || p.isClosed()
}

// writeQueue writes whatever is queued, with one flush for all that came together.
func (p *peer) writeQueue(conn *zmq4.Conn, buffer *bufio.Writer) {
	defer p.close()
	for {
		select {
		case <-p.closed:
			return
		case <-p.wake:
		}
		p.mu.Lock()
		batch := p.queue
		p.queue = nil
		p.mu.Unlock()
		for i, next := range batch {
			batch[i] = packet{}
			if writePacket(conn, next) != nil || i == len(batch)-1 && buffer.Flush() != nil {
				return
			}
			p.mu.Lock()
			p.backlog -= next.cost()
			p.mu.Unlock()
		}
	}
}

func writePacket(conn *zmq4.Conn, next packet) error {
	if next.pong {
		return conn.SendCmd(zmq4.CmdPong, next.frames[0])
	}
	return conn.SendMsg(zmq4.NewMsgFrom(next.frames...))
}

// Write writes in chunks, so that a slow reader of a large message is not taken for a stalled one.
func (p *peer) Write(content []byte) (written int, err error) {
	for chunk := range slices.Chunk(content, writeChunk) {
		n, err := p.conn.Write(chunk)
		if written += n; err != nil {
			return written, err
		}
		p.mu.Lock()
		p.progress = time.Now()
		p.mu.Unlock()
	}
	return written, nil
}
