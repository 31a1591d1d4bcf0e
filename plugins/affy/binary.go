// Package affy turns Affymetrix CEL files into expression values, by RMA or MAS5.
package affy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf16"
)

// The limits on a CEL or CDF file.
const (
	MaxFileBytes = 1 << 30 // after decompression
	MaxSide      = 4096    // cells along one side of a chip
)

var errCut = errors.New("the file is cut short or damaged: copy or download it again")

func checkSides(columns, rows int) error {
	if min(columns, rows) < 1 || max(columns, rows) > MaxSide {
		return fmt.Errorf("it states a chip of %d by %d cells, and each side must be from 1 to %d", columns, rows, MaxSide)
	}
	return nil
}

// cursor reads fields in turn. Past the end it gives zeros and remembers that it failed.
type cursor struct {
	data   []byte
	order  binary.ByteOrder
	at     int
	failed bool
}

func (c *cursor) bytes(n int) []byte {
	if c.failed || n < 0 || c.at < 0 || n > len(c.data)-c.at {
		c.failed = true
		return nil
	}
	c.at += n
	return c.data[c.at-n : c.at]
}

func (c *cursor) int() int {
	if field := c.bytes(4); field != nil {
		return int(int32(c.order.Uint32(field)))
	}
	return 0
}

func (c *cursor) short() int {
	if field := c.bytes(2); field != nil {
		return int(c.order.Uint16(field))
	}
	return 0
}

func (c *cursor) text() []byte { return c.bytes(c.int()) }

func (c *cursor) wideText() string { return fromUTF16(c.bytes(2 * c.int())) }

func fromUTF16(field []byte) string {
	var units []uint16
	for ; len(field) >= 2 && field[0]|field[1] != 0; field = field[2:] {
		units = append(units, binary.BigEndian.Uint16(field))
	}
	return string(utf16.Decode(units))
}
