package kernel_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"genebook/kernel/magic/magictest"
	"genebook/kernel/wire"
)

func TestExecuteCountsAndPublishesInOrder(t *testing.T) {
	u := start(t)
	equal(t, contentOf(u.request("kernel_info_request", object{}).Reply)["protocol_version"], "5.5")
	u.run("a = 3")
	result := u.run("print 2\na")
	equal(t, kinds(result), "status execute_input stream display_data status")
	equal(t, result.Text(), "0\n1\n3\n")
	equal(t, contentOf(result.Reply)["execution_count"], 2.0)
}

func TestSilentAndUnstoredCellsAreNotCounted(t *testing.T) {
	u := start(t)
	silent := u.request("execute_request", object{"code": "a = 3\na\nprint 1", "silent": true})
	equal(t, kinds(silent), "status status")
	unstored := u.request("execute_request", object{"code": "a", "store_history": false})
	equal(t, unstored.Text(), "3\n")
	equal(t, contentOf(unstored.Reply)["execution_count"], 0.0)
	equal(t, contentOf(u.request("history_request", object{"hist_access_type": "tail", "n": 5}).Reply)["history"], []any{})
}

func TestUserExpressions(t *testing.T) {
	result := start(t).request("execute_request", object{"code": "a = 3", "user_expressions": object{"good": "a", "bad": "b"}})
	values := contentOf(result.Reply)["user_expressions"].(object)
	equal(t, values["good"], object{"status": "ok", "data": object{"text/plain": "3"}, "metadata": object{}})
	equal(t, values["bad"].(object)["status"], "error")
	equal(t, result.Err(), nil)
}

func TestAnErrorAbortsQueuedCellsButNotLaterOnes(t *testing.T) {
	u := start(t)
	u.run("a = 1")
	failing := u.send("wait for it")
	queued, info := u.send("a = 2"), must(u.Shell.Send("kernel_info_request", object{}))
	u.until(failing, "stream")
	u.control("interrupt_request", object{})
	equal(t, kinds(u.await(failing)), "error status")
	equal(t, contentOf(u.await(queued).Reply)["status"], "aborted")
	equal(t, u.await(info).Err(), nil)
	equal(t, u.run("a").Text(), "1\n")

	mistyped := must(u.Shell.Send("execute_request", object{"code": "%hlep", "stop_on_error": false}))
	next := u.send("a")
	magictest.Contains(t, u.await(mistyped).Err().Error(), "did you mean %help")
	equal(t, u.await(next).Text(), "1\n")
}

func TestCursorsCountCodePoints(t *testing.T) {
	u := start(t)
	u.run("größe = 1")
	code := "# 🧬β\ngrö"
	reply := contentOf(u.request("complete_request", object{"code": code + " ", "cursor_pos": 8}).Reply)
	equal(t, []any{reply["matches"], reply["cursor_start"], reply["cursor_end"]}, []any{[]any{"größe"}, 5.0, 8.0})
	reply = contentOf(u.request("inspect_request", object{"code": code + "ße", "cursor_pos": 6}).Reply)
	equal(t, reply["data"], object{"text/plain": "größe: 1"})
	for _, cursor := range []any{-5, 99, nil} {
		equal(t, u.request("complete_request", object{"code": code, "cursor_pos": cursor}).Err(), nil)
	}
}

func TestHistory(t *testing.T) {
	u := start(t)
	for _, code := range []string{"a = 1", "b = 2", "a = 1"} {
		u.run(code)
	}
	for want, request := range map[string]object{
		"[[1 2 b = 2] [1 3 a = 1]]": {"hist_access_type": "tail", "n": 2},
		"[[1 1 a = 1] [1 2 b = 2]]": {"hist_access_type": "range", "start": 1, "stop": 3},
		"[[1 3 a = 1]]":             {"hist_access_type": "search", "pattern": "a ?*", "unique": true},
		"[[1 2 [b = 2 <nil>]]]":     {"hist_access_type": "search", "pattern": "b*", "output": true},
		"[]":                        {"hist_access_type": "range", "session": -1},
	} {
		equal(t, fmt.Sprint(contentOf(u.request("history_request", request).Reply)["history"]), want)
	}
}

func TestCommsAreRefused(t *testing.T) {
	u := start(t)
	equal(t, contentOf(u.request("comm_info_request", object{}).Reply)["comms"], object{})
	opened := must(u.Shell.Send("comm_open", object{"comm_id": "7", "target_name": "jupyter.widget"}))
	equal(t, contentOf(u.until(opened, "comm_close"))["comm_id"], "7")
}

func TestInputGoesToTheClientThatAsked(t *testing.T) {
	u := start(t)
	connect(t, u.connection)
	request := u.send("ask me")
	equal(t, contentOf(must(u.Stdin.Reply(u.ctx, request))), object{"prompt": "Name? ", "password": false})
	must(u.Stdin.Send("input_reply", object{"value": "Rosalind"}))
	equal(t, u.await(request).Text(), "hello Rosalind")

	request = u.send("ask me")
	must(u.Stdin.Reply(u.ctx, request))
	u.control("interrupt_request", object{})
	magictest.Contains(t, u.await(request).Err().Error(), "Interrupted")
	magictest.Contains(t, u.request("execute_request", object{"code": "ask me", "allow_stdin": false}).Err().Error(), "cannot ask for input")
}

func TestPrintedTextIsMergedAndCapped(t *testing.T) {
	u := start(t)
	result := u.run("print 1000000")
	text := result.Text()
	if len(result.Published) > 1000 || len(text) > 2<<20+200 || !strings.HasPrefix(text, "0\n1\n2\n") {
		t.Errorf("%d messages hold %d bytes", len(result.Published), len(text))
	}
	equal(t, strings.Count(text, "the rest is left out"), 1)
	equal(t, u.run("print 1").Text(), "0\n")

	result = u.run("show 5000 1")
	equal(t, strings.Count(kinds(result), "display_data"), 2001)
	magictest.Contains(t, result.Text(), "at most 2,000 outputs")
}

func TestTwoClientsSeeAllOutput(t *testing.T) {
	first := start(t)
	second := connect(t, first.connection)
	request := first.send("print 1")
	equal(t, len(must(second.Published(second.ctx, request))), len(first.await(request).Published))
}

func TestIPCTakesOverStaleFilesAndRemovesItsOwn(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Jupyter has no ipc on Windows")
	}
	t.Chdir(t.TempDir()) // the path of a socket is short
	connection := wire.Connection{Transport: "ipc", IP: "k", Key: "key", Shell: 1, Control: 2, Stdin: 3, IOPub: 4, Heartbeat: 5}
	leaveSocketFile("k-1")
	t.Run("serve", func(t *testing.T) {
		equal(t, startOn(t, connection).run("print 1").Text(), "0\n")
		equal(t, must(os.Stat("k-1")).Mode().Perm(), os.FileMode(0o600))
	})
	equal(t, len(must(filepath.Glob("k-*"))), 0)
}

func BenchmarkRoundTrip(b *testing.B) {
	u := start(b)
	u.run("a = 1")
	for b.Loop() {
		u.run("a")
	}
}
