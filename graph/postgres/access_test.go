package postgres

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/testenv"
	"github.com/yore/yore/temporal"
)

// A methodCall is a method's name and arguments.
type methodCall []any

func (c methodCall) on(r graph.Reader) (answer any, err error) {
	args := column(c[1:], func(arg *any) reflect.Value { return reflect.ValueOf(*arg) })
	results := reflect.ValueOf(r).MethodByName(c[0].(string)).Call(args)
	err, _ = results[len(results)-1].Interface().(error)
	return results[0].Interface(), err
}

// everyCall returns writes that fill a scope, and reads that each find some of that.
func everyCall(scope graph.Scope) (writes, reads []methodCall) {
	always := temporal.Interval{From: 0, Until: temporal.Forever}
	fact := graph.FactRow{Num: 1, Versions: []graph.FactVersion{{Known: always, Ending: graph.Ending{Until: 9}}}}
	fact.Link = graph.Link{Subject: 1, Predicate: "uses", Object: 2}
	timeline, space, vector := graph.TimelineKey{Entity: 1}, graph.Space("s"), graph.Quantise([]float32{1, 0})
	one, scopes := []uint32{1}, []graph.Scope{scope}
	writes = []methodCall{
		{"PutScope", scope, graph.ScopeRow{Facts: 1}},
		{"Append", []graph.Record{{Seq: 1, Scope: scope, Body: []byte("{}")}}},
		{"PutPending", []graph.PendingRow{{Seq: 1, Scope: scope}}, []uint64{}},
		{"PutEpisodes", scope, []graph.EpisodeRow{{ID: "e", Records: []uint64{1}}}},
		{"PutPassages", scope, []graph.PassageRow{{Num: 1, Beliefs: graph.Beliefs{{Known: always, Valid: always}}}}},
		{"PutFacts", scope, []graph.FactRow{fact}},
		{"PutPages", scope, []graph.Page{}, []graph.Page{{Timeline: timeline}}},
		{"Tag", scope, []graph.Tag{{Key: 1, Num: 1}}},
		{"Index", scope, graph.KindFact, []graph.Document{{Num: 1, Terms: []string{"a"}}}},
		{"AppendVectors", scope, space, []graph.VectorRow{{Num: 1, Vector: vector}}},
	}
	return writes, []methodCall{
		{"Log", uint64(0), 9},
		{"LogOf", scopes, uint64(0), 9},
		{"Records", []uint64{1}},
		{"Pending", scopes, uint64(0), 9},
		{"Pending", []graph.Scope{}, uint64(0), 9},
		{"Scopes"},
		{"Scope", scope},
		{"Episodes", scope, []string{"e"}},
		{"ScanEpisodes", scope, "", 9},
		{"Passages", scope, one},
		{"Facts", scope, one},
		{"FactsSince", scope, fact.Link, 9},
		{"FindFacts", scope, []graph.FactKey{fact.FactKey}},
		{"Shared", scope, []graph.TimelineKey{timeline}},
		{"Pages", scope, []graph.PageQuery{{Timeline: timeline, Whole: true}}},
		{"Tagged", scope, []graph.Key{1}},
		{"Edges", scope, graph.Latest, graph.EdgeQuery{Entities: []graph.Key{1}}},
		{"TermStats", scope, graph.KindFact, []string{"a"}},
		{"Match", scope, graph.Latest, graph.KindFact, []graph.Term{{Text: "a", Weight: 1}}, 9},
		{"Embedded", scope},
		{"Vectors", scope, space, one},
		{"Nearest", scope, graph.Latest, space, vector, 9},
	}
}

func TestEveryMethodIsTriedAgainstAGrant(t *testing.T) {
	t.Parallel()
	writes, reads := everyCall(shop)
	// The head is of no scope, Overlap only runs other reads, and Uses goes by the holder, which its own test tries.
	tried := slices.Concat(writes, reads, []methodCall{{"Head"}, {"PutHead"}, {"Advance"}, {"Overlap"}, {"Uses"}})
	for method := range reflect.TypeFor[*tx]().Methods() {
		if !slices.ContainsFunc(tried, func(c methodCall) bool { return c[0] == method.Name }) {
			t.Errorf("add %s to everyCall", method.Name)
		}
	}
}

func TestAGrantLimitsEveryMethod(t *testing.T) {
	t.Parallel()
	ann := graph.Grant{Holder: "ann", Write: []string{string(shop)}}
	for name, c := range map[string]struct {
		scope             graph.Scope // which ann fills
		as                graph.Scope // what the other asks for
		other             graph.Grant
		mayRead, mayWrite bool
	}{
		"another project":    {shop, shop, graph.Grant{Holder: "bo", Write: []string{"project:sho"}}, false, false},
		"only to read":       {shop, shop, graph.Grant{Holder: "bo", Read: []string{"project:*"}}, true, false},
		"a person's by name": {graph.User, "user:ann", graph.Grant{Holder: "an", Write: []string{"*"}}, false, false},
		"each their own":     {graph.User, graph.User, graph.Grant{Holder: "bo", Write: []string{"*"}}, false, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := storeAt(t, testenv.Postgres(t))
			answers := func(grant graph.Grant, scope graph.Scope) (all []any) {
				_, reads := everyCall(scope)
				succeed(t, s.As(grant).View(t.Context(), func(r graph.Reader) error {
					for _, read := range reads {
						answer, err := read.on(r)
						succeed(t, err)
						all = append(all, answer)
					}
					return nil
				}))
				return all
			}
			write := func(grant graph.Grant, call methodCall) error {
				return s.As(grant).Update(t.Context(), func(w graph.Writer) error { return errorOf(call.on(w)) })
			}
			empty := answers(ann, c.scope)
			writes, reads := everyCall(c.scope)
			for _, call := range writes {
				succeed(t, write(ann, call))
			}
			full, seen := answers(ann, c.scope), answers(c.other, c.as)
			for i, read := range reads {
				want := map[bool]any{false: empty[i], true: full[i]}[c.mayRead]
				if cmp.Equal(full[i], empty[i], cmpopts.EquateEmpty()) {
					t.Errorf("%s finds nothing even for the owner", read[0])
				} else if diff := cmp.Diff(want, seen[i], cmpopts.EquateEmpty()); diff != "" {
					t.Errorf("%s: -want +got:\n%s", read[0], diff)
				}
			}

			writes, _ = everyCall(c.as)
			for _, call := range writes {
				if !c.mayWrite && !errors.Is(write(c.other, call), graph.ErrForbidden) {
					t.Errorf("%s is not forbidden", call[0])
				}
			}
			succeed(t, write(c.other, methodCall{"PutPending", []graph.PendingRow{}, []uint64{1}}))
			if diff := cmp.Diff(full, answers(ann, c.scope)); diff != "" {
				t.Errorf("the scope has changed:\n%s", diff)
			}
		})
	}
}

