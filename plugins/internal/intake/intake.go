// Package intake makes a dataset of a file: it tells the format, the orientation and the scale,
// joins the sample sheet, and says what it decided.
package intake

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"genebook/display"
	"genebook/display/suggest"
	"genebook/kernel/magic"
	"genebook/plugins/bio"
	"genebook/plugins/internal/linalg"
	"genebook/plugins/internal/soft"
	"genebook/plugins/internal/textfile"
)

// Options say what a file does not.
type Options struct {
	textfile.Options
	Samples     string // the path of a sample sheet
	Scale       string // one of the choices of --scale; by default the values decide
	Transpose   bool   // the rows are samples
	Platform    string
	SeriesTable string // words from the name of a GEO series' table to join to the samples
}

// Report is what was decided on the way, and what gives reason for doubt.
type Report struct {
	Notes, Cautions []string
}

// Notef adds a note.
func (r *Report) Notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Cautionf adds a caution.
func (r *Report) Cautionf(format string, args ...any) {
	r.Cautions = append(r.Cautions, fmt.Sprintf(format, args...))
}

// Tell passes the report to a running command.
func (r *Report) Tell(call *magic.Call) {
	for _, note := range r.Notes {
		call.Notef("%s", note)
	}
	for _, caution := range r.Cautions {
		call.Cautionf("%s", caution)
	}
}

// ErrNotMatrix says that a file is a table of some other kind.
var ErrNotMatrix = errors.New("not an expression matrix")

// Read returns the dataset in a file: delimited text, .xlsx, GCT or one of GEO's.
func Read(ctx context.Context, path string, options Options, report *Report) (*bio.Dataset, error) {
	f, err := textfile.Open(ctx, path)
	var m *textfile.Matrix
	switch {
	case errors.Is(err, textfile.ErrWorkbook):
		m, err = textfile.ReadMatrix(ctx, path, options.Options)
	case err != nil:
		return nil, err
	default:
		defer f.Close()
		switch format := formatOf(f); format {
		case geoFormat:
			return readGEO(ctx, f, options, report)
		case gctFormat:
			m, err = readGCT(ctx, f, options.Options)
		case plainFormat:
			m, err = f.Matrix(ctx, options.Options, "")
		default:
			return nil, fmt.Errorf("%s is %w: it is %s", path, ErrNotMatrix, format)
		}
	}
	if errors.Is(err, textfile.ErrNoNumbers) {
		return nil, fmt.Errorf("%s is %w: it has no named columns of numbers", path, ErrNotMatrix)
	} else if err != nil {
		return nil, err
	}
	if options.SeriesTable != "" {
		return nil, fmt.Errorf("%s is not a GEO series, so it has no table %q; give the table's file with --samples", path, options.SeriesTable)
	}
	return fromMatrix(ctx, path, m, options, report)
}

// format is a kind of file, in words that follow "it is".
type format string

const (
	plainFormat format = ""
	geoFormat   format = "a GEO record"
	gctFormat   format = "a GCT matrix"
	clsFormat   format = "a list of classes (CLS)"
	sdrfFormat  format = "a sample sheet (SDRF)"
	idfFormat   format = "a study's description (IDF), whose samples are in the SDRF file beside it"
	gmtFormat   format = "a file of gene sets, which %genesets reads"
)

func formatOf(f *textfile.File) format {
	start, _ := f.Peek(4096) // the next read meets the error again
	text, name := strings.ToLower(strings.TrimLeft(string(start), "\r\n\t \"")), strings.ToLower(f.Name)
	switch {
	case soft.Recognise(f):
		return geoFormat
	case strings.HasPrefix(text, "#1.2") || strings.HasPrefix(text, "#1.3"):
		return gctFormat
	case strings.HasSuffix(name, ".cls"):
		return clsFormat
	case strings.HasSuffix(name, ".gmt"):
		return gmtFormat
	case strings.Contains("\n"+text, "\ninvestigation title\t"):
		return idfFormat
	case strings.HasSuffix(name, ".sdrf.txt") || strings.HasPrefix(text, "source name") && strings.Contains(text, "["):
		return sdrfFormat
	}
	return plainFormat
}

func fromMatrix(ctx context.Context, path string, m *textfile.Matrix, options Options, report *Report) (*bio.Dataset, error) {
	if reason := otherTable(m); reason != "" && options.Scale == "" && options.Samples == "" && !options.Transpose {
		return nil, fmt.Errorf("%s is %w: %s (to read it as one all the same, state the --scale)", path, ErrNotMatrix, reason)
	}
	if len(m.Annotations) > 0 && m.Corner == "" && isNumbering(m.Rows) {
		m.Corner, m.Rows, m.Annotations = m.Annotations[0].Name(), m.Annotations[0].Texts(), m.Annotations[1:]
	}
	var sheet *Sheet
	if options.Samples != "" {
		var err error
		if sheet, err = ReadSheet(ctx, options.Samples); err != nil {
			return nil, err
		}
	}
	transposed := options.Transpose || samplesAreRows(m, sheet)
	if transposed {
		report.Notef("The file has a sample in each row, so it was transposed.")
		m.Rows, m.Columns, m.Values = m.Columns, m.Rows, linalg.View(len(m.Rows), m.Values).Transposed().Data
	} else if sheet == nil && len(m.Columns) >= 500 && len(m.Columns) > 5*len(m.Rows) {
		report.Cautionf("The %s were taken as samples. If they are genes, add --transpose.", display.Count(len(m.Columns), "column"))
	}
	d, err := newDataset(filepath.Base(path), m, options.Scale, Hints{}, report)
	if err != nil {
		return nil, fmt.Errorf("in %s, %w", path, err)
	}
	d.Platform = options.Platform
	if err := annotate(d, m.Annotations, transposed, report); err != nil || sheet == nil {
		return d, err
	}
	return sheet.Join(d, report)
}

