package graph

import (
	"cmp"
	"context"
	"slices"

	"github.com/yore/yore/temporal"
)

// DefaultReviewLimit is how many items [Graph.Review] returns unless it is told.
const DefaultReviewLimit = 20

// A ReviewKind says why an item is in the review queue.
type ReviewKind string

// The kinds of item.
const (
	ReviewDispute   ReviewKind = "dispute"   // one side of a tie
	ReviewEnd       ReviewKind = "end"       // one of the facts that an end with no subject may be about
	ReviewOverruled ReviewKind = "overruled" // a weak claim that a stronger one stands against
	ReviewDoubtful  ReviewKind = "doubtful"  // a claim that is held back
	ReviewDuplicate ReviewKind = "duplicate" // two names that may be one entity

	ReviewContradiction ReviewKind = "contradiction" // one of two facts that deny each other
	ReviewPredicate     ReviewKind = "predicate"     // two predicates that may be one
)

// reviewOrder starts with the kinds that can leave something false being served as current.
var reviewOrder = []ReviewKind{
	ReviewDispute, ReviewContradiction, ReviewEnd, ReviewOverruled, ReviewDoubtful, ReviewDuplicate, ReviewPredicate,
}

// A ReviewItem is a change that the rules leave to the user. Its id is the same in every store with the same records.
type ReviewItem struct {
	ID       string     `json:"id"`
	Kind     ReviewKind `json:"kind"`
	Scope    Scope      `json:"scope"`
	Proposal string     `json:"proposal"` // what accepting it does
	Reason   string     `json:"reason"`
	Command  string     `json:"command"`         // that accepts it
	Facts    []string   `json:"facts,omitempty"` // ids: its own first, then its rivals'
	Names    []string   `json:"names,omitempty"` // the alias, and what it would be merged into

	Predicates []string `json:"predicates,omitempty"` // the one to fold, and what it would be folded into

	question string  // what a dismissal names; alternatives share one
	weight   float64 // ranks it within its kind
	accept   func(*commit, *Correction) error
}

// A ReviewQueue is the first items that await the user.
type ReviewQueue struct {
	Items []ReviewItem `json:"items"`
	Total int          `json:"total"`
}

// newReviewItem returns one answer to a question.
func newReviewItem(kind ReviewKind, scope Scope, question, answer string) ReviewItem {
	id := formatID(keyOf(string(kind), string(scope.own()), question, answer))
	return ReviewItem{
		ID: id, Kind: kind, Scope: scope, Command: "yore review accept " + id,
		question: formatID(keyOf(string(kind), question)),
	}
}

// Review returns the limit most pressing items in view. It reads every fact in the view's scopes.
func (g *Graph) Review(ctx context.Context, view View, limit int) (ReviewQueue, error) {
	if limit < 0 {
		return ReviewQueue{}, invalidf("the limit is %d, and cannot be negative", limit)
	}
	items, err := g.reviewItems(ctx, view)
	if err != nil {
		return ReviewQueue{}, err
	}
	slices.SortFunc(items, func(a, b ReviewItem) int {
		return cmp.Or(
			cmp.Compare(slices.Index(reviewOrder, a.Kind), slices.Index(reviewOrder, b.Kind)),
			cmp.Compare(b.weight, a.weight), cmp.Compare(a.question, b.question), cmp.Compare(a.ID, b.ID),
		)
	})
	shown := items[:min(len(items), cmp.Or(limit, DefaultReviewLimit))]
	return ReviewQueue{append([]ReviewItem{}, shown...), len(items)}, nil
}

