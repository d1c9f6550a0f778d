package read

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// Excerpt returns the passage, episode or fact with the given id. Of several, it takes that of the narrowest scope.
func (g *Graph) Excerpt(
	ctx context.Context, view graph.View, id string, extent graph.Extent,
) (x graph.Excerpt, err error) {
	if extent.Context < 0 || extent.Context > graph.MaxContext {
		return x, graph.Invalidf("context is %d; give 0 to %d passages", extent.Context, graph.MaxContext)
	}
	err = g.Read(ctx, view, func(s *Snapshot) error {
		x, err = s.Excerpt(id, extent)
		return err
	})
	return x, err
}

// Excerpt is [Graph.Excerpt] for any extent.
func (s *Snapshot) Excerpt(id string, extent graph.Extent) (graph.Excerpt, error) {
	x := graph.Excerpt{ID: id, Passages: []graph.Piece{}}
	home, err := s.locate(&x)
	if err != nil || home == nil {
		return x, err
	}
	x.Scope, x.Episode = home.Scope, home.Episode.ID
	err = s.surround(&x, home, extent)
	return x, err
}

// A locatedEpisode is the revision of an episode that a view sees.
type locatedEpisode struct {
	*derive.Entry
	place    graph.RevisionRow
	pieces   []graph.Piece
	from, to int // the pieces in focus
}

// locate sets the kind of x, and returns its episode with the focus set. A fact may have none.
func (s *Snapshot) locate(x *graph.Excerpt) (*locatedEpisode, error) {
	episode, place, numbered := graph.ParsePassageID(x.ID)
	for _, scope := range s.Scopes {
		if numbered && place > 0 {
			t, err := s.locateEpisode(scope.Scope, episode)
			if err != nil {
				return nil, err
			}
			if t != nil && uint64(place) <= uint64(len(t.pieces)) {
				x.Kind, t.from, t.to = "passage", int(place)-1, int(place)
				return t, nil
			}
		}
		if t, err := s.locateEpisode(scope.Scope, x.ID); err != nil || t != nil {
			x.Kind = "episode"
			return t, err
		}
	}
	return s.locateFact(x)
}

func (s *Snapshot) locateFact(x *graph.Excerpt) (*locatedEpisode, error) {
	fact, err := s.Fact(x.ID)
	if errors.Is(err, graph.ErrNotFound) {
		return nil, graph.NotFoundf("nothing has the id %.80q in the scopes and at the time read: recall lists ids", x.ID)
	} else if err != nil {
		return nil, err
	}
	x.Kind, x.Scope, x.Fact = "fact", fact.Scope, &fact
	for _, source := range fact.Sources {
		t, err := s.locateEpisode(fact.Scope, source.Episode)
		if err != nil {
			return nil, err
		}
		if t != nil {
			x.Quote = source.Quote
			t.focusOn(source)
			return t, nil
		}
	}
	return nil, nil
}

// focusOn narrows the focus to the piece that has the quote, or failing that to the turn.
func (t *locatedEpisode) focusOn(source graph.Source) {
	inTurn := func(p graph.Piece) bool { return source.Turn == "" || p.Turn == source.Turn }
	at := slices.IndexFunc(t.pieces, func(p graph.Piece) bool {
		return inTurn(p) && strings.Contains(p.Text, source.Quote)
	})
	if at < 0 {
		at = slices.IndexFunc(t.pieces, inTurn)
	}
	if at >= 0 {
		t.from, t.to = at, at+1
	}
}

