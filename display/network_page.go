package display

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"strings"

	"genebook/display/canvas"
)

var (
	//go:embed network.html
	networkPage string
	//go:embed network.js
	networkScript string
)

// mostDetails is how many of a node's columns the page lists.
const mostDetails = 24

// pageData is what network.js draws. Lengths are the still picture's.
type pageData struct {
	Title    string       `json:"title"`
	Note     string       `json:"note"`
	Directed bool         `json:"directed"`
	Columns  []string     `json:"columns"`
	Nodes    []pageNode   `json:"nodes"`
	Ranking  []int        `json:"ranking"`
	Labelled int          `json:"labelled"`
	Links    [][4]float64 `json:"links"` // from, to, pen, bend
	Pens     []pagePen    `json:"pens"`
	Legend   string       `json:"legend"` // an image
}

type pageNode struct {
	X       float64      `json:"x"`
	Y       float64      `json:"y"`
	Radius  float64      `json:"r"`
	Color   canvas.Color `json:"c"`
	Label   string       `json:"l"`
	Details []string     `json:"d"`
}

type pagePen struct {
	Color string  `json:"color"`
	Width float64 `json:"width"`
}

func tenths(x float64) float64 { return math.Round(x*10) / 10 }

func (s *scene) pageData() (pageData, error) {
	n := s.figure.network
	columns := n.Nodes.columns[:min(len(n.Nodes.columns), mostDetails)]
	data := pageData{
		Title: n.Title, Note: s.note, Directed: n.Directed, Columns: n.Nodes.Names()[:len(columns)],
		Nodes: []pageNode{}, Links: [][4]float64{}, Ranking: s.ranking, Labelled: s.labelled(),
	}
	for i, dot := range s.dots {
		row := s.nodes[i]
		node := pageNode{X: tenths(dot.X), Y: tenths(dot.Y), Radius: tenths(dot.Radius), Color: canvas.Hex(dot.Color), Label: s.figure.labels[row]}
		for _, column := range columns {
			text := fmt.Sprintf("%.300s", column.Text(row))
			if column.typ == NumberType {
				text = Number(column.Number(row), 3)
			}
			node.Details = append(node.Details, text)
		}
		data.Nodes = append(data.Nodes, node)
	}
	for i, link := range s.links {
		data.Links = append(data.Links, [4]float64{float64(link.From), float64(link.To), float64(s.linkPens[i]), s.bends[i]})
	}
	for _, pen := range s.pens {
		data.Pens = append(data.Pens, pagePen{fmt.Sprintf("%s%02x", canvas.Hex(pen.Color), pen.Color.A), pen.Width})
	}
	if width := s.legends.Width(); width > 0 {
		svg, err := canvas.Page{Width: width + 8, Height: min(s.legends.Height(), 330) + 8, Paint: func(c *canvas.Canvas) {
			s.legends.Draw(c, c.Bounds().Inset(3))
		}}.SVG(canvas.ScreenDPI)
		if err != nil {
			return pageData{}, err
		}
		data.Legend = "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)
	}
	return data, nil
}

// document returns a page that needs nothing else. Users' text reaches it only as JSON,
// in which angle brackets are escaped, and the script writes it only as text.
func (s *scene) document() (string, error) {
	data, err := s.pageData()
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(data)
	return strings.NewReplacer("/*data*/", string(encoded), "/*script*/", networkScript).Replace(networkPage), err
}

// embedded returns the page in a sandbox, followed by the still picture. That shows when an
// untrusted notebook strips the frame, or scripts are off.
func (s *scene) embedded(still Bundle) (string, error) {
	const style = `<style>.genebook-network iframe+img{display:none}` +
		`@media print,(scripting:none){.genebook-network iframe{display:none}.genebook-network iframe+img{display:block}}</style>`
	page, err := s.document()
	// In single quotes, since JSON is full of double ones.
	source := strings.NewReplacer("&", "&amp;", "'", "&#39;", "<", "&lt;", ">", "&gt;").Replace(page)
	return fmt.Sprintf(`<div class="genebook-network">%s<iframe sandbox="allow-scripts" title="%s" `+
		`style="width:100%%;max-width:960px;height:%dpx;border:1px solid #bbb;box-sizing:border-box" srcdoc='%s'></iframe>`+
		`<img alt="%s" width="%d" src="data:image/png;base64,%s"></div>`,
		style, html.EscapeString(cmp.Or(Printable(s.figure.network.Title), "Network")), min(max(still.Height+40, 380), 900), source,
		html.EscapeString(still.Text), still.Width, base64.StdEncoding.EncodeToString(still.PNG)), err
}
