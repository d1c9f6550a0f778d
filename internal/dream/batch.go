package dream

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
)

// commitSize is how many changes go into one commit, which is as long as a hook may have to wait.
const commitSize = 32

// An Action is what happens to a derived episode.
type Action string

// The actions.
const (
	Add     Action = "add"
	Revise  Action = "revise"
	Retract Action = "retract"
)

// A Change is one derived episode, and what happens to it.
type Change struct {
	Action Action `json:"action"`
	graph.Episode

	retracted bool // an earlier revision is, and has to be restored
}

// A Report says what a run or an undo changed, or what a run would.
type Report struct {
	Batch   string   `json:"batch,omitempty"` // empty if no episode was written
	Changes []Change `json:"changes"`

	Review map[graph.Scope]int `json:"review,omitempty"` // how many proposals await the user
}

// A Batch is what is left of one run. An episode belongs to the last batch that revised it.
type Batch struct {
	ID       string    `json:"id"`
	At       time.Time `json:"at"`
	Episodes int       `json:"episodes"` // that are not retracted
	Undone   bool      `json:"undone"`
}

type episodeName struct {
	scope graph.Scope
	id    string
}

// plan returns the changes that turn what is stored into what is wanted.
func plan(wanted []graph.Episode, stored []read.Derivation, opts Options) []Change {
	changes, left := []Change{}, map[episodeName]read.Derivation{}
	for _, d := range stored {
		left[episodeName{d.Scope, d.ID}] = d
	}
	for _, e := range wanted {
		old, known := left[episodeName{e.Scope, e.ID}]
		delete(left, episodeName{e.Scope, e.ID})
		switch {
		case !known || old.Retracted && mayReturn(old, e):
			changes = append(changes, Change{Add, e, known})
		case !old.Retracted && (old.Stale || !says(old.Episode, e)):
			changes = append(changes, Change{Action: Revise, Episode: e})
		}
	}
	for _, d := range stored {
		if d.Foreign {
			continue // only a store that has its sources can tell whether it still follows
		}
		unchecked := strings.HasPrefix(d.ID, missingPrefix) && !opts.searches(d.Scope)
		if _, unwanted := left[episodeName{d.Scope, d.ID}]; unwanted && !d.Retracted && (d.Stale || !unchecked) {
			changes = append(changes, Change{Action: Retract, Episode: d.Episode})
		}
	}
	return changes
}

// mayReturn keeps what the user retracted away for good, and what they undid until there is new evidence for it.
func mayReturn(old read.Derivation, e graph.Episode) bool {
	isNew := func(id string) bool { return !slices.Contains(old.Cites, id) }
	return old.Cause == graph.Unfounded || old.Cause == graph.Undone && slices.ContainsFunc(e.Cites, isNew)
}

// says reports whether stored is e, apart from a model's wording before its text.
func says(stored, e graph.Episode) bool {
	return strings.HasSuffix(stored.Text, e.Text) && stored.Title == e.Title && slices.Equal(stored.Cites, e.Cites)
}

// apply writes changes as one batch. If it is cut short, the next run writes the rest.
func apply(ctx context.Context, g *write.Graph, changes []Change) (Report, error) {
	now := g.Clock().UTC().Truncate(time.Microsecond)
	batch := now.Format("20060102-") + strings.ToLower(rand.Text()[:6])
	blocked := 0
	for chunk := range slices.Chunk(changes, commitSize) {
		var add, restore, retract []graph.Episode
		for i := range chunk {
			c := &chunk[i]
			if c.Action == Retract {
				retract = append(retract, c.Episode)
				continue
			}
			c.Origin, c.Batch, c.At = graph.OriginDream, batch, now
			if add = append(add, c.Episode); c.retracted {
				restore = append(restore, c.Episode)
			}
		}
		outcome, err := g.Add(ctx, add)
		if err == nil {
			err = cmp.Or(g.Reinstate(ctx, restore), g.Withdraw(ctx, retract, graph.Unfounded))
		}
		if err != nil {
			return Report{}, err
		}
		blocked += outcome.Blocked
	}
	report, err := Report{Batch: batch, Changes: changes}, error(nil)
	if blocked > 0 {
		report.Changes, err = withoutPurged(ctx, g, report)
	}
	if !slices.ContainsFunc(report.Changes, func(c Change) bool { return c.Action != Retract }) {
		report.Batch = ""
	}
	return report, err
}

// withoutPurged returns the changes of a report without those that a purge blocked.
func withoutPurged(ctx context.Context, g *write.Graph, r Report) ([]Change, error) {
	stored, err := g.Derivations(ctx)
	written := map[episodeName]bool{}
	for _, d := range stored {
		written[episodeName{d.Scope, d.ID}] = d.Batch == r.Batch
	}
	return slices.DeleteFunc(r.Changes, func(c Change) bool {
		return c.Action != Retract && !written[episodeName{c.Scope, c.ID}]
	}), err
}

// Batches lists the batches, the latest first.
func Batches(ctx context.Context, g *write.Graph) ([]Batch, error) {
	stored, err := g.Derivations(ctx)
	return batchesOf(stored), err
}

func batchesOf(stored []read.Derivation) []Batch {
	batches := []Batch{}
	for _, d := range stored {
		at := slices.IndexFunc(batches, func(b Batch) bool { return b.ID == d.Batch })
		if at < 0 {
			at, batches = len(batches), append(batches, Batch{ID: d.Batch, At: d.At})
		}
		if !d.Retracted {
			batches[at].Episodes++
		}
		batches[at].Undone = batches[at].Undone || d.Cause == graph.Undone
	}
	slices.SortStableFunc(batches, func(a, b Batch) int { return b.At.Compare(a.At) })
	return batches
}

// Undo retracts, in one commit, all that stands of a batch: by default, of the latest of which anything stands.
func Undo(ctx context.Context, g *write.Graph, id string) (Report, error) {
	stored, err := g.Derivations(ctx)
	if err != nil {
		return Report{}, err
	}
	batches := batchesOf(stored)
	at := slices.IndexFunc(batches, func(b Batch) bool { return b.ID == id || id == "" && b.Episodes > 0 })
	if at < 0 && id == "" {
		return Report{}, fmt.Errorf("%w: there is no batch to undo", graph.ErrNotFound)
	} else if at < 0 {
		return Report{}, fmt.Errorf("%w: no batch has the id %.80q: dream --list shows them", graph.ErrNotFound, id)
	}
	report := Report{Batch: batches[at].ID, Changes: []Change{}}
	var episodes []graph.Episode
	for _, d := range stored {
		if d.Batch == report.Batch && !d.Retracted {
			episodes = append(episodes, d.Episode)
			report.Changes = append(report.Changes, Change{Action: Retract, Episode: d.Episode})
		}
	}
	return report, g.Withdraw(ctx, episodes, graph.Undone)
}
