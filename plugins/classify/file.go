package classify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"genebook/plugins/bio"
	"genebook/plugins/internal/textfile"
)

const (
	fileFormat  = "genebook-svm"
	fileVersion = 1
	largestFile = 1 << 30
)

// modelFile is the stored form. It has types of its own, so that renaming a field elsewhere
// cannot change the format.
type modelFile struct {
	Format   string      `json:"format"`
	Version  int         `json:"version"`
	By       string      `json:"by"`
	Case     string      `json:"case"`
	Control  string      `json:"control"`
	Scale    bio.Scale   `json:"scale"`
	Platform string      `json:"platform"`
	Machine  *Machine    `json:"machine"`
	Shaped   []storedUse `json:"labels_used"`
}

type storedUse struct {
	Command string        `json:"command"`
	Column  string        `json:"column"`
	Arrays  []storedArray `json:"arrays"`
}

type storedArray struct {
	Name        string `json:"name"`
	Fingerprint uint64 `json:"fingerprint,string"`
}

// Formats lists the file format of a model.
func (*Model) Formats() []string { return []string{"json"} }

// Save writes the model, with the samples whose labels shaped it.
func (m *Model) Save(_ context.Context, w io.Writer, _ string) error {
	file := modelFile{fileFormat, fileVersion, m.Contrast.By, m.Contrast.Case, m.Contrast.Control, m.Scale, m.Platform, m.Machine, nil}
	for _, use := range m.Shaped {
		stored := storedUse{Command: use.Command, Column: use.Column}
		for _, array := range use.Arrays {
			stored.Arrays = append(stored.Arrays, storedArray(array))
		}
		file.Shaped = append(file.Shaped, stored)
	}
	return json.NewEncoder(w).Encode(file)
}

// ReadModel reads a file that [Model.Save] wrote.
func ReadModel(ctx context.Context, path string) (*Model, error) {
	content, err := textfile.ReadBinary(ctx, path, largestFile)
	if err != nil {
		return nil, err
	}
	var file modelFile
	err = json.Unmarshal(content, &file)
	switch {
	case file.Format != fileFormat:
		return nil, fmt.Errorf("%s is not a whole model that %%save wrote", path)
	case file.Version > fileVersion:
		return nil, fmt.Errorf("%s has version %d of the format, and this genebook reads up to %d", path, file.Version, fileVersion)
	}
	if err := errors.Join(err, file.Machine.check()); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	m := &Model{Machine: file.Machine, Contrast: bio.Contrast{By: file.By, Case: file.Case, Control: file.Control}, Scale: file.Scale, Platform: file.Platform}
	for _, stored := range file.Shaped {
		use := bio.LabelsUsed{Command: stored.Command, Column: stored.Column}
		for _, array := range stored.Arrays {
			use.Arrays = append(use.Arrays, bio.Origin(array))
		}
		m.Shaped = append(m.Shaped, use)
	}
	return m, nil
}

func (m *Machine) check() error {
	switch {
	case m == nil || len(m.Genes) == 0 || len(m.Coefficients) == 0:
		return errors.New("it has no machine")
	case len(m.Means) != len(m.Genes) || len(m.SDs) != len(m.Genes) || len(m.Support) != len(m.Genes)*len(m.Coefficients):
		return errors.New("its lists differ in length")
	case !slices.Contains([]string{Linear, Radial}, m.Kernel):
		return fmt.Errorf("%q is not a kernel", m.Kernel)
	}
	return nil
}
