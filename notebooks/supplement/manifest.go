// Package supplement exports a notebook as a reproducible RO-Crate, and verifies one.
package supplement

import (
	"encoding/json"
	"fmt"
	"io/fs"
)

// FormatVersion is the version of the layout and of the manifest.
const FormatVersion = 1

// The fixed places in a supplement. The user's own inputs stand beside them, under the paths
// that the notebook uses, so that it also runs where it is unpacked.
const (
	manifestFile    = "genebook.json"
	crateFile       = "ro-crate-metadata.json"
	notebookFile    = "notebook.ipynb"
	reportFile      = "report.html"
	outputsFolder   = "outputs"
	downloadsFolder = "downloads"
	movedFolder     = "inputs"
)

// Manifest says how a supplement was made and what it holds.
type Manifest struct {
	Format   int      `json:"format"`
	Genebook string   `json:"genebook"`
	Platform string   `json:"platform"`
	Title    string   `json:"title"`
	Inputs   []Input  `json:"inputs"`
	Outputs  []Output `json:"outputs"`
	Steps    []Step   `json:"steps"`
}

// Input is a file that the notebook read.
type Input struct {
	Path     string `json:"path"` // where it stands in the supplement, or would stand
	URL      string `json:"url,omitempty"`
	SHA256   string `json:"sha256"`
	Size     int64  `json:"size"`
	Release  string `json:"release,omitempty"`
	Licence  string `json:"licence,omitempty"`
	Included bool   `json:"included"`

	origin string // where the run read it
}

// Output is a table, figure, network or text that the notebook made.
type Output struct {
	Path        string `json:"path"`
	Description string `json:"description"`
	SHA256      string `json:"sha256"`
	// Withheld marks a copy of a restricted input, which is known by its checksum alone.
	Withheld bool `json:"withheld,omitempty"`
}

// Step is a command that ran, with every effective setting, seeds included.
type Step struct {
	Cell     int               `json:"cell"`
	Command  string            `json:"command"`
	Variable string            `json:"variable,omitempty"`
	Settings map[string]string `json:"settings,omitempty"`
}

func readManifest(files fs.FS) (*Manifest, error) {
	stored, err := fs.ReadFile(files, manifestFile)
	if err != nil {
		return nil, fmt.Errorf("this is not a supplement made by genebook export: %w", err)
	}
	var manifest Manifest
	err = json.Unmarshal(stored, &manifest)
	switch {
	case manifest.Format > FormatVersion:
		return nil, fmt.Errorf("the supplement has format %d, and this genebook reads up to %d; use genebook %s or later",
			manifest.Format, FormatVersion, manifest.Genebook)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", manifestFile, err)
	case manifest.Format < 1:
		return nil, fmt.Errorf("%s states no format", manifestFile)
	}
	return &manifest, nil
}
