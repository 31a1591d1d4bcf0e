package report

import (
	"bytes"
	"html"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"genebook/notebooks/ipynb"
)

// longestProse is the most bytes of one cell that are read as Markdown, whose parsing can
// take quadratic time. A longer cell is shown as it was typed.
const longestProse = 64 << 10

// prose renders the Markdown cells of one notebook.
type prose struct {
	markdown goldmark.Markdown
	title    string
}

func newProse() *prose {
	return &prose{markdown: goldmark.New(
		goldmark.WithExtensions(extension.GFM),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(tagsAsText{}, 0))),
	)}
}

func (p *prose) write(page *bytes.Buffer, cell *ipynb.Cell) error {
	source := []byte(cell.Source)
	if len(source) > longestProse {
		writeText(page, "raw", string(source))
		return nil
	}
	document := p.markdown.Parser().Parse(text.NewReader(source))
	err := ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.Heading:
			if p.title == "" && node.Level == 1 {
				p.title = string(node.Lines().Value(source))
			}
		case *ast.Image:
			if entering {
				node.Destination = attached(cell, node.Destination)
			}
		}
		return ast.WalkContinue, nil
	})
	if err != nil {
		return err
	}
	page.WriteString(`<section class="prose">` + "\n")
	defer page.WriteString("</section>\n")
	return p.markdown.Renderer().Render(page, source, document)
}

// attached returns the address of an image, with the image itself in it if it is an attachment.
func attached(cell *ipynb.Cell, address []byte) []byte {
	name, ok := strings.CutPrefix(string(address), "attachment:")
	if unescaped, err := url.PathUnescape(name); err == nil && cell.Attachments[name] == nil {
		name = unescaped
	}
	forms := cell.Attachments[name]
	if !ok || len(forms) == 0 {
		return address
	}
	mediaType := slices.Min(slices.Collect(maps.Keys(forms)))
	return []byte(dataURL(mediaType, ipynb.TextOf(forms[mediaType])))
}

// tagsAsText shows HTML as it was typed, where goldmark would leave it out. The few tags that
// scientific prose needs, and that can do nothing without attributes, keep their meaning.
type tagsAsText struct{}

func (tagsAsText) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindRawHTML, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		tag := string(node.(*ast.RawHTML).Segments.Value(source))
		if !slices.Contains([]string{"sub", "sup", "br", "b", "i", "em", "strong"}, strings.Trim(tag, "</> ")) {
			tag = html.EscapeString(tag)
		}
		_, err := w.WriteString(tag)
		return ast.WalkSkipChildren, err
	})
	registry.Register(ast.KindHTMLBlock, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		block := node.(*ast.HTMLBlock)
		if !entering || block.HTMLBlockType == ast.HTMLBlockType2 { // a comment
			return ast.WalkContinue, nil
		}
		typed := string(block.Lines().Value(source))
		if block.HasClosure() {
			typed += string(block.ClosureLine.Value(source))
		}
		_, err := w.WriteString("<p>" + html.EscapeString(typed) + "</p>\n")
		return ast.WalkContinue, err
	})
}
