package yore

import (
	"cmp"
	"context"

	"github.com/yore/yore/graph"
)

type (
	// A ReviewItem is a change that the rules leave to the user.
	ReviewItem = graph.ReviewItem
	// A ReviewQueue is the first items that await the user, and how many there are in all.
	ReviewQueue = graph.ReviewQueue
)

// DefaultReviewLimit is what a limit of 0 means to [Memory.Review].
const DefaultReviewLimit = graph.DefaultReviewLimit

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
	return m.graph.Review(ctx, m.resolve(view), limit)
}

// Accept does what an item of the review queue proposes. No scopes means the default ones.
func (m *Memory) Accept(ctx context.Context, scopes []Scope, id string) (Acceptance, error) {
	if m.server != nil {
		return post[Acceptance](ctx, m, "review/accept", scopes, args{"id": id})
	}
	item, correction, err := m.graph.Accept(ctx, m.ScopesIn(View{Scopes: scopes}), id)
	return Acceptance{item, correction}, err
}

// Dismiss takes an item and its alternatives out of the review queue, and changes no fact.
func (m *Memory) Dismiss(ctx context.Context, scopes []Scope, id string) (ReviewItem, error) {
	if m.server != nil {
		dismissed, err := post[Acceptance](ctx, m, "review/dismiss", scopes, args{"id": id})
		return dismissed.Item, err
	}
	return m.graph.Dismiss(ctx, m.ScopesIn(View{Scopes: scopes}), id)
}
