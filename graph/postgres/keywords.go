package postgres

import (
	"hash/fnv"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
)

// This file writes the keyword index, keywords_lists.go reads it, and keywords_match.go searches it.
// A write adds a segment, and merges it with the latest ones when there are enough of its size, so that its cost does
// not grow with the scope.

const (
	segmentSpan   = 1 << 15 // a segment's documents lie between two multiples of this
	mergeWidth    = 8       // so many segments of like size become one
	blockPostings = 256     // a block has no more, unless they are of one term
	longest       = 1<<13 - 1
	mostCount     = 8 // BM25 hardly tells more from this many
)

// A posting says that a document has a term. migrations/002_keywords.sql gives its layout.
type posting = int32

func newPosting(num uint32, length, count int) posting {
	return posting(int(num%segmentSpan)<<16 | min(length, longest)<<3 | (count - 1))
}

func docOf(p posting) int32  { return p >> 16 }
func countOf(p posting) int  { return int(p%mostCount) + 1 }
func lengthOf(p posting) int { return int(p >> 3 & longest) }

func baseOf(num uint32) int64 { return int64(num - num%segmentSpan) }

func hash64(text string) int64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text)) // it never fails
	return int64(hash.Sum64())
}

// initialOf returns one bit, by the first byte of a term.
func initialOf(term string) int64 {
	if term == "" {
		return 1
	}
	return 1 << (term[0] % 64)
}

type indexName struct {
	scope scopeID
	kind  int16
}

// A keywordIndex is a row of keyword_indexes.
type keywordIndex struct {
	indexName
	docs, length           int64
	segments, bases, sizes []int64
	initials               []int64 // for each segment, the union of initialOf its terms

	lists map[int64][]*postingList // by term, for those that were looked up
}

// keywordIndex reads the row once in a transaction.
func (t *tx) keywordIndex(scope scopeID, kind graph.Kind) (*keywordIndex, error) {
	name := indexName{scope, int16(kind)}
	if x := t.indexes[name]; x != nil {
		return x, nil
	}
	x := &keywordIndex{indexName: name, lists: map[int64][]*postingList{}}
	if scope == 0 {
		return x, nil
	}
	err := t.query([]any{&x.docs, &x.length, &x.segments, &x.bases, &x.sizes, &x.initials}, func() {},
		"select docs, length, segments, bases, sizes, initials from keyword_indexes where scope = $1 and kind = $2",
		scope, x.kind)
	if t.indexes[name] == nil { // an overlapping read may have come first
		t.indexes[name] = x
	}
	return t.indexes[name], err
}

func (t *tx) Index(scope graph.Scope, kind graph.Kind, documents []graph.Document) error {
	if len(documents) == 0 {
		return nil
	}
	id, err := t.writable(scope)
	if err != nil {
		return err
	}
	x, err := t.keywordIndex(id, kind)
	if err != nil {
		return err
	}
	clear(x.lists)
	for len(documents) > 0 {
		base, n := baseOf(documents[0].Num), 1
		for n < len(documents) && baseOf(documents[n].Num) == base {
			n++
		}
		if err := t.addSegment(x, base, documents[:n]); err != nil {
			return err
		}
		documents = documents[n:]
	}
	return t.exec(`insert into keyword_indexes values ($1, $2, $3, $4, $5, $6, $7, $8) on conflict (scope, kind)
		do update set (docs, length, segments, bases, sizes, initials) = ($3, $4, $5, $6, $7, $8)`, x.scope, x.kind, x.docs, x.length,
		slices.Clone(x.segments), slices.Clone(x.bases), slices.Clone(x.sizes), slices.Clone(x.initials))
}

// addSegment indexes documents that have one base.
func (t *tx) addSegment(x *keywordIndex, base int64, documents []graph.Document) error {
	size := int64(len(documents))
	kept := x.unmerged(base, size, documents[size-1].Num%segmentSpan == segmentSpan-1)
	postings, err := t.takeSegments(x, x.segments[kept:])
	if err != nil {
		return err
	}
	var initials int64
	for _, doc := range documents {
		x.docs, x.length = x.docs+1, x.length+int64(len(doc.Terms))
		once := newPosting(doc.Num, len(doc.Terms), 1)
		for _, term := range doc.Terms {
			initials |= initialOf(term)
			hash := hash64(term)
			list := postings[hash]
			if last := len(list) - 1; last < 0 || docOf(list[last]) != docOf(once) {
				postings[hash] = append(list, once)
			} else if countOf(list[last]) < mostCount {
				list[last]++
			}
		}
	}
	for i := kept; i < len(x.segments); i++ {
		size, initials = size+x.sizes[i], initials|x.initials[i]
	}
	x.segments, x.bases = append(x.segments[:kept], x.docs), append(x.bases[:kept], base)
	x.sizes, x.initials = append(x.sizes[:kept], size), append(x.initials[:kept], initials)
	return t.putSegment(x, postings)
}

// unmerged returns how many segments stay as they are when one is added. The last one of a base takes in all others.
func (x *keywordIndex) unmerged(base, size int64, last bool) int {
	kept := len(x.segments)
	for tier := int64(mergeWidth); tier <= segmentSpan*mergeWidth; tier *= mergeWidth {
		from, sum := kept, size
		for from > 0 && x.bases[from-1] == base && x.sizes[from-1] < tier {
			from--
			sum += x.sizes[from]
		}
		if last || sum >= tier && (size >= tier || kept-from >= mergeWidth-1) {
			kept, size = from, sum
		}
	}
	return kept
}

// takeSegments removes segments, and returns their postings by term.
func (t *tx) takeSegments(x *keywordIndex, segments []int64) (map[int64][]posting, error) {
	byTerm := map[int64][]posting{}
	if len(segments) == 0 {
		return byTerm, nil
	}
	const chosen = " from keyword_blocks where scope = $1 and kind = $2 and segment = any ($3)"
	var (
		terms          []int64
		ends, postings []int32
	)
	if err := t.query([]any{&terms, &ends, &postings}, func() {
		for i, term := range terms {
			byTerm[term] = append(byTerm[term], postings[ends[i]:ends[i+1]]...)
		}
	}, "select terms, ends, postings"+chosen+" order by segment", x.scope, x.kind, segments); err != nil {
		return nil, err
	}
	return byTerm, t.exec("delete"+chosen, x.scope, x.kind, slices.Clone(segments))
}

// putSegment writes the blocks of the latest segment.
func (t *tx) putSegment(x *keywordIndex, byTerm map[int64][]posting) error {
	for terms := slices.Sorted(maps.Keys(byTerm)); len(terms) > 0; {
		var postings []posting
		ends := []int32{0}
		for _, term := range terms {
			list := byTerm[term]
			if len(postings) > 0 && len(postings)+len(list) > blockPostings {
				break
			}
			postings = append(postings, list...)
			ends = append(ends, int32(len(postings)))
		}
		n := len(ends) - 1
		if err := t.exec("insert into keyword_blocks values ($1, $2, $3, $4, $5, $6, $7)",
			x.scope, x.kind, x.docs, terms[n-1], terms[:n], ends, postings); err != nil {
			return err
		}
		terms = terms[n:]
	}
	return nil
}
