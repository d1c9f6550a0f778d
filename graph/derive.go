package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// A deriver brings the rows of one scope up to date with records that were appended at one knowledge time.
type deriver struct {
	store   Writer
	log     *logCache
	scope   Scope
	now     temporal.Instant
	outcome *Outcome
	changed map[Ref]bool // may be nil

	row      ScopeRow
	tags     []Tag
	passages map[uint32]*PassageRow // changed, and not yet written
	edits    [Unowned + 1]map[Slot][]edit
	touched  map[Key]bool // objects whose facts changed, if an unowned statement may care
}

// A change is an episode before and after the new records.
type change struct {
	row           EpisodeRow
	before, after dossier
}

func (d *deriver) derive(entries []*entry) (err error) {
	if d.row, err = d.store.Scope(d.scope); err != nil {
		return err
	}
	if !d.row.Used {
		head, err := d.store.Head()
		if err != nil {
			return err
		}
		d.row.Used, d.row.Born = true, head.Generation
	}
	d.passages, d.touched = map[uint32]*PassageRow{}, map[Key]bool{}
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
func (d *deriver) changes(entries []*entry) ([]*change, error) {
	fresh := map[string][]uint64{}
	var ids []string
	for _, e := range entries {
		for _, id := range e.episodeIDs() {
			if fresh[id] == nil {
				ids = append(ids, id)
			}
			fresh[id] = slices.Compact(append(fresh[id], e.Seq))
		}
	}
	changes, err := loadChanges(d.store, d.log, d.scope, ids)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		c.row.Records = append(c.row.Records, fresh[c.row.ID]...)
		all, err := d.log.load(c.row.Records...)
		if err != nil {
			return nil, err
		}
		c.after = newDossier(c.row.ID, all)
	}
	return changes, nil
}

// loadChanges returns the given episodes as they stand, with nothing changed yet.
func loadChanges(store Reader, log *logCache, scope Scope, ids []string) ([]*change, error) {
	rows, err := store.Episodes(scope, ids)
	if err != nil {
		return nil, err
	}
	var seqs []uint64
	for _, row := range rows {
		seqs = append(seqs, row.Records...)
	}
	entries, err := log.load(seqs...)
	if err != nil {
		return nil, err
	}
	changes := make([]*change, len(rows))
	for i, row := range rows {
		stands := newDossier(row.ID, entries[:len(row.Records)])
		changes[i], entries = &change{row, stands, stands}, entries[len(row.Records):]
	}
	return changes, nil
}

// file writes the rows of the changed episodes: their passages, and whether they await a reading.
func (d *deriver) file(changes []*change) error {
	var (
		rows      []EpisodeRow
		documents []Document
		pending   []PendingRow
		done      []uint64
	)
	for _, c := range changes {
		if err := d.redate(c); err != nil {
			return err
		}
		for _, r := range c.after.revisions {
			if !slices.ContainsFunc(c.row.Revisions, func(placed RevisionRow) bool { return placed.Seq == r.Seq }) {
				documents = append(documents, d.place(c, r.entry)...)
			}
		}
		c.row.Beliefs = c.row.Beliefs.revise(d.now, c.after.lifetime())
		rows = append(rows, c.row)

		was, is := c.before.unread(), c.after.unread()
		if was != is && was != 0 {
			done = append(done, was)
		}
		if was != is && is != 0 {
			pending = append(pending, PendingRow{Seq: is, Scope: d.scope})
		}
	}
	return cmp.Or(
		d.store.PutEpisodes(d.scope, rows),
		d.store.Index(d.scope, KindPassage, documents),
		d.store.PutPending(pending, done),
	)
}

// place numbers the passages of a new revision, and returns them for the index.
func (d *deriver) place(c *change, e *entry) []Document {
	place := RevisionRow{Seq: e.Seq, First: d.row.Passages + 1, Count: uint32(len(e.passages()))}
	d.row.Passages += place.Count
	c.row.Revisions = append(c.row.Revisions, place)
	rows, documents := e.passageRows(place)
	for i := range rows {
		rows[i].Beliefs = rows[i].Beliefs.revise(d.now, c.after.valid(e.Seq))
		d.passages[rows[i].Num] = &rows[i]
	}
	d.notePassages(e.episode, rows)
	if e.episode.Batch == "" {
		d.row.Spoken = d.now
	}
	return documents
}

// redate updates the passages of the revisions that an edit, a retraction or a restoration affects.
func (d *deriver) redate(c *change) error {
	for _, place := range c.row.Revisions {
		valid := c.after.valid(place.Seq)
		if valid == c.before.valid(place.Seq) {
			continue
		}
		nums := place.nums()
		if err := d.loadPassages(nums); err != nil {
			return err
		}
		for _, num := range nums {
			if p := d.passages[num]; p != nil {
				p.Beliefs = p.Beliefs.revise(d.now, valid)
			}
		}
	}
	return nil
}

func (r RevisionRow) nums() []uint32 { return numbers(r.First, r.Count) }

func numbers(first, count uint32) []uint32 {
	nums := make([]uint32, count)
	for i := range nums {
		nums[i] = first + uint32(i)
	}
	return nums
}

func (d *deriver) loadPassages(nums []uint32) error {
	missing := slices.DeleteFunc(slices.Clone(nums), func(num uint32) bool { return d.passages[num] != nil })
	if len(missing) == 0 {
		return nil
	}
	rows, err := d.store.Passages(d.scope, missing)
	for i := range rows {
		d.passages[rows[i].Num] = &rows[i]
	}
	return err
}

// tag makes a record findable by its stamp, and by the names and predicates of its claims.
func (d *deriver) tag(e *entry) {
	add := func(key Key) {
		if key != 0 {
			d.tags = append(d.tags, Tag{key, e.Seq})
		}
	}
	add(stampTag(e.Stamp))
	if e.tombstone != nil {
		for _, mark := range e.tombstone.tags() {
			add(mark)
		}
	}
	if e.episode != nil && e.episode.Derived() {
		add(derivedTag)
	}
	if e.dismissal != nil {
		add(dismissalTag(e.dismissal.Item))
	}
	claims := e.claims()
	for i := range claims {
		add(optionalKey(claims[i].Subject))
		add(optionalKey(claims[i].Object))
		add(optionalKey(claims[i].Replaces))
		add(predicateTag(vocab.Lookup(claims[i].Predicate).Name))
	}
}

func (d *deriver) flush() error {
	passages := make([]PassageRow, 0, len(d.passages))
	for _, num := range slices.Sorted(maps.Keys(d.passages)) {
		passages = append(passages, *d.passages[num])
	}
	return cmp.Or(
		d.store.Tag(d.scope, d.tags),
		d.store.PutPassages(d.scope, passages),
		d.store.PutScope(d.scope, d.row),
	)
}
