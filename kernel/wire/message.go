package wire

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
)

// Version is the version of Jupyter's protocol.
const Version = "5.5"

const delimiter = "<IDS|MSG>"

// Header names a message.
type Header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// Message is one message of Jupyter's protocol. Metadata and buffers are not kept.
type Message struct {
	Header
	// Route is the frames before the delimiter: a topic, or the identities that a proxy added.
	Route   [][]byte
	Parent  json.RawMessage
	Content json.RawMessage

	header json.RawMessage // as sent, so that a reply hands back the keys that we do not know
	from   *peer
}

// Codec makes, signs and checks the messages of one session.
type Codec struct {
	key     []byte
	hash    func() hash.Hash
	session string

	// The signatures seen lately, in two generations, so that a copied message cannot run again.
	mu           sync.Mutex
	seen, former map[string]bool
}

const rememberedSignatures = 1 << 15

// NewCodec returns the codec for a connection. As the protocol says, an empty key turns signing off.
func NewCodec(connection Connection) (*Codec, error) {
	codec := &Codec{key: []byte(connection.Key), session: uuid.NewString(), seen: map[string]bool{}}
	switch connection.Scheme {
	case "hmac-sha256", "":
		codec.hash = sha256.New
	case "hmac-sha512":
		codec.hash = sha512.New
	default:
		return nil, fmt.Errorf("the signature scheme is %q; genebook has hmac-sha256 and hmac-sha512", connection.Scheme)
	}
	return codec, nil
}

// New returns a message whose content is the value as JSON. Its parent may be nil.
func (c *Codec) New(kind string, parent *Message, content any) (*Message, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(content); err != nil {
		return nil, fmt.Errorf("cannot encode %s: %w", kind, err)
	}
	message := &Message{Parent: []byte("{}"), Content: bytes.TrimSpace(encoded.Bytes()), Header: Header{
		ID: uuid.NewString(), Type: kind, Session: c.session, Username: "genebook", Version: Version,
		Date: time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
	}}
	if parent != nil {
		message.Parent = parent.header
	}
	var err error
	message.header, err = json.Marshal(message.Header)
	return message, err
}

// Encode returns the signed frames of a message.
func (c *Codec) Encode(message *Message) [][]byte {
	signed := [][]byte{message.header, message.Parent, []byte("{}"), message.Content}
	return slices.Concat(message.Route, [][]byte{[]byte(delimiter), c.sign(signed)}, signed)
}

// Decode checks the signature of the frames before it reads anything in them.
func (c *Codec) Decode(frames [][]byte) (*Message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+6 {
		return nil, errors.New("it lacks some of the protocol's frames")
	}
	signature, signed := frames[at+1], frames[at+2:at+6]
	if len(c.key) > 0 {
		if !hmac.Equal(signature, c.sign(signed)) {
			return nil, errors.New("its signature is wrong")
		}
		if c.isRepeat(string(signature)) {
			return nil, errors.New("it is a copy of an earlier one")
		}
	}
	message := &Message{Route: frames[:at], header: signed[0], Parent: signed[1], Content: signed[3]}
	if err := json.Unmarshal(message.header, &message.Header); err != nil || message.Type == "" {
		return nil, errors.New("its header is malformed")
	}
	return message, nil
}

func (c *Codec) sign(frames [][]byte) []byte {
	if len(c.key) == 0 {
		return nil
	}
	mac := hmac.New(c.hash, c.key)
	for _, frame := range frames {
		mac.Write(frame)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (c *Codec) isRepeat(signature string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.seen[signature] || c.former[signature] {
		return true
	}
	if len(c.seen) == rememberedSignatures {
		c.former, c.seen = c.seen, map[string]bool{}
	}
	c.seen[signature] = true
	return false
}
