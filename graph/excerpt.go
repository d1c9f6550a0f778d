package graph

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
)

// MaxContext is the most passages that an excerpt takes in on each side.
const MaxContext = 100

// An Extent says how much to show around something.
type Extent struct {
	Context int  // passages on each side, which in a transcript run on into other exchanges
	Full    bool // count them from the ends of its episode, and show all of that
}

// An Excerpt is a passage, a fact or an episode in its surroundings.
type Excerpt struct {
	ID       string  `json:"id"`
	Kind     string  `json:"kind"` // "passage", "fact" or "episode"
	Scope    Scope   `json:"scope"`
	Episode  string  `json:"episode,omitempty"` // empty for a fact with no source in view
	Fact     *Fact   `json:"fact,omitempty"`
	Quote    string  `json:"quote,omitempty"` // the fact's words in the episode
	Passages []Piece `json:"passages"`
	Given    []Claim `json:"given,omitempty"` // what the episode states outright, if all of it was asked for
	Partial  bool    `json:"partial"`         // the episode has passages that are not here
}

// A Piece is one passage of an excerpt.
type Piece struct {
	ID      string    `json:"id"`
	Episode string    `json:"episode"`
	Turn    string    `json:"turn,omitempty"`
	At      time.Time `json:"at"`
	Speaker string    `json:"speaker,omitempty"`
	Title   string    `json:"title,omitempty"`
	Text    string    `json:"text"`
	Focus   bool      `json:"focus,omitempty"` // it is what was asked for, rather than its surroundings
}

// Excerpt returns the passage, episode or fact with the given id. Of several, it takes that of the narrowest scope.
func (g *Graph) Excerpt(ctx context.Context, view View, id string, extent Extent) (x Excerpt, err error) {
	if extent.Context < 0 || extent.Context > MaxContext {
		return x, invalidf("context is %d; give 0 to %d passages", extent.Context, MaxContext)
	}
	err = g.Read(ctx, view, func(s *Slice) error {
		x = Excerpt{ID: id, Passages: []Piece{}}
		home, err := s.locate(&x)
		if err != nil || home == nil {
			return err
		}
		x.Scope, x.Episode = home.Scope, home.episode.ID
		return s.surround(&x, home, extent)
	})
	return x, err
}

// A telling is the revision of an episode that a view sees.
type telling struct {
	*entry
	place    RevisionRow
	pieces   []Piece
	from, to int // the pieces in focus
}

// locate sets the kind of x, and returns its episode with the focus set. A fact may have none.
func (s *Slice) locate(x *Excerpt) (*telling, error) {
	episode, place, numbered := parsePassageID(x.ID)
	for _, scope := range s.scopes {
		if numbered && place > 0 {
			t, err := s.telling(scope.Scope, episode)
			if err != nil {
				return nil, err
			}
			if t != nil && uint64(place) <= uint64(len(t.pieces)) {
				x.Kind, t.from, t.to = "passage", int(place)-1, int(place)
				return t, nil
			}
		}
		if t, err := s.telling(scope.Scope, x.ID); err != nil || t != nil {
			x.Kind = "episode"
			return t, err
		}
	}
	return s.locateFact(x)
}

func (s *Slice) locateFact(x *Excerpt) (*telling, error) {
	fact, err := s.Fact(x.ID)
	if errors.Is(err, ErrNotFound) {
		return nil, notFoundf("nothing has the id %.80q in the scopes and at the time read: recall lists ids", x.ID)
	} else if err != nil {
		return nil, err
	}
	x.Kind, x.Scope, x.Fact = "fact", fact.Scope, &fact
	for _, source := range fact.Sources {
		t, err := s.telling(fact.Scope, source.Episode)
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
func (t *telling) focusOn(source Source) {
	inTurn := func(p Piece) bool { return source.Turn == "" || p.Turn == source.Turn }
	at := slices.IndexFunc(t.pieces, func(p Piece) bool { return inTurn(p) && strings.Contains(p.Text, source.Quote) })
	if at < 0 {
		at = slices.IndexFunc(t.pieces, inTurn)
	}
	if at >= 0 {
		t.from, t.to = at, at+1
	}
}

// telling returns an episode with all of it in focus, or nil if it is not in view.
func (s *Slice) telling(scope Scope, id string) (*telling, error) {
	rows, err := s.store.Episodes(scope, []string{id})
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
		entries, err := s.log.load(place.Seq)
		if err != nil {
			return nil, err
		}
		if e := entries[0]; e.episode != nil && (place.Count > 0 || e.Known <= s.view.KnownAt) {
			pieces, err := s.piecesOf(passages)
			return &telling{entry: e, place: place, pieces: pieces, to: len(pieces)}, err
		}
	}
	return nil, nil
}

func refsFrom(scope Scope, first, count uint32) []Ref {
	refs := make([]Ref, count)
	for i := range refs {
		refs[i] = Ref{scope, first + uint32(i)}
	}
	return refs
}

func (s *Slice) piecesOf(passages []Passage) ([]Piece, error) {
	err := s.Quote(passages)
	pieces := make([]Piece, len(passages))
	for i, p := range passages {
		pieces[i] = Piece{
			ID: p.ID, Episode: p.Episode, Turn: p.Turn, At: p.At.Time(),
			Speaker: p.Speaker, Title: p.Title, Text: p.Text,
		}
	}
	return pieces, err
}

// surround gives x the pieces in focus and those around them.
func (s *Slice) surround(x *Excerpt, home *telling, extent Extent) error {
	for i := home.from; i < home.to; i++ {
		home.pieces[i].Focus = true
	}
	from, to := home.from, home.to
	if extent.Full || x.Kind == "episode" {
		from, to, x.Given = 0, len(home.pieces), home.episode.Facts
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
func exchanges(t *telling, want int, seen map[uint64]bool, step func(*telling) (*telling, error)) ([][]Piece, error) {
	var found [][]Piece
	for want > 0 {
		var err error
		if t, err = step(t); err != nil || t == nil || seen[t.Seq] {
			return found, err
		}
		found, want, seen[t.Seq] = append(found, t.pieces), want-max(1, len(t.pieces)), true
	}
	return found, nil
}

func (s *Slice) previous(t *telling) (*telling, error) {
	if t.episode.After == "" {
		return nil, nil
	}
	return s.telling(t.Scope, t.episode.After)
}

// lookAhead is how many passages are searched for the next exchange. Only the link back is stored, but a conversation
// is saved in order, with little between its exchanges.
const lookAhead = 256

func (s *Slice) next(t *telling) (*telling, error) {
	later, err := s.Passages(refsFrom(t.Scope, t.place.First+t.place.Count, lookAhead))
	if err != nil {
		return nil, err
	}
	for _, p := range later {
		entries, err := s.log.load(p.row.Seq)
		if err != nil {
			return nil, err
		}
		if e := entries[0].episode; e != nil && e.After == t.episode.ID {
			return s.telling(t.Scope, e.ID)
		}
	}
	return nil, nil
}
