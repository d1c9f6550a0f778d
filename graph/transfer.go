package graph

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"slices"
	"time"

	"github.com/yore/yore/temporal"
)

// wireRecord is a record as a line of an exported log. Its first key marks the format.
type wireRecord struct {
	Version int             `json:"yore"`
	Type    RecordType      `json:"type"`
	Scope   Scope           `json:"scope"`
	Clock   time.Time       `json:"clock"`
	Store   string          `json:"store"`
	Author  string          `json:"author,omitempty"`
	Known   *time.Time      `json:"known_at,omitempty"`
	Body    json.RawMessage `json:"body"`
}

// Line returns r as one line of JSON, without its end. It has no knowledge time if r.Known is 0.
func (r Record) Line() ([]byte, error) {
	wire := wireRecord{r.Version, r.Type, r.Scope, r.Stamp.Clock.Time(), r.Stamp.Store, r.Author, nil, r.Body}
	if r.Known != 0 {
		wire.Known = bound(r.Known)
	}
	return compactJSON(wire)
}

// ParseRecord reads what [Record.Line] wrote, and checks it as a new write would be checked.
func ParseRecord(line []byte) (Record, error) {
	var wire wireRecord
	if err := json.Unmarshal(line, &wire); err != nil {
		return Record{}, invalidf("not a record of a log: %v", err)
	}
	var body bytes.Buffer
	hasBody := json.Compact(&body, wire.Body) == nil && body.String() != "null"
	if wire.Version < 1 || wire.Type == "" || wire.Store == "" || wire.Clock.IsZero() || !hasBody {
		return Record{}, invalidf(`a record of a log needs "yore", "type", "scope", "clock", "store" and "body"`)
	}
	r := Record{
		Version: wire.Version, Type: wire.Type, Scope: wire.Scope, Stamp: Stamp{temporal.At(wire.Clock), wire.Store},
		Author: wire.Author, Body: body.Bytes(),
	}
	if wire.Known != nil {
		r.Known = temporal.At(*wire.Known)
	}
	_, err := decodeForeign(r)
	return r, err
}

// decodeForeign decodes a record that another store made.
func decodeForeign(r Record) (*entry, error) {
	if _, err := ParseScope(string(r.Scope)); err != nil {
		return nil, err
	}
	e, err := decode(r)
	switch {
	case err != nil:
		return nil, invalidf("the body of the %s record is malformed", r.Type)
	case e.episode != nil && (e.episode.ID == "" || e.episode.At.IsZero()):
		return nil, invalidf(`the episode of a record needs "id" and "at"`)
	case e.episode != nil:
		return e, e.episode.Validate()
	case e.verdict != nil && len(e.verdict.Targets) == 0:
		return nil, invalidf("the %s record has no target", r.Type)
	}
	for _, id := range e.episodeIDs() {
		if id == "" || len(id) > MaxIDBytes {
			return nil, invalidf("the %s record names no episode", r.Type)
		}
	}
	for _, claim := range e.claims() {
		if err := claim.Validate(); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// Log yields the records that were known at the given time, in order. No scopes means all. It does not hold the store
// while it yields.
func (g *Graph) Log(ctx context.Context, scopes []Scope, knownAt temporal.Instant) iter.Seq2[Record, error] {
	return g.logAfter(ctx, scopes, knownAt, 0)
}

func (g *Graph) logAfter(
	ctx context.Context, scopes []Scope, knownAt temporal.Instant, start uint64,
) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		sc := scan{graph: g, view: View{KnownAt: knownAt}}
		for after := start; ; {
			var records []Record
			if err := sc.read(ctx, func(s *Slice) (err error) {
				if records, err = logOf(s.store, scopes, after, scanBatch); err != nil || !g.IsShared() {
					return err
				}
				read := slices.Clone(scopes)
				for _, r := range records {
					read = append(read, r.Scope)
				}
				return sc.seen.watch(s.store, read)
			}); err != nil {
				yield(Record{}, err)
				return
			}
			if len(records) == 0 {
				return
			}
			Step{Scanning, int64(after), int64(sc.head.Seq)}.Report(ctx)
			for _, r := range records {
				wanted := len(scopes) == 0 || slices.Contains(scopes, r.Scope)
				if after = r.Seq; r.Known > sc.view.KnownAt || wanted && !yield(r, nil) {
					return
				}
			}
		}
	}
}

