package textfile

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"genebook/display"
	"genebook/display/suggest"
)

func readWorkbook(ctx context.Context, path, sheet string) ([]row, error) {
	book, err := openWorkbook(ctx, path)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	sheets := book.GetSheetList()
	if sheet != "" {
		if !slices.Contains(sheets, sheet) {
			return nil, fmt.Errorf("%s has %w", path, suggest.Unknown("sheet", sheet, sheets))
		}
		sheets = []string{sheet}
	}
	all, filled := grid{path: path}, []string{}
	for _, name := range sheets {
		first := true
		err := visitSheet(book, name, func(r row) error {
			if first {
				first, filled = false, append(filled, name)
			}
			if len(filled) > 1 {
				return Stop
			}
			return all.add(ctx, r)
		})
		if err != nil && len(filled) < 2 {
			return nil, err
		}
	}
	if len(filled) > 1 {
		return nil, fmt.Errorf("%s has several sheets (%s); choose one with %%load --sheet", path, suggest.Some(filled, 8))
	}
	return withoutMargin(all.result())
}

func openWorkbook(ctx context.Context, path string) (*excelize.File, error) {
	file, size, err := openRecorded(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, damaged(path, err)
	}
	var expanded uint64 // archive/zip refuses a member that outgrows its stated size
	for _, member := range archive.File {
		expanded += min(member.UncompressedSize64, MaxBytes)
	}
	if expanded > uint64(freeExpansion+MaxExpansion*size) {
		return nil, bomb(path)
	} else if expanded > MaxTableBytes {
		return nil, tooLarge(path, MaxTableBytes)
	}
	book, err := excelize.OpenReader(io.NewSectionReader(file, 0, size),
		excelize.Options{UnzipSizeLimit: MaxTableBytes, UnzipXMLSizeLimit: MaxTableBytes})
	if err != nil {
		return nil, fmt.Errorf("%s is not a workbook that can be read (%w); save it as .xlsx or text", path, err)
	}
	return book, nil
}

func visitSheet(book *excelize.File, name string, visit func(row) error) error {
	rows, err := book.Rows(name)
	if err != nil {
		return err
	}
	defer rows.Close()
	for line := 1; rows.Next(); line++ {
		// Raw values, because a cell's format rounds its number.
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return err
		}
		for i, cell := range cells {
			cells[i] = display.UnguardFormula(strings.TrimSpace(cell))
		}
		if extent(cells) > 0 {
			if err := visit(row{cells: cells, line: line}); err != nil {
				return err
			}
		}
	}
	return rows.Error()
}

// withoutMargin drops the empty columns to the left of a table.
func withoutMargin(rows []row, err error) ([]row, error) {
	margin := MaxColumns
	for _, r := range rows {
		margin = min(margin, slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" }))
	}
	for i := range rows {
		rows[i].cells = rows[i].cells[margin:]
	}
	return rows, err
}
