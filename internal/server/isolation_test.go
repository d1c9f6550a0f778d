package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/yore/yore/internal/ops"
)

// mark is in all that Ana writes, and in nothing that Bo sends.
const mark = "zqo"

var (
	herScopes   = []string{"user", "user/shop", "project:shop"}
	herEntities = []string{"billing", "payments", "Priya"}
)

// plant gives Ana text, facts, a change, doubts, a dispute, a retraction and rulings in each scope, and returns ids.
func plant(ana *client, scopes []string) (ids []string) {
	for _, scope := range scopes {
		ana.call(200, "/v1/episodes", strings.ReplaceAll(`[
		{"id": "one", "scope": "SCOPE", "at": "2024-02-01", "text": "Priya owns billing. Billing runs on Zqo 8."},
		{"id": "two", "scope": "SCOPE", "at": "2025-03-10", "text": "We upgraded billing to Zqo 21.", "paths": ["billing"]},
		{"id": "three", "scope": "SCOPE", "at": "2025-04-01", "facts": [
			{"subject": "payments", "predicate": "uses", "object": "zqo queue"},
			{"subject": "Priya", "predicate": "likes", "object": "zqo tea", "doubtful": true},
			{"subject": "Priya", "predicate": "lives_in", "object": "Zqoford"}]},
		{"id": "four", "scope": "SCOPE", "at": "2025-04-01", "facts": [
			{"subject": "Priya", "predicate": "lives_in", "object": "Zqobridge"}]},
		{"id": "five", "scope": "SCOPE", "text": "Billing uses Zqobase."}]`, "SCOPE", scope))
		ana.call(200, "/v1/merge", encode(object{"alias": "payments", "into": "billing", "scopes": []string{scope}}))
		ana.call(200, "/v1/retract", encode(object{"id": "five", "scopes": []string{scope}}))
		ana.call(200, "/v1/predicates/declare", encode(object{"predicate": "zqo", "single": true, "scopes": []string{scope}}))
		ids = append(ids, at(ana.call(200, "/v1/facts?scope="+scope, ""), "facts", 0, "id").(string),
			at(ana.call(200, "/v1/review?scope="+scope, ""), "items", 0, "id").(string))
	}
	ana.tool("remember", object{"pin": "style", "text": "Indent with zqo."})
	passage := at(ana.call(200, "/v1/recall", `{"query": "billing", "kind": "passage"}`), "results", 0, "id").(string)
	return append(ids, passage, "one", "five")
}

// A request is a GET if it has no body.
type request struct{ target, body string }

// arguments fills a schema in many ways: with each scope, and each probe for whatever may name something.
func arguments(schema *jsonschema.Schema, probes []string) (all []object) {
	scopes := append([]string{"", "user:ana", "user:ana/shop"}, herScopes...)
	for _, scope := range scopes {
		for _, probe := range probes {
			base, options := object{}, []object{{}}
			for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
				property, value := schema.Properties[name], any(probe)
				switch {
				case name == "format":
					for _, format := range ops.ExportFormats() {
						options = append(options, object{name: format})
					}
					continue
				case name == "scope" || name == "scopes":
					if value = scope; scope == "" {
						continue
					}
				case name == "from" && schema.Properties["entity"] != nil:
					value = "2020"
				case name == "into" || name == "to":
					value = "billing"
				case property.Type == "boolean":
					value = true
				case !slices.Contains(schema.Required, name) && !slices.Contains(namingArguments, name):
					continue
				}
				if property.Type == "array" {
					value = []any{value}
				}
				if slices.Contains(schema.Required, name) || strings.HasPrefix(name, "scope") || name == "yes" {
					base[name] = value
				} else if name != "to" {
					options = append(options, object{name: value})
				}
			}
			for _, option := range options {
				maps.Copy(option, base)
				all = append(all, option)
			}
		}
	}
	return all
}

// namingArguments are the optional ones that may name a thing of Ana's.
var namingArguments = []string{"entity", "around", "about", "episodes", "file", "id", "prompt"}

func requestsTo(r route, probes []string) (all []request) {
	for _, args := range arguments(r.in, probes) {
		query := url.Values{}
		for name, value := range args {
			if list, ok := value.([]any); ok {
				value = list[0]
			}
			query.Set(name, fmt.Sprint(value))
		}
		next := request{r.path, encode(args)}
		if r.method == http.MethodGet {
			next = request{target: r.path + "?" + query.Encode()}
		}
		if !slices.Contains(all, next) {
			all = append(all, next)
		}
	}
	return all
}

