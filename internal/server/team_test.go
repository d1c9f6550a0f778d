package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/testenv"
)

const operatorToken = "the operator's secret"

// A team is a server on a database, with a client that is its operator.
type team struct {
	*client
	database string
	memory   *memory.Memory
	logs     *logs
}

type logs struct {
	sync.Mutex
	bytes.Buffer
}

func (l *logs) Write(line []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.Buffer.Write(line)
}

func (l *logs) text() string {
	l.Lock()
	defer l.Unlock()
	return l.String()
}

func startTeam(t *testing.T) team {
	return join(t, testenv.Postgres(t), ops.Options{Extractor: ops.Rules}, Options{Token: operatorToken})
}

func join(t *testing.T, database string, chosen ops.Options, opts Options) team {
	chosen.Stateless, chosen.Embedder, chosen.Author = true, ops.NoModel, "root"
	m := team{database: database, memory: memory.Open(database, chosen), logs: &logs{}}
	t.Cleanup(func() { m.must(m.memory.Close()) })
	opts.Monitor = NewMonitor(m.logs, nil)
	m.client = start(t, m.memory, opts).with(opts.Token)
	return m
}

func (c client) with(token string) *client {
	c.token = token
	return &c
}

func (m team) issue(grant graph.Grant) *client {
	m.Helper()
	_, secret, err := storeOf(m.memory).IssueToken(m.Context(), grant)
	m.must(err)
	return m.with(secret)
}

func (m team) person(name string, write ...string) *client {
	return m.issue(graph.Grant{Holder: name, Write: write})
}

// cutOff ends the server's connections, and lets it make new ones or not.
func (m team) cutOff(mayReturn bool) {
	server, name := filepath.Split(m.database)
	testenv.SQL(m.T, server+"postgres", fmt.Sprintf("alter database %s allow_connections %t", name, mayReturn))
	testenv.SQL(m.T, server+"postgres",
		"select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '"+name+"'")
}

func toolCall(name string, args any) string {
	params := object{"name": name, "arguments": args}
	return encode(object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
}

func encode(value any) string {
	data, _ := json.Marshal(value) // of maps, strings and numbers
	return string(data)
}

func (c *client) tool(name string, args object) string {
	c.Helper()
	_, text := c.send("/mcp", toolCall(name, args))
	return fmt.Sprint(at(c.parse(text), "result", "content", 0, "text"))
}

func (c *client) await(what string, done func() bool) {
	c.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatal("gave up waiting for", what)
		}
	}
}

func (c *client) awaitStatus(status int, target string) {
	c.Helper()
	c.await(fmt.Sprint(status, " from ", target), func() bool {
		resp, _ := c.send(target, "")
		return resp.StatusCode == status
	})
}

func TestTheFirstTokenClosesTheDoor(t *testing.T) {
	t.Parallel()
	m := join(t, testenv.Postgres(t), ops.Options{Extractor: ops.None}, Options{})
	m.expect(true, "/v1/whoami", "", "operator")
	ana := m.person("ana", "project:*")
	m.call(401, "/v1/whoami", "")
	ana.expect("ana", "/v1/whoami", "", "token", "holder")
	ana.expect("project:*", "/v1/whoami", "", "token", "write", 0)
	ana.call(403, "/metrics", "")
	m.issue(graph.Grant{Holder: "agent:ci"}).expect("agent:ci", "/v1/whoami", "", "scopes", 0)

	_, err := storeOf(m.memory).RevokeTokens(t.Context(), "ana")
	m.must(err)
	ana.call(401, "/v1/whoami", "")
	ana.call(401, "/mcp", toolCall("recall", object{"query": "a"}))
	m.call(401, "/v1/whoami", "")
}

func TestATokenMayComeThroughAProxy(t *testing.T) {
	t.Parallel()
	m := startTeam(t)
	handler, ana := newServer(m.memory, Options{}, false).handler(), m.person("ana")
	for token, status := range map[string]int{ana.token: 200, "": 401, "wrong": 401} {
		body := strings.NewReader(toolCall("recall", object{"query": "a"}))
		req, got := httptest.NewRequest(http.MethodPost, "https://memory.example/mcp", body), httptest.NewRecorder()
		req.Header = http.Header{
			"Authorization": {"Bearer " + token}, "Origin": {"https://memory.example"},
			"Content-Type": {jsonType}, "Accept": {"application/json, text/event-stream"},
		}
		if handler.ServeHTTP(got, req); got.Code != status {
			t.Errorf("the token %.8q got %d: %s", token, got.Code, got.Body)
		}
	}
}

