package postgres

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/testenv"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

// A countingConn counts a round trip whenever it writes after it has read.
type countingConn struct {
	net.Conn
	trips    *atomic.Int32
	answered atomic.Bool
}

func (c *countingConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.answered.Store(true)
	return n, err
}

func (c *countingConn) Write(p []byte) (int, error) {
	if c.answered.Swap(false) {
		c.trips.Add(1)
	}
	return c.Conn.Write(p)
}

// countTrips has s read on one connection, and returns a function that says how often it was used since the last call.
func countTrips(t *testing.T, s *Store) func() int {
	var trips atomic.Int32
	plain, err := s.pool()
	succeed(t, err)
	plain.Close()
	config := plain.Config()
	config.MaxConns = 1
	dial := config.ConnConfig.DialFunc
	config.ConnConfig.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		return &countingConn{Conn: conn, trips: &trips}, err
	}
	s.pool = sync.OnceValues(func() (*pgxpool.Pool, error) { return pgxpool.NewWithConfig(t.Context(), config) })
	return func() int {
		pool, _ := s.pool()
		succeed(t, pool.AcquireFunc(t.Context(), func(*pgxpool.Conn) error { return nil })) // the transaction has ended
		return int(trips.Swap(0))
	}
}

// services returns made-up episodes about services that call each other and move from host to host, and questions on them.
func services(start time.Time) (episodes []graph.Episode, questions []string) {
	random := rand.New(rand.NewPCG(1, 2))
	skewed := func(prefix string, n float64) string {
		return fmt.Sprint(prefix, int(n*random.Float64()*random.Float64()))
	}
	for i := range 900 {
		c := graph.Claim{Subject: skewed("svc", 100), Predicate: "calls", Object: skewed("svc", 100) + "x"[:i%2]}
		if i%3 == 0 {
			c.Predicate, c.Object, c.Exclusive = "orbits", skewed("host", 60), true
		}
		words := []string{c.Subject, c.Predicate, c.Object, "today", skewed("word", 200), skewed("word", 200)}
		episodes = append(episodes, graph.Episode{
			ID: fmt.Sprint("e", i), Scope: []graph.Scope{shop, shop, shop, graph.Org}[i%4], At: start.Add(time.Duration(i) * time.Hour),
			Text: strings.Join(words, " "), Facts: []graph.Claim{c},
		})
		if i%31 == 0 {
			questions = append(questions, strings.Join(slices.Delete(words, 2, 3), " "))
		}
	}
	return episodes, questions
}

func TestARecallTakesFewRoundTripsAndAnswersAsAFileDoes(t *testing.T) {
	t.Parallel()
	const medianTrips, mostTrips = 10, 12 // with the look-up of the token, and the end of the transaction
	s, ctx, start := storeAt(t, testenv.Postgres(t)), t.Context(), time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	file := bolt.New(filepath.Join(t.TempDir(), "yore.db"))
	episodes, questions := services(start)
	now := start.AddDate(1, 0, 0)
	for _, store := range []graph.Store{s, file} {
		g := write.New(store)
		g.Clock = func() time.Time { return now }
		succeed(t, errorOf(g.Add(ctx, episodes[:850])), errorOf(g.Add(ctx, episodes[850:])))
	}
	_, secret, err := s.Issue(ctx, graph.Grant{Holder: "ann", Read: []string{"*"}}, "")
	succeed(t, err)
	trips := countTrips(t, s)
	recall := func(store graph.Store, question string) (answer any) {
		view := graph.View{Scopes: []graph.Scope{shop, graph.Org, graph.User}, AsOf: temporal.At(now), KnownAt: temporal.Forever}
		results, err := query.Recall(ctx, write.New(store).Graph, view, query.Request{Query: question}, query.Models{})
		if succeed(t, err); len(results) == 0 {
			t.Errorf("%q finds nothing", question)
		}
		encoded, err := json.Marshal(results)
		succeed(t, err, json.Unmarshal(encoded, &answer))
		return answer
	}
	var counts []int
	for _, question := range slices.Concat(questions, questions) { // the first time, statements are prepared
		token, err := s.Authenticate(ctx, secret)
		succeed(t, err)
		got := recall(s.As(token.Grant), question)
		counts = append(counts, trips())
		if diff := cmp.Diff(recall(file, question), got, cmpopts.EquateApprox(1e-9, 0)); diff != "" {
			t.Errorf("%q has another answer than in a file:\n%s", question, diff)
		}
	}
	counts = slices.Sorted(slices.Values(counts[len(questions):]))
	if t.Log(counts); counts[len(counts)/2] > medianTrips || slices.Max(counts) > mostTrips {
		t.Errorf("want at most %d round trips at the median, and never over %d", medianTrips, mostTrips)
	}
}

func TestAnIdleConnectionCostsNoRoundTrip(t *testing.T) {
	t.Parallel()
	s, ctx := storeAt(t, testenv.Postgres(t)), t.Context()
	_, secret, err := s.Issue(ctx, graph.Grant{Holder: "ann"}, "")
	trips := countTrips(t, s)
	succeed(t, err, errorOf(s.Authenticate(ctx, secret)))
	trips()
	time.Sleep(1100 * time.Millisecond) // after a second, the driver would ping
	succeed(t, errorOf(s.Authenticate(ctx, secret)))
	if n := trips(); n != 1 {
		t.Errorf("a token takes %d round trips, want 1", n)
	}
}

func TestALongListIsReadAgainAfterARewrite(t *testing.T) {
	t.Parallel()
	s, ctx := storeAt(t, testenv.Postgres(t)), t.Context()
	// Each round leaves a block with the same name and size, in which another document lacks the word.
	for lacking := range 2 {
		episodes := make([]graph.Episode, blockPostings+9)
		for i := range episodes {
			episodes[i] = graph.Episode{ID: fmt.Sprint(i), Scope: shop, Text: "alder"}
		}
		episodes[lacking].Text = "birch"
		succeed(t, errorOf(write.New(s).Add(ctx, episodes)))
		succeed(t, s.View(ctx, func(r graph.Reader) error {
			hits, err := r.Match(shop, graph.Latest, graph.KindPassage, []graph.Term{{Text: "alder", Weight: 1}}, 999)
			if len(hits) != blockPostings+8 || slices.ContainsFunc(hits, func(h graph.Hit) bool { return int(h.Ref.Num) == lacking+1 }) {
				t.Errorf("round %d has %d hits, or one that lacks the word", lacking, len(hits))
			}
			return err
		}))
		succeed(t, s.ReplaceScopes(ctx, []graph.Scope{shop},
			func(graph.Store) error { return nil }, func(graph.Reader, graph.Store) error { return nil }))
	}
}
