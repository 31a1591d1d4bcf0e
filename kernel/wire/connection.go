// Package wire carries Jupyter's messages: connection files, ZeroMQ framing and signing.
//
// It uses zmq4's connections but not its sockets, which lose a new subscriber's first
// messages, stall every client behind a slow one, and panic on a malformed handshake.
package wire

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strconv"
)

// Connection is the content of the file by which Jupyter tells a kernel where to listen.
type Connection struct {
	Transport string `json:"transport"`
	IP        string `json:"ip"`
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	Stdin     int    `json:"stdin_port"`
	IOPub     int    `json:"iopub_port"`
	Heartbeat int    `json:"hb_port"`
	Key       string `json:"key"`
	Scheme    string `json:"signature_scheme"`
}

// ReadConnection reads a connection file.
func ReadConnection(path string) (Connection, error) {
	connection := Connection{Transport: "tcp", Scheme: "hmac-sha256"}
	content, err := os.ReadFile(path)
	if err != nil {
		return connection, err
	}
	if err := json.Unmarshal(content, &connection); err != nil {
		return connection, fmt.Errorf("%s is not a connection file: %w", path, err)
	}
	if connection.Transport != "tcp" && connection.Transport != "ipc" {
		return connection, fmt.Errorf("%s asks for the transport %q; genebook has tcp and ipc", path, connection.Transport)
	}
	if min(connection.Shell, connection.Control, connection.Stdin, connection.IOPub, connection.Heartbeat) <= 0 {
		return connection, fmt.Errorf("%s is not a connection file: it must give five ports", path)
	}
	return connection, nil
}

// Address returns a port's network and address, as package net names them.
func (c Connection) Address(port int) (network, address string) {
	if c.Transport == "ipc" {
		return "unix", fmt.Sprintf("%s-%d", c.IP, port)
	}
	host := c.IP
	switch host {
	case "":
		host = "127.0.0.1"
	case "*":
		host = ""
	}
	return "tcp", net.JoinHostPort(host, strconv.Itoa(port))
}

func (c Connection) listen(port int) (net.Listener, error) {
	network, address := c.Address(port)
	if network == "tcp" {
		return net.Listen(network, address)
	}
	// A kernel that was killed leaves its socket files, and its successor gets the same names.
	if file, err := os.Lstat(address); err == nil && file.Mode()&os.ModeSocket != 0 {
		_ = os.Remove(address) // if this fails, so does Listen
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(address, 0o600); err != nil {
		_ = listener.Close()
		return nil, err
	}
	return listener, nil
}
