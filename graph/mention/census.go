package mention

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

// A Name is an entity, as the first passage that marks it spells it.
type Name struct {
	Key  graph.Key
	Name string
}

// A Link joins two names that passages have together.
type Link struct {
	From, To Name
	Passages int
	Since    temporal.Instant // when the first of them was said

	closeness float64
}

// A Census is the names of a sample, and the passages that have each.
type Census struct {
	entries map[graph.Key]*entry
	centre  *entry
}

type entry struct {
	Name
	passages []*passage
	episodes map[string]bool
}

type passage struct {
	at    temporal.Instant
	names map[*entry]sentenceSet
}

// A sentenceSet has a bit for each sentence of a passage. Those past the 64th share the last.
type sentenceSet uint64

func sentencesWith(sentences []string, has func(string) bool) (set sentenceSet) {
	for i, s := range sentences {
		if has(s) {
			set |= 1 << min(i, 63)
		}
	}
	return set
}

// Census counts the names of s.
func (s Sample) Census() Census {
	c := Census{entries: map[graph.Key]*entry{}}
	for _, said := range s.passages {
		var sentences []string
		for _, span := range text.Sentences(said.Text) {
			sentences = append(sentences, said.Text[span.Start:span.End])
		}
		p := &passage{said.At, map[*entry]sentenceSet{}}
		if s.spellings != nil {
			in := sentencesWith(sentences, func(sentence string) bool {
				found, _ := s.spellings.InText(sentence)
				return found
			})
			if in == 0 {
				continue
			}
			c.centre = c.note(s.centre, p, in, said.Episode)
		}
		for _, written := range names.Marked(said.Text) {
			key, name := s.identities[said.Ref.Scope].Entity(written)
			if !slices.Contains(s.spellings, names.Fold(written)) {
				in := sentencesWith(sentences, func(sentence string) bool { return strings.Contains(sentence, written) })
				c.note(Name{key, name}, p, in, said.Episode)
			}
		}
	}
	return c
}

func (c Census) note(name Name, p *passage, in sentenceSet, episode string) *entry {
	e := c.entries[name.Key]
	if e == nil {
		e = &entry{Name: name, episodes: map[string]bool{}}
		c.entries[name.Key] = e
	}
	if _, noted := p.names[e]; !noted {
		e.passages = append(e.passages, p)
	}
	p.names[e] |= in
	e.episodes[episode] = true
	return e
}

// Companions returns the links of the name that the sample was taken around, the closest first.
func (c Census) Companions() []Link {
	if c.centre == nil {
		return nil
	}
	return c.centre.links(MostCompanions, func(*entry) bool { return true })
}

// Among chooses the names that are drawn already and up to room of the others that most episodes mention, and joins
// each to its few closest companions among them. It reports whether names were left out.
func (c Census) Among(drawn func(graph.Key) bool, room, each int) (links []Link, more bool) {
	var chosen []*entry
	isChosen := map[*entry]bool{}
	for _, e := range slices.SortedFunc(maps.Values(c.entries), func(a, b *entry) int {
		return cmp.Or(len(b.episodes)-len(a.episodes), len(b.passages)-len(a.passages), compareNames(a.Name, b.Name))
	}) {
		if !drawn(e.Key) {
			if room--; room < 0 {
				continue
			}
		}
		chosen, isChosen[e] = append(chosen, e), true
	}
	joined := map[[2]graph.Key]bool{}
	for _, e := range chosen {
		for _, link := range e.links(each, func(other *entry) bool { return isChosen[other] }) {
			if joined[[2]graph.Key{e.Key, link.To.Key}] = true; !joined[[2]graph.Key{link.To.Key, e.Key}] {
				links = append(links, link)
			}
		}
	}
	return links, len(chosen) < len(c.entries)
}

// links returns e's closest companions. A shared sentence counts in full, and a shared passage the less the more names
// it has. A name that is everywhere is close to none.
func (e *entry) links(limit int, eligible func(*entry) bool) []Link {
	shared := map[*entry]Link{}
	for _, p := range e.passages {
		for other, in := range p.names {
			if other == e || !eligible(other) {
				continue
			}
			link, ok := shared[other]
			if !ok {
				link = Link{From: e.Name, To: other.Name, Since: p.at}
			}
			weight := 1 / float64(len(p.names))
			if in&p.names[e] != 0 {
				weight = 1
			}
			link.Passages, link.Since = link.Passages+1, min(link.Since, p.at)
			link.closeness += weight / float64(len(e.passages)+len(other.passages))
			shared[other] = link
		}
	}
	closest := slices.SortedFunc(maps.Values(shared), func(a, b Link) int {
		return cmp.Or(cmp.Compare(b.closeness, a.closeness), compareNames(a.To, b.To))
	})
	return closest[:min(len(closest), limit)]
}

func compareNames(a, b Name) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Key, b.Key))
}