func TestAReaderChangesNothing(t *testing.T) {
	t.Parallel()
	m := startTeam(t)
	ana := m.person("ana", "org")
	reader := m.issue(graph.Grant{Holder: "bo", Read: []string{"org"}, ReadOnly: true})
	ana.call(200, "/v1/episodes", strings.ReplaceAll(sample, `{"id"`, `{"scope": "org", "id"`))
	id := at(reader.call(200, "/v1/facts?entity=Priya", ""), "facts", 0, "id").(string)
	item := at(reader.call(200, "/v1/review", ""), "items", 0, "id").(string)
	_, before := m.send("/v1/export?format=log&scope=org&scope=user:bo", "")
	for _, request := range [][2]string{
		{"episodes", `{"text": "Mine."}`},
		{"episodes", `{"text": "Ours.", "scope": "org"}`},
		{"retract", `{"id": "` + id + `"}`},
		{"correct", `{"id": "` + id + `", "value": "search"}`},
		{"merge", `{"alias": "payments", "into": "billing"}`},
		{"ingest", `{"episodes": [{"id": "x", "scope": "org", "at": "2025-01-01T00:00:00Z", "text": "Ours."}]}`},
		{"predicates/declare", `{"predicate": "stocks", "single": true, "scopes": ["org"]}`},
		{"predicates/fold", `{"predicate": "leans_on", "into": "depends_on", "scopes": ["org"]}`},
		{"scopes/move", `{"from": "org", "to": "user"}`},
		{"review/accept", `{"id": "` + item + `"}`},
		{"review/dismiss", `{"id": "` + item + `"}`},
		{"purge", `{"episodes": ["one"], "yes": true}`},
		{"purge", `{"all": true, "scopes": ["org"], "yes": true}`},
	} {
		reader.call(403, "/v1/"+request[0], request[1])
	}
	if reply := reader.tool("retract", object{"id": id}); !strings.Contains(reply, "may not write") {
		t.Errorf("the tool answered %q", reply)
	}
	if _, after := m.send("/v1/export?format=log&scope=org&scope=user:bo", ""); after != before {
		t.Errorf("the log went from\n%sto\n%s", before, after)
	}
}

func TestWritesAreAttributed(t *testing.T) {
	t.Parallel()
	m := startTeam(t)
	ana, bo := m.person("ana", "org"), m.person("bo", "org")
	ana.call(200, "/v1/episodes", `[{"scope": "org", "text": "Priya owns billing."},
		{"scope": "org", "id": "slip", "text": "Hm."}]`)
	id := at(bo.call(200, "/v1/facts", ""), "facts", 0, "id").(string)
	bo.expect("ana", "/v1/why?id="+id, "", "evidence", 0, "author")
	bo.tool("retract", object{"id": id})
	bo.call(200, "/v1/purge", `{"episodes": ["slip"], "yes": true}`)
	ana.expect("ana", "/v1/audit?type=episode", "", "acts", 0, "author")
	ana.expect("retract", "/v1/audit?author=bo", "", "acts", 0, "type")
	ana.expect("purge", "/v1/audit?author=bo&scope=org", "", "acts", 1, "type")
}

// commandExtractor runs a shell script for each episode.
func commandExtractor(script string) ops.Options {
	return ops.Options{Extractor: ops.Command, ModelCommand: []string{"sh", "-c", script}}
}

func TestTwoServersReadEachEpisodeOnce(t *testing.T) {
	t.Parallel()
	const episodes = 24
	database, tally := testenv.Postgres(t), filepath.Join(t.TempDir(), "tally")
	counting := commandExtractor(`cat >/dev/null; echo >>'` + tally + `'; sleep 0.1; echo '{"facts": []}'`)
	servers := []team{join(t, database, counting, Options{}), join(t, database, counting, Options{})}
	token := servers[0].person("ana").token
	for i := range episodes {
		servers[i%2].with(token).call(200, "/v1/episodes", fmt.Sprintf(`{"text": "Priya owns service %d."}`, i))
	}
	ana := servers[0].with(token)
	ana.await("the reading", func() bool { return at(ana.call(200, "/v1/stats", ""), "pending") == 0.0 })
	for _, server := range servers {
		server.must(server.stop())
	}
	calls, err := os.ReadFile(tally)
	if ana.must(err); len(calls) != episodes {
		t.Errorf("%d episodes were read %d times", episodes, len(calls))
	}
}

func TestAServerOutlivesItsConnections(t *testing.T) {
	t.Parallel()
	m := startTeam(t)
	ana := m.person("ana")
	ana.call(200, "/v1/episodes", `{"text": "Priya owns billing."}`)
	m.cutOff(true)
	ana.expect("Priya", "/v1/facts", "", "facts", 0, "subject")

	unsure := join(t, m.database, ops.Options{Extractor: ops.None}, Options{}) // it has yet to learn of any token
	m.cutOff(false)
	m.awaitStatus(503, "/readyz")
	m.call(200, "/healthz", "")
	for _, c := range []*client{ana, unsure.client} {
		resp, text := c.send("/v1/facts", "")
		if resp.StatusCode < 500 || strings.Contains(text, "test_") || strings.Contains(text, "SQL") {
			t.Errorf("with no database: %d %s", resp.StatusCode, text)
		}
	}
	m.cutOff(true)
	m.awaitStatus(200, "/readyz")
	ana.expect(1.0, "/v1/episodes", `{"text": "Bo owns search."}`, "episodes")
	unsure.call(401, "/v1/facts", "")
}

