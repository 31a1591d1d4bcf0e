package display

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"genebook/display/suggest"
)

// rowsPerCheck is how many rows are written between looks at the context.
const rowsPerCheck = 256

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

func (t *Table) saveText(ctx context.Context, w io.Writer, separator rune) error {
	writer := csv.NewWriter(w)
	writer.Comma = separator
	record := t.Names()
	for i, name := range record {
		record[i] = GuardFormula(name)
	}
	if err := writer.Write(record); err != nil {
		return err
	}
	for row := range t.Len() {
		if row%rowsPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for i, column := range t.columns {
			switch {
			case column.IsMissing(row):
				record[i] = Missing
			case column.Numeric():
				record[i] = column.Text(row)
			default:
				record[i] = GuardFormula(column.texts[row])
			}
		}
		if err := writer.Write(record); err != nil {
			return err
		}
	}
	writer.Flush()
	return writer.Error()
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
