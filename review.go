package yore

import (
	"cmp"
	"context"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/review"
)

type (
	// A ReviewItem is a change that the rules leave to the user.
	ReviewItem = review.Item
	// A ReviewQueue is the first items that await the user, and how many there are in all.
	ReviewQueue = review.Queue
)

// DefaultReviewLimit is what a limit of 0 means to [Memory.Review].
const DefaultReviewLimit = review.DefaultLimit

// An Acceptance is an item that was accepted, and what that changed.
type Acceptance struct {
	Item ReviewItem `json:"item"`
	graph.Correction
}

// Review returns the limit most pressing disputes, unclear ends, held claims and likely duplicates in view.
func (m *Memory) Review(ctx context.Context, view View, limit int) (ReviewQueue, error) {
	if m.server != nil {
		return m.reviewRemotely(ctx, view, cmp.Or(limit, DefaultReviewLimit))
	}
	return review.List(ctx, m.graph.Graph, m.resolve(view), limit)
}

// Accept does what an item of the review queue proposes. No scopes means the default ones.
func (m *Memory) Accept(ctx context.Context, scopes []Scope, id string) (Acceptance, error) {
	if m.server != nil {
		return post[Acceptance](ctx, m, "review/accept", scopes, args{"id": id})
	}
	item, correction, err := review.Accept(ctx, m.graph, m.ScopesIn(View{Scopes: scopes}), id)
	return Acceptance{item, correction}, err
}

// Dismiss takes an item and its alternatives out of the review queue, and changes no fact.
func (m *Memory) Dismiss(ctx context.Context, scopes []Scope, id string) (ReviewItem, error) {
	if m.server != nil {
		dismissed, err := post[Acceptance](ctx, m, "review/dismiss", scopes, args{"id": id})
		return dismissed.Item, err
	}
	return review.Dismiss(ctx, m.graph, m.ScopesIn(View{Scopes: scopes}), id)
}
