package bolt

import (
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
)

// tagIndex follows the kinds of document in the name of an index. Its postings have no payload.
const tagIndex = 0xff

func tagTerm(tag graph.Key) string { return string(key{}.uint64(uint64(tag))) }

func (t *tx) Tag(scope graph.Scope, tags []graph.Tag) error {
	added := t.memIndex(t.prefix(scope).byte(tagIndex))
	added.extend(len(tags), func() {
		for _, tag := range tags {
			if p := added.postings(tagTerm(tag.Key)); p.last != tag.Num {
				p.add(tag.Num)
			}
		}
	})
	return nil
}

func (t *tx) Tagged(scope graph.Scope, tags []graph.Key) ([][]uint64, error) {
	x, nums := t.index(t.prefix(scope).byte(tagIndex)), make([][]uint64, len(tags))
	added := t.unmerged[string(x.name)]
	if added != nil {
		added.adding.Wait()
	}
	terms := make([]string, len(tags))
	for i, tag := range tags {
		terms[i] = tagTerm(tag)
	}
	for i, found := range x.lookup(terms) {
		if added != nil && added.terms[terms[i]] != nil {
			found = append(found, *added.terms[terms[i]])
		}
		for _, p := range found {
			for c, num := (codec.Codec{Data: p.data, Reading: true}), uint64(0); len(c.Data) > 0; {
				num += c.Uvarint()
				nums[i] = append(nums[i], num)
			}
		}
		nums[i] = slices.Compact(nums[i]) // two commits may add the same tag
	}
	return nums, nil
}
