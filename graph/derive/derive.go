package derive

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// A Deriver brings the rows of one scope up to date with records that were appended at one knowledge time.
type Deriver struct {
	Store   graph.Writer
	Log     *LogCache
	Scope   graph.Scope
	Now     temporal.Instant
	Outcome *graph.Outcome
	Changed map[graph.Ref]bool // may be nil

	row      graph.ScopeRow
	tags     []graph.Tag
	passages map[uint32]*graph.PassageRow // changed, and not yet written
	edits    [graph.Unowned + 1]map[graph.TimelineKey][]edit
	touched  map[graph.Key]bool // objects whose facts changed, if an unowned claim may care
}

// A change is an episode before and after the new records.
type change struct {
	row           graph.EpisodeRow
	before, after EpisodeState
}

// Derive brings the rows up to date with entries of the scope that were just appended.
func (d *Deriver) Derive(entries []*Entry) (err error) {
	if d.row, err = d.Store.Scope(d.Scope); err != nil {
		return err
	}
	if !d.row.Used {
		head, err := d.Store.Head()
		if err != nil {
			return err
		}
		d.row.Used, d.row.Born = true, head.Generation
	}
	d.passages, d.touched = map[uint32]*graph.PassageRow{}, map[graph.Key]bool{}
	changes, err := d.changes(entries)
	if err != nil {
		return err
	}
	if err := d.file(changes); err != nil {
		return err
	}
	if err := d.restate(entries, changes); err != nil {
		return err
	}
	if err := d.settle(); err != nil {
		return err
	}
	for _, e := range entries {
		d.tag(e)
	}
	return d.flush()
}

// changes returns the episodes that entries are about.
func (d *Deriver) changes(entries []*Entry) ([]*change, error) {
	fresh := map[string][]uint64{}
	var ids []string
	for _, e := range entries {
		for _, id := range e.EpisodeIDs() {
			if fresh[id] == nil {
				ids = append(ids, id)
			}
			fresh[id] = slices.Compact(append(fresh[id], e.Seq))
		}
	}
	changes, err := loadChanges(d.Store, d.Log, d.Scope, ids)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		c.row.Records = append(c.row.Records, fresh[c.row.ID]...)
		all, err := d.Log.Load(c.row.Records...)
		if err != nil {
			return nil, err
		}
		c.after = NewEpisodeState(c.row.ID, all)
	}
	return changes, nil
}

// loadChanges returns the given episodes as they stand, with nothing changed yet.
func loadChanges(store graph.Reader, log *LogCache, scope graph.Scope, ids []string) ([]*change, error) {
	return loadAsKnown(store, log, scope, ids, temporal.Forever)
}

func loadAsKnown(store graph.Reader, log *LogCache, scope graph.Scope, ids []string, at temporal.Instant) ([]*change, error) {
	rows, err := store.Episodes(scope, ids)
	if err != nil {
		return nil, err
	}
	var seqs []uint64
	for _, row := range rows {
		seqs = append(seqs, row.Records...)
	}
	entries, err := log.Load(seqs...)
	if err != nil {
		return nil, err
	}
	changes := make([]*change, len(rows))
	for i, row := range rows {
		stands := NewEpisodeState(row.ID, slices.DeleteFunc(entries[:len(row.Records)], func(e *Entry) bool { return e.Known > at }))
		changes[i], entries = &change{row, stands, stands}, entries[len(row.Records):]
	}
	return changes, nil
}

// file writes the rows of the changed episodes: their passages, and whether they await a reading.
func (d *Deriver) file(changes []*change) error {
	var (
		rows      []graph.EpisodeRow
		documents []graph.Document
		pending   []graph.PendingRow
		done      []uint64
	)
	for _, c := range changes {
		if err := d.redate(c); err != nil {
			return err
		}
		for _, r := range c.after.Revisions {
			if !slices.ContainsFunc(c.row.Revisions, func(placed graph.RevisionRow) bool {
				return placed.Seq == r.Seq
			}) {
				documents = append(documents, d.place(c, r.Entry)...)
			}
		}
		c.row.Beliefs = reviseBeliefs(c.row.Beliefs, d.Now, c.after.lifetime())
		rows = append(rows, c.row)

		was, is := c.before.Unread(), c.after.Unread()
		if was != is && was != 0 {
			done = append(done, was)
		}
		if is != 0 && (was != is || c.before.Awaits() != c.after.Awaits()) { // the next step starts with no failures
			pending = append(pending, graph.PendingRow{Seq: is, Scope: d.Scope})
		}
	}
	return cmp.Or(
		d.Store.PutEpisodes(d.Scope, rows),
		d.Store.Index(d.Scope, graph.KindPassage, documents),
		d.Store.PutPending(pending, done),
	)
}

