package gocell

import (
	"fmt"
	"io"
	"log"
	"maps"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/goplus/ixgo"
)

// Stream is the type of os.Stdin, os.Stdout and os.Stderr in a cell. A file would not do:
// nothing could tell when code starts to wait for input from one.
type Stream struct {
	read, write func([]byte) (int, error)
}

// Read asks the user for a line, if all of the last has been read.
func (s *Stream) Read(p []byte) (int, error) { return s.read(p) }

// Write prints to the cell.
func (s *Stream) Write(p []byte) (int, error) { return s.write(p) }

// WriteString prints to the cell.
func (s *Stream) WriteString(text string) (int, error) { return s.write([]byte(text)) }

// Sync does nothing: what is written is passed on at once.
func (*Stream) Sync() error { return nil }

// Close does nothing: later cells need the stream.
func (*Stream) Close() error { return nil }

// output returns the stream with the name, "stdout" or "stderr".
func (s *supervisor) output(name string) *Stream {
	var mu sync.Mutex
	var partial []byte // a buffered writer can end in the middle of a character
	return &Stream{
		read: func([]byte) (int, error) { return 0, io.EOF },
		write: func(p []byte) (int, error) {
			if j := s.job(); j.ctx.Err() != nil {
				unwind(j)
			}
			mu.Lock()
			defer mu.Unlock()
			text := append(partial, p...)
			whole := len(text)
			for i := max(0, len(text)-utf8.UTFMax+1); i < whole; i++ {
				if !utf8.FullRune(text[i:]) {
					whole = i
				}
			}
			if partial = append([]byte(nil), text[whole:]...); whole > 0 {
				s.watched.Load().Frontend.Stream(name, string(text[:whole]))
			}
			return len(p), nil
		},
	}
}

// ask returns a line from the user.
func (s *supervisor) ask(prompt string) (string, error) {
	return s.watched.Load().Frontend.Input(s.job().ctx, prompt, false)
}

// endOfInput is what front ends send for Ctrl-D.
const endOfInput = "\x04"

func (s *supervisor) input() *Stream {
	var mu sync.Mutex
	var line strings.Reader
	return &Stream{
		write: func([]byte) (int, error) { return 0, io.ErrClosedPipe },
		read: func(p []byte) (int, error) {
			mu.Lock()
			defer mu.Unlock()
			if line.Len() == 0 {
				text, err := s.ask("")
				if err != nil {
					return 0, err
				} else if text == endOfInput {
					return 0, io.EOF
				}
				line.Reset(text + "\n")
			}
			return line.Read(p)
		},
	}
}

func (e *engine) overrideStreams() map[string]any {
	stdin, stdout, stderr := e.threads.input(), e.threads.output("stdout"), e.threads.output("stderr")
	streams := map[string]reflect.Value{"Stdin": reflect.ValueOf(&stdin), "Stdout": reflect.ValueOf(&stdout), "Stderr": reflect.ValueOf(&stderr)}
	// The process's bindings give the type, and the session's own copy of them the values.
	bindings, _ := ixgo.LookupPackage("os")
	own := *bindings
	own.Vars = maps.Clone(bindings.Vars)
	for name, stream := range streams {
		own.Vars[name], bindings.Vars[name] = stream, reflect.ValueOf(new(*Stream))
	}
	e.loader.os = &own

	logger := log.New(stderr, "", log.LstdFlags)
	fatal := func(l *log.Logger, text string) { l.Print(text); e.threads.exit(1) }
	return map[string]any{
		"fmt.Print":   func(a ...any) (int, error) { return fmt.Fprint(stdout, a...) },
		"fmt.Printf":  func(format string, a ...any) (int, error) { return fmt.Fprintf(stdout, format, a...) },
		"fmt.Println": func(a ...any) (int, error) { return fmt.Fprintln(stdout, a...) },
		"fmt.Scan":    func(a ...any) (int, error) { return fmt.Fscan(stdin, a...) },
		"fmt.Scanf":   func(format string, a ...any) (int, error) { return fmt.Fscanf(stdin, format, a...) },
		"fmt.Scanln":  func(a ...any) (int, error) { return fmt.Fscanln(stdin, a...) },

		ownPackage + "." + helper + "print":   func(a ...any) { fmt.Fprint(stderr, a...) },
		ownPackage + "." + helper + "println": func(a ...any) { fmt.Fprintln(stderr, a...) },

		"log.Default": func() *log.Logger { return logger }, "log.Writer": logger.Writer, "log.Output": logger.Output,
		"log.Print": logger.Print, "log.Printf": logger.Printf, "log.Println": logger.Println,
		"log.Panic": logger.Panic, "log.Panicf": logger.Panicf, "log.Panicln": logger.Panicln,
		"log.SetFlags": logger.SetFlags, "log.SetPrefix": logger.SetPrefix, "log.SetOutput": logger.SetOutput,
		"log.Flags": logger.Flags, "log.Prefix": logger.Prefix,

		"log.Fatal":             func(a ...any) { fatal(logger, fmt.Sprint(a...)) },
		"log.Fatalf":            func(format string, a ...any) { fatal(logger, fmt.Sprintf(format, a...)) },
		"log.Fatalln":           func(a ...any) { fatal(logger, fmt.Sprintln(a...)) },
		"(*log.Logger).Fatal":   func(l *log.Logger, a ...any) { fatal(l, fmt.Sprint(a...)) },
		"(*log.Logger).Fatalf":  func(l *log.Logger, format string, a ...any) { fatal(l, fmt.Sprintf(format, a...)) },
		"(*log.Logger).Fatalln": func(l *log.Logger, a ...any) { fatal(l, fmt.Sprintln(a...)) },
	}
}
