package graph

import (
	"cmp"
	"strings"
	"time"

	"github.com/yore/yore/temporal"
)

// An Episode is something that was said: a summary, a note, one exchange of a transcript, or facts given outright.
// It is known by its scope and id.
type Episode struct {
	ID     string    `json:"id,omitempty"`
	Scope  Scope     `json:"scope,omitempty"`
	At     time.Time `json:"at,omitzero"` // keeps its offset, by which "yesterday" is read
	Dating Dating    `json:"dating,omitempty"`
	Title  string    `json:"title,omitempty"`
	Text   string    `json:"text,omitempty"`
	Turns  []Turn    `json:"turns,omitempty"`
	Facts  []Claim   `json:"facts,omitempty"`

	Kind   string   `json:"kind,omitempty"`   // preference, feedback, decision, lesson, procedure or reference
	Paths  []string `json:"paths,omitempty"`  // globs of the files that it is about
	Origin string   `json:"origin,omitempty"` // the format or host that it came from, if not given directly
	After  string   `json:"after,omitempty"`  // id of the exchange before it in the same conversation
	Branch string   `json:"branch,omitempty"` // the branch that it was said on, while that is not merged

	Rewound bool `json:"rewound,omitempty"` // the user took this exchange back, so no facts are read from it

	Replaces string `json:"replaces,omitempty"` // id of a fact, a passage or an episode of its scope that it makes outdated

	Pinned bool     `json:"pinned,omitempty"` // it never fades, and leads the briefing
	Remind *Trigger `json:"remind,omitempty"`

	Batch string   `json:"batch,omitempty"` // the consolidation that derived it
	Cites []string `json:"cites,omitempty"` // ids of the facts and passages that it was derived from

	Addition *Addition `json:"addition,omitempty"` // it is not stored
}

// An Addition is the id and the date for what a note has gained, if it was edited and turns out to have been purged.
// Nothing else is left to tell its new lines from those that it was created with.
type Addition struct {
	Suffix string    `json:"suffix"` // to the note's id
	At     time.Time `json:"at"`
}

// A Trigger brings an episode up from a date on, or when a prompt has the words of a cue.
type Trigger struct {
	On  temporal.Date `json:"on,omitzero"`
	Cue string        `json:"cue,omitempty"`
}

// OrNil returns r as [Episode.Remind] takes it: nil, if it has neither a date nor a cue.
func (r Trigger) OrNil() *Trigger {
	if r.On.IsZero() && Blank(r.Cue) {
		return nil
	}
	return &r
}

// Caption returns a few words by which a person would know e: its title, or else how it begins.
func (e *Episode) Caption() string {
	const mostWords = 12
	var claim string
	if len(e.Facts) > 0 {
		claim = e.Facts[0].Text()
	}
	words := strings.Fields(cmp.Or(e.Title, e.Text, e.Part(1).Text, claim))
	if len(words) > mostWords && e.Title == "" {
		words = append(words[:mostWords], "…")
	}
	return strings.Join(words, " ")
}

// The origins of the episodes that a person's decisions add.
const (
	OriginCorrection = "correction"
	OriginReview     = "review"
)

// Dating says where an episode's date came from.
type Dating string

// An episode that does not state its date is the same episode whenever it is read again.
const (
	DateStated  Dating = ""
	DateOfFile  Dating = "file"  // the modification time of its file
	DateOfClock Dating = "clock" // the moment that it was stored
)

// A Turn is what one speaker said without interruption.
type Turn struct {
	ID      string `json:"id,omitempty"`
	Speaker string `json:"speaker,omitempty"`
	Text    string `json:"text"`
}

// The speakers of an agent's transcript. Any other speaker is a person's name.
const (
	SpeakerUser      = "user"
	SpeakerAssistant = "assistant"
	SpeakerTool      = "tool" // a digest of a tool call: searchable, but no source of facts
)

// A Reading is what one extractor made of one revision of an episode.
type Reading struct {
	Episode   string      `json:"episode"`
	Revision  Digest      `json:"revision"`
	Extractor string      `json:"extractor"`       // such as "rules" or "ollama:qwen3:4b"
	Model     bool        `json:"model,omitempty"` // a model's reading outranks the rules'
	Claims    []Claim     `json:"claims,omitempty"`
	Rejected  []Rejection `json:"rejected,omitempty"`
	Proposed  int         `json:"proposed,omitempty"` // how many claims a model made, the rejected among them
	Summary   Summary     `json:"summary,omitzero"`
	Doubts    []Doubt     `json:"doubts,omitempty"`

	Awaits Stage `json:"awaits,omitempty"` // while it is set, the episode stays pending
}

// A Stage is one of the two steps in which a model works on an episode.
type Stage string

// The stages.
const (
	StageRead   Stage = "read"   // the rules' reading stands in until a model gives one
	StageSettle Stage = "settle" // its claims are yet to be held against the others of their scope
)

// A Summary says where a session or a dated entry left the work.
type Summary struct {
	Done string `json:"done,omitempty"`
	Open string `json:"open,omitempty"`
	Next string `json:"next,omitempty"`
}

// Then returns the summary of s's text and of what followed it.
func (s Summary) Then(later Summary) Summary {
	return Summary{strings.TrimSpace(s.Done + " " + later.Done), cmp.Or(later.Open, s.Open), cmp.Or(later.Next, s.Next)}
}

// A Doubt is a name beside a word of removal, replacement or denial, or else a stance. It ends nothing, but calls into
// question the earlier facts about that name, or of an opposing stance.
type Doubt struct {
	Name   string `json:"name,omitempty"`
	Stance Stance `json:"stance,omitzero"`
	Quote  string `json:"quote"`
	Turn   string `json:"turn,omitempty"`

	// A denial is only about how Subject stands to Name: in the way that Verb says, or with none, in any that lasts.
	Subject string `json:"subject,omitempty"`
	Verb    string `json:"verb,omitempty"`
}

// A Rejection is a claim that an extractor proposed and a check refused.
type Rejection struct {
	Claim  Claim  `json:"claim"`
	Reason string `json:"reason"`
}

// OriginDream is the origin of every episode that consolidation derives.
const OriginDream = "dream"

// Derived reports whether consolidation made e. Such an episode is evidence of nothing, so nothing reads facts from it.
func (e *Episode) Derived() bool { return e.Origin == OriginDream }

// IsExchange reports whether e is part of a transcript. Its id then means that exchange wherever it is met.
func (e *Episode) IsExchange() bool { return e.Origin != "" && len(e.Turns) > 0 }

// Readable reports whether an extractor is to read e.
func (e *Episode) Readable() bool { return !e.Derived() && !e.Rewound && e.HasText() }
