package graph

import (
	"context"

	"github.com/yore/yore/temporal"
)

// A Store keeps the log and the rows derived from it. It knows none of the rules.
//
// Its calls take batches, so that a database can answer each with one statement. Package storetest holds the suite
// that every Store passes.
type Store interface {
	// View calls read with a consistent state. A store that does not exist yet reads as empty.
	View(ctx context.Context, read func(Reader) error) error
	// Update calls write, and commits durably what it did unless it fails. Updates do not overlap.
	Update(ctx context.Context, write func(Writer) error) error
	// Replace has fill write a fresh, empty store while this one stays in use, then has finish bring the fresh one
	// up to date while nobody else can write, and puts it in this one's place. Nothing of the old one remains.
	Replace(ctx context.Context, fill func(fresh Store) error, finish func(old Reader, fresh Store) error) error
	// Scratch lends use an empty store that is thrown away afterwards. It does nothing if this one does not exist.
	Scratch(ctx context.Context, use func(Store) error) error
	// Verify reads all that is stored, and reports damage as [ErrCorrupt].
	Verify(ctx context.Context) error
	// Close releases what the store holds.
	Close() error
}

// A Reader reads a store. What it returns stays valid after the transaction.
type Reader interface {
	Head() (Head, error)
	// Log returns up to limit records that follow the one numbered after; fewer if they are large.
	Log(after uint64, limit int) ([]Record, error)
	// Records returns those of the numbered records that exist.
	Records(seqs []uint64) ([]Record, error)
	// Pending returns up to limit of the revisions that await a reading, in order, from the one after after.
	// No scopes means all.
	Pending(scopes []Scope, after uint64, limit int) ([]PendingRow, error)

	// Scopes returns the scopes that have a record, in order.
	Scopes() ([]Scope, error)
	// Scope returns the zero row for a scope that has no record.
	Scope(scope Scope) (ScopeRow, error)
	// Episodes returns a row for each id; one without Records if it is unknown.
	Episodes(scope Scope, ids []string) ([]EpisodeRow, error)
	// ScanEpisodes returns up to limit rows whose ids follow after, in order.
	ScanEpisodes(scope Scope, after string, limit int) ([]EpisodeRow, error)
	// Passages returns those of the numbered passages that exist, in the order asked.
	Passages(scope Scope, nums []uint32) ([]PassageRow, error)
	// Facts returns those of the numbered facts that exist, in the order asked.
	Facts(scope Scope, nums []uint32) ([]FactRow, error)
	// FindFacts returns the number of each fact, or 0.
	FindFacts(scope Scope, facts []FactKey) ([]uint32, error)
	// Shared reports for each timeline whether it has a page in partition 0.
	Shared(scope Scope, keys []TimelineKey) ([]bool, error)
	// Pages answers each query, with the pages in order of partition and start.
	Pages(scope Scope, queries []PageQuery) ([][]Page, error)
	// Tagged returns the numbers that carry each tag, ascending.
	Tagged(scope Scope, tags []Key) ([][]uint64, error)

	// Edges returns the edges in view, for each entity by direction and predicate, the latest start first.
	Edges(scope Scope, view View, query EdgeQuery) ([]Edge, error)
	// TermStats counts every document ever indexed.
	TermStats(scope Scope, kind Kind, terms []string) (TermStats, error)
	// Match returns the limit documents in view with the highest sum of Weight × [Saturate], best first.
	Match(scope Scope, view View, kind Kind, terms []Term, limit int) ([]Hit, error)

	// Embedded returns for each space how many of the scope's passages, from the first on, have a vector.
	Embedded(scope Scope) (map[Space]uint32, error)
	// Vectors returns the vectors of those of the numbered passages that have one, in the order asked.
	Vectors(scope Scope, space Space, nums []uint32) ([]VectorRow, error)
	// Nearest returns the limit passages in view that are most similar to query, best first. In a large scope it may
	// miss a few.
	Nearest(scope Scope, view View, space Space, query Vector, limit int) ([]Similar, error)
}

