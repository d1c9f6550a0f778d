package graph

import (
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// Project is the name that stands for "we". In a project's scope it is the same entity as the project's own name.
const Project = "project"

// Remark is the type of an object that is no name, but the opening words of its claim's statement.
const Remark = "remark"

// The kinds of claim and of episode.
const (
	Decision   = "decision"
	Preference = "preference"
	Feedback   = "feedback" // a standing order to an agent
	Lesson     = "lesson"
	Procedure  = "procedure"
	State      = "state"
	Reference  = "reference"
)

// Kinds lists the kinds of claim.
var Kinds = []string{Decision, Preference, Feedback, Lesson, Procedure, State, Reference}

// A Claim is one statement of an episode, with its names as they were written.
//
// An Ended claim ends at the last instant of Until, or at the first of Since or From ("dropped in March"), else when
// it was said.
//
// An extractor leaves Subject empty where the text names none ("Jenkins was replaced by Buildkite"). The claim then
// applies to the one subject in the scope that has Object, if it is Ended, or else that has Replaces.
type Claim struct {
	Subject   string `json:"subject"`
	Predicate string `json:"predicate"`
	Object    string `json:"object"`
	Context   string `json:"context,omitempty"`  // where it holds, such as "staging"
	Role      string `json:"role,omitempty"`     // what the object serves as, such as "package manager"
	Replaces  string `json:"replaces,omitempty"` // finds the subject of a claim that has none

	Statement string `json:"statement,omitempty"` // one sentence that stands alone, with the reason if one was given
	Kind      string `json:"kind,omitempty"`      // one of Kinds
	Stance    Stance `json:"stance,omitzero"`

	From  temporal.Date `json:"from,omitzero"`
	Since temporal.Date `json:"since,omitzero"`
	Until temporal.Date `json:"until,omitzero"`

	Exclusive bool `json:"exclusive,omitempty"`
	Ended     bool `json:"ended,omitempty"`
	Weak      bool `json:"weak,omitempty"`     // a bare restatement by an assistant or in an undated file
	Doubtful  bool `json:"doubtful,omitempty"` // held back until the user confirms it in review

	Unconfirmed bool `json:"unconfirmed,omitempty"` // a model's word alone: it ends no other claim

	Quote string `json:"quote,omitempty"` // the exact words that it came from
	Turn  string `json:"turn,omitempty"`  // id of the turn that holds Quote

	SubjectType string `json:"subject_type,omitempty"` // such as "person" or "technology"
	ObjectType  string `json:"object_type,omitempty"`

	Confidence *float64 `json:"confidence,omitempty"` // 0 to 1; 1 if absent
	Importance *float64 `json:"importance,omitempty"` // 0 to 1; 0.5 if absent
}

// Text returns c as a short sentence, as [Fact.Text] does.
func (c *Claim) Text() string {
	return (&Names{Subject: c.Subject, Object: c.Object, Context: c.Context, Role: c.Role}).Sentence(c.Predicate)
}

// A Predicate is an entry of the vocabulary, as one scope has it.
type Predicate struct {
	vocab.Entry
	Declared bool // by the user
}
