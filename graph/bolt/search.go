package bolt

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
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
	added.extend(len(documents), func() { added.addDocuments(documents) })
	return nil
}

func (m *memIndex) addDocuments(documents []graph.Document) {
	for _, doc := range documents {
		m.docs, m.length = m.docs+1, m.length+uint64(len(doc.Terms))
		payload := uint64(len(doc.Terms)) << countBits
		payloadSize := len(binary.AppendUvarint(make([]byte, 0, binary.MaxVarintLen64), payload))
		for _, term := range doc.Terms {
			if p := m.postings(term); p.last != uint64(doc.Num) {
				p.add(uint64(doc.Num))
				p.data = binary.AppendUvarint(p.data, payload)
			} else if low := &p.data[len(p.data)-payloadSize]; *low%mostCount < mostCount-1 {
				*low++ // a varint begins with its lowest bits
			}
		}
	}
}

func (t *tx) TermStats(scope graph.Scope, kind graph.Kind, terms []string) (graph.TermStats, error) {
	x := t.index(t.prefix(scope).byte(byte(kind)))
	stats := graph.TermStats{Docs: int(x.docs), MeanLength: x.meanLength(), Frequency: make([]int, len(terms))}
	for i, found := range x.lookupOnce(terms) {
		for _, p := range found {
			stats.Frequency[i] += int(p.count)
		}
	}
	return stats, nil
}

type lookup struct{ index, term string }

// lookupOnce looks each term up once in a transaction, though a search first weighs it and then matches it.
func (x *index) lookupOnce(terms []string) [][]postings {
	if x.tx.lookups == nil {
		x.tx.lookups = map[lookup][]postings{}
	}
	name, known := string(x.name), x.tx.lookups
	fresh := slices.DeleteFunc(slices.Clone(terms), func(term string) bool {
		_, asked := known[lookup{name, term}]
		return asked
	})
	for i, found := range x.lookup(fresh) {
		known[lookup{name, fresh[i]}] = found
	}
	lists := make([][]postings, len(terms))
	for i, term := range terms {
		lists[i] = known[lookup{name, term}]
	}
	return lists
}

func (x *index) meanLength() float64 { return float64(x.length) / float64(max(x.docs, 1)) }

