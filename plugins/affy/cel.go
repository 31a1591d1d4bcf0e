package affy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
)

// Array is one scan.
type Array struct {
	Chip          string // "" if the file does not say
	Columns, Rows int
	Intensities   []float64 // cell (x, y) is at y*Columns + x
}

// ParseCEL reads a text (version 3), binary (version 4) or Calvin CEL file.
func ParseCEL(data []byte) (*Array, error) {
	switch {
	case bytes.HasPrefix(data, []byte("[CEL]")):
		return parseTextCEL(data)
	case bytes.HasPrefix(data, []byte{64, 0, 0, 0, 4, 0, 0, 0}):
		return parseBinaryCEL(data)
	case bytes.HasPrefix(data, []byte{59, 1}):
		return parseCalvinCEL(data)
	}
	return nil, errors.New("not a text, binary or Calvin CEL file")
}

func chipIn(header []byte) string {
	if found := regexp.MustCompile(`([^\s\x14]+)\.1sq`).FindSubmatch(header); found != nil {
		return string(found[1])
	}
	return ""
}

// setting returns the whole number on the line "key=...", or 0.
func setting(header []byte, key string) int {
	_, rest, _ := bytes.Cut(header, []byte("\n"+key+"="))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	n, _ := strconv.Atoi(string(bytes.TrimSpace(line)))
	return n
}

// field splits off the first word of a line.
func field(line []byte) (word, rest []byte) {
	start := 0
	for start < len(line) && line[start] <= ' ' {
		start++
	}
	end := start
	for end < len(line) && line[end] > ' ' {
		end++
	}
	return line[start:end], line[end:]
}

func parseTextCEL(data []byte) (*Array, error) {
	header, body, _ := bytes.Cut(data, []byte("[INTENSITY]"))
	a := &Array{Chip: chipIn(header), Columns: setting(header, "Cols"), Rows: setting(header, "Rows")}
	if err := checkSides(a.Columns, a.Rows); err != nil {
		return nil, err
	}
	left := a.Columns * a.Rows
	if len(body) < 6*left {
		return nil, errCut
	}
	a.Intensities = slices.Repeat([]float64{math.NaN()}, left)
	for line := range bytes.Lines(body) {
		first, rest := field(line)
		if len(first) == 0 || bytes.IndexByte(first, '=') >= 0 {
			continue
		}
		second, rest := field(rest)
		third, rest := field(rest)
		x, errX := strconv.Atoi(string(first))
		y, errY := strconv.Atoi(string(second))
		mean, err := strconv.ParseFloat(string(third), 64)
		if errX != nil || errY != nil || err != nil || len(rest) == 0 || min(x, y) < 0 || x >= a.Columns || y >= a.Rows {
			return nil, errCut
		}
		a.Intensities[y*a.Columns+x] = mean
		if left--; left == 0 {
			break
		}
	}
	return a.checked()
}

func (a *Array) checked() (*Array, error) {
	if slices.ContainsFunc(a.Intensities, func(v float64) bool { return !(v >= 0 && v <= math.MaxFloat32) }) {
		return nil, errCut
	}
	return a, nil
}

// readCells reads a 32-bit float at the start of each record.
func (a *Array) readCells(c *cursor, record int) (*Array, error) {
	if c.failed {
		return nil, errCut
	}
	if err := checkSides(a.Columns, a.Rows); err != nil {
		return nil, err
	}
	cells := c.bytes(a.Columns * a.Rows * record)
	if c.failed {
		return nil, errCut
	}
	a.Intensities = make([]float64, a.Columns*a.Rows)
	for i := range a.Intensities {
		a.Intensities[i] = float64(math.Float32frombits(c.order.Uint32(cells[i*record:])))
	}
	return a.checked()
}

func parseBinaryCEL(data []byte) (*Array, error) {
	c := &cursor{data: data, order: binary.LittleEndian, at: 20}
	// Writers disagree on the order of the two sides before this, so take them from the text.
	header := append([]byte("\n"), c.text()...)
	c.text()    // algorithm
	c.text()    // its parameters
	c.bytes(16) // margin, and the numbers of outliers, masks and subgrids
	a := &Array{Chip: chipIn(header), Columns: setting(header, "Cols"), Rows: setting(header, "Rows")}
	return a.readCells(c, 10)
}

func calvinParameters(c *cursor, visit func(name string, value []byte)) {
	for n := c.int(); n > 0 && !c.failed; n-- {
		visit(c.wideText(), c.text())
		c.wideText() // its type
	}
}

func parseCalvinCEL(data []byte) (*Array, error) {
	c, a := &cursor{data: data, order: binary.BigEndian, at: 6}, &Array{}
	group := c.int()
	if kind := c.text(); !c.failed && string(kind) != "affymetrix-calvin-intensity" {
		return nil, fmt.Errorf("a Calvin file of type %.60q, not the intensities of one channel", kind)
	}
	c.text()     // identifier
	c.wideText() // date
	c.wideText() // locale
	calvinParameters(c, func(name string, value []byte) {
		number := cursor{data: value, order: binary.BigEndian}
		switch name {
		case "affymetrix-array-type":
			a.Chip = fromUTF16(value)
		case "affymetrix-cel-cols":
			a.Columns = number.int()
		case "affymetrix-cel-rows":
			a.Rows = number.int()
		}
	})
	c.at = group + 4
	c.at = c.int()
	start, _, name := c.int(), c.int(), c.wideText()
	calvinParameters(c, func(string, []byte) {})
	columns, _, _, size, cells := c.int(), c.wideText(), c.bytes(1), c.int(), c.int()
	if name != "Intensity" || columns != 1 || size != 4 || cells != a.Columns*a.Rows {
		return nil, errCut
	}
	c.at = start
	return a.readCells(c, 4)
}
