package gocell

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"
	"time"

	"genebook/kernel/magic"
	"genebook/kernel/magic/magictest"
)

// furnished returns a session with state, and a check that the state is whole.
func furnished(t *testing.T) (s *magictest.Session, checkWhole func()) {
	s = newSession(t)
	s.Run("power = 6\nkept := map[string]int{\"a\": 1}\ntwice := func(n int) int { return 2 * n }")
	return s, func() {
		t.Helper()
		expect(t, s, `twice(power + kept["a"])`, "14")
	}
}

// interrupter interrupts a cell soon after it first prints.
type interrupter struct {
	magictest.Outputs
	interrupt func()
}

func (i *interrupter) Stream(_, _ string) { time.AfterFunc(20*time.Millisecond, i.interrupt) }

func interrupt(t *testing.T, s *magictest.Session, code string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := s.Execute(ctx, code, &interrupter{interrupt: cancel}); !errors.Is(err, magic.ErrInterrupted) {
		t.Errorf("%s\ngave %v, want an interrupt", code, err)
	}
}

// eventuallyNoMoreThan waits for the goroutines that were stopped to end.
func eventuallyNoMoreThan(t *testing.T, goroutines int) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); runtime.NumGoroutine() > goroutines; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("goroutines are left:\n%.5000s", allStacks())
		}
	}
}

func TestEndlessCodeIsInterrupted(t *testing.T) {
	s, checkWhole := furnished(t)
	s.Run("func spin() { for {} }\nfunc fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }")
	goroutines := runtime.NumGoroutine()
	for _, code := range []string{
		`for {}`,
		`for power = 0; ; power++ {}`,
		`spin()`,
		`fib(100)`,
		"again:\ngoto again",
		`for { func() { defer func() { recover() }(); spin() }() }`,
		`sort.Slice([]int{2, 1}, func(i, j int) bool { spin(); return true })`,
		`next, _ := iter.Pull(func(func(int) bool) { spin() }); next()`,
		`go spin(); go func() { for { time.Sleep(time.Hour) } }(); select {}`,
		`for range time.Tick(time.Hour) {}`,
	} {
		interrupt(t, s, "fmt.Println()\n"+code)
		eventuallyNoMoreThan(t, goroutines)
		checkWhole()
	}
}

func TestFailuresLeaveTheWorkspaceWhole(t *testing.T) {
	s, checkWhole := furnished(t)
	for _, c := range [][2]string{
		{`panic("plain")`, "panic: plain"},
		{`var p *struct{ a int }; p.a = 1`, "nil pointer dereference"},
		{"go func() {\n\tpanic(\"aside\")\n}()\ntime.Sleep(time.Hour)", "line 3: panic in a goroutine: aside"},
		{"var wg sync.WaitGroup\nwg.Go(func() { _ = []int{}[len(kept)] })\nwg.Wait()", "line 3: panic in a goroutine: runtime error: index out of range"},
		{`time.AfterFunc(0, func() { panic("late") }); time.Sleep(time.Hour)`, "panic in a goroutine: late"},
		{"func down(n int) int { return down(n+1) + 1 }\ndown(0)", "line 3: stack overflow"},
		{"func tidy() { defer fmt.Sprint(); tidy() }\ngo tidy()\ntime.Sleep(time.Hour)", "stack overflow"},
		{"type loop int\nfunc (l loop) String() string { return fmt.Sprint(l) }\nfmt.Println(loop(1))", "stack overflow"},
		{"func deep(n int) { defer fmt.Sprint(); if n == 0 { panic(\"bottom\") }; deep(n - 1) }\ndeep(200)", "panic: bottom"},
		{`var group sync.WaitGroup; group.Go(group.Done); time.Sleep(time.Hour)`, "negative WaitGroup counter"},
		{`os.Exit(3)`, "os.Exit(3)"},
		{`func() { defer func() { recover() }(); os.Exit(0) }(); kept["a"] = 0`, "os.Exit(0)"},
		{`go log.Fatal("gone"); time.Sleep(time.Hour)`, "os.Exit(1)"},
		{`var mu sync.Mutex; mu.Unlock()`, "unlock of an unlocked mutex"},
		{`var rw sync.RWMutex; rw.RUnlock()`, "unlock of an unlocked mutex"},
		{"c := make(chan int)\nc <- 1", "line 3: deadlock"},
		{`select {}`, "deadlock"},
		{`go func() { <-c }(); for range c {}`, "deadlock"},
		{`wg.Add(1); wg.Wait()`, "deadlock"},
		{`mu.Lock(); mu.Lock()`, "deadlock"},
	} {
		s.Fail("power++\n"+c[0], c[1])
		checkWhole()
	}
	// No goroutine of the deadlocked cells is left to take the value.
	expect(t, s, `go func() { c <- 7 }(); <-c`, "7")
	s.Run(`runtime.Goexit()`)
	checkWhole()
}

