package names

import (
	"context"
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/yore/yore/internal/spill"
)

const (
	maxBlock    = 8  // more names than this with one key are a naming scheme, and no accident
	maxCompared = 80 // bytes; anything longer is a phrase
)

// A Matcher finds the names that may be one, in near-linear time and bounded memory. Names that differ in a number or a
// symbol are never paired. Its zero value is empty, and it must be closed.
type Matcher struct {
	filings spill.Sorter // put each name in some blocks, and only the names in one block are compared
}

// An Entry is a name, under an id of the caller's.
type Entry struct{ ID, Name string }

// A Pair is two names that may be one. A has the lesser id.
type Pair struct {
	A, B     Entry
	Likeness Likeness
}

var blockSeed = maphash.MakeSeed()

// blockBytes is the length of a block's key: its likeness and a hash.
const blockBytes = 1 + 8

// Add adds a name. A failure is left for [Matcher.Pairs] to yield.
func (m *Matcher) Add(e Entry) {
	if len(e.Name) > maxCompared || !strings.ContainsFunc(e.Name, unicode.IsLetter) {
		return
	}
	f := newForm(e.Name)
	f.keys(func(likeness Likeness, key string) {
		_ = m.filings.Add(string(rune(likeness))+spill.Int(int64(maphash.String(blockSeed, key)))+e.ID, e.Name)
	})
}

// Pairs yields each pair once, with its strongest likeness, in the order of their ids.
func (m *Matcher) Pairs(ctx context.Context) iter.Seq2[Pair, error] {
	return func(yield func(Pair, error) bool) {
		var found spill.Sorter
		defer found.Close()
		if err := m.compare(ctx, &found); err != nil {
			yield(Pair{}, err)
			return
		}
		for rows, err := range found.Groups(ctx) {
			if err != nil {
				yield(Pair{}, err)
				return
			}
			f := spill.Unpack(rows[len(rows)-1].Value) // the blocks came from the weakest likeness to the strongest
			if !yield(Pair{Entry{f[0], f[1]}, Entry{f[2], f[3]}, Likeness(f[4][0])}, nil) {
				return
			}
		}
	}
}

// compare adds a row to found for each two names in a block that resemble each other.
func (m *Matcher) compare(ctx context.Context, found *spill.Sorter) error {
	var block []spill.Row
	for row, err := range m.filings.Sorted(ctx) {
		if err != nil {
			return err
		}
		if len(block) > 0 && block[0].Key[:blockBytes] != row.Key[:blockBytes] {
			compareBlock(block, found)
			block = block[:0]
		}
		if len(block) <= maxBlock && !slices.Contains(block, row) {
			block = append(block, row)
		}
	}
	compareBlock(block, found)
	return nil
}

func compareBlock(block []spill.Row, found *spill.Sorter) {
	if len(block) < 2 || len(block) > maxBlock {
		return
	}
	forms, likeness := make([]form, len(block)), block[0].Key[:1]
	for i, b := range block {
		forms[i] = newForm(b.Value)
		for j, a := range block[:i] {
			if forms[j].resembles(&forms[i], Likeness(likeness[0])) {
				first, second := a.Key[blockBytes:], b.Key[blockBytes:]
				_ = found.Add(spill.Key(first, second), spill.Pack(first, a.Value, second, b.Value, likeness))
			}
		}
	}
}

// Close empties m.
func (m *Matcher) Close() { m.filings.Close() }
