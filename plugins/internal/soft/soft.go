// Package soft reads and fetches GEO's records: series matrices, and SOFT files of series,
// data sets and platforms.
package soft

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"genebook/display"
	"genebook/display/suggest"
	"genebook/plugins/bio"
	"genebook/plugins/internal/textfile"
)

// maxMetadata bounds the bytes of a file's metadata, counting some for each value's keeping.
const maxMetadata = 512 << 20

// Entity is a series, sample, platform, data set or subset, with its fields in order.
type Entity struct {
	Accession string
	Fields    []Field
}

// Field is a line of metadata. Its key is in lower case, without the entity's kind.
type Field struct{ Key, Value string }

// All returns the values of a key.
func (e *Entity) All(key string) []string {
	var values []string
	for _, field := range e.Fields {
		if field.Key == key {
			values = append(values, field.Value)
		}
	}
	return values
}

// Get returns the values of a key as one text.
func (e *Entity) Get(key string) string { return strings.Join(e.All(key), "; ") }

// Table lists the fields, other than the submitter's address.
func (e *Entity) Table() *display.Table {
	var keys, values []string
	for _, field := range e.Fields {
		if !strings.HasPrefix(field.Key, "contact_") && field.Key != "sample_id" {
			keys, values = append(keys, field.Key), append(values, field.Value)
		}
	}
	return display.MustTable(display.Texts("field", keys), display.Texts("value", values))
}

// Record is what a file holds.
type Record struct {
	Series  Entity // or the data set
	Samples []*Entity
	Matrix  *textfile.Matrix // nil for a platform; its columns are the samples
	// Unmeasured counts the samples left out because they have no values.
	Unmeasured int

	Platform      Entity
	PlatformTable *display.Table // nil if the file has none

	TableNames []string       // of the series-level tables
	Table      *display.Table // the one that was asked for
}

// Options choose what to read.
type Options struct {
	Platform     string // of a series on several
	Table        string // words from the name of a series-level table
	TableOnly    bool   // stop after the series-level tables
	PlatformOnly bool   // stop before the samples
	// Column, if not nil, says which of a platform's columns to keep, besides the first.
	Column func(name string) bool
}

