package ops

import (
	"encoding/json"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/query"
)

// The operations that save and read text.
var (
	Remember = post[Episodes, Receipt]("episodes", "Save one episode or an array of them, all or none", takes(NoView))
	Ingest   = post[IngestIn, Receipt]("ingest", "Save episodes that yore has read from files, all or none", takes(NoView))

	Recall = post[RecallIn, []query.Result]("recall", "Find the facts and passages that answer a question",
		takes(WholeView), under("results"))
	Show      = get[ShowIn, graph.Excerpt]("show", "Show a passage, a fact or an episode in its surroundings")
	Episode   = get[ID, graph.Episode]("episode", "Give one episode whole")
	NoteParts = post[NotePartsIn, [][]read.NotePart]("note-parts", "Give the episodes that each of some notes is stored as",
		takes(OneScope), under("notes"))
	Notes = list[Nothing]("notes", "List the episodes that someone wrote as text", "notes",
		func(e graph.Episode) string { return string(e.Scope) + " " + e.ID })
)

// Episodes is one episode or an array of them, kept as JSON for the reader that yore ingest uses.
type Episodes struct{ json.RawMessage }

// IngestIn holds episodes that are ready to be saved.
type IngestIn struct {
	Episodes []graph.Episode `json:"episodes" jsonschema:"exactly as a log has them, each with its scope and dating"`
}

// NotePartsIn names notes that are about to be saved again.
type NotePartsIn struct {
	IDs []string `json:"ids" jsonschema:"of notes; that of an entry or an addition goes on with a #"`
}

// RecallIn is a question.
type RecallIn query.Request

// Redacted implements [Redactor].
func (in RecallIn) Redacted(policy redact.Policy) any {
	in.Query = policy.Text(in.Query)
	return in
}

// DefaultContext is enough passages on each side to make sense of one.
const DefaultContext = 2

// ShowIn asks for something in its surroundings. A fact's are those of the first time that it was said. What is opened
// then ranks above its near-equals and fades more slowly.
type ShowIn struct {
	ID      string `json:"id"                jsonschema:"of a passage, a fact or an episode"`
	Context *int   `json:"context,omitempty" jsonschema:"how many passages on each side; 2 by default"`
	Full    bool   `json:"full,omitempty"    jsonschema:"the whole episode"`
	Peek    bool   `json:"peek,omitempty"    jsonschema:"do not count it as opened"`
}
