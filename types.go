package yore

import (
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

type (
	// An Episode is something that was said: text, turns of a conversation, or facts given outright.
	Episode = graph.Episode
	// A Trigger is the date or the cue at which an episode comes up by itself.
	Trigger = graph.Trigger
	// A Turn is what one speaker said without interruption.
	Turn = graph.Turn
	// A Claim is one statement of an episode.
	Claim = graph.Claim
	// A Fact is a triple with the time for which it holds.
	Fact = graph.Fact
	// A Source is where a fact or a passage was said.
	Source = graph.Source
	// Status is how a fact stands at the time asked about.
	Status = graph.Status
	// A Scope says whose memory something is: "org", "user", "project:NAME", "agent:NAME" or "session:ID".
	Scope = graph.Scope
	// Stats counts what a view holds.
	Stats = read.Stats
	// A Filter narrows a list of facts to an entity, a predicate or both.
	Filter = graph.Filter
	// A Request is a question for [Memory.Recall].
	Request = query.Request
	// A Result is a fact or a passage that answers a [Request].
	Result = query.Result
	// A Channel is one source of a result's score.
	Channel = query.Channel
	// A Date is a year, a month, a day or an exact instant. Its zero value is no date.
	Date = temporal.Date
)

// The scopes that have no name of their own.
const (
	User = graph.User
	Org  = graph.Org
)

// The statuses of a fact.
const (
	Current    = graph.Current
	Disputed   = graph.Disputed
	Deprecated = graph.Deprecated
	Upcoming   = graph.Upcoming
)

// MaxEpisodeBytes is the most text that one episode may hold.
const MaxEpisodeBytes = graph.MaxEpisodeBytes

// Errors to test for with errors.Is.
var (
	ErrInvalid    = graph.ErrInvalid    // the input cannot be right, and changed nothing
	ErrNotFound   = graph.ErrNotFound   // nothing in view has that id
	ErrBusy       = graph.ErrBusy       // another process held the store for too long
	ErrCorrupt    = graph.ErrCorrupt    // the store is damaged
	ErrNotAStore  = graph.ErrNotAStore  // the file is something else, and was left alone
	ErrNewerStore = graph.ErrNewerStore // a later version of yore wrote the store

	ErrUnreachable  = graph.ErrUnreachable  // the database or the server does not answer; a write may or may not be in
	ErrUnauthorized = graph.ErrUnauthorized // the token is unknown or revoked
	ErrForbidden    = graph.ErrForbidden    // the token does not grant this write
)