func TestWithNoDatabaseNobodyIsAdmitted(t *testing.T) {
	t.Parallel()
	deaf, err := Listen(t.Context(), "127.0.0.1:0", false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = deaf.Close() })
	go func() {
		for conn, err := deaf.Accept(); err == nil; conn, err = deaf.Accept() {
			_ = conn.Close()
		}
	}()
	m := join(t, "postgres://yore@"+deaf.Addr().String()+"/yore", ops.Options{}, Options{})
	for _, token := range []string{"", "any"} {
		failure := at(m.with(token).call(503, "/v1/whoami", ""), "error")
		if at(failure, "code") != unreachable || strings.Contains(fmt.Sprint(failure), "127.0.0.1") {
			t.Errorf("the token %q got %v", token, failure)
		}
	}
}

func TestOnlyTheOperatorSeesTheCauseOfAFault(t *testing.T) {
	t.Parallel()
	m := startTeam(t)
	ana := m.person("ana")
	ana.call(200, "/v1/episodes", `{"text": "Priya owns billing."}`)
	testenv.SQL(t, m.database, "alter table yore.scopes rename detail to gone")
	for _, c := range []*client{ana, m.client} {
		for _, answer := range []any{c.call(500, "/v1/facts", ""), c.tool("facts", object{"entity": "Priya"})} {
			if strings.Contains(fmt.Sprint(answer), "SQLSTATE") != (c == m.client) {
				t.Errorf("the token %.8q got %v", c.token, answer)
			}
		}
	}
	if reply := ana.tool("facts", object{"entity": " "}); !strings.Contains(reply, "entity is empty") {
		t.Errorf("a mistake of her own was answered with %q", reply)
	}
	m.await("the code in the log", func() bool { return strings.Contains(m.logs.text(), `"sqlstate":"42703"`) })
}

func TestLogsAndMetricsHoldNothingRemembered(t *testing.T) {
	t.Parallel()
	m := join(t, testenv.Postgres(t), commandExtractor("cat >&2; exit 1"), Options{Token: operatorToken})
	ana := m.person("ana", "project:*")
	ana.call(200, "/v1/episodes", `{"id": "zqx", "scope": "project:zqx", "text": "Zqx owns zqx."}`)
	ana.call(404, "/v1/why?id=zqx", "")
	ana.call(400, "/v1/facts?as_of=zqx", "")
	ana.call(404, "/zqx", "")
	ana.call(403, "/v1/episodes", `{"scope": "agent:zqx", "text": "zqx"}`)
	ana.tool("expand", object{"id": "zqx"})
	m.with("zqx").call(401, "/v1/facts", "")
	m.await("the model's failure", func() bool { return strings.Contains(m.logs.text(), "background fault") })
	_, metrics := m.send("/metrics", "")
	m.must(m.stop())

	log := m.logs.text()
	if all := strings.ToLower(log + metrics); strings.Contains(all, "zqx") || strings.Contains(all, ana.token) ||
		strings.Contains(metrics, `"ana"`) || strings.Contains(metrics, "\nyore_background_faults_total 0") {
		t.Errorf("the log and the metrics are\n%s", all)
	}
	var seen []string
	for line := range strings.Lines(log) {
		entry := m.parse(line)
		seen = append(seen, fmt.Sprintln(at(entry, "route"), at(entry, "status"), at(entry, "holder"), at(entry, "code")))
	}
	for _, want := range []string{
		"/v1/episodes 200 ana <nil>", "/v1/why 404 ana not_found", "/mcp 200 ana not_found",
		"/v1/facts 401 <nil> unauthorized",
	} {
		if !slices.Contains(seen, want+"\n") {
			t.Errorf("the log lacks %q:\n%s", want, log)
		}
	}
}

func TestEachTokenHasItsOwnRate(t *testing.T) {
	t.Parallel()
	m := join(t, testenv.Postgres(t), ops.Options{Extractor: ops.None}, Options{Token: operatorToken, Rate: 0.001})
	ana, bo := m.person("ana"), m.person("bo")
	ana.call(200, "/v1/whoami", "")
	resp, text := ana.send("/v1/whoami", "")
	if resp.StatusCode != 429 || len(resp.Header.Get("Retry-After")) < 3 || !strings.Contains(text, "rate_limited") {
		t.Errorf("a request too many got %d, %v: %s", resp.StatusCode, resp.Header, text)
	}
	bo.call(200, "/v1/whoami", "")
	m.with("wrong").awaitStatus(429, "/v1/whoami")
	m.call(200, "/v1/whoami", "")
}

func storeOf(m *memory.Memory) *local.Store {
	store, _ := m.Store("tokens") // it is a database
	return store
}
