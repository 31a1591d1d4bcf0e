package report

import (
	"strings"
	"testing"

	"genebook/display"
	"genebook/kernel/magic/magictest"
	"genebook/notebooks/ipynb"
)

func pageOf(t *testing.T, cells ...*ipynb.Cell) string {
	t.Helper()
	page, err := HTML(&ipynb.Notebook{Cells: cells}, "<script>name")
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func showing(bundles ...display.Bundle) *ipynb.Cell {
	cell := &ipynb.Cell{Type: ipynb.Code, Source: "x"}
	for _, bundle := range bundles {
		data, metadata := bundle.MIME()
		cell.Outputs = append(cell.Outputs, ipynb.Output{Type: ipynb.DisplayData, Data: data, Metadata: metadata})
	}
	return cell
}

func TestTextStaysText(t *testing.T) {
	const gene = "<script>x</script>"
	code := showing(display.Bundle{Text: gene}, display.Bundle{Text: `">` + gene, SVG: "<svg>" + gene + "</svg>"})
	code.Source = gene
	code.Outputs = append(code.Outputs, ipynb.Output{Type: ipynb.Stream, Text: gene}, ipynb.Output{Type: ipynb.Error, Traceback: []string{gene}})
	page := pageOf(t, code, &ipynb.Cell{Type: ipynb.Raw, Source: gene},
		&ipynb.Cell{Type: ipynb.Markdown, Source: gene + "\n\nlog<sub>2</sub> " + gene + " <b onclick=x> [a](javascript:x)"})
	for _, live := range []string{"<script", "<b onclick", `href="javascript`} {
		if strings.Contains(page, live) {
			t.Errorf("%s is in:\n%s", live, page)
		}
	}
	if n := strings.Count(page, "&lt;script&gt;x&lt;/script&gt;"); n != 8 {
		t.Errorf("the name is shown %d times, want 8", n)
	}
	magictest.Contains(t, page, "log<sub>2</sub>", "<title>&lt;script&gt;name</title>")
}

func TestEachOutputTakesItsRichestForm(t *testing.T) {
	cell := showing(
		display.Bundle{Text: "a table", HTML: "<table id=ours>"},
		display.Bundle{Text: "a plot", SVG: "<svg/>", PNG: []byte("png"), Width: 300, Height: 200},
		display.Bundle{Text: "a picture", PNG: []byte("png")},
	)
	magictest.Contains(t, pageOf(t, cell), "<table id=ours>", `src="data:image/svg+xml;base64,PHN2Zy8+" width="300"`, `src="data:image/png;base64,cG5n">`)
	Distrust(&ipynb.Notebook{Cells: []*ipynb.Cell{cell}})
	if page := pageOf(t, cell); strings.Contains(page, "id=ours") || !strings.Contains(page, "a table") {
		t.Errorf("stored HTML was not replaced by its text:\n%s", page)
	}
}

func TestMarkdownGivesTheTitleAndCarriesAttachments(t *testing.T) {
	magictest.Contains(t, pageOf(t, &ipynb.Cell{
		Type: ipynb.Markdown, Source: "# A & B\n\n![gel](attachment:a%20gel.png)\n\n|a|\n|-|\n|1|",
		Attachments: map[string]display.MIME{"a gel.png": {"image/png": []byte(`"AAAA"`)}},
	}), "<title>A &amp; B</title>", `src="data:image/png;base64,AAAA"`, "<td>1</td>")
}
