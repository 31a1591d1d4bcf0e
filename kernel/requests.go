package kernel

import (
	"runtime"
	"strings"
	"unicode/utf8"

	"genebook/kernel/magic"
	"genebook/kernel/wire"
)

// object is the content of a message that is only ever written.
type object map[string]any

type (
	status struct {
		State string `json:"execution_state"`
	}
	shutdown struct {
		Restart bool `json:"restart"`
	}
	comm struct {
		ID string `json:"comm_id"`
	}
	// position is a place in a cell. The protocol counts code points, and the session bytes.
	position struct {
		Code   string `json:"code"`
		Cursor *int   `json:"cursor_pos"`
	}
)

func (p position) offset() int {
	if p.Cursor != nil {
		points := 0
		for offset := range p.Code {
			if points >= *p.Cursor {
				return offset
			}
			points++
		}
	}
	return len(p.Code)
}

func info() object {
	return object{
		"status":                 "ok",
		"protocol_version":       wire.Version,
		"implementation":         "genebook",
		"implementation_version": magic.Version(),
		"banner":                 "genebook " + magic.Version() + ": %help lists the commands.",
		"debugger":               false,
		"supported_features":     []string{},
		"help_links":             []object{},
		"language_info": object{
			"name":            "go",
			"version":         strings.TrimPrefix(runtime.Version(), "go"),
			"mimetype":        "text/x-go",
			"file_extension":  ".gb",
			"codemirror_mode": "go",
			// Go's lexer would mark every $name and 'condition' as an error.
			"pygments_lexer": "bash",
		},
	}
}

func (k *Kernel) complete(at position) object {
	cursor := at.offset()
	matches, start := []string(nil), cursor
	if len(at.Code) <= magic.LongestCell {
		matches, start = k.session.Complete(at.Code, cursor)
	}
	return object{
		"status":       "ok",
		"matches":      append([]string{}, matches...),
		"cursor_start": utf8.RuneCountInString(at.Code[:start]),
		"cursor_end":   utf8.RuneCountInString(at.Code[:cursor]),
		"metadata":     object{},
	}
}

func (k *Kernel) inspect(at position) object {
	data := object{}
	if len(at.Code) <= magic.LongestCell {
		if page := k.session.Inspect(at.Code, at.offset()); page != "" {
			data["text/plain"] = page
		}
	}
	return object{"status": "ok", "found": len(data) > 0, "data": data, "metadata": object{}}
}

func isComplete(cell position) object {
	switch {
	case len(cell.Code) > magic.LongestCell:
		return object{"status": "invalid"}
	case magic.IsComplete(cell.Code):
		return object{"status": "complete"}
	}
	return object{"status": "incomplete", "indent": "    "}
}
