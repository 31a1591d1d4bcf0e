package gocell

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// override gives the helpers their bodies, and replaces the library's functions that would end
// the process, start a goroutine unseen, or use the kernel's own streams.
func (e *engine) override() {
	for _, functions := range []map[string]any{e.helpers(), e.overrideSync(), e.overrideTime(), e.overrideStreams(), e.overrideNotebook()} {
		for name, function := range functions {
			e.context.RegisterExternal(name, function)
		}
	}
}

func (e *engine) helpers() map[string]any {
	const prefix = ownPackage + "." + helper
	check := func(results ...any) {
		if err, failed := results[len(results)-1].(error); failed {
			e.threads.fail(errors.New(err.Error()))
		}
	}
	return map[string]any{
		prefix + "show":         e.showResults,
		prefix + "check":        check,
		prefix + "checkAndShow": func(results ...any) { check(results...); e.showResults(results[:len(results)-1]...) },
		prefix + "halted":       func() <-chan struct{} { return e.threads.job().ctx.Done() },
		prefix + "go":           e.goStatement,
		prefix + "reached": func(statements int) {
			if j := e.threads.job(); j.ctx.Err() != nil {
				unwind(j)
			}
			e.latest.Load().completed.Store(int32(statements))
		},
		"os.Exit": e.threads.exit,
	}
}

// start calls f in a new goroutine of the job, and then done, however it ends.
func (e *engine) start(j *job, f, done func()) {
	e.threads.spawn(j, func() error {
		_, err := e.latest.Load().interp.RunFunc(helper+"call", f) // which finds the lines of a panic
		err = asPanic(err)
		if crash, ok := errors.AsType[*panicked](err); ok {
			crash.goroutine = true
		}
		return err
	}, done)
}

// goStatement returns when the new goroutine has evaluated the operands of its call.
func (e *engine) goStatement(statement func(evaluated func())) {
	ready := make(chan struct{})
	evaluated := sync.OnceFunc(func() { close(ready) })
	e.start(e.threads.job(), func() { statement(evaluated) }, evaluated)
	<-ready
}

func (e *engine) overrideSync() map[string]any {
	// To the runtime, unlocking what is not locked is fatal.
	unlock := func(wasFree bool, undo, unlock func()) {
		if wasFree {
			undo()
			panic("sync: unlock of an unlocked mutex")
		}
		unlock()
	}
	return map[string]any{
		"(*sync.Mutex).Unlock":    func(m *sync.Mutex) { unlock(m.TryLock(), m.Unlock, m.Unlock) },
		"(*sync.RWMutex).Unlock":  func(m *sync.RWMutex) { unlock(m.TryRLock(), m.RUnlock, m.Unlock) },
		"(*sync.RWMutex).RUnlock": func(m *sync.RWMutex) { unlock(m.TryLock(), m.Unlock, m.RUnlock) },
		"(*sync.WaitGroup).Go": func(group *sync.WaitGroup, f func()) {
			group.Add(1)
			j := e.threads.job()
			e.start(j, f, func() {
				defer func() {
					if cause := recover(); cause != nil { // f called Done too
						e.threads.halt(j, &panicked{text: fmt.Sprint(cause), goroutine: true})
					}
				}()
				group.Done()
			})
		},
		"context.AfterFunc": func(ctx context.Context, f func()) func() bool { return context.AfterFunc(ctx, e.later(f)) },
	}
}

// later returns a function that starts f as part of the calling goroutine's job.
func (e *engine) later(f func()) func() {
	j := e.threads.job()
	return func() { e.start(j, f, func() {}) }
}

func (e *engine) overrideTime() map[string]any {
	timers := &e.threads.timers
	timer := func(t *time.Timer, after time.Duration) *time.Timer { timers.set(t, after); return t }
	ticker := func(every time.Duration) *time.Ticker {
		t := time.NewTicker(every)
		timers.set(t, untilStopped)
		return t
	}
	deadline := func(parent context.Context, at time.Time, cause error) (context.Context, context.CancelFunc) {
		ctx, cancel := context.WithDeadlineCause(parent, at, cause)
		timers.set(ctx, time.Until(at))
		return ctx, func() { cancel(); timers.stop(ctx) }
	}
	return map[string]any{
		"time.Sleep":           e.sleep,
		"time.After":           func(d time.Duration) <-chan time.Time { return timer(time.NewTimer(d), d).C },
		"time.NewTimer":        func(d time.Duration) *time.Timer { return timer(time.NewTimer(d), d) },
		"time.AfterFunc":       func(d time.Duration, f func()) *time.Timer { return timer(time.AfterFunc(d, e.later(f)), d) },
		"(*time.Timer).Reset":  func(t *time.Timer, d time.Duration) bool { return timer(t, d).Reset(d) },
		"(*time.Timer).Stop":   func(t *time.Timer) bool { timers.stop(t); return t.Stop() },
		"time.NewTicker":       ticker,
		"time.Tick":            func(d time.Duration) <-chan time.Time { return ticker(d).C },
		"(*time.Ticker).Reset": func(t *time.Ticker, d time.Duration) { timers.set(t, untilStopped); t.Reset(d) },
		"(*time.Ticker).Stop":  func(t *time.Ticker) { timers.stop(t); t.Stop() },

		"context.WithDeadlineCause": deadline,
		"context.WithDeadline": func(parent context.Context, at time.Time) (context.Context, context.CancelFunc) {
			return deadline(parent, at, nil)
		},
		"context.WithTimeoutCause": func(parent context.Context, d time.Duration, cause error) (context.Context, context.CancelFunc) {
			return deadline(parent, time.Now().Add(d), cause)
		},
		"context.WithTimeout": func(parent context.Context, d time.Duration) (context.Context, context.CancelFunc) {
			return deadline(parent, time.Now().Add(d), nil)
		},
	}
}

func (e *engine) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-e.threads.job().ctx.Done():
		unwind(e.threads.job())
	}
}
