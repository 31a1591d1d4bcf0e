package gocell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"genebook/kernel/magic"
	"genebook/kernel/magic/magictest"
)

// expect runs a cell and compares all that it shows.
func expect(t *testing.T, s *magictest.Session, code, want string) {
	t.Helper()
	if got := strings.TrimSpace(s.Run(code).Text()); got != want {
		t.Errorf("%s\nshowed %q, want %q", code, got, want)
	}
}

func TestExpressionsAreShown(t *testing.T) {
	s := newSession(t)
	for _, c := range [][2]string{
		{`1 + 2`, "3"},
		{`x := []int{1, 2}`, ""},
		{`x`, "[1 2]"},
		{"len(x)\nx[0] * 1e3 // both", "2\n1000"},
		{`struct{ A, b int }{1, 2}`, "{A:1 b:2}"},
		{`math.Pi > 3`, "true"},
		{`fmt.Println("no count")`, "no count"},
		{"strings.ToUpper(\"ignored\")\nstrings.Cut(\"a=b\", \"=\")", "a b true"},
		{`strconv.Atoi("12")`, "12"},
		{"for i := range 2 {\n\tnotebook.Show(i)\n}", "0\n1"},
		{`y = 2 * x[1]; y`, "4"},
		{"c := make(chan int, 2); c <- 1; c <- 2\n<-c\n<-c", "2"},
		{"package main\n\nimport f \"fmt\"\n\nfunc main() { f.Print(z) }\n\nvar z = 5\n\nfunc init() { z++ }", "6"},
		{"/* nothing\n%at all */", ""},
		{"s := `\n%raw\n# text`\nlen(s)", "12"},
	} {
		expect(t, s, c[0], c[1])
	}
	s.Fail(`strconv.Atoi("twelve")`, "invalid syntax")
}

func TestGoAndPlainLinesMix(t *testing.T) {
	s := newSession(t)
	expect(t, s, "a := 2\n# a note\nseries=GSE4107\nb=a\nb=b*3\nlimit = 0.5\nfmt.Println(series, b, limit)\nseries", "GSE4107 6 0.5\nGSE4107")
	expect(t, s, "p := struct{ n int }{1}\nc = p.n\np.n\nc", "1\n1")
	expect(t, s, "series = 12\nseries + 1", "13") // a parameter may change its type
	s.Fail(`a = "text"`, "cannot use")
	magictest.Contains(t, s.Run("%time a++\n%who").Text(), "wall: ", "%go")
}

func TestErrorsNameTheirLine(t *testing.T) {
	s := newSession(t)
	s.Run("func pick(i int) int {\n\tall := []int{1}\n\treturn all[i]\n}")
	for code, want := range map[string]string{
		"a := 1\n\nb := a + \"x\"":                             "line 3: invalid operation: a + \"x\"",
		"p = 1\n# note\nfunc f() {\n\treturn missing\n}":       "line 4: ",
		"a := 1\nif a > 0 {\n\tunused := 2\n}":                 "line 3: declared and not used: unused",
		"a := 1\nb := (a +\n":                                  "line 2: syntax error",
		"for range 2 {\n\t%who\n}":                             "line 2: syntax error: expected statement, found '%'; a magic needs",
		"\nimport \"strngs\"":                                  `line 2: no package "strngs"; did you mean "strings"?`,
		"a := " + strings.Repeat("[]", 20_000) + "int{}":       "line 1: code may be nested at most 500 deep",
		`import "net/http"`:                                    "not built into this kernel",
		"func f() {}\nfunc f() {}":                             "line 2: f is declared twice",
		"a := 1\nfor range 2 {\n\tpick(a)\n}":                  "line 3: panic: runtime error: index out of range [1] with length 1 (in line 3 of pick)",
		"func g() {\n\tdefer fmt.Sprint()\n\tpanic(7)\n}\ng()": "line 3: panic: 7",
		"a := 0\nif true {\n\tfmt.Println(1 / a)\n}":           "line 3: panic: runtime error: integer divide by zero",
		"if true {\n\tstrings.Repeat(\"a\", -1)\n}":            "line 2: panic: strings: negative Repeat count",
	} {
		s.Fail(code, want)
	}
}

func TestAFailedCellKeepsOnlyWhatItFinished(t *testing.T) {
	s := newSession(t)
	s.Run(`a, b := 1, 2`)
	s.Fail("a := 10\nfunc f() {}\nwrong()", "undefined: wrong")
	s.Fail(`f()`, "undefined: f")
	s.Fail("c := 3\npanic(\"no\")\nb := \"text\"\nd := 4", "line 2: panic: no")
	expect(t, s, `a + b + c`, "6")
	s.Fail(`d + 1`, "undefined: d")
	if got := s.Names(); !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("the workspace has %v", got)
	}
}

