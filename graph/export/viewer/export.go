package viewer

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/browse"
	"github.com/yore/yore/graph/read"
)

// Format names the viewer among the formats of an export.
const Format = "html"

// MaxFacts is how many facts an exported page can carry. A browser has to hold them all.
const MaxFacts = 100_000

// openingSize is the limit with which the page first asks for the graph.
const openingSize = 40

var errTooLarge = graph.Invalidf(
	"the format html holds at most %d facts: export one scope or the facts around an entity, or run yore serve", MaxFacts)

// Options say what an exported page holds. The zero value is all facts with their receipts, and the titles and
// summaries of sessions.
type Options struct {
	Passages  bool         // the text of the sessions too
	FactsOnly bool         // no names that are only mentioned together
	Only      []graph.Fact // if not nil, these facts and nothing of the sessions
}

// Export writes the read-only page, with what is in view at any time inside it. That is JSON with "<" escaped, so
// nothing in it can end the element that holds it.
func Export(ctx context.Context, w io.Writer, g *read.Graph, view graph.View, opts Options) error {
	view.All = true
	if tooMany, err := g.HasMoreFacts(ctx, view, MaxFacts); err != nil {
		return err
	} else if tooMany && opts.Only == nil || len(opts.Only) > MaxFacts {
		return errTooLarge
	}
	before, after := page("'none'")
	e := exporter{Options: opts, graph: g, view: view, out: bufio.NewWriter(w)}
	fmt.Fprint(e.out, before, "{")
	for _, part := range []func(context.Context) error{e.receipts, e.sessions, e.names} {
		if err := part(ctx); err != nil {
			return err
		}
	}
	fmt.Fprintf(e.out, `"has_passages":%t}%s`, opts.Passages && opts.Only == nil, after)
	return e.out.Flush()
}

type exporter struct {
	Options
	graph *read.Graph
	view  graph.View
	out   *bufio.Writer // it remembers the first error
	links []graph.Fact  // the names of the facts written so far
}

func (e *exporter) field(name string, value any) error {
	encoded, err := json.Marshal(value)
	fmt.Fprintf(e.out, "%q:%s,\n", name, encoded)
	return err
}

// list writes a field whose items are not all held at once.
func list[T any](out *bufio.Writer, name string, items iter.Seq2[T, error]) error {
	fmt.Fprintf(out, "%q:[", name)
	separator := ""
	for item, err := range items {
		if err != nil {
			return err
		}
		encoded, err := json.Marshal(item)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s%s", separator, encoded)
		separator = ",\n"
	}
	_, err := fmt.Fprint(out, "],\n")
	return err
}

// receipts writes each fact as [read.Graph.Why] explains it.
func (e *exporter) receipts(ctx context.Context) error {
	chosen := map[string]bool{}
	for _, f := range e.Only {
		chosen[f.ID] = true
	}
	explained := map[string]read.Explanation{} // of the batch that is being written
	explain := func(s *read.Snapshot, facts []graph.Fact) ([]graph.Fact, error) {
		facts = slices.DeleteFunc(facts, func(f graph.Fact) bool { return e.Only != nil && !chosen[f.ID] })
		clear(explained)
		err := s.Cite(facts)
		for i := 0; err == nil && i < len(facts); i++ {
			explained[facts[i].ID], err = s.Explain(facts[i])
		}
		return facts, err
	}
	return list(e.out, "receipts", func(yield func(read.Explanation, error) bool) {
		for f, err := range e.graph.ScanFacts(ctx, e.view, graph.Filter{}, explain) {
			e.links = append(e.links, graph.Fact{
				Scope: f.Scope, Subject: f.Subject, SubjectKey: f.SubjectKey,
				Object: f.Object, ObjectKey: f.ObjectKey, ObjectType: f.ObjectType,
			})
			if !yield(explained[f.ID], err) {
				return
			}
		}
	})
}

// A session is a [browse.Session] whose facts are ids.
type session struct {
	browse.Session
	Facts []string `json:"facts"`
}

func (e *exporter) sessions(ctx context.Context) (err error) {
	entries := []browse.Entry{}
	if e.Only == nil {
		if entries, err = browse.Log(ctx, e.graph, e.view, browse.LogRequest{}); err != nil {
			return err
		}
	}
	for i := 0; !e.Passages && i < len(entries); i++ {
		entries[i] = entries[i].WithoutText()
	}
	type scope struct {
		Scope    graph.Scope `json:"scope"`
		Read     bool        `json:"read"`
		Episodes int         `json:"episodes"`
	}
	scopes := []scope{}
	for _, name := range e.view.Scopes {
		if slices.ContainsFunc(entries, func(entry browse.Entry) bool { return entry.Scope == name }) ||
			slices.ContainsFunc(e.links, func(f graph.Fact) bool { return f.Scope == name }) {
			scopes = append(scopes, scope{name, true, 1})
		}
	}
	return cmp.Or(e.field("scopes", scopes), e.field("log", entries), list(e.out, "sessions", func(yield func(session, error) bool) {
		for i := 0; e.Passages && i < len(entries); i++ {
			view := e.view
			view.Scopes = []graph.Scope{entries[i].Scope}
			whole, err := browse.ReadSession(ctx, e.graph, view, browse.SessionRequest{ID: entries[i].ID, Whole: true})
			if !yield(session{whole, idsOf(whole.Facts)}, err) {
				return
			}
		}
	}))
}

func idsOf(facts []graph.Fact) []string {
	ids := make([]string, len(facts))
	for i, f := range facts {
		ids[i] = f.ID
	}
	return ids
}

// names writes the entities with their aliases, what is mentioned together, and what the drawing starts from.
func (e *exporter) names(ctx context.Context) (err error) {
	mentions, opening := []browse.Mention{}, browse.Overview{Facts: e.Only[:min(len(e.Only), openingSize)]}
	if e.Only == nil {
		if mentions, err = browse.Mentions(ctx, e.graph, e.view); err != nil {
			return err
		}
		if opening, err = browse.Survey(ctx, e.graph, e.view, browse.OverviewRequest{Limit: openingSize}); err != nil {
			return err
		}
	}
	if e.FactsOnly {
		mentions, opening.Mentions = []browse.Mention{}, nil
	}
	entities := browse.Entities(e.links, slices.Concat(mentions, opening.Mentions))
	aliases, err := e.aliases(ctx, entities)
	return cmp.Or(err, e.field("mentions", mentions), e.field("entities", entities), e.field("aliases", aliases),
		e.field("opening", map[string]any{
			"limit": openingSize, "facts": idsOf(opening.Facts), "mentions": append([]browse.Mention{}, opening.Mentions...),
		}))
}

// aliases returns the names that were merged into each of some entities, by its key.
func (e *exporter) aliases(ctx context.Context, entities []browse.Entity) (map[string][]string, error) {
	exported, aliases := map[string]bool{}, map[string][]string{}
	for _, entity := range entities {
		exported[entity.Key] = true
	}
	return aliases, e.graph.Read(ctx, e.view, func(s *read.Snapshot) error {
		for _, scope := range s.Scopes {
			for _, r := range scope.Rulings {
				key, _ := scope.Entity(r.Name)
				if id := graph.FormatID(key); exported[id] && key != s.Key(r.Name) && !slices.Contains(aliases[id], r.Name) {
					aliases[id] = append(aliases[id], r.Name)
				}
			}
		}
		return nil
	})
}
