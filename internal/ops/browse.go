package ops

import (
	"time"

	"github.com/yore/yore/graph/browse"
)

// The operations for a person who looks around.
var (
	Log     = get[browse.LogRequest, []browse.Entry]("log", "List sessions and notes, the latest first", under("entries"))
	Session = get[browse.SessionRequest, browse.Session]("session", "Show some text with the facts that it gave")
	Latest  = get[browse.LatestRequest, browse.Some]("latest", "List the facts that began or ended last")
	Names   = get[browse.NamesRequest, []browse.Name]("names", "List the names that are like one", under("names"))
	Graph   = get[browse.OverviewRequest, browse.Overview]("graph", "Give a bounded neighbourhood to draw, with its communities")

	Date = get[DateIn, Period]("date", "Read a date as as_of does", takes(NoView))
	Told = get[Limit, []Injection]("told", "List what hooks on the server's machine told agents", under("injections"))
)

// A Limit bounds a list.
type Limit struct {
	Limit int `json:"limit,omitempty" jsonschema:"the most items; 20 by default"`
}

// DateIn is a date as someone wrote it.
type DateIn struct {
	Text string `json:"text" jsonschema:"such as 2025-03 or yesterday"`
}

// A Period is the instants that a date covers.
type Period struct {
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
}

// An Injection is what a hook added to an agent's context. Only ids are kept of it, so that a purge has nothing to miss.
type Injection struct {
	Host    string         `json:"host"`
	Session string         `json:"session"`
	At      time.Time      `json:"at"`
	Items   []BriefingItem `json:"items"`

	Start    bool   `json:"start,omitempty"`    // it was a session's briefing, and answered no prompt
	Exchange string `json:"exchange,omitempty"` // the episode that the session saved next
	Prompt   string `json:"prompt,omitempty"`   // filled in from that when the injection is looked back on
}
