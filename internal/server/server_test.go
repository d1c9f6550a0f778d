package server

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/mcp"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

// sample is made up. It holds a change and two doubtful claims.
const sample = `[
{"id": "one", "at": "2024-02-01", "text": "The billing service runs on Java 8. Priya owns billing."},
{"id": "two", "at": "2025-03-10", "text": "Yesterday we upgraded billing to Java 21."},
{"id": "three", "at": "2025-04-01", "facts": [
	{"subject": "payments", "predicate": "uses", "object": "Kafka"},
	{"subject": "Ana", "predicate": "likes", "object": "Go", "doubtful": true},
	{"subject": "Bo", "predicate": "likes", "object": "Zig", "doubtful": true}]}]`

// A client calls a running server, and checks each answer against the server's own description.
type client struct {
	*testing.T
	url    string
	token  string
	doc    any
	called map[string]bool
	stop   func() error
}

func openMemory(t *testing.T, extractor ops.Extractor) *memory.Memory {
	return memory.Open(filepath.Join(t.TempDir(), "yore.db"), ops.Options{Extractor: extractor, Embedder: ops.NoModel})
}

func start(t *testing.T, memory *memory.Memory, opts Options) *client {
	listener, err := Listen(t.Context(), "127.0.0.1:0", false)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- Serve(ctx, listener, memory, opts); close(done) }()
	c := &client{T: t, url: "http://" + listener.Addr().String(), called: map[string]bool{}}
	c.stop = func() error { cancel(); return <-done }
	t.Cleanup(func() {
		if err := c.stop(); err != nil {
			t.Error(err)
		}
	})
	_, text := c.send("/openapi.json", "")
	c.doc = c.parse(text)
	return c
}

func startSample(t *testing.T) *client {
	c := start(t, openMemory(t, ops.Rules), Options{})
	c.call(200, "/v1/episodes", sample)
	return c
}

// send posts body, or gets if there is none.
func (c *client) send(target, body string) (*http.Response, string) {
	c.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(c.Context(), method, c.url+target, strings.NewReader(body))
	c.must(err)
	req.Header.Set("Accept", "application/json, text/event-stream") // as MCP demands
	req.Header.Set("Content-Type", jsonType)
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	resp, err := http.DefaultClient.Do(req)
	c.must(err)
	text, err := io.ReadAll(resp.Body)
	c.must(err)
	c.must(resp.Body.Close())
	return resp, string(text)
}

func (c *client) call(status int, target, body string) any {
	c.Helper()
	resp, text := c.send(target, body)
	if resp.StatusCode != status {
		c.Fatalf("%s %.80s: status %d, want %d: %s", target, body, resp.StatusCode, status, text)
	}
	answer, path := c.parse(text), resp.Request.URL.Path
	if status != http.StatusOK {
		c.validate(target, ref("Error"), answer)
		return answer
	}
	c.called[path] = true
	op := at(c.doc, "paths", path, strings.ToLower(resp.Request.Method))
	c.validate(target, at(op, "responses", "200", "content", jsonType, "schema"), answer)
	if body != "" {
		c.validate(body, at(op, "requestBody", "content", jsonType, "schema"), c.parse(body))
	}
	return answer
}

func (c *client) validate(what string, schema, value any) {
	c.Helper()
	data, err := json.Marshal(object{"$defs": at(c.doc, "components", "schemas"), "allOf": []any{schema}})
	c.must(err)
	var whole jsonschema.Schema
	c.must(json.Unmarshal([]byte(strings.ReplaceAll(string(data), "#/components/schemas/", "#/$defs/")), &whole))
	resolved, err := whole.Resolve(nil)
	c.must(err)
	if err := resolved.Validate(value); err != nil {
		c.Errorf("%s departs from the description: %v", what, err)
	}
}

func (c *client) parse(text string) (value any) {
	c.Helper()
	c.must(json.Unmarshal([]byte(text), &value))
	return value
}

func (c *client) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// expect checks the value at path in the answer to a call.
func (c *client) expect(want any, target, body string, path ...any) {
	c.Helper()
	if answer := c.call(200, target, body); at(answer, path...) != want {
		c.Errorf("%s %s: %v is not %v in %v", target, body, path, want, answer)
	}
}

// at follows keys and indexes into JSON, and returns nil where there is nothing.
func at(value any, path ...any) any {
	for _, step := range path {
		if key, ok := step.(string); ok {
			fields, _ := value.(object)
			value = fields[key]
		} else if items, _ := value.([]any); step.(int) < len(items) {
			value = items[step.(int)]
		} else {
			return nil
		}
	}
	return value
}

