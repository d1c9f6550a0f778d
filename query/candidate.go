package query

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// A Channel is a reason for which a result has part of its score.
type Channel string

// The channels.
const (
	Keywords Channel = "keywords" // it has words of the question
	Context  Channel = "context"  // its speaker, length, episode and the turns around it
	Typos    Channel = "typos"    // it has a word that the question misspells; this counts under Keywords
	Sentence Channel = "sentence" // those words stand together in one of its sentences
	Recent   Channel = "recent"   // it was said later than others, and the question is about the present
	Walk     Channel = "walk"     // it lies on a chain of facts from a name in the question
	Bridge   Channel = "bridge"   // it shares an entity with one of the best passages
	Facts    Channel = "facts"    // a fact that scored was read from it
	Variety  Channel = "variety"  // better passages of its episode, or with its words, come before it
	Time     Channel = "time"     // it is outdated, or took the place of something that is
	Dates    Channel = "dates"    // it was said in, or speaks of, a time that the question names
	Vectors  Channel = "vectors"  // its meaning, or that of the turns around it, is close to the question's
	Rerank   Channel = "rerank"   // the cross-encoder's judgement of it
	Exact    Channel = "exact"    // it has the identifier that was asked for
	Derived  Channel = "derived"  // consolidation wrote it
	Salient  Channel = "salience" // it is important, fresh or much used
)

// Channels returns the channels that a request can switch off.
func Channels() []Channel {
	return []Channel{Keywords, Typos, Sentence, Context, Dates, Recent, Walk, Bridge, Vectors, Rerank, Salient}
}

// A Share is what one channel added to a score.
type Share struct {
	Channel Channel `json:"channel"`
	Score   float64 `json:"score"`
}

// A candidate is a fact or a passage that some channel has scored.
type candidate struct {
	ref    graph.Ref
	score  float64
	shares []Share

	fact    *graph.Fact    // once loaded
	passage *graph.Passage // once loaded
	terms   termSet        // the question's terms that it holds
	chain   *chain         // by which the walk reached the fact

	matched float64 // the passage's BM25
	timely  bool    // it was said in a period that the question names
	units   []unit

	path []string // the chain's facts, if the request asks for explanations

	closeness float64 // of its meaning to the question's, from 0 for unrelated to 1
	prompt    string  // the question that it replies to
	judged    bool    // the cross-encoder has read it
	odds      float64 // and gave it these log odds
	relevance float64
	weight    float64 // its salience

	wording string
	read    []graph.Ref // the facts that were read from the passage
	terse   bool        // it says no more than they do

	lostFact    bool     // a fact that was read from it is no longer believed
	retracted   []string // the words that retracted facts were read from
	outdated    bool
	rewound     bool // the user took it back
	contested   bool // the question touches a fact that makes it outdated
	successor   *graph.Fact
	overtakenBy *candidate // a later rival
	holds       bool       // a fact that was read from it still does
	heir        *candidate // the successor, or if only passages are wanted, its passage
}

func (c *candidate) share(channel Channel) float64 {
	if i := slices.IndexFunc(c.shares, func(s Share) bool { return s.Channel == channel }); i >= 0 {
		return c.shares[i].Score
	}
	return 0
}

func (c *candidate) text() string {
	if c.fact != nil {
		return c.fact.Text()
	}
	return c.passage.Text
}

func (c *candidate) said() temporal.Instant {
	if c.fact != nil {
		return c.fact.Said
	}
	return c.passage.At
}

func (c *candidate) undated() bool { return c.passage != nil && c.passage.Dating == graph.DateOfFile }

func (c *candidate) standing() bool { return c.fact != nil || c.holds }

func (c *candidate) speaker() string {
	if c.fact != nil {
		return ""
	}
	return c.passage.Speaker
}

// byPerson reports whether someone with a name said c, whose "I" is not another's.
func (c *candidate) byPerson() bool {
	return !slices.Contains([]string{"", graph.SpeakerUser, graph.SpeakerAssistant, graph.SpeakerTool}, c.speaker())
}

