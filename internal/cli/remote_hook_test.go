package cli

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/yore/yore/internal/testenv"
)

// A link is the network between a machine and its server.
type link struct {
	url          string
	down, silent atomic.Bool
	failing      atomic.Bool
	reminders    atomic.Int32
	mu           sync.Mutex
	bodies       strings.Builder
}

func newLink(t *testing.T, server string) *link {
	l := &link{}
	target, _ := url.Parse(server)
	proxy := httputil.NewSingleHostReverseProxy(target)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		l.mu.Lock()
		l.bodies.Write(body)
		l.mu.Unlock()
		if r.URL.Path == "/v1/remind" {
			l.reminders.Add(1)
		}
		lost := l.silent.Load() || l.down.Load()
		for l.silent.Load() && r.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		if lost {
			panic(http.ErrAbortHandler)
		} else if l.failing.Load() {
			http.Error(w, "", http.StatusInternalServerError)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { l.silent.Store(false); listener.Close() })
	l.url = listener.URL
	return l
}

// inProject moves m into a repository whose scope is project:shop.
func (m machine) inProject() machine {
	m.file("shop/.git/HEAD", "ref: refs/heads/main\n")
	m.dir = filepath.Dir(m.file("shop/.yore.toml", `project = "shop"`))
	m.try("", "scopes", "allow") // which only a server asks for
	return m
}

func (m machine) hook(name, session string, fields map[string]any) string {
	m.t.Helper()
	fields["hook_event_name"], fields["session_id"], fields["cwd"] = name, session, m.dir
	event, _ := json.Marshal(fields)
	out, status := m.try(string(event), "hook", "opencode")
	if status != 0 {
		m.t.Fatalf("the hook ended with status %d: %s", status, out)
	}
	return out
}

func (m machine) prompt(session, text string) string {
	return m.hook("UserPromptSubmit", session, map[string]any{"prompt": text})
}

func (m machine) say(session, text string) {
	m.t.Helper()
	messages := []map[string]string{{"role": "user", "content": text}, {"role": "assistant", "content": "Noted."}}
	if out := m.hook("Stop", session, map[string]any{"messages": messages}); out != "" {
		m.t.Fatalf("the stop printed %s", out)
	}
}

// await runs a command until it prints some text.
func (m machine) await(text string, args ...string) {
	m.t.Helper()
	for start := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		if out, _ := m.try("", args...); strings.Contains(out, text) {
			return
		} else if time.Since(start) > time.Minute {
			m.t.Fatalf("yore %q never printed %q:\n%s", args, text, out)
		}
	}
}

