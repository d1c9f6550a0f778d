package graph

import (
	"slices"

	"github.com/yore/yore/temporal"
)

// A Finding is how a later claim bears on an earlier one.
type Finding string

// The findings.
const (
	Replaces   Finding = "replaces" // the earlier ends where the later starts
	Repeats    Finding = "repeats"  // they are one fact, with two sources
	SameEntity Finding = "same"     // a name in each stands for one thing
)

// Verb returns f as it stands between the later claim and the earlier.
func (f Finding) Verb() string {
	if f == SameEntity {
		return "is another name for"
	}
	return string(f)
}

// A Verdict is a model's or a person's word on two things that were said in one scope. It is void while the later one
// is retracted.
type Verdict struct {
	Finding Finding `json:"finding"`
	Later   Party   `json:"later"`
	Earlier Party   `json:"earlier"`
	Quote   string  `json:"quote,omitempty"` // the words that show it
	By      string  `json:"by,omitempty"`    // the extractor, unless a person or an agent gave it
}

// A Party is one side of a verdict: a claim by its names, or text that has no claim.
type Party struct {
	Episode string `json:"episode"`
	Passage uint32 `json:"passage,omitempty"` // its place in the episode, counted from 1, if a person named it
	Triple
	Name string           `json:"name,omitempty"` // which of its names is meant, for SameEntity
	Said temporal.Instant `json:"said,omitempty"`
}

// A Triple is what a claim is known by.
type Triple struct {
	Subject   string `json:"subject,omitempty"`
	Predicate string `json:"predicate,omitempty"`
	Object    string `json:"object,omitempty"`
	Context   string `json:"context,omitempty"`
}

// Triple returns what c is known by.
func (c *Claim) Triple() Triple { return Triple{c.Subject, c.Predicate, c.Object, c.Context} }

// ID is the same on every machine, whoever gave the verdict and in whatever words.
func (v *Verdict) ID() string {
	parts := []string{"verdict", string(v.Finding)}
	for _, p := range []Party{v.Later, v.Earlier} {
		parts = append(parts, p.Episode, KeyBytes(uint64(p.Passage)), p.Subject, p.Predicate, p.Object, p.Context, p.Name)
	}
	return FormatID(KeyOf(parts...))
}

// Validate refuses a verdict from which nothing could follow.
func (v *Verdict) Validate() error {
	switch {
	case !slices.Contains([]Finding{Replaces, Repeats, SameEntity}, v.Finding):
		return Invalidf("a verdict cannot find %.40q", v.Finding)
	case v.Later.Episode == v.Earlier.Episode:
		return Invalidf("episode %.80q cannot replace or repeat itself: name an earlier fact or passage", v.Later.Episode)
	case v.Finding == SameEntity && (Blank(v.Later.Name) || Blank(v.Earlier.Name)):
		return Invalidf("a verdict that two names are one needs both names")
	case v.Finding == Repeats || v.Earlier.Triple != Triple{}:
		return (&Claim{Subject: v.Earlier.Subject, Predicate: v.Earlier.Predicate, Object: v.Earlier.Object}).Validate()
	}
	return nil
}

// A Settlement says that the claims of an episode's reading were held against the others of their scope.
type Settlement struct {
	Episode  string `json:"episode"`
	Answered bool   `json:"answered,omitempty"` // by a model that was trusted to, which also puts the reading's doubts to rest
}

// A Docket is what a model is asked to settle: the new claims of one entry or session, each beside its nearest.
type Docket struct {
	Cases []Case
	// Kept and Rejected count how the model's claims fared in the readings that the docket draws on.
	Kept, Rejected int
}

// A Case is a new claim and the claims of other episodes that it may bear on, earlier and later.
type Case struct {
	Exhibit
	Near []Exhibit
}

// An Exhibit is a claim with who said it, where and when.
type Exhibit struct {
	Claim
	Episode string
	Speaker string
	Said    temporal.Instant
	Day     string // on which it was said, where it was said
	Undated bool   // only its file's time is known
}

// Party returns x as a side of a verdict.
func (x *Exhibit) Party() Party { return Party{Episode: x.Episode, Triple: x.Triple(), Said: x.Said} }