// writtenByHand has the requests to the routes and tools whose schema does not say enough. They go last, so that until
// then Bo has no episode of his own.
func writtenByHand() map[string][]request {
	cases := map[string][]request{"remember": {
		{"/mcp", toolCall("remember", object{"text": "Billing runs on Go.", "personal": true})},
		{"/mcp", toolCall("remember", object{"text": "Priya lives in Oslo.", "pin": "one"})},
	}, "/v1/date": {{target: "/v1/date?text=2024"}}}
	for _, scope := range append([]string{"user:ana", "user:ana/shop"}, herScopes...) {
		cases["/v1/episodes"] = append(cases["/v1/episodes"], request{
			"/v1/episodes", encode(object{"id": "one", "scope": scope, "text": "Bo owns payments."}),
		})
		episode := object{"id": "two", "scope": scope, "at": "2025-01-01T00:00:00Z", "text": "Bo owns billing."}
		cases["/v1/ingest"] = append(cases["/v1/ingest"], request{"/v1/ingest", encode(object{"episodes": []any{episode}})})
		cases["/v1/scopes/move"] = append(cases["/v1/scopes/move"],
			request{"/v1/scopes/move", encode(object{"from": scope, "to": "org"})},
			request{"/v1/scopes/move", encode(object{"from": "org", "to": scope})})
	}
	return cases
}

// requestsToAll returns requests for every route and tool, by its path or name.
func requestsToAll(c *client, probes []string) map[string][]request {
	all := map[string][]request{}
	for _, r := range routes() {
		all[r.path] = requestsTo(r, probes)
	}
	_, text := c.send("/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`)
	for _, tool := range at(c.parse(text), "result", "tools").([]any) {
		var schema jsonschema.Schema
		c.must(json.Unmarshal([]byte(encode(at(tool, "inputSchema"))), &schema))
		name := at(tool, "name").(string)
		for _, args := range arguments(&schema, probes) {
			if next := (request{"/mcp", toolCall(name, args)}); !slices.Contains(all[name], next) {
				all[name] = append(all[name], next)
			}
		}
	}
	return all
}

// unsteady matches what differs between any two stores: times, and the ids of tokens and of what Bo has just saved.
var unsteady = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ][\d:.]+|"token":\{"id":"\w+"|Saved \[[^]]+`)

// TestAnotherPersonsMemoryLooksLikeNone sends Bo's requests to a store full of Ana's memories and to an empty one. The
// answers must be the same: so an id of hers is like a missing one, and no count includes her.
func TestAnotherPersonsMemoryLooksLikeNone(t *testing.T) {
	t.Parallel()
	t.Run("with a grant beside hers", func(t *testing.T) { checkIsolation(t, herScopes, "org", "project:shop2") })
	t.Run("with the widest grant", func(t *testing.T) { checkIsolation(t, herScopes[:2], "*") })
}

func checkIsolation(t *testing.T, planted []string, hisGrant ...string) {
	t.Parallel()
	full, empty := startTeam(t), startTeam(t)
	ana := full.person("ana", "project:shop")
	probes := append(plant(ana, planted), herEntities...)
	bo, twin := full.person("bo", hisGrant...), empty.person("bo", hisGrant...)
	herLog := "/v1/export?format=log&scope=" + strings.ReplaceAll(strings.Join(planted, "&scope="), "user", "user:ana")
	_, before := full.send(herLog, "")
	if strings.Count(before, "zqo queue") != len(planted) {
		t.Fatalf("her log is\n%s", before)
	}

	generated, byHand := requestsToAll(bo, probes), writtenByHand()
	for name := range byHand {
		delete(generated, name)
	}
	for _, cases := range []map[string][]request{generated, byHand} {
		for _, name := range slices.Sorted(maps.Keys(cases)) {
			if err := compare(bo, twin, cases[name]); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	for name, requests := range generated { // again, now that he has episodes and entities with her names
		for _, r := range requests[:min(len(requests), 30)] { // those of the default scopes come first
			if _, text := bo.send(r.target, r.body); strings.Contains(strings.ToLower(text), mark) {
				t.Fatalf("%s %v gave away %s", name, r, text)
			}
		}
	}
	if _, after := full.send(herLog, ""); after != before {
		t.Errorf("her log went from\n%sto\n%s", before, after)
	}

	// The same requests do find her memories, if she sends them.
	for _, name := range strings.Fields(`/v1/recall /v1/facts /v1/history /v1/neighbors /v1/diff /v1/why /v1/show
		/v1/about /v1/context /v1/graph /v1/export /v1/review /v1/episode /v1/notes /v1/pins /v1/predicates /v1/remind
		/v1/note-parts /v1/log /v1/session /v1/latest /v1/changes recall expand facts history`) {
		if !slices.ContainsFunc(generated[name], func(r request) bool {
			_, text := ana.send(r.target, r.body)
			return strings.Contains(strings.ToLower(text), mark)
		}) {
			t.Errorf("the requests to %s find nothing, even for her", name)
		}
	}
}

func compare(c, twin *client, requests []request) (err error) {
	understood := false
	for _, r := range requests {
		resp, got := c.send(r.target, r.body)
		other, want := twin.send(r.target, r.body)
		understood = understood || resp.StatusCode != http.StatusBadRequest
		if resp.StatusCode >= http.StatusInternalServerError || resp.StatusCode != other.StatusCode ||
			unsteady.ReplaceAllString(got, "") != unsteady.ReplaceAllString(want, "") {
			err = cmp.Or(err, fmt.Errorf("%v gave\n%d %s\nand in an empty store\n%d %s",
				r, resp.StatusCode, got, other.StatusCode, want))
		}
	}
	if !understood {
		return cmp.Or(err, fmt.Errorf("none of %d requests was valid: add some to writtenByHand", len(requests)))
	}
	return err
}