func TestRedefinition(t *testing.T) {
	s := newSession(t)
	s.Run("scale := 2\nfunc unit() string { return \"kb\" }\nfunc size(n int) string { return fmt.Sprint(n*scale, unit()) }")
	s.Run("type Length int\nfunc (l Length) String() string { return size(int(l)) }\nl := Length(3)")
	expect(t, s, "func unit() string { return \"Mb\" }\nscale := 10\nfmt.Println(size(1), l)", "10Mb 30Mb")
	expect(t, s, "scale := fmt.Sprint(scale, \"!\")\nscale", "10!")
	s.Fail(`size(1)`, "size, which was declared earlier, no longer compiles")
	expect(t, s, "scale := 1\nsize(1)", "1Mb")

	s.Run("type P struct{ X int }\np := P{1}\nboxed := []any{p}")
	s.Run(`func (p P) Twice() int { return 2 * p.X }`)
	expect(t, s, `p.Twice()`, "2")
	s.Fail(`boxed[0].(P)`, "boxed holds a value made before its type, P")
	magictest.Contains(t, s.Run(`type P struct{ Y string }`).Text(), "P.Twice does not fit the new P")
	s.Fail(`p.Y`, "p was made before its type, P, changed")
	expect(t, s, "p := P{\"y\"}\np", "{Y:y}")

	s.Run("type Q int\nfunc (Q) String() string { return \"old\" }")
	expect(t, s, "type Q int\nQ(1)", "1")
	expect(t, s, "func l() int { return 5 }\nl()", "5")
	expect(t, s, "l := 6\nl", "6")
}

func TestAVariableMayShareAPackagesName(t *testing.T) {
	s := newSession(t)
	for range 2 {
		expect(t, s, "list := list.New()\nlist.PushBack(1)\nlist.Len()", "1")
	}
	s.Run(`math := struct{ Pi int }{3}`)
	expect(t, s, `math.Pi + 0`, "3")
	expect(t, s, `math.Sqrt(4)`, "2")
}

// user answers prompts, and keeps the two streams apart.
type user struct {
	magictest.Outputs
	answers, prompts []string
	stderr           string
}

func (u *user) Stream(name, text string) {
	if name == "stderr" {
		u.stderr += text
	} else {
		u.Outputs.Stream(name, fmt.Sprintf("%q", text))
	}
}

func (u *user) Input(_ context.Context, prompt string, _ bool) (string, error) {
	if u.prompts = append(u.prompts, prompt); len(u.prompts) > len(u.answers) {
		return "", errors.New("no answer")
	}
	return u.answers[len(u.prompts)-1], nil
}

func TestStreams(t *testing.T) {
	u := &user{answers: []string{"TP53", "4 5", "last", "\x04"}}
	err := newSession(t).Execute(t.Context(), `gene := notebook.Input("gene? ")
var a, b int
fmt.Scanln(&a, &b)
rest, _ := io.ReadAll(os.Stdin)
fmt.Print(gene, a+b, string(rest))
os.Stdout.Write([]byte("β")[:1])
os.Stdout.Write([]byte("β")[1:])
log.SetFlags(0)
log.Print("logged")
println("built in")
fmt.Fprint(os.Stderr, "direct")`, u)
	if err != nil || u.Text() != `"TP539last\n""β"` || u.stderr != "logged\nbuilt in\ndirect" || u.prompts[0] != "gene? " {
		t.Errorf("got %v, stdout %s, stderr %q, prompts %q", err, u.Text(), u.stderr, u.prompts)
	}
}

func TestCompletionAndInspection(t *testing.T) {
	s := newSession(t)
	s.Run("type Gene struct{ Symbol string; length int }\nfunc (g Gene) Size() int { return g.length }\ngenes := []Gene{{}}")
	for code, want := range map[string]string{
		"strings.ToUp":                        "strings.ToUpper",
		"x := strco":                          "strconv",
		"fmt.Println(gen":                     "genes",
		"genes[0].S":                          ".Size",
		"for _, g := range genes {\n\tg.le":   "g.length",
		"func f(total int) {\n\tif tot":       "total",
		"y = %who\nvar b strings.Builder\nb.": "b.WriteString",
	} {
		if got, _ := s.Complete(code, len(code)); !slices.Contains(got, want) {
			t.Errorf("%q completes to %q, want %q among them", code, got, want)
		}
	}
	for code, want := range map[string]string{
		"strings.Repeat(": "func strings.Repeat(string, int) string",
		"genes[0].Size":   "func (g Gene) Size() int { return g.length }",
		"genes":           "var genes []Gene",
		"Gene":            "type Gene struct{ Symbol string; length int }",
		"json":            "package encoding/json",
		"unknown":         "",
	} {
		if got := s.Inspect(code, len(code)); got != want {
			t.Errorf("%q is described as %q, want %q", code, got, want)
		}
	}
	for _, code := range []string{"", ".", ")}]", "func (", "\"open", "x := 1.", "import \"", "type T struct { a"} {
		s.Complete(code, len(code))
		s.Inspect(code, len(code))
	}
	expect(t, s, `len(genes)`, "1")
}

func TestMagicsAloneDoNotStartTheInterpreter(t *testing.T) {
	interpreter := New(Options{})
	session, _ := magic.NewSession(nil, interpreter)
	magictest.Wrap(t, session).Run("// a comment\nn = 3\nname=GSE1\n%who\nn")
	if interpreter.started.Load() != nil {
		t.Error("it started")
	}
}
