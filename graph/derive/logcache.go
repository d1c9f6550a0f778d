package derive

import (
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
)

// Claim returns the claim that ref locates, and the entry that holds it.
func (c *LogCache) Claim(ref graph.ClaimRef) (*Entry, *graph.Claim, error) {
	entries, err := c.Load(ref.Record)
	if err != nil {
		return nil, nil, err
	}
	claims := entries[0].Claims()
	if ref.Index >= len(claims) {
		return nil, nil, fmt.Errorf("%w: record %d has no claim %d", graph.ErrCorrupt, ref.Record, ref.Index)
	}
	return entries[0], &claims[ref.Index], nil
}

// A LogCache decodes each record of one transaction once.
type LogCache struct {
	store   graph.Reader
	entries map[uint64]*Entry
}

// NewLogCache returns an empty cache for one transaction.
func NewLogCache(store graph.Reader) *LogCache { return &LogCache{store, map[uint64]*Entry{}} }

// Load returns the entries with the given numbers, reading those that it lacks in one batch.
func (c *LogCache) Load(seqs ...uint64) ([]*Entry, error) {
	var missing []uint64
	for _, seq := range seqs {
		if c.entries[seq] == nil {
			missing = append(missing, seq)
		}
	}
	if len(missing) > 0 {
		slices.Sort(missing)
		records, err := c.store.Records(slices.Compact(missing))
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			if c.entries[record.Seq] != nil {
				continue // an overlapping read came first
			}
			if c.entries[record.Seq], err = Decode(record); err != nil {
				return nil, err
			}
		}
	}
	entries := make([]*Entry, len(seqs))
	for i, seq := range seqs {
		if entries[i] = c.entries[seq]; entries[i] == nil {
			return nil, fmt.Errorf("%w: record %d is missing from the log", graph.ErrCorrupt, seq)
		}
	}
	return entries, nil
}

// Put adds an entry that is already decoded.
func (c *LogCache) Put(e *Entry) { c.entries[e.Seq] = e }