func TestEveryRouteKeepsToItsDescription(t *testing.T) {
	c := startSample(t)
	const runsOn = "/v1/facts?entity=billing&predicate=runs_on"
	id := at(c.call(200, runsOn, ""), "facts", 0, "id").(string)
	c.expect("ok", "/healthz", "", "status")
	c.expect("ok", "/readyz", "", "status")
	c.called["/metrics"] = true // which is no JSON, and has a test of its own
	c.expect("3.1.0", "/openapi.json", "", "openapi")
	c.expect("Java 8", runsOn+"&as_of=2024", "", "facts", 0, "object")
	c.expect(nil, runsOn+"&known_at=2020", "", "facts", 0)
	c.expect(nil, runsOn+"&scope=org&scope=agent:x", "", "facts", 0)
	c.expect("deprecated", "/v1/history?entity=billing&predicate=runs_on", "", "facts", 0, "status")
	c.expect("Java 21", "/v1/neighbors?entity=Priya&depth=2", "", "facts", 1, "object")
	c.call(200, "/v1/mentioned-with?entity=Priya", "")
	c.expect("Java 8", "/v1/path?from=Priya&to=Java+8&all", "", "facts", 1, "object")
	c.expect("Java 8", "/v1/diff?from=2024&to=2025", "", "retired", 0, "object")
	c.expect("two", "/v1/why?id="+id, "", "evidence", 0, "episode")
	c.expect("one", "/v1/show?id=one&context=0", "", "episode")
	c.expect("Java 8", "/v1/about?entity=billing", "", "changed", 0, "object")
	c.expect("user", "/v1/context?budget=500", "", "items", 0, "scope")
	c.expect(true, "/v1/graph?around=billing&limit=1", "", "partial")
	c.expect("two", "/v1/log?since=2025", "", "entries", 0, "id")
	c.expect("Java 21", "/v1/session?id=two&whole", "", "facts", 0, "object")
	c.expect("Java 8", "/v1/latest?ended", "", "facts", 0, "object")
	c.expect(true, "/v1/names?like=billing", "", "names", 0, "exact")
	c.expect("2024-02-01T00:00:00Z", "/v1/date?text=2024-02", "", "first")
	c.expect(nil, "/v1/told", "", "injections", 0)
	c.expect(0.0, "/v1/verdicts", "", "total")
	c.expect(true, "/v1/whoami", "", "operator")
	c.expect(true, "/v1/audit?limit=1&after=1", "", "more")
	c.expect(3.0, "/v1/stats", "", "episodes")
	c.expect("user", "/v1/scopes", "", "scopes", 0, "scope")
	c.expect("user", "/v1/recall", `{"query": "billing", "explain": true}`, "results", 0, "scope")
	c.expect(nil, "/v1/recall", `{"query": "billing", "as_of": "2020"}`, "results", 0)
	c.expect("Kafka", "/v1/export?around=payments", "", "facts", 0, "object")

	c.expect("Java 8", "/v1/retract", `{"id": "`+id+`"}`, "added", 0, "object")
	c.expect("Java 21", "/v1/restore", `{"id": "`+id+`", "scopes": ["user"]}`, "added", 0, "object")
	c.expect("Java 17", "/v1/correct", `{"id": "`+id+`", "value": "Java 17"}`, "added", 0, "object")
	const uses = "/v1/facts?entity=billing&predicate=uses"
	c.call(200, "/v1/merge", `{"alias": "payments", "into": "billing", "dry_run": true}`)
	c.expect(nil, uses, "", "facts", 0)
	c.call(200, "/v1/merge", `{"alias": "payments", "into": "billing"}`)
	c.expect("Kafka", uses, "", "facts", 0, "object")
	c.call(200, "/v1/split", `{"alias": "payments"}`)
	c.expect(nil, uses, "", "facts", 0)
	for _, verb := range []string{"accept", "dismiss"} {
		item := at(c.call(200, "/v1/review?limit=1", ""), "items", 0, "id").(string)
		c.expect(item, "/v1/review/"+verb, `{"id": "`+item+`"}`, "item", "id")
	}
	change := at(c.call(200, "/v1/changes", ""), "changes", 0, "id").(string)
	c.expect("user", "/v1/undo", `{"id": "`+change+`"}`, "scope")
	c.expect("two", "/v1/session/retract", `{"id": "two"}`, "episode")
	kafka := at(c.call(200, "/v1/facts?entity=Kafka", ""), "facts", 0, "id").(string)
	c.call(200, "/v1/episodes", `{"text": "No queue any more.", "replaces": "`+kafka+`"}`)
	verdict := at(c.call(200, "/v1/why?id="+kafka, ""), "verdicts", 0, "id").(string)
	c.expect("user", "/v1/verdicts/confirm", `{"id": "`+verdict+`"}`, "scope")
	c.expect(false, "/v1/purge", `{"episodes": ["one"]}`, "erased")
	c.expect("one", "/v1/show?id=one&full", "", "episode")
	c.expect(true, "/v1/purge", `{"episodes": ["one"], "yes": true}`, "erased")
	c.call(404, "/v1/show?id=one", "")

	c.expect(1.0, "/v1/ingest", `{"episodes": [{"id": "tabs", "scope": "org", "text": "Indent with tabs.",
		"at": "2024-01-01T00:00:00Z", "dating": "file", "pinned": true, "remind": {"cue": "indent"}}]}`, "episodes")
	c.expect("file", "/v1/episode?id=tabs", "", "dating")
	c.expect("tabs", "/v1/notes?scope=org", "", "notes", 0, "id")
	c.expect("tabs", "/v1/note-parts", `{"scopes": ["org"], "ids": ["tabs"]}`, "notes", 0, 0, "episode", "id")
	c.expect("tabs", "/v1/pins", "", "pins", 0, "name")
	c.expect("org", "/v1/remind", `{"prompt": "indent this"}`, "items", 0, "scope")
	c.expect(nil, "/v1/rejected?episode=tabs", "", "rejected", 0)
	c.expect("org", "/v1/scopes/names", "", "scopes", 0)
	c.expect("user", "/v1/scopes/knowing?name=billing", "", "scope")
	c.expect(1.0, "/v1/scopes/move", `{"from": "org", "to": "agent:x"}`, "episodes")
	c.expect("user", "/v1/predicates/fold", `{"predicate": "leans_on", "into": "depends_on"}`, "scope")
	c.expect("user", "/v1/predicates/declare", `{"predicate": "aaa", "single": true}`, "scope")
	c.expect(true, "/v1/predicates?limit=1", "", "predicates", 0, "declared")

	for path := range at(c.doc, "paths").(object) {
		if !c.called[path] {
			t.Errorf("%s was not tried", path)
		}
	}
}

