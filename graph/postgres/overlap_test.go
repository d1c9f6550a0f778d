package postgres

import (
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/testenv"
)

func TestOverlappingReadsShareTheirRoundTrips(t *testing.T) {
	t.Parallel()
	s := storeAt(t, testenv.Postgres(t))
	succeed(t, addNote(t.Context(), s, graph.User, "first"))
	var got [3][4]int
	trips, n := countTrips(t, s), 0
	for range 2 { // the first time, statements are prepared
		got = [3][4]int{}
		succeed(t, s.view(t.Context(), func(x *tx) error {
			return x.Overlap(len(got), func(i int) error {
				return x.Overlap(len(got[i]), func(j int) (err error) {
					for n := &got[i][j]; err == nil && *n <= i+j; {
						err = x.query([]any{n}, func() {}, "select $1::integer + 1", *n)
					}
					return err
				})
			})
		}))
		n = trips() - 2 // which begin and end the transaction
	}
	if want := [3][4]int{{1, 2, 3, 4}, {2, 3, 4, 5}, {3, 4, 5, 6}}; got != want || n != 6 {
		t.Errorf("got %v in %d round trips, want %v in 6", got, n, want)
	}
	if err := s.view(t.Context(), func(x *tx) error {
		return x.Overlap(3, func(i int) error { return x.query([]any{new(int)}, func() {}, "select 1 / $1::integer", i) })
	}); err == nil {
		t.Error("the failure of one read was lost")
	}
}

func TestEachHolderHasTheirOwnUses(t *testing.T) {
	t.Parallel()
	s, ctx := storeAt(t, testenv.Postgres(t)), t.Context()
	ana, ben := s.As(graph.Grant{Holder: "ana"}), s.As(graph.Grant{Holder: "ben"})
	private := shop.Private()
	opened := graph.Uses{
		1: {Count: 1, Episode: graph.EpisodeKey(graph.Org, "plan")}, 2: {Count: 1, Episode: graph.EpisodeKey(private, "plan")},
	}
	want := func(holder *Store, shared, own int) {
		t.Helper()
		succeed(t, holder.view(ctx, func(x *tx) error {
			if uses := x.Uses(); uses[1].Count != shared || uses[2].Count != own {
				t.Errorf("%s has %v, want counts of %d and %d", holder.grant.Holder, uses, shared, own)
			}
			return x.failed
		}))
	}
	succeed(t, ana.AddUses(ctx, opened), ana.AddUses(ctx, opened), ben.AddUses(ctx, opened))
	want(ana, 2, 2)
	want(ben, 1, 1)
	succeed(t, ana.ForgetUses(ctx, []graph.Purged{{Scope: graph.Org, ID: "plan"}, {Scope: private, ID: "plan"}}))
	want(ana, 0, 0)
	want(ben, 0, 1)
}