// place numbers the passages of a new revision, and returns them for the index.
func (d *Deriver) place(c *change, e *Entry) []graph.Document {
	place := graph.RevisionRow{Seq: e.Seq, First: d.row.Passages + 1, Count: uint32(len(e.passages()))}
	d.row.Passages += place.Count
	c.row.Revisions = append(c.row.Revisions, place)
	rows, documents := e.passageRows(place)
	for i := range rows {
		rows[i].Beliefs = reviseBeliefs(rows[i].Beliefs, d.Now, c.after.valid(e.Seq))
		d.passages[rows[i].Num] = &rows[i]
	}
	d.notePassages(e.Episode, rows)
	if e.Episode.Batch == "" {
		d.row.Spoken = d.Now
	}
	return documents
}

// redate updates the passages of the revisions that an edit, a retraction or a restoration affects.
func (d *Deriver) redate(c *change) error {
	for _, place := range c.row.Revisions {
		valid := c.after.valid(place.Seq)
		if valid == c.before.valid(place.Seq) {
			continue
		}
		nums := Numbers(place.First, place.Count)
		if err := d.loadPassages(nums); err != nil {
			return err
		}
		for _, num := range nums {
			if p := d.passages[num]; p != nil {
				p.Beliefs = reviseBeliefs(p.Beliefs, d.Now, valid)
			}
		}
	}
	return nil
}

// Numbers returns count numbers from first on.
func Numbers(first, count uint32) []uint32 {
	nums := make([]uint32, count)
	for i := range nums {
		nums[i] = first + uint32(i)
	}
	return nums
}

func (d *Deriver) loadPassages(nums []uint32) error {
	missing := slices.DeleteFunc(slices.Clone(nums), func(num uint32) bool { return d.passages[num] != nil })
	if len(missing) == 0 {
		return nil
	}
	rows, err := d.Store.Passages(d.Scope, missing)
	for i := range rows {
		d.passages[rows[i].Num] = &rows[i]
	}
	return err
}

// CorrectionTag leads to the records that may be a person's corrections.
var CorrectionTag = graph.KeyOf("correction")

// MoveTag leads to the records of the moves into a scope.
var MoveTag = graph.KeyOf("move")

// tag makes a record findable by its stamp, and by the names and predicates of its claims.
func (d *Deriver) tag(e *Entry) {
	add := func(key graph.Key) {
		if key != 0 {
			d.tags = append(d.tags, graph.Tag{Key: key, Num: e.Seq})
		}
	}
	add(StampTag(e.Stamp))
	if e.Tombstone != nil {
		for _, mark := range e.Tombstone.tags() {
			add(mark)
		}
	}
	if e.Episode != nil && e.Episode.Derived() {
		add(DerivedTag)
	}
	if e.Type == graph.TypeMove {
		add(MoveTag)
	}
	if e.Dismissal != nil {
		add(DismissalTag(e.Dismissal.Item))
	}
	if e.MayBeByHand() {
		add(CorrectionTag)
	}
	if e.Verdict != nil {
		for _, tag := range verdictTags(d.Scope, e.Verdict) {
			add(tag)
		}
	}
	if e.Reading != nil {
		for _, doubt := range e.Reading.Doubts {
			if doubt.Name == "" {
				add(MatterTag(doubt.Stance))
				continue
			}
			add(DoubtTag(Spelling(doubt.Name)))
			add(DoubtTag(Identity{}.Canonical(Spelling(doubt.Name))))
		}
	}
	claims := e.Claims()
	for i := range claims {
		add(OptionalKey(claims[i].Subject))
		add(OptionalKey(claims[i].Object))
		add(OptionalKey(claims[i].Replaces))
		add(predicateTag(vocab.Lookup(claims[i].Predicate).Name))
	}
}

func (d *Deriver) flush() error {
	passages := make([]graph.PassageRow, 0, len(d.passages))
	for _, num := range slices.Sorted(maps.Keys(d.passages)) {
		passages = append(passages, *d.passages[num])
	}
	return cmp.Or(
		d.Store.Tag(d.Scope, d.tags),
		d.Store.PutPassages(d.Scope, passages),
		d.Store.PutScope(d.Scope, d.row),
	)
}
