package wire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
)

// ZMTP's framing, from https://rfc.zeromq.org/spec/37/.
const (
	greetingSize = 64
	flagMore     = 1
	flagLong     = 2
	flagCommand  = 4

	pingName    = "\x04PING"
	pingTTLSize = 2
)

const (
	// LargestRequest is the most bytes that a client may send in one message.
	LargestRequest = 64 << 20
	// smallMessage bounds a handshake, a command, a subscription and a heartbeat.
	smallMessage = 8 << 10
	mostFrames   = 1024
)

var errTooLarge = errors.New("its message is past the limit of size or of frames")

// guard stands between a connection and zmq4, which would allocate whatever size a frame
// claims. After the handshake it also takes out commands, because zmq4 would answer a PING
// from the reading goroutine, in the middle of whatever is being written.
type guard struct {
	net.Conn
	reader *bufio.Reader
	writer io.Writer
	limit  uint64
	onPing func(context []byte) // nil during the handshake

	cleared      uint64 // bytes that may pass before the next header
	size, frames uint64 // of the message so far
}

func newGuard(conn net.Conn) *guard {
	return &guard{Conn: conn, reader: bufio.NewReader(conn), writer: conn, limit: smallMessage, cleared: greetingSize}
}

func (g *guard) Write(p []byte) (int, error) { return g.writer.Write(p) }

func (g *guard) Read(p []byte) (int, error) {
	for g.cleared == 0 {
		if err := g.checkFrame(); err != nil {
			return 0, err
		}
	}
	n, err := g.reader.Read(p[:min(uint64(len(p)), g.cleared)])
	g.cleared -= uint64(n)
	return n, err
}

func (g *guard) checkFrame() error {
	header, err := g.reader.Peek(2)
	if err != nil {
		return err
	}
	flags, size := header[0], uint64(header[1])
	if flags&flagLong != 0 {
		if header, err = g.reader.Peek(9); err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(header[1:])
	}
	if flags&flagCommand != 0 && g.onPing != nil {
		return g.takeCommand(len(header), size)
	}
	if size > g.limit-g.size || g.frames == mostFrames {
		return errTooLarge
	}
	g.cleared, g.size, g.frames = uint64(len(header))+size, g.size+size, g.frames+1
	if flags&flagMore == 0 {
		g.size, g.frames = 0, 0
	}
	return nil
}

func (g *guard) takeCommand(headerSize int, size uint64) error {
	if size > smallMessage {
		return errTooLarge
	}
	frame := make([]byte, headerSize+int(size))
	if _, err := io.ReadFull(g.reader, frame); err != nil {
		return err
	}
	if body, ok := bytes.CutPrefix(frame[headerSize:], []byte(pingName)); ok && len(body) >= pingTTLSize {
		g.onPing(body[pingTTLSize:])
	}
	return nil
}
