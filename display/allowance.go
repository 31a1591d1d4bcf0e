package display

import (
	"fmt"
	"strings"
)

// The limits keep a cell under a Jupyter server's default rates, 3 MB of printed text and 3,000
// messages in three seconds, past which it drops output; and they keep the notebook small enough to save.
const (
	mostPrinted = 2 << 20
	mostShown   = 64 << 20
	mostOutputs = 2000
)

// Allowance is what one cell has put into its notebook so far. The zero value is a new cell's.
type Allowance struct {
	printed, shown, outputs int
}

// Print returns as much of the text as the cell may still print. The first time that it
// leaves some out, it says so.
func (a *Allowance) Print(text string) string {
	left := mostPrinted - a.printed
	switch {
	case left < 0:
		return ""
	case len(text) <= left:
		a.printed += len(text)
		return text
	}
	a.printed = mostPrinted + 1
	return strings.ToValidUTF8(text[:left], "") +
		fmt.Sprintf("\n[This cell has printed %d MB, and the rest is left out. Write long results to a file.]\n", mostPrinted>>20)
}

// Show returns the bundle if the cell may still show it. In place of the first that it may
// not, it returns a note that says so.
func (a *Allowance) Show(bundle Bundle) (Bundle, bool) {
	if a.outputs > mostOutputs {
		return Bundle{}, false
	}
	a.outputs++
	a.shown += len(bundle.Text) + len(bundle.HTML) + len(bundle.SVG) + len(bundle.PNG) + len(bundle.JSON)
	if a.outputs <= mostOutputs && a.shown <= mostShown {
		return bundle, true
	}
	a.outputs = mostOutputs + 1
	return Bundle{Text: fmt.Sprintf("[A cell shows at most %s outputs and %d MB, and the rest are left out. %%save writes a result in full.]",
		Thousands(mostOutputs), mostShown>>20)}, true
}
