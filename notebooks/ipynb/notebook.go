// Package ipynb reads and writes notebooks: Jupyter's format (nbformat 4.5) and .gb text scripts.
package ipynb

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"genebook/display"
)

// The types of cell.
const (
	Code     = "code"
	Markdown = "markdown"
	Raw      = "raw"
)

// Metadata holds every key as it was read, known or not.
type Metadata map[string]json.RawMessage

// Notebook is a list of cells. Here and below, fields are in the order in which Jupyter writes them.
type Notebook struct {
	Cells    []*Cell  `json:"cells"`
	Metadata Metadata `json:"metadata"`
	Major    int      `json:"nbformat"`
	Minor    int      `json:"nbformat_minor"`
}

// Cell is one cell. Only code has a count and outputs; a count of 0 means that it has not run.
type Cell struct {
	Attachments map[string]display.MIME `json:"attachments"`
	Type        string                  `json:"cell_type"`
	Count       int                     `json:"execution_count"`
	ID          string                  `json:"id"`
	Metadata    Metadata                `json:"metadata"`
	Outputs     []Output                `json:"outputs"`
	Source      Text                    `json:"source"`
}

// Tags returns the cell's tags.
func (c *Cell) Tags() []string {
	var tags []string
	_ = json.Unmarshal(c.Metadata["tags"], &tags) // absent or malformed, there are none
	return tags
}

// HasTag reports whether the cell has the tag.
func (c *Cell) HasTag(tag string) bool { return slices.Contains(c.Tags(), tag) }

// AddTag adds a tag to the cell.
func (c *Cell) AddTag(tag string) {
	if c.Metadata == nil {
		c.Metadata = Metadata{}
	}
	if !c.HasTag(tag) {
		c.Metadata["tags"] = display.PlainJSON(append(c.Tags(), tag))
	}
}

// MarshalJSON writes exactly the keys that the schema allows for the cell's type.
func (c *Cell) MarshalJSON() ([]byte, error) {
	fields := map[string]any{"cell_type": c.Type, "id": c.ID, "metadata": orEmpty(c.Metadata), "source": c.Source}
	if c.Type == Code {
		fields["execution_count"], fields["outputs"] = nullIfZero(c.Count), append([]Output{}, c.Outputs...)
	} else if c.Attachments != nil {
		fields["attachments"] = c.Attachments
	}
	return marshal(fields, "")
}

// ClearOutputs makes the notebook one that has not run.
func (n *Notebook) ClearOutputs() {
	for _, cell := range n.Cells {
		cell.Count, cell.Outputs = 0, nil
		delete(cell.Metadata, "execution") // the times of an earlier run
	}
}

// Language returns the language of the notebook's kernel, or "" if it names none.
func (n *Notebook) Language() string {
	var kernel struct{ Language string }
	_ = json.Unmarshal(n.Metadata["kernelspec"], &kernel) // absent or malformed, it names none
	return kernel.Language
}

// Text returns every output as plain text.
func (n *Notebook) Text() string {
	var text strings.Builder
	for _, cell := range n.Cells {
		for _, output := range cell.Outputs {
			text.WriteString(output.Plain())
		}
	}
	return text.String()
}

// nameCells gives an id to each cell without one of its own. Ids follow from the source,
// so that the same script always gives the same file.
func (n *Notebook) nameCells() {
	taken, repeats := map[string]bool{}, map[string]int{}
	for _, cell := range n.Cells {
		if taken[cell.ID] {
			cell.ID = ""
		}
		taken[cell.ID] = true
	}
	for _, cell := range n.Cells {
		if cell.ID != "" {
			continue
		}
		sum := sha256.Sum256([]byte(cell.Source))
		base := hex.EncodeToString(sum[:4])
		for cell.ID = base; taken[cell.ID]; cell.ID = fmt.Sprintf("%s-%d", base, repeats[base]) {
			repeats[base]++
		}
		taken[cell.ID] = true
	}
}

func orEmpty[M ~map[string]json.RawMessage](m M) M {
	if m == nil {
		return M{}
	}
	return m
}

func nullIfZero(n int) *int {
	if n == 0 {
		return nil
	}
	return &n
}
