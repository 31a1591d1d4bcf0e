package display

import (
	"context"
	"fmt"
)

// Progress says how far a long job has come. With a Total of 0 the end is not known.
type Progress struct {
	Label       string
	Done, Total int
}

// Render draws a bar.
func (p Progress) Render(context.Context, Settings) (Bundle, error) {
	if p.Total <= 0 {
		return Bundle{Text: Printable(p.Label) + "…"}, nil
	}
	percent := min(100, int(100*float64(p.Done)/float64(p.Total)))
	return Bundle{
		Text: fmt.Sprintf("%s: %d%%", Printable(p.Label), percent),
		HTML: fmt.Sprintf(`<progress max="100" value="%d"></progress> %s: %d%%`, percent, Escape(p.Label), percent),
	}, nil
}

type watcherKey struct{}

// WithProgress returns a context whose progress reports go to watch, from any goroutine.
// A nil watch silences them, for the inner steps of a job that reports its own.
func WithProgress(ctx context.Context, watch func(Progress)) context.Context {
	return context.WithValue(ctx, watcherKey{}, watch)
}

// ReportProgress tells whoever watches ctx that done of total steps are over.
// It is cheap enough to call for every chunk of work.
func ReportProgress(ctx context.Context, label string, done, total int) {
	if watch, _ := ctx.Value(watcherKey{}).(func(Progress)); watch != nil {
		watch(Progress{Label: label, Done: done, Total: total})
	}
}
