package magic_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"genebook/display"
	"genebook/kernel/magic"
	"genebook/kernel/magic/magictest"
)

// watcher keeps progress too.
type watcher struct {
	magictest.Outputs
	shown []magic.Item
}

func (w *watcher) Display(item magic.Item) { w.shown = append(w.shown, item) }

func TestProgressIsOneOutputThatIsSeldomUpdated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const steps = 3100
		s := newSession(t, command("slow", func(ctx context.Context, _ *magic.Call) (magic.Value, error) {
			for done := range steps {
				display.ReportProgress(ctx, "Counting", done, steps)
				time.Sleep(time.Millisecond)
			}
			return nil, nil
		}))
		var w watcher
		if err := s.Execute(t.Context(), "%slow", &w); err != nil {
			t.Fatal(err)
		}
		// Four a second after the first second, and one that empties it.
		if len(w.shown) != 10 || w.shown[9].Text != "" {
			t.Fatalf("%d messages: %v", len(w.shown), w.shown)
		}
		for i, item := range w.shown {
			if item.ID != w.shown[0].ID || item.Update != (i > 0) {
				t.Errorf("message %d is not an update of the first", i)
			}
		}
	})
}

// nbgrader scores anything on stderr as a failure.
func TestACautionIsShownAndNotPrinted(t *testing.T) {
	s := newSession(t, command("doubt", func(_ context.Context, call *magic.Call) (magic.Value, error) {
		call.Cautionf("Take care.")
		return magic.Text("result"), nil
	}))
	var shown string
	for _, item := range s.Run("x = %doubt").Items {
		shown += item.Text
	}
	magictest.Contains(t, shown, "Take care.")
}