// locateEpisode returns an episode with all of it in focus, or nil if it is not in view.
func (s *Snapshot) locateEpisode(scope graph.Scope, id string) (*locatedEpisode, error) {
	rows, err := s.Store.Episodes(scope, []string{id})
	if err != nil {
		return nil, err
	}
	if _, ok := rows[0].Beliefs.In(s.view); !ok {
		return nil, nil
	}
	for _, place := range slices.Backward(rows[0].Revisions) {
		passages, err := s.Passages(refsFrom(scope, place.First, place.Count))
		if err != nil {
			return nil, err
		}
		if len(passages) < int(place.Count) {
			continue
		}
		entries, err := s.Log.Load(place.Seq)
		if err != nil {
			return nil, err
		}
		if e := entries[0]; e.Episode != nil && (place.Count > 0 || e.Known <= s.view.KnownAt) {
			pieces, err := s.piecesOf(passages)
			return &locatedEpisode{Entry: e, place: place, pieces: pieces, to: len(pieces)}, err
		}
	}
	return nil, nil
}

func refsFrom(scope graph.Scope, first, count uint32) []graph.Ref {
	refs := make([]graph.Ref, count)
	for i := range refs {
		refs[i] = graph.Ref{Scope: scope, Num: first + uint32(i)}
	}
	return refs
}

func (s *Snapshot) piecesOf(passages []graph.Passage) ([]graph.Piece, error) {
	err := s.Quote(passages)
	pieces := make([]graph.Piece, len(passages))
	for i, p := range passages {
		pieces[i] = graph.Piece{
			ID: p.ID, Episode: p.Episode, Turn: p.Turn, At: p.At.Time(),
			Speaker: p.Speaker, Title: p.Title, Text: p.Text, Ref: p.Ref,
		}
	}
	return pieces, err
}

// surround gives x the pieces in focus and those around them.
func (s *Snapshot) surround(x *graph.Excerpt, home *locatedEpisode, extent graph.Extent) error {
	for i := home.from; i < home.to; i++ {
		home.pieces[i].Focus = true
	}
	from, to := home.from, home.to
	if extent.Full || x.Kind == "episode" {
		from, to, x.Given = 0, len(home.pieces), home.Episode.Facts
	}
	from, to = from-extent.Context, to+extent.Context
	x.Partial = from > 0 || to < len(home.pieces)
	seen := map[uint64]bool{home.Seq: true} // episodes may claim to follow each other in a ring
	before, err := exchanges(home, -from, seen, s.previous)
	if err != nil {
		return err
	}
	after, err := exchanges(home, to-len(home.pieces), seen, s.next)
	slices.Reverse(before)
	earlier := slices.Concat(before...)
	all := slices.Concat(earlier, home.pieces, slices.Concat(after...))
	x.Passages = append(x.Passages, all[max(0, len(earlier)+from):min(len(all), len(earlier)+to)]...)
	return err
}

// exchanges steps away from t until it has the pieces wanted, and returns those of each exchange, the nearest first.
func exchanges(
	t *locatedEpisode, want int, seen map[uint64]bool, step func(*locatedEpisode) (*locatedEpisode, error),
) ([][]graph.Piece, error) {
	var found [][]graph.Piece
	for want > 0 {
		var err error
		if t, err = step(t); err != nil || t == nil || seen[t.Seq] {
			return found, err
		}
		found, want, seen[t.Seq] = append(found, t.pieces), want-max(1, len(t.pieces)), true
	}
	return found, nil
}

func (s *Snapshot) previous(t *locatedEpisode) (*locatedEpisode, error) {
	if t.Episode.After == "" {
		return nil, nil
	}
	return s.locateEpisode(t.Scope, t.Episode.After)
}

// lookAhead is how many passages are searched for the next exchange. Only the link back is stored, but a conversation
// is saved in order, with little between its exchanges.
const lookAhead = 256

func (s *Snapshot) next(t *locatedEpisode) (*locatedEpisode, error) {
	later, err := s.Passages(refsFrom(t.Scope, t.place.First+t.place.Count, lookAhead))
	if err != nil {
		return nil, err
	}
	for _, p := range later {
		entries, err := s.Log.Load(p.Row.Seq)
		if err != nil {
			return nil, err
		}
		if e := entries[0].Episode; e != nil && e.After == t.Episode.ID {
			return s.locateEpisode(t.Scope, e.ID)
		}
	}
	return nil, nil
}
