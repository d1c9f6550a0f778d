package graph

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/yore/yore/temporal"
)

// A Graph is a log and what follows from it, kept in a [Store]. It is safe for concurrent use.
type Graph struct {
	// Author is recorded with every write. Set it, and Clock, before the first use.
	Author string
	Clock  func() time.Time
	// Uses, if set, says what was opened on this machine.
	Uses func() Uses
	// Erased, if set, hears of the episodes that a purge took, so that local caches can follow.
	Erased func(context.Context, []Purged) error

	store Store
}

// New returns the graph in store.
func New(store Store) *Graph { return &Graph{Clock: time.Now, store: store} }

// Close closes the store.
func (g *Graph) Close() error { return g.store.Close() }

// An Outcome counts what a write did.
type Outcome struct {
	IDs       []string // of each episode given
	Episodes  int      // new or revised
	Unchanged int
	Blocked   int      // left out, because the same was purged
	Facts     int      // new
	Retired   int      // ended by another claim
	Unread    []Unread // the episodes given, new or not, that await a reading

	ClockBehind bool // the clock is well before the store's last write, so one of them is wrong
}

// A commit is one transaction that appends to the log.
type commit struct {
	store   Writer
	log     *logCache
	head    Head
	now     temporal.Instant // by the clock, which may have jumped
	author  string
	outcome Outcome
	changed map[Ref]bool // the facts that it changed, if anyone asks
}

// commit runs write in a transaction.
func (g *Graph) commit(ctx context.Context, write func(*commit) error) (Outcome, error) {
	var outcome Outcome
	err := g.underCurrentRules(ctx, func() error {
		return g.store.Update(ctx, func(w Writer) error {
			c, err := g.begin(w)
			if err != nil {
				return err
			}
			c.outcome.ClockBehind = c.isFuture(c.head.Known)
			err = write(c)
			outcome = c.outcome
			return err
		})
	})
	if err != nil {
		return Outcome{}, err
	}
	return outcome, nil
}

func (g *Graph) begin(w Writer) (*commit, error) {
	head, err := currentHead(w)
	if err != nil {
		return nil, err
	}
	if head.Store == "" {
		head.Store, head.Rules = uuid.NewString(), RulesVersion
	}
	return &commit{store: w, log: newLogCache(w), head: head, now: temporal.At(g.Clock()), author: g.Author}, nil
}

// view runs read on a store whose rows follow today's rules.
func (g *Graph) view(ctx context.Context, read func(Reader) error) error {
	return g.underCurrentRules(ctx, func() error {
		return g.store.View(ctx, func(r Reader) error {
			if _, err := currentHead(r); err != nil {
				return err
			}
			return read(r)
		})
	})
}

func currentHead(r Reader) (Head, error) {
	head, err := r.Head()
	switch {
	case err != nil || head.Store == "" || head.Rules == RulesVersion:
		return head, err
	case head.Rules > RulesVersion:
		return head, fmt.Errorf("%w (rules version %d; this one has %d): upgrade yore", ErrNewerStore, head.Rules, RulesVersion)
	}
	return head, errOldRules
}

// write stamps entries as this store's own and appends them.
func (c *commit) write(entries ...*entry) error {
	if len(entries) == 0 {
		return nil
	}
	for _, e := range entries {
		c.head.Clock = max(c.head.Clock+1, c.now)
		e.Stamp, e.Author = Stamp{c.head.Clock, c.head.Store}, c.author
	}
	return c.append(entries, c.nextKnown())
}

// nextKnown returns the knowledge time of a new write, which never runs backwards, whatever the clock does.
func (c *commit) nextKnown() temporal.Instant {
	c.head.Written = true
	return max(c.now, c.head.Known+1)
}

// append adds stamped entries to the end of the log at the given knowledge time.
func (c *commit) append(entries []*entry, known temporal.Instant) error {
	return c.enter(c.number(entries), known)
}

// number gives entries the numbers that follow the log's last.
func (c *commit) number(entries []*entry) []*entry {
	for i, e := range entries {
		e.Seq = c.head.Seq + uint64(i) + 1
	}
	return entries
}

// enter puts numbered entries in the log, and derives what follows from them.
func (c *commit) enter(entries []*entry, known temporal.Instant) error {
	records, byScope := make([]Record, len(entries)), map[Scope][]*entry{}
	for i, e := range entries {
		c.head.Seq, c.head.Clock, e.Known = e.Seq, max(c.head.Clock, e.Stamp.Clock), known
		records[i], c.log.entries[e.Seq], byScope[e.Scope] = e.Record, e, append(byScope[e.Scope], e)
	}
	c.head.Known = known
	if err := cmp.Or(c.store.Append(records), c.store.PutHead(c.head)); err != nil {
		return err
	}
	for _, scope := range slices.Sorted(maps.Keys(byScope)) {
		d := deriver{store: c.store, log: c.log, scope: scope, now: known, outcome: &c.outcome, changed: c.changed}
		if err := d.derive(byScope[scope]); err != nil {
			return err
		}
	}
	return nil
}

// dossiers returns what stands of the named episodes.
func dossiers(store Reader, log *logCache, names []episodeName) (map[episodeName]*dossier, error) {
	found, ids := make(map[episodeName]*dossier, len(names)), map[Scope][]string{}
	for _, name := range names {
		ids[name.scope] = append(ids[name.scope], name.id)
	}
	for scope, ids := range ids {
		changes, err := loadChanges(store, log, scope, ids)
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			found[episodeName{scope, c.row.ID}] = &c.before
		}
	}
	return found, nil
}

// An episodeName is what an episode is known by.
type episodeName struct {
	scope Scope
	id    string
}

func (e *entry) name() episodeName { return episodeName{e.Scope, e.episodeIDs()[0]} }

func namesOf(entries []*entry) []episodeName {
	names := make([]episodeName, len(entries))
	for i, e := range entries {
		names[i] = e.name()
	}
	return names
}
