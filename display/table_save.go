package display

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"

	"genebook/display/suggest"
)

// How much is written between looks at the context.
const (
	cellsPerBatch = 1 << 16
	rowsPerCheck  = 256
)

// Formats lists the file formats of a table.
func (*Table) Formats() []string { return []string{"tsv", "csv", "txt", "xlsx"} }

// Save writes the whole table at full precision.
func (t *Table) Save(ctx context.Context, w io.Writer, format string) error {
	switch format {
	case "tsv", "txt":
		return t.saveText(ctx, w, '\t')
	case "csv":
		return t.saveText(ctx, w, ',')
	case "xlsx":
		return t.saveWorkbook(ctx, w)
	}
	return suggest.Unknown("table format", format, t.Formats())
}

// saveText formats batches of rows on every processor, and writes them in order.
func (t *Table) saveText(ctx context.Context, w io.Writer, separator byte) error {
	var header []Column
	for _, name := range t.Names() {
		header = append(header, Texts(name, []string{name}))
	}
	if _, err := w.Write(appendRows(nil, header, 0, 1, separator)); err != nil {
		return err
	}
	batch := max(1, cellsPerBatch/max(1, len(t.columns)))
	texts := make([][]byte, runtime.GOMAXPROCS(0))
	for start := 0; start < t.Len() && ctx.Err() == nil; start += batch * len(texts) {
		var group sync.WaitGroup
		for i := range texts {
			lo := min(start+i*batch, t.Len())
			group.Go(func() { texts[i] = appendRows(texts[i][:0], t.columns, lo, min(lo+batch, t.Len()), separator) })
		}
		group.Wait()
		for _, text := range texts {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
		ReportProgress(ctx, "Saving", start, t.Len())
	}
	return ctx.Err()
}

// appendRows quotes as RFC 4180 does. encoding/csv would need a string for every number.
func appendRows(text []byte, columns []Column, lo, hi int, separator byte) []byte {
	special := string(separator) + "\"\r\n"
	for row := lo; row < hi; row++ {
		for i := range columns {
			column := &columns[i]
			if i > 0 {
				text = append(text, separator)
			}
			if column.typ == NumberType || column.typ == IntegerType {
				text = AppendExact(text, column.numbers[row])
			} else if cell := GuardFormula(cmp.Or(column.Text(row), Missing)); strings.ContainsAny(cell, special) {
				text = append(text, `"`+strings.ReplaceAll(cell, `"`, `""`)+`"`...)
			} else {
				text = append(text, cell...)
			}
		}
		text = append(text, '\n')
	}
	return text
}

// GuardFormula puts an apostrophe before text that a spreadsheet would run as a formula.
func GuardFormula(text string) string {
	if looksLikeFormula(strings.TrimLeft(text, "'")) {
		return "'" + text
	}
	return text
}

// UnguardFormula undoes [GuardFormula], so that a saved table reads back as it was.
func UnguardFormula(text string) string {
	if strings.HasPrefix(text, "'") && looksLikeFormula(strings.TrimLeft(text, "'")) {
		return text[1:]
	}
	return text
}

func looksLikeFormula(text string) bool {
	if text == "" || !strings.ContainsRune("=+-@\t\r", rune(text[0])) || strings.Trim(text, "+-") == "" {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err != nil
}

func (t *Table) saveWorkbook(ctx context.Context, w io.Writer) error {
	if t.Len() >= excelize.TotalRows || len(t.columns) > excelize.MaxColumns {
		return fmt.Errorf("a worksheet holds at most %s rows and %s columns; save as .tsv",
			Thousands(excelize.TotalRows-1), Thousands(excelize.MaxColumns))
	}
	book := excelize.NewFile()
	defer func() { _ = book.Close() }() // only removes scratch files
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	cells := make([]any, len(t.columns))
	for row := -1; row < t.Len(); row++ {
		if row%rowsPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for i, column := range t.columns {
			switch {
			case row < 0:
				cells[i] = column.name
			case column.IsMissing(row):
				cells[i] = nil
			case column.typ == BoolType:
				cells[i] = column.numbers[row] != 0
			case column.Numeric() && !math.IsInf(column.numbers[row], 0):
				cells[i] = column.numbers[row]
			case len(column.Text(row)) > excelize.TotalCellChars:
				return fmt.Errorf("row %d of column %q is too long for a worksheet's cell; save as .tsv", row+1, column.name)
			default:
				cells[i] = column.Text(row)
			}
		}
		if err := sheet.SetRow("A"+strconv.Itoa(row+2), cells); err != nil {
			return err
		}
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}
