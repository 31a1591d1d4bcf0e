package kernel

import (
	"regexp"
	"slices"
	"strings"
)

const (
	historyBytes = 8 << 20
	// Nothing outlives the process, so there is one session. Clients call the current one 0.
	historySession = 1
)

// history holds the latest cells that were run.
type history struct {
	entries []entry
	size    int
}

type entry struct {
	line int
	code string
}

type historyRequest struct {
	Access  string `json:"hist_access_type"`
	Output  bool   `json:"output"`
	Session int    `json:"session"`
	Start   int    `json:"start"`
	Stop    int    `json:"stop"`
	N       *int   `json:"n"`
	Pattern string `json:"pattern"`
	Unique  bool   `json:"unique"`
}

func (h *history) add(line int, code string) {
	h.entries, h.size = append(h.entries, entry{line, code}), h.size+len(code)
	for h.size > historyBytes {
		h.entries, h.size = h.entries[1:], h.size-len(h.entries[0].code)
	}
}

func (h *history) answer(request historyRequest) object {
	wanted, seen := request.filter(), map[string]bool{}
	rows := [][]any{}
	for _, e := range slices.Backward(h.entries) {
		if request.Access != "range" && request.N != nil && len(rows) >= *request.N {
			break
		}
		if !wanted(e) || request.Unique && seen[e.code] {
			continue
		}
		seen[e.code] = true
		row := []any{historySession, e.line, e.code}
		if request.Output {
			row[2] = []any{e.code, nil} // outputs are display data, which history does not hold
		}
		rows = append(rows, row)
	}
	slices.Reverse(rows)
	return object{"status": "ok", "history": rows}
}

func (r historyRequest) filter() func(entry) bool {
	switch {
	case r.Access == "range":
		current := r.Session == 0 || r.Session == historySession
		return func(e entry) bool { return current && e.line >= r.Start && (r.Stop == 0 || e.line < r.Stop) }
	case r.Access == "search" && r.Pattern != "":
		glob, err := regexp.Compile(`(?s)^` + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(r.Pattern)) + `$`)
		return func(e entry) bool { return err == nil && glob.MatchString(e.code) }
	}
	return func(entry) bool { return true }
}
