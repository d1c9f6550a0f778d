package graph

// A Correction says what a correction was about, and what it changed.
type Correction struct {
	Scope   Scope  `json:"scope"`
	Episode string `json:"episode,omitempty"` // the episode that it named, or that it added
	Fact    *Fact  `json:"fact,omitempty"`    // the fact that it named, as that last stood
	Verdict string `json:"verdict,omitempty"` // the id of the verdict that it named
	Difference
	Object string `json:"object,omitempty"` // the value that a corrected fact was given, as stored
}

// A Difference is the facts that hold on one side of a change only.
type Difference struct {
	Added   []Fact `json:"added"`
	Retired []Fact `json:"retired"`
}

// A Cause says why consolidation retracted an episode of its own. The user's retractions have none.
type Cause string

// The causes.
const (
	Unfounded Cause = "unfounded" // it no longer follows from memory
	Undone    Cause = "undone"    // its batch was undone
)

// An Outcome counts what a write did.
type Outcome struct {
	IDs         []string // of each episode given
	Episodes    int      // new or revised
	Unchanged   int
	Blocked     int          // left out, because the same was purged
	Trimmed     int          // saved without some sentences, because those were purged
	Facts       int          // new
	Retired     int          // ended by another claim
	Outdated    int          // passages replaced, apart from those that went with their fact
	Retirements []Retirement // the first MostRetirements of both
	Unread      []Unread     // the episodes given, new or not, that await a reading

	ClockBehind bool // the clock is well before the store's last write, so one of them is wrong
}

// MostRetirements is how many of the facts that a write retired are named.
const MostRetirements = 10

// A Retirement is a fact that a write ended, or a passage that it replaced.
type Retirement struct {
	ID    string `json:"id"`
	Scope Scope  `json:"scope"`
	Text  string `json:"text"`
	Undo  string `json:"undo"` // the id of what ended it: retracting that brings it back
}

// Purged names one erased episode.
type Purged struct {
	Scope Scope  `json:"scope"`
	ID    string `json:"id"`
}

// An Unread is a revision of an episode for an extractor to read.
type Unread struct {
	Episode  Episode
	Revision Digest
	Seq      uint64
	Stage    Stage // what it awaits
	StoodIn  bool  // the rules have read it until a model does
	Tries    int   // as in [PendingRow]
}
