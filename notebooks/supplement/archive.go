package supplement

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"

	"genebook/notebooks/ipynb"
	"genebook/notebooks/report"
)

// archive writes a supplement's files, and notes each for the manifest and the crate.
type archive struct {
	zip      *zip.Writer
	manifest *Manifest
	private  []string
	made     []entity
}

func newArchive(w io.Writer, manifest *Manifest, private []string) *archive {
	a := &archive{zip: zip.NewWriter(w), manifest: manifest, private: private}
	a.zip.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.DefaultCompression) })
	return a
}

func (a *archive) write(ctx context.Context, notebook *ipynb.Notebook, results []result, licence string) error {
	if err := a.addNotebook(notebook); err != nil {
		return err
	}
	for _, result := range results {
		if err := a.addResult(ctx, result); err != nil {
			return err
		}
	}
	if err := a.addInputs(); err != nil {
		return err
	}
	manifest, err := json.MarshalIndent(a.manifest, "", "  ")
	if err != nil {
		return err
	}
	if err := a.add(manifestFile, "Version, inputs, outputs and every effective setting", manifest); err != nil {
		return err
	}
	crate, err := json.MarshalIndent(newCrate(a.manifest, a.made, licence), "", "  ")
	if err != nil {
		return err
	}
	if err := a.add(crateFile, "", crate); err != nil {
		return err
	}
	return a.zip.Close()
}

func (a *archive) create(name string) (io.Writer, error) {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now().UTC()}
	if extension := path.Ext(name); extension == ".gz" || extension == ".zip" {
		header.Method = zip.Store
	}
	return a.zip.CreateHeader(header)
}

func (a *archive) add(name, description string, content []byte) error {
	content = shareable(name, content, a.private)
	a.made = append(a.made, fileEntity(name, description, checksum(content), int64(len(content))))
	w, err := a.create(name)
	if err == nil {
		_, err = w.Write(content)
	}
	return err
}

// shareable returns a file's content without private folders. A PDF, or any binary
// file, has offsets that would break.
func shareable(name string, content []byte, private []string) []byte {
	if path.Ext(name) == ".pdf" || !utf8.Valid(content) {
		return content
	}
	return scrub(content, private)
}

func (a *archive) addNotebook(notebook *ipynb.Notebook) error {
	stored, err := notebook.Bytes()
	if err != nil {
		return err
	}
	if err := a.add(notebookFile, "The executed notebook", stored); err != nil {
		return err
	}
	page, err := report.HTML(notebook, a.manifest.Title)
	if err != nil {
		return err
	}
	return a.add(reportFile, "The notebook as one self-contained page", page)
}

func (a *archive) addResult(ctx context.Context, r result) error {
	for i, format := range r.formats {
		name := r.path(format)
		content, err := r.content(ctx, format)
		if err != nil {
			return err
		}
		if i == 0 && !r.uncompared {
			a.manifest.Outputs = append(a.manifest.Outputs, Output{
				Path: name, Description: r.description, SHA256: checksum(shareable(name, content, a.private)), Withheld: r.restricted,
			})
		}
		if r.restricted {
			return nil
		}
		if err := a.add(name, r.description, content); err != nil {
			return err
		}
	}
	return nil
}

func (a *archive) addInputs() error {
	added := map[string]bool{}
	for _, input := range a.manifest.Inputs {
		if !input.Included || added[input.Path] {
			continue
		}
		added[input.Path] = true
		w, err := a.create(input.Path)
		if err != nil {
			return err
		}
		sum, err := copyFile(w, input.origin)
		if err != nil {
			return fmt.Errorf("cannot include an input: %v", err) //nolint:errorlint // its path must stay in the message
		}
		if sum != input.SHA256 {
			return fmt.Errorf("the input %s changed after the notebook read it", input.origin)
		}
	}
	return nil
}