// A Writer changes a store, and reads its own changes. Only the keyword index may lag until the commit.
type Writer interface {
	Reader
	PutHead(head Head) error
	// Append adds records, whose numbers follow the last one's.
	Append(records []Record) error
	// PutPending adds or replaces some rows, and removes those numbered in done.
	PutPending(rows []PendingRow, done []uint64) error

	PutScope(scope Scope, row ScopeRow) error
	PutEpisodes(scope Scope, rows []EpisodeRow) error
	PutPassages(scope Scope, rows []PassageRow) error
	// PutFacts also keeps the two edges of each fact.
	PutFacts(scope Scope, rows []FactRow) error
	// PutPages removes the stale pages, then adds the fresh ones.
	PutPages(scope Scope, stale, fresh []Page) error
	// Tag and Index take, for each key or term, numbers that are no lower than any before. They keep the slices.
	Tag(scope Scope, tags []Tag) error
	Index(scope Scope, kind Kind, documents []Document) error
	// AppendVectors adds the vectors of the passages that follow the last one embedded.
	AppendVectors(scope Scope, space Space, rows []VectorRow) error
}

// A Head is the state of the log. In a [Shared] store, Seq, Clock and Known also count writes that are open or failed.
type Head struct {
	Store      string           // this store's id in stamps
	Generation int              // counts replacements, after which all numbers are new
	Rules      int              // the RulesVersion that derived the rows
	Seq        uint64           // the last record
	Clock      temporal.Instant // the highest stamp
	Known      temporal.Instant // the knowledge time of the last commit
	Written    bool             // it has a history of its own, which an import may not backdate
}

// An EdgeQuery asks for the edges of some entities.
type EdgeQuery struct {
	Entities     []Key
	PerPredicate int  // at most so many for each entity, direction and predicate; 0 for all
	PerEntity    int  // at most so many for each entity; 0 for all
	WithFacts    bool // the edges' facts will be read next, so a [DistantReader] brings them along

	// The rest narrow the search, where they are not zero.
	Direction Direction
	Predicate string
	Other     Key
	StartedBy *temporal.Instant
}

// Direction says on which side of a fact an entity stands.
type Direction uint8

// The directions. The zero Direction is both.
const (
	Out Direction = iota + 1 // it is the subject
	In                       // it is the object
)

// An Edge is a fact as seen from one of its entities.
type Edge struct {
	Fact          Ref
	Entity, Other Key
	Outgoing      bool
	Predicate     string
	Valid         temporal.Interval
	Crowded       bool // PerPredicate left out others like it
}

// Kind says which of the two keyword indexes is meant.
type Kind uint8

// The kinds of document.
const (
	KindPassage Kind = iota
	KindFact
)

// A Document is the terms of a passage or a fact, with repeats.
type Document struct {
	Num   uint32
	Terms []string
}

// A Term is one term of a query.
type Term struct {
	Text   string
	Weight float64
}

// TermStats is what BM25 needs to know of an index.
type TermStats struct {
	Docs       int
	MeanLength float64
	Frequency  []int // how many documents have each term
}

// A Hit is a document that has some terms of a query.
type Hit struct {
	Ref    Ref
	Length int
	Counts []int // for each term
}

// Saturate is the share of a term's weight that a document earns under BM25 by having it count times.
func Saturate(count, length int, meanLength float64) float64 {
	s, n := SaturationAt(meanLength), float64(count)
	return s.Ceiling * n / (n + s.Half + s.HalfPerTerm*float64(length))
}

// A Saturation is the curve of [Saturate]: the share nears Ceiling as the count grows, and is half of it at a count of
// Half + HalfPerTerm × length.
type Saturation struct{ Ceiling, Half, HalfPerTerm float64 }

// SaturationAt returns the curve for an index whose documents have the given mean length.
func SaturationAt(meanLength float64) Saturation {
	const k1, b = 1.2, 0.5 // passages vary little in length, and the longer ones say more
	return Saturation{k1 + 1, k1 * (1 - b), k1 * b / max(meanLength, 1)}
}

// A Tag makes the number of a record or a fact findable by a key. Tags are never removed.
type Tag struct {
	Key Key
	Num uint64
}
