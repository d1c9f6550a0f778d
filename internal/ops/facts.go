package ops

import (
	"io"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/export"
	"github.com/yore/yore/graph/export/viewer"
	"github.com/yore/yore/graph/mention"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/query"
)

// The operations that read facts.
var (
	Facts     = list[graph.Filter]("facts", "List what holds", "facts", factID)
	History   = list[graph.Filter]("history", "Show how an entity changed over time", "facts", factID)
	Neighbors = list[NeighborsIn]("neighbors", "List the facts around an entity", "facts", factID)
	Path      = list[PathIn]("path", "Find how two entities are connected", "facts", factID)

	Diff  = get[DiffIn, graph.Difference]("diff", "Show what changed between two times")
	Why   = get[ID, read.Explanation]("why", "Show where a fact came from, and what ended it")
	About = get[AboutIn, query.Profile]("about", "Show one page on an entity")

	MentionedWith = get[AboutIn, []mention.Companion]("mentioned-with",
		"List the names that passages mention with an entity", under("mentioned_with"))

	Rejected = get[RejectedIn, []read.Rejected]("rejected", "List the claims that a check refused", under("rejected"))
	Export   = Download[ExportIn](get[ExportIn, io.Writer]("export", "Write the graph for other tools", lengthy))
)

func factID(f graph.Fact) string { return f.ID }

// An ID names what an operation is about.
type ID struct {
	ID string `json:"id"`
}

// NeighborsIn asks for the facts within some edges of an entity, in either direction.
type NeighborsIn struct {
	Entity string `json:"entity"`
	Depth  int    `json:"depth,omitempty" jsonschema:"how many edges to follow; 1 by default"`
}

// PathIn asks for a shortest chain of facts.
type PathIn struct {
	From string `json:"from" jsonschema:"an entity"`
	To   string `json:"to"   jsonschema:"another"`
}

// DiffIn asks for what holds at one time and did not at another, and the reverse.
type DiffIn struct {
	From string `json:"from"         jsonschema:"the time to compare with"`
	To   string `json:"to,omitempty" jsonschema:"the other time; as_of by default"`
	graph.Filter
}

// AboutIn asks for the page on an entity.
type AboutIn struct {
	Entity string `json:"entity"`
}

// RejectedIn asks for what the checks refused, oldest first.
type RejectedIn struct {
	Episode string `json:"episode,omitempty" jsonschema:"only the claims of this episode"`
	Limit   int    `json:"limit,omitempty"   jsonschema:"the most claims; 100 by default"`
}

// DefaultRejectedLimit is how many claims [Rejected] lists unless told otherwise.
const DefaultRejectedLimit = 100

// ExportIn asks for the facts in view, or in the format [LogFormat] for the records.
type ExportIn struct {
	Format string `json:"format,omitempty" jsonschema:"as for yore export; json by default"`
	Around string `json:"around,omitempty" jsonschema:"only the facts around this entity"`
	Depth  int    `json:"depth,omitempty"  jsonschema:"how many edges to follow from it; 1 by default"`

	FactsOnly bool `json:"facts_only,omitempty" jsonschema:"leave out the names that are only mentioned together"`
	Passages  bool `json:"passages,omitempty" jsonschema:"put the text of sessions and notes into the format html"`
}

// The formats that are no graph.
const (
	MarkdownFormat = "markdown"
	LogFormat      = "log" // of every scope, unless the view names some
)

// ExportFormats lists the formats that [Export] writes.
func ExportFormats() []string {
	return append(export.Formats(), viewer.Format, MarkdownFormat, LogFormat)
}
