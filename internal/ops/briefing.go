package ops

import (
	"time"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/statedir"
	"github.com/yore/yore/internal/text"
)

// The operations that say what an agent should know.
var (
	Context = get[ContextIn, Briefing]("context", "Give the briefing for the start of a session")
	Remind  = post[RemindIn, Briefing]("remind", "Give what a prompt calls for, and a session has not seen",
		takes(WholeView))
	Pins = list[Nothing]("pins", "List the pinned blocks", "pins",
		func(p Pin) string { return string(p.Scope) + " " + p.Name })
)

// The default and the limit of a briefing's budget, in tokens.
const (
	DefaultContextBudget = 1000
	MaxContextBudget     = 100_000
)

// The most bytes of a passage and of a name on a line of a briefing.
const (
	MaxQuoteBytes = 700
	MaxNameBytes  = 200
)

// ContextIn shapes a briefing.
type ContextIn struct {
	Budget int      `json:"budget,omitempty" jsonschema:"the most tokens, at four bytes each"`
	Files  []string `json:"file,omitempty"   jsonschema:"bring up what is known about these paths"`
}

// RemindIn is a prompt, and what its session knows.
type RemindIn struct {
	Prompt string `json:"prompt,omitempty"`
	Failed bool   `json:"failed,omitempty" jsonschema:"the prompt is the error of a tool call: give only what solved it before"`
	SessionState
}

// Redacted implements [Redactor].
func (in RemindIn) Redacted(policy redact.Policy) any {
	in.Prompt = text.Ends(policy.Text(in.Prompt))
	return in
}

// A SessionState is what a session has in its context, since it started or was last compacted.
type SessionState struct {
	Shown []string `json:"shown,omitempty"` // a hash of the scope and id of each result
	Said  []string `json:"said,omitempty"`  // the ids of its own episodes
}

// Applies is the reason for telling a standing order at the prompt that it bears on.
const Applies = "a standing order that applies"

// Key names an item in [SessionState.Shown]. An order that the briefing told comes up once more when it applies.
func (item BriefingItem) Key() string {
	if item.Reason == Applies {
		return statedir.Key(string(item.Scope), item.ID, Applies)
	}
	return statedir.Key(string(item.Scope), item.ID)
}

// A Briefing is memory written out for an agent's context.
type Briefing struct {
	Text  string         `json:"text"` // in its frame; empty if there is nothing to say
	Items []BriefingItem `json:"items"`
}

// A BriefingItem is one line of a [Briefing], and why it is there.
type BriefingItem struct {
	ID        string      `json:"id"`
	Scope     graph.Scope `json:"scope"`
	Reason    string      `json:"reason"`
	Relevance float64     `json:"relevance,omitempty"` // to the prompt, if there was one
	Sentences text.Picks  `json:"sentences,omitempty"` // which of a passage's were told

	// These are filled in only when an injection is looked back on.
	Text      string `json:"text,omitempty"`
	Kind      string `json:"kind,omitempty"`      // fact, passage or episode
	Forgotten bool   `json:"forgotten,omitempty"` // it has since been retracted or purged
}

// MaxPinBytes is the most that a pinned block holds, since every session pays for it.
const MaxPinBytes = 2000

// A Pin is a block of text that leads every briefing.
type Pin struct {
	Name  string      `json:"name"`
	Scope graph.Scope `json:"scope"`
	At    time.Time   `json:"at"`
	Text  string      `json:"text"`
}

// PinPrefix starts the id of a pinned block's episode.
const PinPrefix = "pin:"