func TestAGrantLimitsRewrites(t *testing.T) {
	t.Parallel()
	s, ctx := storeAt(t, testenv.Postgres(t)), t.Context()
	ann, bo := s.As(graph.Grant{
		Holder: "ann", Write: []string{"*"},
	}), s.As(graph.Grant{Holder: "bo", Read: []string{"*"}})
	succeed(t, addNote(ctx, ann, shop, "alder"))
	succeed(t, addNote(ctx, ann, graph.User, "birch"), addNote(ctx, bo, graph.User, "birch"))
	for i, err := range []error{
		purgeNote(ctx, bo, shop, "alder"), errorOf(write.New(bo).Move(ctx, shop, graph.User, false)),
		write.New(ann).Rebuild(ctx), errorOf(write.New(ann).Check(ctx)), errorOf(ann.Tokens(ctx)),
	} {
		if !errors.Is(err, graph.ErrForbidden) {
			t.Errorf("attempt %d gives %v", i, err)
		}
	}
	succeed(t, purgeNote(ctx, bo, graph.User, "birch"), errorOf(write.New(s).Check(ctx)))
	wantNotes(t, bo, graph.User)
	wantNotes(t, ann, graph.User, "birch")
	wantNotes(t, bo, shop, "alder")
}

func TestAMoveLeavesItsAuthorInASharedScope(t *testing.T) {
	t.Parallel()
	s, ctx := storeAt(t, testenv.Postgres(t)), t.Context()
	person := func(name string) *write.Graph {
		g := write.New(s.As(graph.Grant{Holder: name, Write: []string{"org"}}))
		g.Author = name
		return g
	}
	for _, name := range []string{"ann", "bo"} {
		succeed(t, addNote(ctx, s, graph.Org, name), errorOf(person(name).Move(ctx, graph.Org, graph.User, false)))
	}
	if _, err := person("cy").Move(ctx, graph.Org, graph.User, false); !errors.Is(err, graph.ErrNotFound) {
		t.Errorf("moving nothing but the traces gives %v", err)
	}
	var seen []string
	for act, err := range person("cy").Acts(ctx, nil, 0) {
		succeed(t, err)
		seen = append(seen, act.Author+" "+string(act.Type))
	}
	if !slices.Equal(seen, []string{"ann move-out", "bo move-out"}) {
		t.Errorf("a third person sees %q", seen)
	}
	succeed(t, errorOf(write.New(s).Check(ctx)))
}

func TestATokenWaitsForTheRebuildAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), t.Context()
	s := storeAt(t, url)
	ann := s.As(graph.Grant{Holder: "ann"})
	succeed(t, addNote(ctx, ann, graph.User, "alder"))
	testenv.SQL(t, url, "update yore.head set rules = rules - 1")
	if err := addNote(ctx, ann, graph.User, "birch"); !errors.Is(err, graph.ErrBusy) {
		t.Errorf("her write gives %v", err)
	}
	succeed(t, errorOf(write.New(s).Position(ctx)), addNote(ctx, ann, graph.User, "birch"))
}

func TestTokensTakeNamesThatAreNoText(t *testing.T) {
	t.Parallel()
	s, ctx := storeAt(t, testenv.Postgres(t)), t.Context()
	const odd = "Jos\xe9\x00"
	_, _, err := s.Issue(ctx, graph.Grant{Holder: "ann"}, odd)
	succeed(t, err, errorOf(s.Revoke(ctx, "ann", odd)))
	if _, err := s.Revoke(ctx, odd, ""); !errors.Is(err, graph.ErrNotFound) {
		t.Errorf("revoking nobody gives %v", err)
	}
}

func TestAnImportSharesNoTranscriptUnasked(t *testing.T) {
	g, ctx := write.New(storeAt(t, testenv.Postgres(t))), t.Context()
	log := func(scope graph.Scope) []graph.Record {
		return []graph.Record{{
			Version: 1, Type: graph.TypeEpisode, Scope: scope, Stamp: graph.Stamp{Clock: 1, Store: string(scope)},
			Body: []byte(`{"id":"a","at":"2025-01-01T00:00:00Z","origin":"codex","turns":[{"text":"Hello."}]}`),
		}}
	}
	if _, err := g.Import(ctx, log(shop), false); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("a transcript in a shared scope gives %v", err)
	}
	succeed(t, errorOf(g.Import(ctx, log("user:ada/shop"), false)), errorOf(g.Import(ctx, log(shop), true)),
		errorOf(g.Import(ctx, log(shop), false)))
}