// isNumbering reports whether names count from 0 or 1, as the row numbers of pandas and R do.
func isNumbering(names []string) bool {
	first, err := strconv.Atoi(names[0])
	for i, name := range names {
		if name != strconv.Itoa(first+i) {
			return false
		}
	}
	return err == nil && first <= 1
}

func samplesAreRows(m *textfile.Matrix, sheet *Sheet) bool {
	if sheet != nil && !sheet.positional {
		// A column of ages could match a few numbered genes, so most rows must match.
		asRows, asColumns := sheet.bestKey(m.Rows).found, sheet.bestKey(m.Columns).found
		return asColumns == 0 && 2*asRows > len(m.Rows)
	}
	// UCSC Xena heads its column of genes "sample", so the heading alone is not enough.
	return namesSamples(m.Corner) && len(m.Columns) > len(m.Rows) || areAccessions(m.Rows)
}

func namesSamples(heading string) bool {
	return regexp.MustCompile(`(?i)^(sample|patient|subject|array)s?([ _.]?(id|name))?$`).MatchString(heading)
}

func areAccessions(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, "GSM") })
}

// otherTable says why a narrow table of numbers is a result or a sample sheet; "" if it is neither.
func otherTable(m *textfile.Matrix) string {
	if len(m.Columns) > 30 {
		return ""
	}
	statistic := regexp.MustCompile(`^(p|(?i:p[._ -]?val(ue)?|fdr|padj|adj\.p\.val|q[._ -]?value|log2?fc|log2foldchange|kme|degree|betweenness|auc|rank|score|weight|size))$`)
	if at := slices.IndexFunc(m.Columns, statistic.MatchString); at >= 0 {
		return "its column " + m.Columns[at] + " is a result"
	}
	if len(m.Rows) >= len(m.Columns) && (namesSamples(m.Corner) && len(m.Rows) < 5000 || areAccessions(m.Rows) ||
		slices.ContainsFunc(m.Annotations, func(c display.Column) bool { return areAccessions(c.Texts()) })) {
		return "it describes samples"
	}
	return ""
}

func newDataset(name string, m *textfile.Matrix, scale string, hints Hints, report *Report) (*bio.Dataset, error) {
	if at := slices.Index(m.Columns, ""); at >= 0 {
		return nil, fmt.Errorf("sample %d has no name", at+1)
	}
	d, err := bio.NewDataset(name, RepairDates(m.Rows, report), m.Columns, m.Values, bio.Linear)
	if err != nil {
		return nil, err
	}
	if m.Infinite > 0 {
		report.Cautionf("%s infinite, as the log of zero is, and now count as missing.", were(m.Infinite, "value"))
	}
	if missing := d.Missing(); missing == len(d.Values) {
		return nil, errors.New("every value is missing")
	} else if missing > 0 {
		report.Notef("%s missing (%.2g%%).", were(missing, "value"), 100*float64(missing)/float64(len(d.Values)))
	}
	if id, repeated := bio.Repeated(d.Genes); repeated || slices.Contains(d.Genes, "") {
		report.Cautionf("%s without an identifier of their own, such as %q; %%annotate makes one row of each gene.",
			were(len(d.Genes)-len(bio.Distinct(d.Genes)), "row"), id)
	}
	return d, setScale(d, scale, hints, report)
}

// were words "1 value was" and "2 values were".
func were(n int, noun string) string {
	if n == 1 {
		return display.Count(n, noun) + " was"
	}
	return display.Count(n, noun) + " were"
}

// annotate keeps a matrix's other columns, with its genes or, if those were columns, its samples.
func annotate(d *bio.Dataset, columns []display.Column, ofSamples bool, report *Report) (err error) {
	if len(columns) == 0 {
		return nil
	}
	first, part := display.Texts("id", d.Genes), "genes"
	if ofSamples {
		first, part = d.Samples.Columns()[0], "samples"
	}
	table, err := renamedApart(append([]display.Column{first}, columns...))
	if err != nil {
		return err
	}
	if ofSamples {
		d.Samples = table
	} else {
		d.Features = table
	}
	report.Notef("Kept in .%s, and not taken as values: %s.", part, suggest.Some(table.Names()[1:], 8))
	return nil
}

// renamedApart makes a table of columns whose names may repeat.
func renamedApart(columns []display.Column) (*display.Table, error) {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name()
	}
	for i, name := range textfile.DistinctNames(names) {
		columns[i] = columns[i].Renamed(name)
	}
	return display.NewTable(columns...)
}
