package postgres

import (
	"maps"
	"slices"
	"sync"

	"github.com/yore/yore/graph"
)

// A postingList is one term's postings in one segment. Those of a long one are read only when a search needs them.
type postingList struct {
	blockName
	base     int64
	size     int
	postings []posting
}

// A blockName stands for a block's content, which never changes. The writer tells it from its like after a rewrite.
type blockName struct {
	indexName
	segment, last int64
	writer        uint32
}

func frequency(lists []*postingList) (docs int) {
	for _, l := range lists {
		docs += l.size
	}
	return docs
}

// lookUp returns an index and the lists of each term. It asks for a term once, though a search first weighs it and
// then matches it.
func (t *tx) lookUp(scope graph.Scope, kind graph.Kind, terms []string) (*keywordIndex, [][]*postingList, error) {
	id, err := t.readable(scope)
	if err != nil {
		return nil, nil, err
	}
	x, err := t.keywordIndex(id, kind)
	if err != nil {
		return nil, nil, err
	}
	hashes := column(terms, func(term *string) int64 { return hash64(*term) })
	unknown := map[int64][]*postingList{}
	var asked, initials []int64
	for i, hash := range hashes {
		_, known := x.lists[hash]
		if _, repeated := unknown[hash]; !known && !repeated {
			unknown[hash], asked, initials = nil, append(asked, hash), append(initials, initialOf(terms[i]))
		}
	}
	if len(unknown) > 0 && x.docs > 0 {
		var term int64
		l := postingList{blockName: blockName{indexName: x.indexName}}
		err = t.query([]any{&term, &l.segment, &l.base, &l.last, &l.writer, &l.size, &l.postings},
			func() { unknown[term] = append(unknown[term], new(l)) },
			`select term, s.segment, base, last, xmin, ends[place + 1] - ends[place],
				case when ends[place + 1] - ends[place] <= $6 then postings[ends[place] + 1 : ends[place + 1]] end
			from unnest($3::bigint[], $4::bigint[], $7::bigint[]) s (segment, base, initials),
			unnest($5::bigint[], $8::bigint[]) asked (term, initial), lateral (
				select last, xmin, terms, ends, postings, width_bucket(term, terms) as place from keyword_blocks
				where initials & initial <> 0 and scope = $1 and kind = $2 and segment = s.segment and last >= term
				order by last limit 1
			) block where terms[place] = term`, x.scope, x.kind, x.segments, x.bases, asked, blockPostings, x.initials, initials)
		maps.Copy(x.lists, unknown)
	}
	return x, column(hashes, func(hash *int64) []*postingList { return x.lists[*hash] }), err
}

// readLong gives their postings to those of an index's lists that lack them. Each of these is a whole block.
func (t *tx) readLong(x *keywordIndex, lists []*postingList) error {
	var missing []*postingList
	for _, l := range lists {
		if l.postings == nil {
			if l.postings = t.longLists.get(l.blockName); l.postings == nil && !slices.Contains(missing, l) {
				missing = append(missing, l)
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	var (
		place    int
		postings []posting
	)
	return t.query([]any{&place, &postings}, func() {
		missing[place-1].postings = postings
		t.longLists.put(missing[place-1].blockName, postings)
	}, `select place, postings from unnest($3::bigint[], $4::bigint[]) with ordinality asked (s, l, place), lateral (
		select postings from keyword_blocks where scope = $1 and kind = $2 and segment = s and last = l limit 1
	) block`, x.scope, x.kind, column(missing, func(l **postingList) int64 { return (*l).segment }),
		column(missing, func(l **postingList) int64 { return (*l).last }))
}

const cachedPostings = 16 << 20 // of four bytes each

// A listCache keeps long lists across transactions. They are those of common words, which most questions have.
type listCache struct {
	mu       sync.Mutex
	lists    map[blockName][]posting
	postings int
}

func (c *listCache) get(name blockName) []posting {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lists[name]
}

// put makes room by dropping lists at random.
func (c *listCache) put(name blockName, postings []posting) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.postings += len(postings) - len(c.lists[name])
	c.lists[name] = postings
	for other, list := range c.lists {
		if c.postings <= cachedPostings {
			return
		}
		c.postings -= len(list)
		delete(c.lists, other)
	}
}
