package gocell

import (
	"flag"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"genebook/kernel/magic"
	"genebook/kernel/magic/magictest"
)

var update = flag.Bool("update", false, "rewrite each program's output with what the Go compiler gives")

func newSession(t testing.TB, commands ...magic.Command) *magictest.Session {
	t.Helper()
	session, err := magic.NewSession(commands, New(Options{}))
	if err != nil {
		t.Fatal(err)
	}
	return magictest.Wrap(t, session)
}

// Each archive has the cells of a program, and last what it prints when compiled as a whole.
func TestProgramsPrintWhatTheCompilersDo(t *testing.T) {
	paths, _ := filepath.Glob("testdata/programs/*.txtar")
	if len(paths) < 40 {
		t.Fatalf("found %d programs, want at least 40", len(paths))
	}
	if *update {
		compileAll(t, paths)
	}
	t.Setenv("PATH", "")
	t.Setenv("GOROOT", t.TempDir())
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, cells := readProgram(t, path)
			session, got := newSession(t), ""
			for _, cell := range cells {
				got += session.Run(string(cell.Data)).Text()
			}
			want := string(archive.Files[len(cells)].Data)
			if difference := cmp.Diff(want, got); difference != "" || want == "" || len(cells) < 2 {
				t.Errorf("%d cells; -compiler +cells:\n%s", len(cells), difference)
			}
		})
	}
}

func readProgram(t *testing.T, path string) (archive *txtar.Archive, cells []txtar.File) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return archive, archive.Files[:len(archive.Files)-1]
}

func compileAll(t *testing.T, paths []string) {
	for _, path := range paths {
		archive, cells := readProgram(t, path)
		file := filepath.Join(t.TempDir(), "main.go")
		if err := os.WriteFile(file, wholeProgram(t, cells), 0o644); err != nil {
			t.Fatal(err)
		}
		output, err := exec.Command("go", "run", "-ldflags=-s -w", file).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", path, err, output)
		}
		archive.Files[len(cells)].Data = output
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// wholeProgram joins cells by their layout alone, so that it owes nothing to the code under test.
// A line that starts with a declaring word, and the indented lines under it, go outside main.
func wholeProgram(t *testing.T, cells []txtar.File) []byte {
	var imports, outside, inside []string
	target := &inside
	for _, cell := range cells {
		for line := range strings.Lines(string(cell.Data)) {
			switch {
			case hasPrefix(line, "\t", "}", ")", "\n"):
			case hasPrefix(line, "import "):
				target = &imports
			case hasPrefix(line, "func ", "type ", "const ", "var "):
				target = &outside
			default:
				target = &inside
			}
			*target = append(*target, line)
		}
	}
	parts := slices.Concat([]string{"package main\n"}, imports, outside, []string{"func main() {\n"}, inside, []string{"}\n"})
	source, err := format.Source([]byte(strings.Join(parts, "")))
	if err != nil {
		t.Fatalf("%v\n%s", err, parts)
	}
	return source
}