// Recognise reports whether an unread file is one of GEO's.
func Recognise(f *textfile.File) bool {
	start, _ := f.Peek(64) // the next read meets the error again
	text := strings.ToLower(strings.TrimLeft(string(start), "\r\n\t \""))
	return slices.ContainsFunc([]string{"!series_", "!sample_", "^database", "^series", "^dataset", "^platform", "^annotation", "^sample"},
		func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// Read reads a file that [Recognise] accepts. With [ErrNoValues] it still returns the metadata.
func Read(ctx context.Context, f *textfile.File, options Options) (*Record, error) {
	r := &reader{f: f, options: options, family: family{probes: map[string]int32{}}, platforms: map[string]*display.Table{}}
	r.entity = &Entity{}
	for {
		line, err := f.Line()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if err := r.read(ctx, string(line)); errors.Is(err, textfile.Stop) {
			break
		} else if err != nil {
			return &r.Record, err
		}
	}
	return &r.Record, r.finish(ctx)
}

// ReadFile is [Read] for a path.
func ReadFile(ctx context.Context, path string, options Options) (*Record, error) {
	f, err := textfile.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if !Recognise(f) {
		return nil, fmt.Errorf("%s is not a GEO record", path)
	}
	return Read(ctx, f, options)
}

type reader struct {
	Record
	f       *textfile.File
	options Options
	size    int

	kind     string // of the entity being read
	entity   *Entity
	isMatrix bool
	subsets  []*Entity
	headings map[string]string // a data set's descriptions of its columns

	platforms map[string]*display.Table
	family
}

func (r *reader) read(ctx context.Context, line string) error {
	line = strings.ReplaceAll(line, "\r", " ")
	if r.size += len(line) + 256*(1+strings.Count(line, "\t")); r.size > maxMetadata {
		return r.f.Errorf("the metadata is larger than the limit of %d MB", maxMetadata>>20)
	}
	bare := strings.TrimLeft(line, `" `)
	if bare == "" {
		return nil
	}
	end := strings.IndexAny(bare+"\t", "\t=")
	key, rest := strings.ToLower(strings.Trim(bare[:end], `" `)), bare[end:]
	value := strings.TrimSpace(strings.TrimPrefix(rest, "="))
	switch {
	case key == "":
	case key[0] == '^':
		return r.begin(key[1:], value)
	case key[0] == '#' && r.kind == "dataset":
		r.headings[key[1:]] = value
		return r.unmarkedTable(ctx)
	case key == ValueKey && r.kind == "sample":
		r.entity.Fields = append(r.entity.Fields, Field{key, value})
	case key[0] != '!':
	case strings.HasSuffix(key, "_table_begin"):
		return r.table(ctx, strings.TrimSuffix(key[1:], "_table_begin"), value)
	case r.kind == "":
		return r.matrixField(key[1:], rest)
	default:
		_, name, _ := strings.Cut(key, "_")
		r.entity.Fields = append(r.entity.Fields, Field{name, value})
	}
	return nil
}

func (r *reader) begin(kind, accession string) error {
	r.kind, r.entity = kind, &Entity{}
	switch kind {
	case "series":
		r.entity = &r.Series
	case "dataset":
		r.entity, r.headings = &r.Series, map[string]string{}
	case "platform", "annotation":
		r.Platform, r.entity = Entity{}, &r.Platform
	case "sample":
		r.Samples = append(r.Samples, r.entity)
	case "subset":
		r.subsets = append(r.subsets, r.entity)
	}
	r.entity.Accession = accession
	if r.options.TableOnly && kind == "platform" || (r.options.TableOnly || r.options.PlatformOnly) && kind == "sample" {
		return textfile.Stop
	}
	return nil
}

func (r *reader) table(ctx context.Context, kind, name string) (err error) {
	end := "!" + kind + "_table_end"
	switch kind {
	case "series_matrix", "dataset":
		return r.matrix(ctx, end)
	case "sample":
		return r.sampleTable(end)
	case "platform":
		r.PlatformTable, err = r.textTable(ctx, end, r.options.Column, textfile.Options{Key: true, Text: true})
		r.platforms[r.entity.Accession] = r.PlatformTable
		return err
	}
	r.TableNames = append(r.TableNames, name)
	if r.options.Table == "" || !strings.Contains(strings.ToLower(name), strings.ToLower(r.options.Table)) {
		return r.rows(end, func([]byte) error { return nil })
	}
	if r.Table != nil {
		return fmt.Errorf("--table %q fits several tables: %s", r.options.Table, suggest.Some(r.TableNames, 5))
	}
	r.Table, err = r.textTable(ctx, end, nil, textfile.Options{Decimal: "point"})
	return err
}

// rows visits a table's lines up to its closing line, which must be there.
func (r *reader) rows(end string, visit func(line []byte) error) error {
	closed := false
	err := r.f.Lines(func(line []byte) error {
		if closed = len(line) >= len(end) && line[0] == '!' && strings.EqualFold(string(line[:len(end)]), end); closed {
			return textfile.Stop
		}
		if len(line) == 0 {
			return nil
		}
		return visit(line)
	})
	if err == nil && !closed {
		return fmt.Errorf("%s is cut short: a table has no closing line %s; copy or download it again", r.f.Path, end)
	}
	return err
}

func (r *reader) textTable(ctx context.Context, end string, keep func(string) bool, options textfile.Options) (*display.Table, error) {
	var kept []int
	var rows [][]string
	size := 0
	err := r.rows(end, func(line []byte) error {
		if rows == nil && line[0] == '#' {
			return nil
		}
		cells := textfile.Split(string(line), '\t')
		for column := 0; rows == nil && column < len(cells); column++ {
			if column == 0 || keep == nil || keep(cells[column]) {
				kept = append(kept, column)
			}
		}
		row := make([]string, len(kept))
		for i, column := range kept {
			if column < len(cells) {
				row[i] = strings.Clone(cells[column])
			}
			size += len(row[i]) + 16
		}
		if rows = append(rows, row); size > textfile.MaxTableBytes || len(rows) > textfile.MaxRows {
			return errors.New("the table is larger than the limit")
		}
		return nil
	})
	if err != nil || rows == nil {
		return nil, err
	}
	return textfile.TableOf(ctx, rows[0], rows[1:], options)
}

func (r *reader) finish(ctx context.Context) error {
	switch {
	case r.options.Table != "" && r.Table == nil && !r.isMatrix:
		return fmt.Errorf("the series has %w", suggest.Unknown("table", r.options.Table, r.TableNames))
	case r.options.PlatformOnly && len(r.platforms) > 1:
		return fmt.Errorf("%s describes several platforms; give the file or accession of one", r.f.Path)
	case r.options.TableOnly || r.options.PlatformOnly:
		return nil
	case r.Matrix != nil:
		return r.alignSamples()
	case r.kind == "" && !r.isMatrix, r.kind == "dataset", r.kind == "subset":
		return fmt.Errorf("%s is cut short: it ends before its table of values; copy or download it again", r.f.Path)
	case len(r.Samples) > 0:
		return r.assemble(ctx)
	case r.Series.Accession != "":
		return r.noValues()
	case r.PlatformTable == nil || r.PlatformTable.Len() == 0:
		return fmt.Errorf("%s has %w: it is a record without a table, as a sequencing platform is", r.f.Path, ErrNoValues)
	}
	return nil
}

// ErrNoValues says that a record is whole but has no table.
var ErrNoValues = errors.New("no table of values")

func (r *reader) noValues() error {
	reason := ""
	if strings.Contains(r.Series.Get("type"), "sequencing") {
		reason = ", as is usual for sequencing"
	}
	files := "it lists none"
	if names := r.Series.All("supplementary_file"); len(names) > 0 {
		files = suggest.Some(names, 6)
	}
	return fmt.Errorf("%s has %s but %w%s. Get the values from its supplementary files (%s), then %%load FILE --samples %s",
		r.Name(), display.Count(len(r.Samples), "sample"), ErrNoValues, reason, files, r.f.Path)
}

// Name returns the accession of the series, data set or platform.
func (r *Record) Name() string {
	for _, name := range []string{r.Series.Accession, r.Series.Get("geo_accession"), r.Platform.Accession, r.Platform.Get("platform")} {
		if name != "" {
			return name
		}
	}
	return "the series"
}

// Across returns the distinct values that the samples have for a key.
func (r *Record) Across(key string) []string {
	var values []string
	for _, sample := range r.Samples {
		values = append(values, sample.All(key)...)
	}
	return bio.Distinct(values)
}