func TestAnEmptyStoreKeepsToTheDescription(t *testing.T) {
	c := start(t, openMemory(t, ops.Rules), Options{})
	for _, target := range strings.Fields(`facts history?entity=a neighbors?entity=a path?from=a&to=b diff?from=2020
		about?entity=a mentioned-with?entity=a context graph stats scopes review export`) {
		c.call(200, "/v1/"+target, "")
	}
	c.expect(0.0, "/v1/episodes", "[]", "episodes")
	c.expect(false, "/v1/purge", `{"entity": "a", "yes": true}`, "erased")
}

func TestBadRequestsChangeNothing(t *testing.T) {
	c := startSample(t)
	_, before := c.send("/v1/export?format=log", "")
	for _, test := range []struct {
		status             int
		target, body, says string
	}{
		{400, "/v1/episodes", `{"text": "a", "scopes": ["agent:a"]}`, `give "scope"`},
		{400, "/v1/recall", `{"query": "a", "scopes": []}`, "scopes is empty"},
		{400, "/v1/recall", `{nope`, "not JSON"},
		{400, "/v1/recall", `{"query": "a"} {}`, "not JSON"},
		{400, "/v1/recall", strings.Repeat("[", 20_000), "not JSON"},
		{400, "/v1/recall", `[]`, "the body cannot be a JSON array"},
		{400, "/v1/recall", `null`, "query is required"},
		{400, "/v1/recall", `{"query": "a", "as_of": 5}`, "as_of cannot be a JSON number"},
		{400, "/v1/recall", `{"query": "a", "asof": "2020"}`, `"as_of"`},
		{400, "/v1/recall", `{"query": "a", "limit": -1}`, "limit"},
		{400, "/v1/episodes", `[{"text": "Fine."}, {}]`, "episode 2"},
		{400, "/v1/episodes?scope=org", `{"text": "Fine."}`, "in the body"},
		{400, "/v1/facts?as_of=soonish", "", "soonish"},
		{400, "/v1/facts?entty=a", "", `"entity"`},
		{400, "/v1/facts?limit=x", "", "one integer"},
		{400, "/v1/facts?limit=10001", "", "10000"},
		{400, "/v1/facts?cursor=x", "", "cursor"},
		{400, "/v1/facts?entity=a&entity=b", "", "one string"},
		{400, "/v1/neighbors?entity=a&depth=-1", "", "depth"},
		{400, "/v1/why", "", "id is required"},
		{400, "/v1/export?format=doc", "", "graphml"},
		{400, "/v1/merge", `{"alias": "a", "into": "b", "scopes": ["user", "org"]}`, "one scope"},
		{400, "/v1/purge", `{"yes": true, "entity": "", "scopes": ["user"]}`, ""},
		{400, "/v1/purge", `{"yes": true, "all": true}`, "scopes"},
		{404, "/v1/retract", `{"id": "nothing"}`, "nothing"},
		{404, "/v2/facts", "", "/openapi.json"},
		{405, "/v1/purge", "", "POST"},
	} {
		failure := at(c.call(test.status, test.target, test.body), "error")
		if at(failure, "code") != codes[test.status] || !strings.Contains(at(failure, "message").(string), test.says) {
			t.Errorf("%s %.80s: %v does not say %q", test.target, test.body, failure, test.says)
		}
	}
	if _, after := c.send("/v1/export?format=log", ""); after != before {
		t.Errorf("the log went from\n%sto\n%s", before, after)
	}
}

