package write

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/temporal"
)

// A Commit is one transaction that appends to the log.
type Commit struct {
	store   graph.Writer
	Log     *derive.LogCache
	head    graph.Head
	Now     temporal.Instant // by the clock, which may have jumped
	author  string
	outcome graph.Outcome
	changed map[graph.Ref]bool // the facts that it changed, if anyone asks
}

// Commit runs write in a transaction, which may change no other scopes than these. No scopes means any.
func (g *Graph) Commit(ctx context.Context, scopes []graph.Scope, write func(*Commit) error) (graph.Outcome, error) {
	var outcome graph.Outcome
	err := g.UnderCurrentRules(ctx, func() error {
		return graph.UpdateScopes(ctx, g.store, scopes, func(w graph.Writer) error {
			c, err := g.begin(w)
			if err != nil {
				return err
			}
			c.outcome.ClockBehind = c.isFuture(c.head.Known)
			if err = write(c); err == nil {
				err = c.explainRetirements()
			}
			outcome = c.outcome
			return err
		})
	})
	if err != nil {
		return graph.Outcome{}, err
	}
	return outcome, nil
}

func (g *Graph) begin(w graph.Writer) (*Commit, error) {
	head, err := read.CurrentHead(w)
	if err != nil {
		return nil, err
	}
	if head.Store == "" {
		head.Store, head.Rules = uuid.NewString(), graph.RulesVersion
	}
	return &Commit{store: w, Log: derive.NewLogCache(w), head: head, Now: temporal.At(g.Clock()), author: g.Author}, nil
}

// write stamps entries as this store's own and appends them.
func (c *Commit) write(entries ...*derive.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	if err := c.advance(len(entries), c.Now); err != nil {
		return err
	}
	for _, e := range entries {
		c.head.Clock = max(c.head.Clock+1, c.Now)
		e.Stamp, e.Author = graph.Stamp{Clock: c.head.Clock, Store: c.head.Store}, c.author
	}
	return c.enter(c.number(entries), c.nextKnown())
}

// append is write for entries that keep the stamps of other stores. There must be some.
func (c *Commit) append(entries []*derive.Entry) error {
	latest := slices.MaxFunc(entries, func(a, b *derive.Entry) int { return a.Stamp.Compare(b.Stamp) })
	if err := c.advance(len(entries), latest.Stamp.Clock); err != nil {
		return err
	}
	return c.enter(c.number(entries), c.nextKnown())
}

// advance catches up with those who write beside c, and keeps them from what the next records will take.
func (c *Commit) advance(records int, clock temporal.Instant) error {
	counter, ok := c.store.(graph.Counter)
	if !ok {
		return nil
	}
	head, err := counter.Advance(records, clock, c.Now)
	c.head.Seq, c.head.Clock, c.head.Known = head.Seq, head.Clock, head.Known
	return err
}

func scopesOf(entries []*derive.Entry) []graph.Scope {
	scopes := make([]graph.Scope, len(entries))
	for i, e := range entries {
		scopes[i] = e.Scope
	}
	return scopes
}

// nextKnown returns the knowledge time of a new write, which never runs backwards, whatever the clock does.
func (c *Commit) nextKnown() temporal.Instant {
	c.head.Written = true
	return max(c.Now, c.head.Known+1)
}

// number gives entries the numbers that follow the log's last.
func (c *Commit) number(entries []*derive.Entry) []*derive.Entry {
	for i, e := range entries {
		e.Seq = c.head.Seq + uint64(i) + 1
	}
	return entries
}

// enter puts numbered entries in the log, and derives what follows from them.
func (c *Commit) enter(entries []*derive.Entry, known temporal.Instant) error {
	records, byScope := make([]graph.Record, len(entries)), map[graph.Scope][]*derive.Entry{}
	for i, e := range entries {
		c.head.Seq, c.head.Clock, e.Known = e.Seq, max(c.head.Clock, e.Stamp.Clock), known
		records[i], byScope[e.Scope] = e.Record, append(byScope[e.Scope], e)
		c.Log.Put(e)
	}
	c.head.Known = known
	if err := cmp.Or(c.store.Append(records), c.store.PutHead(c.head)); err != nil {
		return err
	}
	for _, scope := range slices.Sorted(maps.Keys(byScope)) {
		d := derive.Deriver{
			Store: c.store, Log: c.Log, Scope: scope, Now: known, Outcome: &c.outcome, Changed: c.changed,
		}
		if err := d.Derive(byScope[scope]); err != nil {
			return err
		}
	}
	return nil
}

// WriteBody appends the record that settles an item.
func (c *Commit) WriteBody(kind graph.RecordType, scope graph.Scope, body any) error {
	e, err := derive.NewEntry(kind, scope, body)
	if err != nil {
		return err
	}
	return c.write(e)
}
