package bolt

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/yore/yore/graph"
)

// A posting's payload is one number: the document's length, then how often it has the term, in countBits bits.
const (
	countBits = 3
	mostCount = 1 << countBits // BM25 hardly tells more from this many
)

func (t *tx) Index(scope graph.Scope, kind graph.Kind, documents []graph.Document) error {
	if len(documents) == 0 {
		return nil
	}
	added := t.memIndex(t.prefix(scope).byte(byte(kind)))
	for _, doc := range documents {
		added.docs, added.length = added.docs+1, added.length+uint64(len(doc.Terms))
		payload := uint64(len(doc.Terms)) << countBits
		payloadSize := len(binary.AppendUvarint(make([]byte, 0, binary.MaxVarintLen64), payload))
		for _, term := range doc.Terms {
			if p := added.postings(term); p.last != uint64(doc.Num) {
				p.add(uint64(doc.Num))
				p.data = binary.AppendUvarint(p.data, payload)
			} else if low := &p.data[len(p.data)-payloadSize]; *low%mostCount < mostCount-1 {
				*low++ // a varint begins with its lowest bits
			}
		}
	}
	return nil
}

func (t *tx) TermStats(scope graph.Scope, kind graph.Kind, terms []string) (graph.TermStats, error) {
	x := t.index(t.prefix(scope).byte(byte(kind)))
	stats := graph.TermStats{Docs: int(x.docs), MeanLength: x.meanLength(), Frequency: make([]int, len(terms))}
	for i, term := range terms {
		for _, p := range x.lookup(term) {
			stats.Frequency[i] += int(p.count)
		}
	}
	return stats, nil
}

func (x *index) meanLength() float64 { return float64(x.length) / float64(max(x.docs, 1)) }

func (t *tx) Match(
	scope graph.Scope, view graph.View, kind graph.Kind, terms []graph.Term, limit int,
) ([]graph.Hit, error) {
	prefix := t.prefix(scope)
	x := t.index(prefix.byte(byte(kind)))
	lists := make([][]postings, len(terms))
	for i, term := range terms {
		lists[i] = x.lookup(term.Text)
	}
	// Most documents are in view, so rank a few more than are wanted, and rank again with more only if need be.
	var hits []graph.Hit
	for checked, depth := 0, 2*limit; len(hits) < limit; depth *= 8 {
		ranked := rank(terms, lists, x.meanLength(), depth)
		for ; checked < len(ranked) && len(hits) < limit; checked++ {
			if num := ranked[checked].num; t.inView(prefix, kind, num, view) {
				hits = append(hits, graph.Hit{Ref: graph.Ref{Scope: scope, Num: num}, Counts: make([]int, len(terms))})
			}
		}
		if len(ranked) < depth {
			break
		}
	}
	describe(hits, lists)
	return hits, nil
}

func (t *tx) inView(scope key, kind graph.Kind, num uint32, view graph.View) (ok bool) {
	if kind == graph.KindFact {
		_, ok = t.factInView(scope, num, view)
		return ok
	}
	var passage graph.PassageRow
	decode(t.table(passageTable).get(scope.uint32(num)), &passage, (*codec).passage)
	_, ok = passage.Beliefs.In(view)
	return ok
}

// A postingCursor steps through one term's postings in all segments.
type postingCursor struct {
	rest    []postings
	data    []byte
	num     uint32
	payload uint64
	done    bool
}

func newPostingCursor(list []postings) postingCursor {
	c := postingCursor{rest: list}
	c.next()
	return c
}

func (c *postingCursor) next() {
	if len(c.data) == 0 {
		if c.done = len(c.rest) == 0; c.done {
			return
		}
		c.data, c.rest, c.num = c.rest[0].data, c.rest[1:], 0
	}
	distance, a := binary.Uvarint(c.data)
	payload, b := binary.Uvarint(c.data[a:])
	c.num, c.payload, c.data = c.num+uint32(distance), payload, c.data[a+b:]
}

func (c *postingCursor) count() int { return int(c.payload%mostCount) + 1 }

func (c *postingCursor) length() int { return int(c.payload >> countBits) }

type scored struct {
	num   uint32
	score float32
}

// rank returns the depth best documents, best first, and the later of equals first. It sums scores over a window of
// documents at a time, which stays in the processor's cache whatever the size of the index.
func rank(terms []graph.Term, lists [][]postings, meanLength float64, depth int) []scored {
	const window = 8192
	cursors := make([]postingCursor, len(lists))
	for i, list := range lists {
		cursors[i] = newPostingCursor(list)
	}
	var (
		best    []scored
		floor   float32
		scores  = make([]float32, window)
		touched []uint32
	)
	for base, more := uint32(0), true; more; base += window {
		more, touched = false, touched[:0]
		for i := range cursors {
			c := &cursors[i]
			for ; !c.done && c.num < base+window; c.next() {
				if scores[c.num-base] == 0 {
					touched = append(touched, c.num-base)
				}
				scores[c.num-base] += float32(max(terms[i].Weight, 1e-9) * graph.Saturate(c.count(), c.length(), meanLength))
			}
			more = more || !c.done
		}
		for _, at := range touched {
			if scores[at] >= floor {
				best = append(best, scored{base + at, scores[at]})
			}
			scores[at] = 0
			if len(best) == 2*depth {
				best = keepBest(best, depth)
				floor = best[depth-1].score
			}
		}
	}
	return keepBest(best, depth)
}

func keepBest(all []scored, n int) []scored {
	slices.SortFunc(all, func(a, b scored) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.num, a.num))
	})
	return all[:min(n, len(all))]
}

// describe fills in the length and the counts of hits.
func describe(hits []graph.Hit, lists [][]postings) {
	ascending := make([]*graph.Hit, len(hits))
	for i := range hits {
		ascending[i] = &hits[i]
	}
	slices.SortFunc(ascending, func(a, b *graph.Hit) int { return cmp.Compare(a.Ref.Num, b.Ref.Num) })
	for term, list := range lists {
		c := newPostingCursor(list)
		for _, hit := range ascending {
			for !c.done && c.num < hit.Ref.Num {
				c.next()
			}
			if !c.done && c.num == hit.Ref.Num {
				hit.Length, hit.Counts[term] = c.length(), c.count()
			}
		}
	}
}
