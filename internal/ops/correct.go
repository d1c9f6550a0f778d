package ops

import (
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/graph/undo"
	"github.com/yore/yore/graph/write"
)

// The operations that correct what is believed. A correction looks for its id in the scopes of the view.
var (
	Retract = post[ID, graph.Correction]("retract", "Say that a fact or an episode was wrong")
	Restore = post[ID, graph.Correction]("restore", "Undo a retraction")
	Correct = post[CorrectIn, graph.Correction]("correct", "Give a fact the value that it should have had")

	Merge = post[MergeIn, graph.Correction]("merge", "Say that two names are one entity", takes(OneScope))
	Split = post[SplitIn, graph.Correction]("split", "Make an alias an entity of its own again", takes(OneScope))

	Predicates = list[Nothing]("predicates", "List the predicates of the first scope", "predicates",
		func(p Predicate) string { return p.Name })
	Declare = post[DeclareIn, graph.Correction]("predicates/declare", "Say whether a predicate has one value at a time",
		takes(OneScope))
	Fold = post[FoldIn, graph.Correction]("predicates/fold", "Make a predicate another way to write a second",
		takes(OneScope))

	Review  = get[Page, ReviewPage]("review", "List what awaits a decision")
	Accept  = post[ID, Acceptance]("review/accept", "Do what an item proposes")
	Dismiss = post[ID, review.Item]("review/dismiss", "Take an item out of the queue, and change no fact", under("item"))

	RetractSession = post[ID, graph.Correction]("session/retract", "Retract a note, or all exchanges of a conversation")

	Verdicts       = get[Limit, review.Checklist]("verdicts", "List a model's verdicts that nobody has confirmed")
	ConfirmVerdict = post[ID, graph.Correction]("verdicts/confirm", "Say that a verdict is right; to undo one, retract it")

	Changes = get[undo.Request, []undo.Change]("changes", "List the changes made by hand", under("changes"), takes(SomeScopes))
	Undo    = post[ID, graph.Correction]("undo", "Take a change back")

	Purge = post[PurgeIn, Erasure]("purge", "Erase episodes, an entity or a scope for good", lengthy)
)

// CorrectIn retracts a fact and states it again with another object, for the same time.
type CorrectIn struct {
	ID    string `json:"id"`
	Value string `json:"value" jsonschema:"the object that the fact should have had"`
}

// MergeIn makes one name an alias of another: by default in the narrowest scope that knows either.
type MergeIn struct {
	Alias  string `json:"alias"`
	Into   string `json:"into" jsonschema:"the entity that alias is another name of"`
	DryRun bool   `json:"dry_run,omitempty" jsonschema:"show the effect, and change nothing"`
}

// SplitIn makes an alias stand for itself again: by default in the narrowest scope that knows it.
type SplitIn struct {
	Alias  string `json:"alias"`
	DryRun bool   `json:"dry_run,omitempty" jsonschema:"show the effect, and change nothing"`
}

// DeclareIn says whether a predicate is single, for past claims too.
type DeclareIn struct {
	Predicate string `json:"predicate"`
	Single    bool   `json:"single" jsonschema:"a subject has one value at a time"`
	DryRun    bool   `json:"dry_run,omitempty" jsonschema:"show the effect, and change nothing"`
}

// FoldIn makes a predicate a synonym, for past claims too.
type FoldIn struct {
	Predicate string `json:"predicate"`
	Into      string `json:"into,omitempty" jsonschema:"what it is another way to write; leave it out to undo that"`
	DryRun    bool   `json:"dry_run,omitempty" jsonschema:"show the effect, and change nothing"`
}

// A Predicate says how the facts of one relation behave over time.
type Predicate struct {
	Name          string   `json:"name"`
	Single        bool     `json:"single"`         // a subject has one object at a time
	InverseSingle bool     `json:"inverse_single"` // an object has one subject at a time
	Versioned     bool     `json:"versioned"`      // a new version of the object ends the old one
	ExpiresDays   float64  `json:"expires_days,omitempty"`
	Synonyms      []string `json:"synonyms"`
	Inverses      []string `json:"inverses"`
	BuiltIn       bool     `json:"built_in"`
	Declared      bool     `json:"declared"` // by the user
}

// PredicateOf describes an entry of the vocabulary.
func PredicateOf(p graph.Predicate) Predicate {
	return Predicate{
		Name: p.Name, Single: p.Single, InverseSingle: p.InverseSingle, Versioned: p.Use,
		ExpiresDays: p.TTL.Hours() / 24, BuiltIn: p.Known, Declared: p.Declared,
		Synonyms: append([]string{}, p.Synonyms...), Inverses: append([]string{}, p.Inverses...),
	}
}

// A ReviewPage is a part of the review queue.
type ReviewPage struct {
	review.Queue
	Sequel
}

// An Acceptance is an item that was accepted, and what that changed.
type Acceptance struct {
	Item review.Item `json:"item"`
	graph.Correction
}

// PurgeIn chooses episodes to erase, with all that came of them, from the store's bytes and from its history.
type PurgeIn struct {
	Episodes []string `json:"episodes,omitempty" jsonschema:"the ids of episodes, or of passages, facts or verdicts"`
	Session  bool     `json:"session,omitempty"  jsonschema:"also the other exchanges of their conversations"`
	Entity   string   `json:"entity,omitempty"   jsonschema:"every episode that mentions this name or an alias of it"`
	All      bool     `json:"all,omitempty"      jsonschema:"all that is in the scopes, which must be named"`
	Yes      bool     `json:"yes,omitempty"      jsonschema:"erase; without it, only list what would be erased"`
}

// Selection returns what is chosen in some scopes.
func (in PurgeIn) Selection(scopes []graph.Scope) write.Selection {
	return write.Selection{Scopes: scopes, Episodes: in.Episodes, Session: in.Session, Entity: in.Entity, All: in.All}
}

// An Erasure lists what was erased, or would be.
type Erasure struct {
	write.Purge
	Erased bool `json:"erased"`
}