func (c *candidate) add(channel Channel, score float64) {
	c.score += score
	if i := slices.IndexFunc(c.shares, func(s Share) bool { return s.Channel == channel }); i >= 0 {
		c.shares[i].Score += score
	} else if score != 0 {
		c.shares = append(c.shares, Share{channel, score})
	}
}

func (c *candidate) scale(factor float64) {
	c.score *= factor
	for i := range c.shares {
		c.shares[i].Score *= factor
	}
}

// byScore puts the best first; of equals, the narrower scope, facts, and then the later written.
func byScore(a, b *candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(
		cmp.Compare(b.ref.Scope.Narrowness(), a.ref.Scope.Narrowness()),
		cmp.Compare(a.ref.Scope, b.ref.Scope),
		cmp.Compare(a.kind(), b.kind()),
		cmp.Compare(b.ref.Num, a.ref.Num),
	)
}

func (c *candidate) kind() string {
	if c.fact != nil {
		return KindFact
	}
	return KindPassage
}

// candidates are all of one kind.
type candidates map[graph.Ref]*candidate

// at returns the candidate for ref, adding it if need be.
func (cs candidates) at(ref graph.Ref) *candidate {
	c := cs[ref]
	if c == nil {
		c = &candidate{ref: ref}
		cs[ref] = c
	}
	return c
}

func (cs candidates) best(n int) []*candidate {
	return slices.SortedFunc(maps.Values(cs), byScore)[:min(n, len(cs))]
}

func refsOf(cs []*candidate) []graph.Ref {
	refs := make([]graph.Ref, len(cs))
	for i, c := range cs {
		refs[i] = c.ref
	}
	return refs
}

func passagesOf(cs []*candidate) []graph.Passage {
	passages := make([]graph.Passage, len(cs))
	for i, c := range cs {
		passages[i] = *c.passage
	}
	return passages
}

// each calls read for some candidates, as in [read.Snapshot.Together].
func (s *search) each(cs []*candidate, read func(*candidate) error) error {
	return graph.Overlap(s.snapshot.Store, len(cs), func(i int) error { return read(cs[i]) })
}

// loadFacts keeps the shortlist of facts, and reads them.
func (s *search) loadFacts() error {
	facts, err := s.factSnapshot().Facts(refsOf(s.facts.best(s.shortlist())))
	for i, f := range facts {
		if c, share := s.facts[f.Ref], s.timeliness(f.Valid); share > 0 {
			c.fact = &facts[i]
			c.add(Dates, (share-1)*c.share(Keywords))
		}
	}
	maps.DeleteFunc(s.facts, func(_ graph.Ref, c *candidate) bool { return c.fact == nil })
	return err
}

// loadPassages reads those of refs that are in view and not read yet, as candidates.
func (s *search) loadPassages(refs []graph.Ref) error {
	passages, err := s.newPassages(refs)
	s.admit(passages)
	return err
}

func (s *search) newPassages(refs []graph.Ref) ([]graph.Passage, error) {
	return s.snapshot.Passages(slices.DeleteFunc(distinct(refs), func(ref graph.Ref) bool { return s.passages[ref] != nil }))
}

// admit makes candidates of passages that are none yet.
func (s *search) admit(passages []graph.Passage) {
	for i := range passages {
		if s.passages[passages[i].Ref] == nil {
			s.passages.at(passages[i].Ref).passage = &passages[i]
		}
	}
}

// Origins returns the passages that a fact was read from: the first, and the latest few.
func Origins(f *graph.Fact) []graph.Ref {
	const latest = 4
	var refs []graph.Ref
	for i, source := range f.Sources {
		if source.Claim.Passage != 0 && (i == 0 || i >= len(f.Sources)-latest) {
			refs = append(refs, graph.Ref{Scope: f.Scope, Num: source.Claim.Passage})
		}
	}
	return refs
}
