package display

import (
	"context"
	"html"
	"strings"
)

// Note is a few lines of plain text: a summary, a paragraph or a caution.
type Note struct {
	Text    string
	Caution bool
}

// Kind names the type for users.
func (Note) Kind() string { return "note" }

// Summary returns the note's first line.
func (n Note) Summary() string {
	first, _, _ := strings.Cut(n.Text, "\n")
	return first
}

// Show shows the note.
func (n Note) Show(context.Context) ([]Output, error) { return []Output{n}, nil }

// Render gives plain text, and for a caution a marked box that suits both themes.
func (n Note) Render(context.Context, Settings) (Bundle, error) {
	text := Printable(n.Text)
	if !n.Caution {
		return Bundle{Text: text}, nil
	}
	return Bundle{
		Text: "Caution: " + text,
		HTML: `<div style="border-left:4px solid #e69f00;background-color:rgba(230,159,0,0.13);` +
			`padding:4px 10px;white-space:pre-wrap"><strong>Caution:</strong> ` + Escape(text) + `</div>`,
	}, nil
}

// Escape makes users' text safe inside HTML. Jupyter typesets what stands between two dollar
// signs within one element as mathematics, so each gets an element of its own.
func Escape(text string) string {
	return strings.ReplaceAll(html.EscapeString(Printable(text)), "$", "<span>$</span>")
}