// reviewItems gathers the items of every source, less those that were dismissed.
func (g *Graph) reviewItems(ctx context.Context, view View) ([]ReviewItem, error) {
	var all []ReviewItem
	for _, view.Scopes = range eachAlone(view.Scopes) {
		var items []ReviewItem
		entities, predicates, paired := census{}, predicateCensus{}, pairings{}
		for _, err := range g.facts(ctx, view.WithAll(), Filter{}, func(s *Slice, facts []Fact) ([]Fact, error) {
			entities.count(facts)
			predicates.count(facts)
			paired.note(facts)
			found, err := s.unsettled(facts)
			items = append(items, found...)
			return nil, err
		}) {
			return nil, err // no facts are passed on, so only a failure arrives here
		}
		items = slices.Concat(items, entities.duplicates(view.Scopes[0]), predicates.duplicates(view.Scopes[0]))
		if err := g.Read(ctx, view, func(s *Slice) error {
			ends, err := s.ambiguousEnds(entities.sharedObjects())
			if err != nil {
				return err
			}
			denials, err := s.contradictions(paired)
			if err != nil {
				return err
			}
			open, err := s.stillOpen(slices.Concat(items, ends, denials))
			all = append(all, open...)
			return err
		}); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// eachAlone returns a list for each of the distinct scopes.
func eachAlone(scopes []Scope) [][]Scope {
	return slices.Collect(slices.Chunk(slices.Compact(slices.Sorted(slices.Values(scopes))), 1))
}

// stillOpen leaves out the items that the user has answered, by a dismissal, a split or an unfolding. s has one scope.
func (s *Slice) stillOpen(items []ReviewItem) ([]ReviewItem, error) {
	if len(items) == 0 || len(s.scopes) == 0 {
		return nil, nil
	}
	scope, tags := s.scopes[0], make([]Key, len(items))
	for i := range items {
		tags[i] = dismissalTag(items[i].question)
	}
	tagged, err := s.store.Tagged(scope.Scope, tags)
	if err != nil {
		return nil, err
	}
	var open []ReviewItem
	for i, item := range items {
		dismissals, err := s.log.load(tagged[i]...)
		if err != nil {
			return nil, err
		}
		dismissed := slices.ContainsFunc(dismissals, func(e *entry) bool { return e.Known <= s.view.KnownAt })
		parted := slices.ContainsFunc(item.Names, scope.wasSplit) ||
			slices.ContainsFunc(item.Predicates, scope.wasUnfolded)
		if !dismissed && !parted {
			open = append(open, item)
		}
	}
	return open, nil
}

// Accept does what an item that is now in the queue proposes.
func (g *Graph) Accept(ctx context.Context, scopes []Scope, id string) (ReviewItem, Correction, error) {
	item, err := g.reviewItem(ctx, scopes, id)
	if err != nil {
		return ReviewItem{}, Correction{}, err
	}
	result, err := g.correct(ctx, false, func(c *commit, result *Correction) error {
		result.Scope = item.Scope
		return item.accept(c, result)
	})
	return item, result, err
}

// Dismiss takes an item and its alternatives out of the queue for good. It changes no fact.
func (g *Graph) Dismiss(ctx context.Context, scopes []Scope, id string) (ReviewItem, error) {
	item, err := g.reviewItem(ctx, scopes, id)
	if err != nil {
		return ReviewItem{}, err
	}
	_, err = g.commit(ctx, func(c *commit) error { return c.answer(TypeDismiss, item.Scope, dismissal{item.question}) })
	return item, err
}

func (g *Graph) reviewItem(ctx context.Context, scopes []Scope, id string) (ReviewItem, error) {
	items, err := g.reviewItems(ctx, everything(scopes, temporal.At(g.Clock())))
	if err != nil {
		return ReviewItem{}, err
	}
	if at := slices.IndexFunc(items, func(item ReviewItem) bool { return item.ID == id }); at >= 0 {
		return items[at], nil
	}
	return ReviewItem{}, notFoundf("no item %.80q awaits review in these scopes: yore review lists those that do", id)
}

// answer appends the record that settles an item.
func (c *commit) answer(kind RecordType, scope Scope, body any) error {
	e, err := newEntry(kind, scope, body)
	if err != nil {
		return err
	}
	return c.write(e)
}