func TestPagesHoldEachFactOnceDespiteWrites(t *testing.T) {
	c := startSample(t)
	for i, want := range at(c.call(200, "/v1/facts?all", ""), "facts").([]any)[1:] {
		next := at(c.call(200, "/v1/facts?all&limit="+strconv.Itoa(2*i+1), ""), "next").(string)
		c.call(200, "/v1/episodes", `{"at": "2001", "facts": [{"subject": "a`+strconv.Itoa(i)+
			`", "predicate": "likes", "object": "tea"}]}`)
		c.expect(at(want, "id"), "/v1/facts?all&limit=1&cursor="+url.QueryEscape(next), "", "facts", 0, "id")
	}
}

func TestPostingLeavesTheModelToTheWorker(t *testing.T) {
	var starts atomic.Int32
	served := openMemory(t, ops.Command) // with no command: reading would fail, and count as failed
	c := start(t, served, Options{Options: mcp.Options{
		Scopes: []graph.Scope{"agent:a"}, StartWorker: func() error { starts.Add(1); return nil },
	}})
	receipt := c.call(200, "/v1/episodes", `{"text": "Priya owns billing."}`)
	if at(receipt, "pending") != 1.0 || at(receipt, "failed") != nil || starts.Load() != 1 {
		t.Errorf("the receipt is %v, after %d starts of the worker", receipt, starts.Load())
	}
	c.expect("agent:a", "/v1/recall", `{"query": "billing"}`, "results", 0, "scope")

	beside := memory.Open(served.File(), ops.Options{Scope: "agent:a", Extractor: ops.Rules, Embedder: ops.NoModel})
	_, err := beside.Extract(t.Context(), local.ExtractOptions{})
	c.must(err)
	c.expect("Priya", "/v1/facts", "", "facts", 0, "subject")
}

func TestMCP(t *testing.T) {
	c := startSample(t)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).
		Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: c.url + "/mcp"}, nil)
	c.must(err)
	call := &sdk.CallToolParams{Name: "recall", Arguments: object{"query": "billing"}}
	result, err := session.CallTool(t.Context(), call)
	c.must(err)
	if text := result.Content[0].(*sdk.TextContent).Text; !strings.Contains(text, "Java 21") {
		t.Errorf("recall answered %q", text)
	}
	c.must(session.Close())
}

func TestViewerHasAStrictPolicy(t *testing.T) {
	resp, text := startSample(t).send("/", "")
	policy := resp.Header.Get("Content-Security-Policy")
	for _, want := range []string{"default-src 'none'", "script-src 'sha256-", "frame-ancestors 'none'"} {
		if !strings.Contains(policy, want) {
			t.Errorf("the policy %q lacks %q", policy, want)
		}
	}
	if !strings.Contains(text, "<html") {
		t.Errorf("the page is %.100q", text)
	}
}

func TestShutdownFinishesARequest(t *testing.T) {
	entered, release := make(chan bool), make(chan bool)
	c := start(t, openMemory(t, ops.None), Options{Options: mcp.Options{
		StartWorker: func() error { close(entered); <-release; return nil },
	}})
	stopped := make(chan error)
	go func() { <-entered; stopped <- c.stop() }()
	go func() {
		<-entered
		for { // until the server takes no more connections
			conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(c.url, "http://"))
			if err != nil || conn.Close() != nil {
				break
			}
		}
		close(release)
	}()
	c.expect(1.0, "/v1/episodes", `{"text": "Last words."}`, "episodes")
	c.must(<-stopped)
}
