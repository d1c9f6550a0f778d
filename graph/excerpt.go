package graph

import "time"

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

	Ref Ref `json:"-"`
}
