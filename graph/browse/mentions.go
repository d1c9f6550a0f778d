package browse

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

const (
	passageSample     = 500
	mostCompanions    = 12 // of an entity that is in the middle
	closestCompanions = 2  // of each entity in a whole picture
)

// A Mention joins two names that passages have together.
type Mention struct {
	Between  [2]string `json:"between"` // their keys
	Passages int       `json:"passages"`
	Since    time.Time `json:"since"`

	a, b *mentioned
}

// Mentions returns, for each name that the latest passages mark, the names that it is most often mentioned with.
func Mentions(ctx context.Context, g *read.Graph, view graph.View) ([]Mention, error) {
	var said passages
	if err := g.Read(ctx, view, func(s *read.Snapshot) (err error) {
		said, err = passagesOn(s, "", MaxLimit)
		return err
	}); err != nil {
		return nil, err
	}
	census := said.census()
	chosen, _ := census.mostMentioned(nil, MaxLimit)
	return census.among(chosen, mostCompanions), nil
}

// passages are quoted, and have what is needed to find their names once the store is let go.
type passages struct {
	quoted     []graph.Passage
	identities map[graph.Scope]derive.Identity
}

// passagesOn returns the passages that match a name best or, given none, the latest.
func passagesOn(s *read.Snapshot, name string, least int) (p passages, err error) {
	p.identities = map[graph.Scope]derive.Identity{}
	for _, scope := range s.Scopes {
		p.identities[scope.Scope] = scope.Identity
	}
	if name == "" {
		p.quoted, err = s.LatestPassages(max(passageSample, least))
	} else {
		p.quoted, err = matching(s, name)
	}
	if err != nil {
		return p, err
	}
	return p, s.Quote(p.quoted)
}

func matching(s *read.Snapshot, name string) ([]graph.Passage, error) {
	var terms []graph.Term
	for _, word := range text.KeywordsOf(name) {
		terms = append(terms, graph.Term{Text: word, Weight: 1})
	}
	if len(terms) == 0 {
		return nil, nil
	}
	hits, err := s.Match(graph.KindPassage, terms, passageSample)
	if err != nil {
		return nil, err
	}
	var refs []graph.Ref
	for _, hit := range hits {
		if !slices.Contains(hit.Counts, 0) {
			refs = append(refs, hit.Ref)
		}
	}
	return s.Passages(refs)
}

// A mentioned is a name, and the passages that mark it.
type mentioned struct {
	key      graph.Key
	name     string
	passages []*marking
	episodes map[string]bool
}

type marking struct {
	at    temporal.Instant
	names []*mentioned
}

type census map[graph.Key]*mentioned

func (p passages) census() census {
	c := census{}
	for _, passage := range p.quoted {
		if passage.Speaker == graph.SpeakerTool {
			continue
		}
		m := &marking{at: passage.At}
		for _, written := range names.Marked(passage.Text) {
			key, name := p.identities[passage.Ref.Scope].Entity(written)
			if c[key] == nil {
				c[key] = &mentioned{key: key, name: name, episodes: map[string]bool{}}
			}
			if n := c[key]; !slices.Contains(m.names, n) {
				m.names, n.passages, n.episodes[passage.Episode] = append(m.names, n), append(n.passages, m), true
			}
		}
	}
	return c
}

// mostMentioned returns the names of some facts, and the others that most episodes mention, up to limit in all.
func (c census) mostMentioned(facts []graph.Fact, limit int) (chosen []*mentioned, more bool) {
	drawn := map[graph.Key]bool{}
	for _, f := range facts {
		drawn[f.SubjectKey], drawn[f.ObjectKey] = true, true
	}
	room := limit - len(drawn)
	for _, n := range slices.SortedFunc(maps.Values(c), func(a, b *mentioned) int {
		return cmp.Or(len(b.episodes)-len(a.episodes), len(b.passages)-len(a.passages), cmp.Compare(a.name, b.name))
	}) {
		switch {
		case drawn[n.key]:
			chosen = append(chosen, n)
		case room > 0:
			chosen, room = append(chosen, n), room-1
		default:
			more = true
		}
	}
	return chosen, more
}

// companions returns the names that are mentioned with n. Those lead that are mentioned mostly with it.
func (n *mentioned) companions(limit int, eligible func(*mentioned) bool) []Mention {
	shared := map[*mentioned]Mention{}
	for _, passage := range n.passages {
		for _, other := range passage.names {
			if other == n || !eligible(other) {
				continue
			}
			m := shared[other]
			if at := passage.at.Time(); m.Passages == 0 || at.Before(m.Since) {
				m.Since = at
			}
			m.Between, m.a, m.b = [2]string{graph.FormatID(n.key), graph.FormatID(other.key)}, n, other
			m.Passages++
			shared[other] = m
		}
	}
	closest := slices.SortedFunc(maps.Values(shared), func(a, b Mention) int {
		return cmp.Or(b.Passages-a.Passages, len(a.b.passages)-len(b.b.passages), cmp.Compare(a.b.name, b.b.name))
	})
	return closest[:min(len(closest), limit)]
}

func (c census) around(centre graph.Key, limit int) []Mention {
	if c[centre] == nil {
		return []Mention{}
	}
	return append([]Mention{}, c[centre].companions(limit, func(*mentioned) bool { return true })...)
}

// among joins each of some names to its closest companions among them.
func (c census) among(chosen []*mentioned, each int) []Mention {
	eligible, joined, mentions := map[*mentioned]bool{}, map[[2]*mentioned]bool{}, []Mention{}
	for _, n := range chosen {
		eligible[n] = true
	}
	for _, n := range chosen {
		for _, m := range n.companions(each, func(other *mentioned) bool { return eligible[other] }) {
			if joined[[2]*mentioned{m.a, m.b}] = true; !joined[[2]*mentioned{m.b, m.a}] {
				mentions = append(mentions, m)
			}
		}
	}
	return mentions
}