func TestGoroutinesOutliveTheirCell(t *testing.T) {
	s, checkWhole := furnished(t)
	s.Run(`var mu sync.Mutex
stop := make(chan bool)
go func() {
	for {
		select {
		case <-stop:
			panic("stopped")
		default:
			func() { mu.Lock(); defer mu.Unlock() }()
		}
	}
}()`)
	s.Run(`json.Valid(nil); regexp.QuoteMeta(""); csv.NewReader(nil); gzip.NewWriter(nil)`)
	s.Fail(`stop <- true; time.Sleep(time.Hour)`, "panic in a goroutine: stopped, in code that an earlier cell started")
	checkWhole()
}

func TestWaitingIsNoDeadlock(t *testing.T) {
	s := newSession(t)
	s.Run("c := make(chan int)\ngo func() { time.Sleep(400 * time.Millisecond); c <- 1 }()")
	expect(t, s, `<-c`, "1")
	expect(t, s, `time.AfterFunc(400*time.Millisecond, func() { c <- 2 }); <-c`, "2")
}

func TestAThousandRedefinitionsStaySmall(t *testing.T) {
	s, checkWhole := furnished(t)
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	for _, c := range []struct {
		what, code string
		most       int
	}{
		{"a function and variables", "func f() int { return %d }\nv, big := f(), make([]byte, 1<<18)\nv", 4 << 20},
		// The runtime never frees a type, nor what its methods refer to.
		{"a type with methods", `type T struct{ a [%d]byte }
func (t T) String() string { return strconv.Itoa(len(t.a)) }
func (t *T) Clear() { *t = T{} }
v, big := T{}, make([]byte, 1<<18)
v`, 120 << 20},
	} {
		s.Run(fmt.Sprintf(c.code, 0))
		before := heap()
		for i := range 1000 {
			expect(t, s, fmt.Sprintf(c.code, i), fmt.Sprint(i))
		}
		grown := heap() - before
		if t.Logf("redefining %s: the heap grew by %d kB", c.what, grown>>10); grown > c.most {
			t.Error("that is too much")
		}
	}
	checkWhole()
}

func TestRunningOutOfMethodSlotsIsRefused(t *testing.T) {
	s, checkWhole := furnished(t)
	code := []byte("type T int\nt := T(0)\n")
	for i := range 4500 {
		code = fmt.Appendf(code, "func (T) M%d() {}\n", i)
	}
	s.Fail(string(code), "no room for more methods")
	checkWhole()
}

func BenchmarkLoopOfAMillion(b *testing.B) {
	s := newSession(b)
	s.Run("func sum() (s float64) {\n\tfor i := range 1_000_000 {\n\t\ts += math.Sqrt(float64(i))\n\t}\n\treturn s\n}")
	for b.Loop() {
		s.Run(`sum()`)
	}
}

func BenchmarkSmallCell(b *testing.B) {
	s := newSession(b)
	for b.Loop() {
		s.Run(`n := 1; fmt.Println(n)`)
	}
}
