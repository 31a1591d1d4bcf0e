// Package report turns a notebook into one HTML page that needs no network.
package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"strings"

	"genebook/notebooks/ipynb"
)

//go:embed report.css
var style string

// The page may load nothing. Inline scripts are for the networks, whose frames inherit this policy.
const head = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="genebook">
<title>%s</title>
<style>
%s</style>
</head>
<body>
<main>
`

// HTML returns the page. Its title is the notebook's first heading, or else the name.
//
// The HTML of outputs goes in as it is, so it must come from a run of ours; for outputs that
// were read from a file, see [Distrust].
func HTML(notebook *ipynb.Notebook, name string) ([]byte, error) {
	var body bytes.Buffer
	prose := newProse()
	for _, cell := range notebook.Cells {
		switch {
		case strings.TrimSpace(string(cell.Source)) == "" || cell.HasTag("remove-cell"):
		case cell.Type == ipynb.Markdown:
			if err := prose.write(&body, cell); err != nil {
				return nil, err
			}
		case cell.Type == ipynb.Code:
			writeCode(&body, cell)
		default:
			writeText(&body, "raw", string(cell.Source))
		}
	}
	if prose.title != "" {
		name = prose.title
	}
	return fmt.Appendf(nil, head+"%s</main>\n</body>\n</html>\n", html.EscapeString(name), style, body.Bytes()), nil
}

// Distrust drops the HTML of every output, which leaves its picture or its text.
func Distrust(notebook *ipynb.Notebook) {
	for _, cell := range notebook.Cells {
		for _, output := range cell.Outputs {
			delete(output.Data, "text/html")
		}
	}
}

func writeCode(page *bytes.Buffer, cell *ipynb.Cell) {
	page.WriteString(`<section class="cell">` + "\n")
	if !cell.HasTag("remove-input") {
		writeText(page, "code", string(cell.Source))
	}
	for _, output := range cell.Outputs {
		page.WriteString(`<div class="output">`)
		writeOutput(page, output)
		page.WriteString("</div>\n")
	}
	page.WriteString("</section>\n")
}

func writeOutput(page *bytes.Buffer, output ipynb.Output) {
	var size struct{ Width int }
	_ = json.Unmarshal(output.Metadata["image/png"], &size) // without one, a picture has its own
	switch {
	case output.Type == ipynb.Error || output.Name == "stderr":
		writeText(page, "error", withoutColours(output.Plain()))
	case output.Data["text/html"] != nil:
		page.WriteString(output.As("text/html"))
	case output.Data["image/svg+xml"] != nil: // as an image, its ids cannot collide with another's
		writeImage(page, dataURL("image/svg+xml", output.As("image/svg+xml")), output.As("text/plain"), size.Width)
	case output.Data["image/png"] != nil:
		writeImage(page, dataURL("image/png", output.As("image/png")), output.As("text/plain"), size.Width)
	case strings.TrimSpace(output.Plain()) != "":
		writeText(page, "text", withoutColours(output.Plain()))
	}
}

func writeText(page *bytes.Buffer, class, text string) {
	fmt.Fprintf(page, "<pre class=\"%s\">\n%s</pre>\n", class, html.EscapeString(strings.TrimRight(text, "\n")))
}

func writeImage(page *bytes.Buffer, url, description string, width int) {
	fmt.Fprintf(page, `<img class="figure" alt="%s" src="%s"`, html.EscapeString(description), html.EscapeString(url))
	if width > 0 {
		fmt.Fprintf(page, ` width="%d"`, width)
	}
	page.WriteString(">")
}

// dataURL takes an image as a notebook stores it: SVG as text, and the others in base64.
func dataURL(mediaType, stored string) string {
	if mediaType == "image/svg+xml" {
		stored = base64.StdEncoding.EncodeToString([]byte(stored))
	}
	return "data:" + mediaType + ";base64," + strings.ReplaceAll(stored, "\n", "")
}

func withoutColours(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(text, "")
}
