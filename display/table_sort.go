package display

import (
	"cmp"
	"slices"

	"genebook/display/order"
)

// SortKey is a column to order rows by.
type SortKey struct {
	Column     Column
	Descending bool
}

// SortedBy returns the rows ordered by the keys. Ties keep their order; missing values go last.
func (t *Table) SortedBy(keys ...SortKey) *Table {
	if len(keys) == 0 {
		return t
	}
	// Stable sorts from the last key to the first leave ties in the order of the later keys.
	rows := keys[len(keys)-1].order()
	for _, key := range slices.Backward(keys[:len(keys)-1]) {
		key.Column = key.Column.Take(rows)
		rows = Map(key.order(), func(i int) int { return rows[i] })
	}
	return t.Take(rows)
}

func (k SortKey) order() []int {
	switch {
	case k.Column.Numeric() && k.Descending:
		return order.Descending(k.Column.numbers)
	case k.Column.Numeric():
		return new(order.Sorter).Order(k.Column.numbers)
	}
	texts, rows := k.Column.texts, Sequence(k.Column.Len())
	slices.SortFunc(rows, func(a, b int) int {
		// A missing value compares as the smallest, so it goes last by reversing too.
		if k.Descending || texts[a] == "" || texts[b] == "" {
			return cmp.Or(cmp.Compare(texts[b], texts[a]), a-b)
		}
		return cmp.Or(cmp.Compare(texts[a], texts[b]), a-b)
	})
	return rows
}