func (t *tx) Match(
	scope graph.Scope, view graph.View, kind graph.Kind, terms []graph.Term, limit int,
) ([]graph.Hit, error) {
	prefix := t.prefix(scope)
	x := t.index(prefix.byte(byte(kind)))
	texts := make([]string, len(terms))
	for i, term := range terms {
		texts[i] = term.Text
	}
	lists := x.lookupOnce(texts)
	// Most documents are in view, so rank a few more than are wanted. If that is not enough, rank again with more, and
	// without those that start too late.
	var hits []graph.Hit
	top, checked := leaders{depth: 2 * limit}, rated(math.MaxUint64)
	for len(hits) < limit {
		ranked := rank(terms, lists, x.meanLength(), top)
		for i := 0; i < len(ranked) && len(hits) < limit; i++ {
			if num := ranked[i].num(); ranked[i] < checked && t.inView(prefix, kind, num, view) {
				hits = append(hits, graph.Hit{Ref: graph.Ref{Scope: scope, Num: num}, Counts: make([]int, len(terms))})
			}
		}
		if len(ranked) < top.depth {
			break
		}
		if checked = min(checked, ranked[len(ranked)-1]); top.admits == nil && !view.All {
			top.admits = x.startedBy(view.AsOf)
		}
		top.depth *= 8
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
	codec.Decode(t.bundled(passageTable).get(scope.uint32(num)), &passage, (*codec.Codec).Passage)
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

// shortPosting decodes a distance of one byte and a payload of up to two, as nearly all postings of a common term are.
// The size is 0 for any other.
func shortPosting(data []byte) (distance uint32, payload uint64, size int) {
	if len(data) < 3 || (data[0]|data[1]&data[2])&0x80 != 0 {
		return 0, 0, 0
	}
	long := uint64(data[1] >> 7)
	return uint32(data[0]), uint64(data[1]&0x7f) | uint64(data[2])<<7*long, 2 + int(long)
}

// seek moves on to the first posting that is not below target.
func (c *postingCursor) seek(target uint32) {
	for !c.done && c.num < target {
		num, data := c.num, c.data
		for {
			distance, _, size := shortPosting(data)
			if size == 0 || num+distance >= target {
				break
			}
			num, data = num+distance, data[size:]
		}
		c.num, c.data = num, data
		c.next()
	}
}

func unpack(payload uint64) (count, length int) {
	return int(payload%mostCount) + 1, int(payload >> countBits)
}

// A rated is a document's score above its number, so that the better and then the later document is the greater.
type rated uint64

func (s rated) num() uint32 { return uint32(s) }

// A tally sums scores over a window of documents, which stays in the processor's cache whatever the size of the index.
type tally struct {
	base       uint32
	scores     [window]float32
	touched    [window / 64]uint64
	meanLength float64
	saturated  [1024]float64 // by payload; 0 until it is needed
}

const window = 8192

func (t *tally) saturate(payload uint64) float64 {
	count, length := unpack(payload)
	share := graph.Saturate(count, length, t.meanLength)
	if payload < uint64(len(t.saturated)) {
		t.saturated[payload] = share
	}
	return share
}

// add sums the postings of one term that lie in the window.
func (t *tally) add(c *postingCursor, weight float64) {
	for !c.done && c.num-t.base < window {
		at, payload, data := c.num-t.base, c.payload, c.data
		for {
			var share float64
			if payload < uint64(len(t.saturated)) {
				share = t.saturated[payload]
			}
			if share == 0 {
				share = t.saturate(payload)
			}
			t.scores[at] += float32(weight * share)
			t.touched[at/64] |= 1 << (at % 64)
			distance, following, size := shortPosting(data)
			if size == 0 || at+distance >= window {
				break
			}
			at, payload, data = at+distance, following, data[size:]
		}
		c.num, c.data = t.base+at, data
		c.next()
	}
}

// drain empties the window into top, the latest first, so that of a run of equals only the first few get in.
func (t *tally) drain(top *leaders) {
	for i := len(t.touched) - 1; i >= 0; i-- {
		for word := t.touched[i]; word != 0; {
			bit := bits.Len64(word) - 1
			word &^= 1 << bit
			at := i*64 + bit
			if s := rated(math.Float32bits(t.scores[at]))<<32 | rated(t.base+uint32(at)); s > top.floor {
				top.add(s)
			}
			t.scores[at] = 0
		}
		t.touched[i] = 0
	}
}

// leaders holds the depth best documents so far, and up to as many others.
type leaders struct {
	depth int
	best  []rated
	floor rated // nothing below it can be among them

	admits func(num uint32) bool // nil admits all
}

func (l *leaders) add(s rated) {
	if l.admits != nil && !l.admits(s.num()) {
		return
	}
	if l.best = append(l.best, s); len(l.best) == 2*l.depth {
		l.trim()
		l.floor = l.best[l.depth-1]
	}
}

// trim leaves the depth best, best first.
func (l *leaders) trim() {
	slices.Sort(l.best)
	slices.Reverse(l.best)
	l.best = l.best[:min(l.depth, len(l.best))]
}

// rank returns the documents that get into top, best first, and the later of equals first.
func rank(terms []graph.Term, lists [][]postings, meanLength float64, top leaders) []rated {
	cursors := make([]postingCursor, len(lists))
	for i, list := range lists {
		cursors[i] = newPostingCursor(list)
	}
	sums := tally{meanLength: meanLength}
	for more := true; more; sums.base += window {
		more = false
		for i := range cursors {
			sums.add(&cursors[i], max(terms[i].Weight, 1e-9))
			more = more || !cursors[i].done
		}
		sums.drain(&top)
	}
	top.trim()
	return top.best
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
			if c.seek(hit.Ref.Num); !c.done && c.num == hit.Ref.Num {
				hit.Counts[term], hit.Length = unpack(c.payload)
			}
		}
	}
}

type scored struct {
	num   uint32
	score float32
}

func keepBest(all []scored, n int) []scored {
	slices.SortFunc(all, func(a, b scored) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.num, a.num))
	})
	return all[:min(n, len(all))]
}
