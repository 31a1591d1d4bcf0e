package affy

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Layout says which cells of a chip measure which probe set.
type Layout struct {
	Chip          string // "" if the file does not say
	Columns, Rows int
	Sets          []ProbeSet // by name
}

// ProbeSet lists the cells of perfect matches and, in the same order, of their mismatches.
type ProbeSet struct {
	Name   string
	PM, MM []int
}

// ParseCDF reads the expression probe sets of a text or binary CDF file.
func ParseCDF(data []byte) (*Layout, error) {
	l := &Layout{}
	err := errors.New("not a text or version 1 binary CDF file")
	if bytes.HasPrefix(data, []byte("[CDF]")) {
		err = l.parseText(data)
	} else if bytes.HasPrefix(data, []byte{67, 0, 0, 0, 1, 0, 0, 0}) {
		err = l.parseBinary(data)
	}
	if err != nil {
		return nil, err
	}
	if len(l.Sets) == 0 {
		return nil, errors.New("it has no expression probe sets")
	}
	slices.SortStableFunc(l.Sets, func(a, b ProbeSet) int { return strings.Compare(a.Name, b.Name) })
	return l, nil
}

type probe struct {
	atom, x, y   int
	base, target byte
}

func (l *Layout) add(name string, probes []probe) error {
	set := ProbeSet{Name: name}
	slices.SortStableFunc(probes, func(a, b probe) int { return cmp.Compare(a.atom, b.atom) })
	for _, p := range probes {
		if min(p.x, p.y) < 0 || p.x >= l.Columns || p.y >= l.Rows {
			return fmt.Errorf("probe set %.60q has a cell outside the chip", name)
		}
		switch string([]byte{p.base | 0x20, p.target | 0x20}) {
		case "at", "ta", "cg", "gc":
			set.PM = append(set.PM, p.y*l.Columns+p.x)
		default:
			set.MM = append(set.MM, p.y*l.Columns+p.x)
		}
	}
	if len(set.PM) > 0 {
		l.Sets = append(l.Sets, set)
	}
	return nil
}

func textSetting(section []byte, key string) string {
	_, rest, _ := bytes.Cut(section, []byte("\n"+key+"="))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	return string(bytes.TrimSpace(line))
}

func (l *Layout) parseText(data []byte) error {
	const expression = 3
	units, blocks, kind := -1, 0, 0
	for section := range bytes.SplitSeq(data, []byte("\n[")) {
		title, _, _ := bytes.Cut(section, []byte("]"))
		var err error
		switch {
		case string(title) == "Chip" && units < 0:
			l.Chip, l.Columns, l.Rows = textSetting(section, "Name"), setting(section, "Cols"), setting(section, "Rows")
			units, err = setting(section, "NumberOfUnits"), checkSides(l.Columns, l.Rows)
			if len(l.Sets) > 0 {
				err = errCut
			}
		case bytes.Contains(title, []byte("_Block")):
			if blocks--; kind == expression {
				err = l.parseBlock(section)
			}
		case bytes.HasPrefix(title, []byte("Unit")):
			units, blocks, kind = units-1, blocks+setting(section, "NumberBlocks"), setting(section, "UnitType")
		}
		if err != nil {
			return err
		}
	}
	if units != 0 || blocks != 0 {
		return errCut
	}
	return nil
}

func (l *Layout) parseBlock(section []byte) error {
	var at [5]int
	header := strings.Split(textSetting(section, "CellHeader"), "\t")
	for i, name := range []string{"ATOM", "X", "Y", "PBASE", "TBASE"} {
		if at[i] = slices.Index(header, name); at[i] < 0 {
			return errCut
		}
	}
	var probes []probe
	var cells []string
	for line := range strings.Lines(string(section)) {
		key, value, _ := strings.Cut(line, "=")
		if !strings.HasPrefix(key, "Cell") || key == "CellHeader" {
			continue
		}
		cells = slices.AppendSeq(cells[:0], strings.SplitSeq(strings.TrimRight(value, "\r\n"), "\t"))
		if len(cells) <= slices.Max(at[:]) || cells[at[3]] == "" || cells[at[4]] == "" {
			return errCut
		}
		atom, errAtom := strconv.Atoi(cells[at[0]])
		x, errX := strconv.Atoi(cells[at[1]])
		y, errY := strconv.Atoi(cells[at[2]])
		if errors.Join(errAtom, errX, errY) != nil {
			return errCut
		}
		probes = append(probes, probe{atom, x, y, cells[at[3]][0], cells[at[4]][0]})
	}
	if len(probes) != setting(section, "NumCells") {
		return errCut
	}
	return l.add(textSetting(section, "Name"), probes)
}

func (l *Layout) parseBinary(data []byte) error {
	const expression, nameBytes = 1, 64
	c := &cursor{data: data, order: binary.LittleEndian, at: 8}
	l.Columns, l.Rows = c.short(), c.short()
	if err := checkSides(l.Columns, l.Rows); err != nil {
		return err
	}
	units, controls := c.int(), c.int()
	c.text() // reference sequence
	c.bytes(nameBytes*units + 4*controls)
	offsets := cursor{data: c.bytes(4 * units), order: c.order}
	for ; units > 0 && !c.failed; units-- {
		start := offsets.int()
		if start < c.at { // units that overlapped could make a small file describe a huge chip
			return errCut
		}
		c.at = start
		kind, _, blocks, _ := c.short(), c.bytes(5), c.int(), c.bytes(9)
		for ; kind == expression && blocks > 0 && !c.failed; blocks-- {
			_, cells, _ := c.int(), c.int(), c.bytes(10)
			name, _, _ := bytes.Cut(c.bytes(nameBytes), []byte{0})
			var probes []probe
			for ; cells > 0 && !c.failed; cells-- {
				if atom, x, y, rest := c.int(), c.short(), c.short(), c.bytes(6); rest != nil {
					probes = append(probes, probe{atom, x, y, rest[4], rest[5]})
				}
			}
			if err := l.add(string(name), probes); err != nil {
				return err
			}
		}
	}
	if c.failed {
		return errCut
	}
	return nil
}
