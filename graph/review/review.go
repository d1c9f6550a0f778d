package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// DefaultLimit is how many items [List] returns unless it is told.
const DefaultLimit = 20

// A Kind says why an item is in the review queue.
type Kind string

// The kinds of item.
const (
	Dispute   Kind = "dispute"   // one side of a tie
	End       Kind = "end"       // one of the facts that an end with no subject may be about
	Overruled Kind = "overruled" // a weak claim that a stronger one stands against
	Doubtful  Kind = "doubtful"  // a claim that is held back
	Doubted   Kind = "doubted"   // a fact that later words call into question
	Duplicate Kind = "duplicate" // two names that may be one entity

	Contradiction Kind = "contradiction" // one of two facts that deny each other
	Predicate     Kind = "predicate"     // two predicates that may be one
)

// kindOrder starts with the kinds that can leave something false being served as current.
var kindOrder = []Kind{
	Dispute, Contradiction, End, Doubted, Overruled, Doubtful, Duplicate, Predicate,
}

// An Item is a change that the rules leave to the user. Its id is the same in every store with the same records.
type Item struct {
	ID       string      `json:"id"`
	Kind     Kind        `json:"kind"`
	Scope    graph.Scope `json:"scope"`
	Proposal string      `json:"proposal"` // what accepting it does
	Reason   string      `json:"reason"`
	Command  string      `json:"command"`         // that accepts it
	Facts    []string    `json:"facts,omitempty"` // ids: its own first, then its rivals'
	Names    []string    `json:"names,omitempty"` // the alias, and what it would be merged into

	Predicates []string `json:"predicates,omitempty"` // the one to fold, and what it would be folded into

	question string  // what a dismissal names; alternatives share one
	weight   float64 // ranks it within its kind
	accept   func(*write.Commit, *graph.Correction) error
}

// A Queue is the first items that await the user.
type Queue struct {
	Items []Item `json:"items"`
	Total int    `json:"total"`
}

// newItem returns one answer to a question.
func newItem(kind Kind, scope graph.Scope, question, answer string) Item {
	id := graph.FormatID(graph.KeyOf(string(kind), string(scope.Own()), question, answer))
	return Item{
		ID: id, Kind: kind, Scope: scope, Command: "yore review accept " + id,
		question: graph.FormatID(graph.KeyOf(string(kind), question)),
	}
}

// List returns the limit most pressing items in view. It reads every fact in the view's scopes.
func List(ctx context.Context, g *read.Graph, view graph.View, limit int) (Queue, error) {
	if limit < 0 {
		return Queue{}, graph.Invalidf("the limit is %d, and cannot be negative", limit)
	}
	items, err := gather(ctx, g, view, false)
	if err != nil {
		return Queue{}, err
	}
	slices.SortFunc(items, func(a, b Item) int {
		return cmp.Or(
			cmp.Compare(slices.Index(kindOrder, a.Kind), slices.Index(kindOrder, b.Kind)),
			cmp.Compare(b.weight, a.weight), cmp.Compare(a.question, b.question), cmp.Compare(a.ID, b.ID),
		)
	})
	shown := items[:min(len(items), cmp.Or(limit, DefaultLimit))]
	return Queue{append([]Item{}, shown...), len(items)}, nil
}

// Questions returns an item for each question that the view raises, by what its dismissal names. It has those too that
// the user has answered.
func Questions(ctx context.Context, g *read.Graph, view graph.View) (map[string]Item, error) {
	items, err := gather(ctx, g, view, true)
	questions := map[string]Item{}
	for _, item := range items {
		questions[item.question] = item
	}
	return questions, err
}

// gather returns the items of every source, with or without those that were answered.
func gather(ctx context.Context, g *read.Graph, view graph.View, answered bool) ([]Item, error) {
	var all []Item
	for _, view.Scopes = range read.EachAlone(view.Scopes) {
		var items []Item
		entities, predicates, paired := census{}, predicateCensus{}, pairings{}
		for _, err := range g.ScanFacts(ctx, view.WithAll(), graph.Filter{}, func(s *read.Snapshot, facts []graph.Fact) ([]graph.Fact, error) {
			entities.count(facts)
			predicates.count(facts)
			paired.note(facts)
			found, err := unsettled(s, facts, answered)
			items = append(items, found...)
			return nil, err
		}) {
			return nil, err // no facts are passed on, so only a failure arrives here
		}
		items = slices.Concat(items, entities.duplicates(view.Scopes[0]), predicates.duplicates(view.Scopes[0]))
		if err := g.Read(ctx, view, func(s *read.Snapshot) error {
			ends, err := ambiguousEnds(s, entities.sharedObjects())
			if err != nil {
				return err
			}
			denials, err := contradictions(s, paired)
			if err != nil {
				return err
			}
			if items = slices.Concat(items, ends, denials); !answered {
				items, err = stillOpen(s, items)
			}
			all = append(all, items...)
			return err
		}); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// stillOpen leaves out the items that the user has answered, by a dismissal, a split or an unfolding. s has one scope.
func stillOpen(s *read.Snapshot, items []Item) ([]Item, error) {
	if len(items) == 0 || len(s.Scopes) == 0 {
		return nil, nil
	}
	scope, questions := s.Scopes[0], make([]string, len(items))
	for i := range items {
		questions[i] = items[i].question
	}
	dismissed, err := s.Dismissed(scope.Scope, questions)
	if err != nil {
		return nil, err
	}
	var open []Item
	for i, item := range items {
		parted := slices.ContainsFunc(item.Names, scope.WasSplit) ||
			slices.ContainsFunc(item.Predicates, scope.WasUnfolded)
		if !dismissed[i] && !parted {
			open = append(open, item)
		}
	}
	return open, nil
}

// Accept does what an item that is now in the queue proposes.
func Accept(ctx context.Context, g *write.Graph, scopes []graph.Scope, id string) (Item, graph.Correction, error) {
	item, err := Find(ctx, g.Graph, scopes, id)
	if err != nil {
		return Item{}, graph.Correction{}, err
	}
	result, err := g.CommitCorrection(ctx, item.Scope, false, func(c *write.Commit, result *graph.Correction) error {
		result.Scope = item.Scope
		return item.accept(c, result)
	})
	return item, result, err
}

// Dismiss takes an item and its alternatives out of the queue. It changes no fact.
func Dismiss(ctx context.Context, g *write.Graph, scopes []graph.Scope, id string) (Item, error) {
	item, err := Find(ctx, g.Graph, scopes, id)
	if err != nil {
		return Item{}, err
	}
	_, err = g.Commit(ctx, []graph.Scope{item.Scope}, func(c *write.Commit) error {
		return c.WriteBody(graph.TypeDismiss, item.Scope, derive.Dismissal{Item: item.question})
	})
	return item, err
}

// Find returns an item that is now in the queue.
func Find(ctx context.Context, g *read.Graph, scopes []graph.Scope, id string) (Item, error) {
	items, err := gather(ctx, g, read.Everything(scopes, temporal.At(g.Clock())), false)
	if err != nil {
		return Item{}, err
	}
	if at := slices.IndexFunc(items, func(item Item) bool { return item.ID == id }); at >= 0 {
		return items[at], nil
	}
	return Item{}, graph.NotFoundf("no item %.80q awaits review in these scopes: yore review lists those that do", id)
}