// An Import is the outcome of adding another store's records.
type Import struct {
	Outcome
	Records int // that were new
	Erased  int // tombstones that erased something here
	Purges  int // tombstones that were left out, because they would erase something here
}

// Import adds the records that the store lacks, in one commit. A store with no history of its own keeps their
// knowledge times; any other learns of them now.
//
// A tombstone that would erase something is applied only with purge, and otherwise left out.
func (g *Graph) Import(ctx context.Context, records []Record, purge bool) (result Import, err error) {
	if len(records) == 0 {
		return result, nil
	}
	if err := g.RefuseFarFuture(records); err != nil {
		return result, err
	}
	entries := make([]*entry, len(records))
	for i, record := range records {
		if entries[i], err = decodeForeign(record); err != nil {
			return result, err
		}
		if entries[i].episode != nil {
			entries[i].analyse()
		}
	}
	erasing, err := g.erasing(ctx, entries)
	if err != nil {
		return result, err
	}
	if !purge {
		result.Purges = len(erasing)
	} else {
		if err := g.erase(ctx, erasing, func(c *commit) error { return c.append(erasing, c.nextKnown()) }); err != nil {
			return result, err
		}
		result.Erased = len(erasing)
	}
	entries = slices.DeleteFunc(entries, func(e *entry) bool { return slices.Contains(erasing, e) })
	var adopted int
	if result.Outcome, err = g.commit(ctx, func(c *commit) (err error) {
		adopted, err = c.adoptNew(entries)
		return err
	}); err == nil {
		result.Records = adopted + result.Erased
	}
	return result, err
}

// adoptNew adopts the entries that the log lacks and no tombstone buries, and counts them.
func (c *commit) adoptNew(entries []*entry) (int, error) {
	fresh, err := unseen(c.store, entries)
	if err != nil {
		return 0, err
	}
	yard, err := c.graveyard(fresh)
	if err != nil {
		return 0, err
	}
	left, err := yard.survivors(fresh)
	if err != nil {
		return 0, err
	}
	c.outcome.Episodes = countEpisodes(left)
	c.outcome.Blocked = countEpisodes(fresh) - countEpisodes(left)
	c.outcome.Unchanged = countEpisodes(entries) - countEpisodes(fresh)
	return len(left), c.adopt(left)
}

func countEpisodes(entries []*entry) (n int) {
	for _, e := range entries {
		if e.episode != nil {
			n++
		}
	}
	return n
}

// unseen returns the entries whose stamps the log lacks, each once.
func unseen(store Reader, entries []*entry) ([]*entry, error) {
	tags, seen := map[Scope][]Key{}, map[Key]bool{}
	for _, e := range entries {
		tags[e.Scope] = append(tags[e.Scope], stampTag(e.Stamp))
	}
	for scope, tags := range tags {
		tagged, err := store.Tagged(scope, tags)
		if err != nil {
			return nil, err
		}
		for i, nums := range tagged {
			seen[tags[i]] = len(nums) > 0
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool {
		tag := stampTag(e.Stamp)
		again := seen[tag]
		seen[tag] = true
		return again
	}), nil
}

// adopt appends another store's entries.
func (c *commit) adopt(entries []*entry) error {
	if len(entries) == 0 {
		return nil
	}
	inOrder := slices.IsSortedFunc(entries, func(a, b *entry) int { return cmp.Compare(a.Known, b.Known) })
	first, last := entries[0].Known, entries[len(entries)-1].Known
	if !c.head.Written && inOrder && first >= max(c.head.Known, 1) && !c.isFuture(last) {
		return c.enterAsKnown(c.number(entries))
	}
	return c.append(entries, c.nextKnown())
}
