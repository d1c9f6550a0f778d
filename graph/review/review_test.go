package review_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// A reviewer works through the queue of a fresh graph.
type reviewer struct {
	*testing.T
	*write.Graph
	view graph.View
}

// newReviewer says each claim in an episode of its own, on the first day of the given year.
func newReviewer(t *testing.T, claims map[int][]graph.Claim) reviewer {
	r := reviewer{t, write.New(bolt.New(filepath.Join(t.TempDir(), "yore.db"))), graph.View{
		Scopes: []graph.Scope{graph.User}, AsOf: temporal.At(time.Now()), KnownAt: temporal.Forever,
	}}
	for year, said := range claims {
		for _, claim := range said {
			at := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
			r.must(r.Add(t.Context(), []graph.Episode{{Scope: graph.User, At: at, Facts: []graph.Claim{claim}}}))
		}
	}
	return r
}

func (r reviewer) must(_ any, err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

func (r reviewer) queue() []review.Item {
	queue, err := review.List(r.Context(), r.Graph.Graph, r.view, 0)
	r.must(queue, err)
	return queue.Items
}

func (r reviewer) id(proposal string) string {
	for _, item := range r.queue() {
		if item.Proposal == proposal {
			return item.ID
		}
	}
	r.Fatalf("no item proposes %q in %+v", proposal, r.queue())
	return ""
}

func (r reviewer) holding() (texts []string) {
	for f, err := range r.Facts(r.Context(), r.view, graph.Filter{}) {
		r.must(f, err)
		texts = append(texts, f.Text())
	}
	return slices.Sorted(slices.Values(texts))
}

func TestReviewSettles(t *testing.T) {
	graz := graph.Claim{Subject: "Noor", Predicate: "lives_in", Object: "Graz"}
	turku := graph.Claim{Subject: "Noor", Predicate: "lives_in", Object: "Turku"}
	weak, doubtful := turku, turku
	weak.Weak, doubtful.Doubtful = true, true
	uses := func(subject, object string) graph.Claim {
		return graph.Claim{Subject: subject, Predicate: "uses", Object: object, Ended: subject == ""}
	}
	ownedBy := func(owner string) graph.Claim {
		return graph.Claim{Subject: "atlas", Predicate: "owned_by", Object: owner, Exclusive: true}
	}
	for name, c := range map[string]struct {
		claims   map[int][]graph.Claim
		proposal string
		holds    []string // once it is accepted
		left     int
	}{
		"dispute": {
			map[int][]graph.Claim{2021: {graz, turku}}, "keep: Noor lives in Graz", []string{"Noor lives in Graz"}, 0,
		},
		"dispute over an object": {
			map[int][]graph.Claim{2021: {ownedBy("Ines"), ownedBy("Noor")}},
			"keep: Ines owns atlas", []string{"Ines owns atlas"}, 0,
		},
		"overruled": {
			map[int][]graph.Claim{2021: {graz}, 2022: {weak}},
			"confirm: Noor lives in Turku", []string{"Noor lives in Turku"}, 0,
		},
		"doubtful": {
			map[int][]graph.Claim{2022: {doubtful}}, "confirm: Noor lives in Turku", []string{"Noor lives in Turku"}, 0,
		},
		"end": {
			map[int][]graph.Claim{2021: {uses("atlas", "Chef"), uses("ledger", "Chef")}, 2022: {uses("", "Chef")}},
			"end: atlas uses Chef", []string{"ledger uses Chef"}, 1,
		},
		"duplicate": {
			map[int][]graph.Claim{2021: {uses("Noor", "Helix"), uses("Noor Haddad", "Helix")}},
			`merge: "Noor" into "Noor Haddad"`, []string{"Noor Haddad uses Helix"}, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReviewer(t, c.claims)
			id := r.id(c.proposal)
			_, accepted, err := review.Accept(t.Context(), r.Graph, r.view.Scopes, id)
			r.must(accepted, err)
			if got := r.holding(); !slices.Equal(got, c.holds) || len(r.queue()) != c.left {
				t.Errorf("after accepting, %q hold and the queue is %+v", got, r.queue())
			}
			if _, _, err := review.Accept(t.Context(), r.Graph, r.view.Scopes, id); !errors.Is(err, graph.ErrNotFound) {
				t.Errorf("accepting twice: %v", err)
			}
			if accepted.Episode != "" {
				r.must(r.Retract(t.Context(), r.view.Scopes, accepted.Episode))
				r.id(c.proposal)
			}

			r = newReviewer(t, c.claims) // another store, and yet the same id
			before := r.holding()
			r.must(review.Dismiss(t.Context(), r.Graph, r.view.Scopes, id))
			if got := r.holding(); !slices.Equal(got, before) || len(r.queue()) > 0 {
				t.Errorf("after dismissing, %q hold and the queue is %+v", got, r.queue())
			}
		})
	}
}

func TestReviewRanksDuplicatesAndRespectsSplits(t *testing.T) {
	r := newReviewer(t, map[int][]graph.Claim{2021: {
		{Subject: "Noor", Predicate: "owns", Object: "atlas"},
		{Subject: "Noor Haddad", Predicate: "owns", Object: "atlas"},
		{Subject: "Ines", Predicate: "owns", Object: "ledger"},
		{Subject: "Ines Lind", Predicate: "owns", Object: "shop"},
	}})
	queue := r.queue()
	if len(queue) != 2 || queue[0].Names[0] != "Noor" {
		t.Fatalf("the pair with a shared neighbour is not first of two: %+v", queue)
	}
	r.must(r.Merge(t.Context(), graph.User, "Noor", "Noor Haddad", false))
	r.must(r.Split(t.Context(), graph.User, "Noor", false))
	if queue = r.queue(); len(queue) != 1 || queue[0].Names[0] != "Ines" {
		t.Errorf("after a split: %+v", queue)
	}
}

func TestAShortListIsTheStartOfTheQueue(t *testing.T) {
	var claims []graph.Claim
	for i := range 6 {
		service := fmt.Sprint("service ", i)
		claims = append(claims,
			graph.Claim{Subject: service, Predicate: "uses", Object: "Chef"},
			graph.Claim{Subject: service, Predicate: "avoids", Object: "Chef", Context: []string{"", "in tests"}[i%2]},
			graph.Claim{Subject: service, Predicate: "needs", Object: fmt.Sprint("data lake ", i)},
			graph.Claim{Subject: service, Predicate: "needs", Object: fmt.Sprint("datalake ", i)},
		)
	}
	r := newReviewer(t, map[int][]graph.Claim{2021: claims})
	const total = 3*2 + 6 // both sides of each contradiction in one context, and the duplicates
	whole := r.queue()
	for _, limit := range []int{1, 2, 7} {
		short, err := review.List(t.Context(), r.Graph.Graph, r.view, limit)
		r.must(short, err)
		if len(whole) != total || short.Total != total ||
			!slices.EqualFunc(short.Items, whole[:limit], func(a, b review.Item) bool { return a.ID == b.ID }) {
			t.Errorf("the first %d are %+v, of %+v", limit, short, whole)
		}
	}
}
