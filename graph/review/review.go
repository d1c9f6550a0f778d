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
	queue, limit := Queue{Items: []Item{}}, cmp.Or(limit, DefaultLimit)
	trim := func() {
		slices.SortFunc(queue.Items, byUrgency)
		queue.Items = queue.Items[:min(len(queue.Items), limit)]
	}
	if err := gather(ctx, g, view, false, func(item Item) {
		if queue.Items, queue.Total = append(queue.Items, item), queue.Total+1; len(queue.Items)/2 > limit {
			trim()
		}
	}); err != nil {
		return Queue{}, err
	}
	trim()
	return queue, nil
}

func byUrgency(a, b Item) int {
	return cmp.Or(
		cmp.Compare(slices.Index(kindOrder, a.Kind), slices.Index(kindOrder, b.Kind)),
		cmp.Compare(b.weight, a.weight), cmp.Compare(a.question, b.question), cmp.Compare(a.ID, b.ID),
	)
}

// Questions returns an item for each of the questions that the view raises, even if the user has answered it. A
// question is what a dismissal names.
func Questions(ctx context.Context, g *read.Graph, view graph.View, questions []string) (map[string]Item, error) {
	items := map[string]Item{}
	return items, gather(ctx, g, view, true, func(item Item) {
		if slices.Contains(questions, item.question) {
			items[item.question] = item
		}
	})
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
	var found *Item
	if err := gather(ctx, g, read.Everything(scopes, temporal.At(g.Clock())), false, func(item Item) {
		if item.ID == id && found == nil {
			found = new(item)
		}
	}); err != nil {
		return Item{}, err
	} else if found != nil {
		return *found, nil
	}
	return Item{}, graph.NotFoundf("no item %.80q awaits review in these scopes: yore review lists those that do", id)
}
