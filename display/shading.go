package display

import (
	"cmp"
	"slices"
	"strconv"

	"genebook/display/canvas"
)

// mostNumberedGroups is how many distinct whole numbers are still taken for groups' names.
const mostNumberedGroups = 8

// Shading returns the way to colour rows by the column: text and a few whole numbers by group,
// colours' names as themselves, and other numbers on a ramp.
func (c Column) Shading() canvas.Shading {
	if c.Numeric() && canvas.LeastStep(c.numbers) == 0 {
		return c.ramp()
	}
	levels, _ := c.Levels()
	if c.typ != TextType && c.typ != BoolType {
		if len(levels) > mostNumberedGroups {
			return c.ramp()
		}
		slices.SortFunc(levels, func(a, b string) int {
			x, _ := strconv.ParseFloat(a, 64)
			y, _ := strconv.ParseFloat(b, 64)
			return cmp.Compare(x, y)
		})
	}
	literal := !slices.ContainsFunc(levels, func(level string) bool { return !canvas.Color(level).Known() })
	return canvas.Shading{Title: c.name, Groups: c.Texts(), Order: levels, Literal: literal && (c.name == "color" || c.name == "colour")}
}

func (c Column) ramp() canvas.Shading {
	low, high := canvas.Range(c.numbers)
	return canvas.Shading{Title: c.name, Values: c.Numbers(), Diverging: low < 0 && high > 0}
}

// Shading returns the named column's [Column.Shading], or none if the name is empty.
func (t *Table) Shading(name string) (canvas.Shading, error) {
	if name == "" {
		return canvas.Shading{}, nil
	}
	column, err := t.Column(name)
	return column.Shading(), err
}

// Sizing returns the way to size rows by a column of numbers, or none if the name is empty.
func (t *Table) Sizing(name string) (canvas.Sizing, error) {
	if name == "" {
		return canvas.Sizing{}, nil
	}
	values, err := t.Numbers(name)
	return canvas.Sizing{Title: name, Values: values}, err
}
