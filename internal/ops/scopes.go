package ops

import (
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
)

// The operations on scopes, and on who uses them.
var (
	Stats  = get[Nothing, read.Stats]("stats", "Count what is remembered")
	Scopes = list[Nothing]("scopes", "List the scopes", "scopes", func(s ScopeSummary) string { return string(s.Scope) })

	ScopeNames   = get[Nothing, ScopeList]("scopes/names", "List the scopes, and count nothing", takes(NoView))
	ScopeKnowing = get[KnowingIn, Knowing]("scopes/knowing", "Find the narrowest scope that knows a name")
	MoveScope    = post[MoveIn, write.Move]("scopes/move", "Move all of one scope into another", takes(NoView), lengthy)

	Audit  = get[AuditIn, Trail]("audit", "List who wrote, corrected or purged what", takes(NoView))
	WhoAmI = get[Nothing, Identity]("whoami", "Say whose token this is, and what it may do", takes(NoView))
)

// A ScopeSummary describes one scope of the store.
type ScopeSummary struct {
	Scope   graph.Scope `json:"scope"`
	Read    bool        `json:"read"` // the view sees it
	Expired bool        `json:"expired,omitempty"`
	read.Stats
}

// A ScopeList is every scope in the store.
type ScopeList struct {
	Scopes  []graph.Scope `json:"scopes"`
	Expired []graph.Scope `json:"expired" jsonschema:"those of them that are expired sessions"`
}

// KnowingIn asks for the narrowest scope in which a fact has a name.
type KnowingIn struct {
	Name string `json:"name"`
}

// Knowing is that scope.
type Knowing struct {
	Scope graph.Scope `json:"scope,omitempty" jsonschema:"absent if none knows the name"`
}

// MoveIn moves a scope with its history, its corrections and its knowledge times.
type MoveIn struct {
	From   graph.Scope `json:"from"`
	To     graph.Scope `json:"to"`
	DryRun bool        `json:"dry_run,omitempty" jsonschema:"show the effect, and change nothing"`
}

// AuditIn chooses acts, oldest first. A purge stays in the trail, and takes out the acts that it erased.
type AuditIn struct {
	Scopes []graph.Scope `json:"scope,omitempty"  jsonschema:"only these scopes; all that may be read by default"`
	Author string        `json:"author,omitempty" jsonschema:"only what this person or agent did"`
	Type   string        `json:"type,omitempty"   jsonschema:"only this type of record, such as episode or purge"`
	After  uint64        `json:"after,omitempty"  jsonschema:"the number of the last act seen"`
	Limit  int           `json:"limit,omitempty"  jsonschema:"the most acts; 100 by default, and 10000 at most"`
}

// The default and the most acts in one [Trail].
const (
	DefaultAuditLimit = 100
	MaxAuditLimit     = 10_000
)

// A Trail is a stretch of the audit trail.
type Trail struct {
	Acts []read.Act `json:"acts"`
	More bool       `json:"more"`
}

// An Identity is whom a memory takes its caller for.
type Identity struct {
	Operator bool          `json:"operator"        jsonschema:"the caller may do everything, in every scope"`
	Token    *graph.Token  `json:"token,omitempty" jsonschema:"its holder and its grant; absent for the operator"`
	Scopes   []graph.Scope `json:"scopes"          jsonschema:"what a request reads if it names none; it writes the first"`
}
