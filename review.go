package yore

import (
	"context"

	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/internal/ops"
)

type (
	// A ReviewItem is a change that the rules leave to the user.
	ReviewItem = review.Item
	// A ReviewQueue is the first items that await the user, and how many there are in all.
	ReviewQueue = review.Queue
	// An Acceptance is an item that was accepted, and what that changed.
	Acceptance = ops.Acceptance
)

// Review returns the limit most pressing disputes, unclear ends, held claims and likely duplicates in view. A limit of
// 0 has a default.
func (m *Memory) Review(ctx context.Context, view View, limit int) (ReviewQueue, error) {
	return m.m.Review(ctx, view, limit)
}

// Accept does what an item of the review queue proposes. No scopes means the default ones.
func (m *Memory) Accept(ctx context.Context, scopes []Scope, id string) (Acceptance, error) {
	return ops.Accept.Call(ctx, m.m, View{Scopes: scopes}, ops.ID{ID: id})
}

// Dismiss takes an item and its alternatives out of the review queue, and changes no fact.
func (m *Memory) Dismiss(ctx context.Context, scopes []Scope, id string) (ReviewItem, error) {
	return ops.Dismiss.Call(ctx, m.m, View{Scopes: scopes}, ops.ID{ID: id})
}
