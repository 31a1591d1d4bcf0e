package ipynb

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"genebook/display"
)

// The types of output.
const (
	Stream        = "stream"
	DisplayData   = "display_data"
	ExecuteResult = "execute_result"
	Error         = "error"
)

// Output is one stored output. Its type says which fields count.
type Output struct {
	Type string `json:"output_type"`

	Name string `json:"name"` // of a stream
	Text Text   `json:"text"`

	Data     display.MIME `json:"data"`
	Metadata display.MIME `json:"metadata"`
	Count    int          `json:"execution_count"`

	ErrorName  string   `json:"ename"`
	ErrorValue string   `json:"evalue"`
	Traceback  []string `json:"traceback"`
}

// MarshalJSON writes exactly the keys that the schema allows for the output's type.
func (o Output) MarshalJSON() ([]byte, error) {
	fields := map[string]any{"output_type": o.Type}
	switch o.Type {
	case Stream:
		fields["name"], fields["text"] = o.Name, o.Text
	case Error:
		fields["ename"], fields["evalue"], fields["traceback"] = o.ErrorName, o.ErrorValue, append([]string{}, o.Traceback...)
	default:
		data := orEmpty(maps.Clone(o.Data))
		for mediaType := range data {
			if strings.HasPrefix(mediaType, "text/") || mediaType == "image/svg+xml" {
				data[mediaType] = Text(o.As(mediaType)).lines()
			}
		}
		fields["data"], fields["metadata"] = data, orEmpty(o.Metadata)
	}
	if o.Type == ExecuteResult {
		fields["execution_count"] = nullIfZero(o.Count)
	}
	return marshal(fields, "")
}

// As returns the output's text in a media type, or "". An image other than SVG is in base64.
func (o Output) As(mediaType string) string { return TextOf(o.Data[mediaType]) }

// Plain returns the output as a terminal would show it.
func (o Output) Plain() string {
	switch o.Type {
	case Stream:
		return string(o.Text)
	case Error:
		return strings.Join(o.Traceback, "\n") + "\n"
	}
	if text := o.As("text/plain"); text != "" {
		return strings.TrimSuffix(text, "\n") + "\n"
	}
	return ""
}

// Text is a string that a file holds whole or as a list of lines.
type Text string

// TextOf returns stored text, or "" for anything else.
func TextOf(stored json.RawMessage) string {
	var text Text
	_ = json.Unmarshal(stored, &text)
	return string(text)
}

// UnmarshalJSON reads either form.
func (t *Text) UnmarshalJSON(stored []byte) error {
	if stored[0] != '[' {
		return json.Unmarshal(stored, (*string)(t))
	}
	var lines []string
	err := json.Unmarshal(stored, &lines)
	*t = Text(strings.Join(lines, ""))
	return err
}

// MarshalJSON writes lines, which version control compares well.
func (t Text) MarshalJSON() ([]byte, error) { return t.lines(), nil }

func (t Text) lines() json.RawMessage {
	return display.PlainJSON(slices.AppendSeq([]string{}, strings.Lines(string(t))))
}