func TestHooksOutlastTheServer(t *testing.T) {
	t.Parallel()
	direct := newMachine(t, anyToken).serve()
	l := newLink(t, direct)
	m := newMachine(t, "YORE_DB="+l.url, anyToken).inProject()
	const question = "why does the nightly export hang?"
	const secret = "yore_abcdefghijklmnopqrstuvwxyz234567abcdefghijklmnopqrst"

	l.silent.Store(true)
	m.say("a", "The nightly export hangs on a stale lockfile. I ran it with "+secret+" today.")
	if out := m.prompt("b", question); !strings.Contains(out, "no answer in time") {
		t.Errorf("the first prompt printed %q", out)
	}
	out := m.prompt("b", question) + m.hook("SessionStart", "c", map[string]any{})
	if out != "" || l.reminders.Load() != 1 {
		t.Errorf("later hooks printed %q, after %d requests for a reminder", out, l.reminders.Load())
	}

	l.down.Store(true)
	l.silent.Store(false)
	m.say("d", "The ledger runs on Java 21.")
	m.expect(1, `(?s)server .*cannot be reached.*inbox .*: 2`, "doctor")
	m.expect(1, "cannot be reached", "facts")

	l.down.Store(false)
	m.await("no capture waits", "doctor") // the worker alone sees to it
	m.expect(0, `user/shop +2 episodes`, "scopes")
	m.await("stale lockfile", "recall", question)
	m.prompt("g", "is "+secret+" the key of the ledger?")
	if out := m.prompt("e", question); !strings.Contains(out, "stale lockfile") {
		t.Errorf("once the server is back, a prompt gets %q", out)
	}
	if out := m.prompt("e", question) + m.prompt("a", question); out != "" {
		t.Errorf("a session is reminded of what it was shown, or said: %s", out)
	}
	if out := m.hook("SessionStart", "f", map[string]any{}); !strings.Contains(out, "Java 21") {
		t.Errorf("the briefing is %q", out)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if strings.Contains(l.bodies.String(), secret) {
		t.Error("a secret left the machine")
	}
}

func TestCapturesArePrivate(t *testing.T) {
	t.Parallel()
	operator := newMachine(t, "YORE_DB="+testenv.Postgres(t))
	adas, bobs := operator.token("ada", "--write", "project:*"), operator.token("bob", "--write", "project:*")
	db := "YORE_DB=" + operator.serve()
	ada, bob := newMachine(t, db, adas).inProject(), newMachine(t, db, bobs)
	bob.file("config.toml", "share_captures = true")
	bob = bob.inProject()

	ada.say("a", "The ledger runs on Java 21.")
	line, _ := json.Marshal(map[string]any{
		"type": "user", "uuid": "u1", "sessionId": "s", "cwd": ada.dir, "timestamp": "2025-01-01T10:00:00Z",
		"message": map[string]string{"role": "user", "content": "The gateway uses Envoy."},
	})
	ada.expect(0, "Saved 1 episode", "ingest", ada.file("session.jsonl", string(line)+"\n"))
	ada.expect(0, "Saved", "remember", "Priya owns billing.")
	bob.say("b", "Search uses Redis.")
	ada.await("Redis", "facts")
	ada.await("Java 21", "facts")
	ada.expect(0, "Envoy", "facts")

	for _, args := range [][]string{
		{"facts"}, {"recall", "ledger gateway"}, {"export", "--format", "log"},
		{"facts", "--scope", "user/shop"}, {"facts", "--scope", "user:ada/shop"},
	} {
		if out := bob.expect(0, "", args...); strings.Contains(out, "Java") || strings.Contains(out, "Envoy") {
			t.Errorf("yore %q shows another's capture:\n%s", args, out)
		}
	}
	ada.expect(0, "Moved 2 episodes", "scopes", "move", "user/shop", "project:shop")
	bob.expect(0, `(?s)Envoy.*Java 21.*Priya`, "facts")
}

func TestWaitingCapturesKeepTheirOwner(t *testing.T) {
	t.Parallel()
	operator := newMachine(t, "YORE_DB="+testenv.Postgres(t))
	first, bobs := operator.token("ada"), operator.token("bob", "--write", "*")
	outside := newMachine(t, "YORE_DB="+operator.serve(), first)
	outside.file("config.toml", "share_captures = true")
	ada := outside.inProject()

	ada.say("a", "The ledger runs on Java 21.") // she may not write to the project
	outside.say("b", "Search uses Redis.")
	outside.await("Redis", "facts")
	ada.await("may not write to project:shop: name", "doctor", "--json")

	operator.expect(0, "revoked", "token", "revoke", "ada")
	outside.say("c", "The gateway uses Envoy.")
	ada.expect(1, "unknown or revoked", "deliver")
	ada.expect(1, "refused: .*revoked", "doctor", "--json")

	bob := ada.with(bobs) // on her machine
	bob.expect(1, "Delivered 0 episodes, with 2 still waiting", "deliver")
	bob.expect(0, "empty", "facts")

	second := operator.token("ada", "--write", "project:shop")
	renewed := ada.with(second)
	renewed.expect(0, "Delivered", "deliver")
	renewed.expect(0, "Java 21", "facts")
	outside.with(second).expect(0, `(?s)Envoy.*Redis`, "facts")

	ada.with("YORE_TOKEN=").say("d", "The cache uses Valkey.")
	renewed.expect(1, "--adopt", "deliver")
	renewed.expect(0, "Delivered 1 episode", "deliver", "--adopt")
}

func TestToolsAtAServer(t *testing.T) {
	t.Parallel()
	m := newMachine(t, anyToken, "YORE_DB="+newMachine(t, anyToken).serve()).inProject()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: m.command("mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for _, step := range []struct{ tool, args, want string }{
		{"remember", `{"text": "The ledger runs on Java 21.", "pin": "java"}`, "Saved [pin:java] in project:shop"},
		{"recall", `{"query": "ledger"}`, "ledger runs on Java 21 (since"},
		{"expand", `{"id": "[pin:java]"}`, "The ledger runs on Java 21."},
		{"retract", `{"id": "pin:java"}`, "Retracted"},
		{"facts", `{"entity": "ledger"}`, "No such fact"},
		{"restore", `{"id": "pin:java"}`, "Restored"},
		{"history", `{"entity": "ledger"}`, "Java 21"},
	} {
		call := &sdk.CallToolParams{Name: step.tool, Arguments: json.RawMessage(step.args)}
		result, err := session.CallTool(t.Context(), call)
		if text, _ := json.Marshal(result); err != nil || !strings.Contains(string(text), step.want) {
			t.Errorf("%s gives %s, %v; want %q", step.tool, text, err, step.want)
		}
	}
}

func TestPurgeReachesWaitingCaptures(t *testing.T) {
	t.Parallel()
	operator := newMachine(t, "YORE_DB="+testenv.Postgres(t))
	reader := operator.token("ada", "--read", "project:shop")
	l := newLink(t, operator.serve())
	outside := newMachine(t, "YORE_DB="+l.url, reader)
	outside.file("config.toml", "share_captures = true")
	ada := outside.inProject() // where she may not write
	ada.say("a", "Dana Reyes earns more than Priya.")
	ada.say("b", "The ledger runs on Java 21.")
	ada.with("YORE_TOKEN=").say("c", "Search uses Postgres.")
	ada.say("d", "The gateway uses Envoy.")

	ada.expect(2, "Would erase 1 episode", "purge", "--entity", "dana reyes")
	ada.expect(2, "say what to purge", "purge", "--entity", "", "--yes")
	ada.expect(0, "Nothing to erase", "purge", "--entity", "dana reyes", "--scope", "user", "--yes")
	ada.expect(1, "with 4 still waiting", "deliver")
	ada.expect(0, "Erased 1 episode", "purge", "--entity", "dana reyes", "--yes")
	ada.say("a", "Dana Reyes earns more than Priya.") // the session goes on
	ada.expect(0, "Erased 1 episode", "purge", "--entity", "PostgreSQL", "--yes")
	operator.expect(0, "", "assert", "--scope", "project:shop", "till", "uses", "Go")
	operator.expect(0, "", "merge", "--scope", "project:shop", "register", "till")
	ada.say("e", "The register is slow.")
	ada.expect(2, "Would erase 2 episodes", "purge", "--entity", "till")
	ada.expect(0, "Erased 1 episode", "purge", "--entity", "slow", "--yes")
	id := regexp.MustCompile(`(\S+) \(project:shop`).FindStringSubmatch(ada.expect(2, "", "purge", "--entity", "Envoy"))
	ada.expect(0, "Erased 1 episode", "purge", id[1], "--yes")
	ada.expect(1, "with 1 still waiting", "deliver")

	l.down.Store(true)
	ada.expect(1, "cannot be reached.*were erased: 1", "purge", "--scope", "project:shop", "--yes")
	ada.expect(1, "no capture waits", "doctor")
}

func TestAnAdoptedCaptureDoesNotUndoALaterOne(t *testing.T) {
	t.Parallel()
	operator := newMachine(t, "YORE_DB="+testenv.Postgres(t))
	token := operator.token("ada")
	ada := newMachine(t, "YORE_DB="+operator.serve(), token)
	messages := []map[string]string{{"role": "user", "content": "Fix it."}, {"role": "assistant", "content": "Looking."}}
	ada.with("YORE_TOKEN=").hook("Stop", "a", map[string]any{"messages": messages})
	messages = append(messages, map[string]string{"role": "assistant", "content": "A stale lockfile was the cause."})
	ada.hook("Stop", "a", map[string]any{"messages": messages})
	ada.try("", "deliver")
	ada.expect(0, "Delivered 0", "deliver", "--adopt")
	ada.expect(0, "was the cause", "recall", "stale lockfile")
}

func TestAnIgnoredFolderStaysSoAfterMovingUp(t *testing.T) {
	t.Parallel()
	alone := newMachine(t).inProject()
	alone.expect(0, "", "remember", "The name that counts here also counts at the server.")
	alone.expect(0, "", "ignore")
	member := alone.with("YORE_DB="+newMachine(t, anyToken).serve(), anyToken)
	member.say("a", "The ledger runs on Java 21.")
	member.expect(0, "", "resume")
	member.say("b", "The gateway uses Envoy.")
	member.expect(0, "", "ignore", "--undo")
	member.say("c", "Search uses Redis.")
	member.expect(0, "", "deliver")
	member.expect(0, `user/shop +1 episode`, "scopes")
}

func TestTheWorkerOutlastsAServersFault(t *testing.T) {
	t.Parallel()
	l := newLink(t, newMachine(t, anyToken).serve())
	m := newMachine(t, "YORE_DB="+l.url, anyToken)
	l.failing.Store(true)
	m.say("a", "The ledger runs on Java 21.")
	m.await("refused: "+l.url+": 500", "doctor", "--json")
	l.failing.Store(false)
	m.await("Java 21", "facts")
}
