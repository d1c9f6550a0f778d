package query

import (
	"cmp"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

// A Result is a fact or a passage that answers a question.
type Result struct {
	ID        string         `json:"id"`
	Kind      string         `json:"kind"` // KindFact or KindPassage
	Text      string         `json:"text"`
	Score     float64        `json:"score"`     // comparable within one recall only
	Relevance float64        `json:"relevance"` // from 0 to 1, comparable across questions
	Scope     graph.Scope    `json:"scope"`
	Sources   []graph.Source `json:"sources"`
	Fact      *graph.Fact    `json:"fact,omitempty"`

	// These describe a passage.
	Excerpt     string      `json:"excerpt,omitempty"` // the sentences of a long text that bear most on the question
	At          time.Time   `json:"at,omitzero"`
	Speaker     string      `json:"speaker,omitempty"`
	Title       string      `json:"title,omitempty"`
	Outdated    bool        `json:"outdated,omitempty"`     // a fact read from it has since been retired
	Rewound     bool        `json:"rewound,omitempty"`      // the user took its exchange back
	Successor   *graph.Fact `json:"successor,omitempty"`    // what holds in that fact's place, if anything does
	Retracted   []string    `json:"retracted,omitempty"`    // its words that were said to be wrong
	OvertakenBy string      `json:"overtaken_by,omitempty"` // or the id of a later result that says otherwise

	Explain *Explanation `json:"explain,omitempty"`
}

// Brief returns what a list of results shows of a passage: its title without the date that stands beside it, and its
// excerpt without the headings that say no more than those two.
func (r Result) Brief() (title, body string) {
	date := temporal.At(r.At).Day()
	body = cmp.Or(r.Excerpt, r.Text)
	for strings.HasPrefix(body, "#") {
		line, rest, _ := strings.Cut(body, "\n")
		heading := strings.TrimSpace(strings.TrimSuffix(strings.TrimLeft(line, "#"), "…"))
		if rest = strings.TrimSpace(rest); rest == "" || heading != date && !strings.Contains(r.Title, heading) {
			break
		}
		body = rest
	}
	return text.WithoutDate(r.Title, date), body
}

// An Explanation says how a result earned its score.
type Explanation struct {
	Shares []Share  `json:"shares"`         // they add up to the score
	Path   []string `json:"path,omitempty"` // the facts walked from a name in the question, ending in this one
}

// citeFacts reads the sources of the facts in the pool, and of its passages' successors, unless it has done so.
func (s *search) citeFacts() error {
	var facts []*graph.Fact
	for _, c := range s.pool {
		for _, f := range []*graph.Fact{c.fact, c.successor} {
			if f != nil && !s.cited[f] {
				facts, s.cited[f] = append(facts, f), true
			}
		}
	}
	return fill(facts, s.snapshot.Cite)
}

// quote reads the words of the passages in the pool, and of the chains that led to its facts.
func (s *search) quote() error {
	var passages []*graph.Passage
	for _, c := range s.pool {
		if c.passage != nil {
			passages = append(passages, c.passage)
		}
	}
	if err := fill(passages, s.snapshot.Quote); err != nil {
		return err
	}
	return s.each(s.pool, func(c *candidate) error {
		if c.passage == nil {
			return s.tracePath(c)
		}
		c.wording = WordingOf(c.passage.Standalone())
		return nil
	})
}

// results puts the chosen in their final form.
func (s *search) results(chosen []*candidate) []Result {
	if s.Budget > 0 {
		chosen = pack(chosen, s.Budget)
	}
	if s.when.browsing {
		newestFirst(chosen)
	}
	results := make([]Result, len(chosen))
	for i, c := range chosen {
		r := c.result()
		switch {
		case s.Budget > 0 && c.passage != nil:
			r.Text = shorten(c.excerpt(), charsOf(s.Budget))
		case s.Budget > 0:
			r.Text = shorten(r.Text, charsOf(s.Budget))
		case c.passage != nil:
			if c.showBest(excerptChars); c.excerpt() != r.Text {
				r.Excerpt = c.excerpt()
			}
		}
		if s.Explain {
			r.Explain = &Explanation{Shares: c.shares, Path: c.path}
		}
		results[i] = r
	}
	return results
}

// fill completes scattered values in one batch.
func fill[T any](targets []*T, complete func([]T) error) error {
	if len(targets) == 0 {
		return nil
	}
	batch := make([]T, len(targets))
	for i, target := range targets {
		batch[i] = *target
	}
	err := complete(batch)
	for i, target := range targets {
		*target = batch[i]
	}
	return err
}

func (c *candidate) result() Result {
	r := Result{Kind: c.kind(), Score: c.score, Relevance: c.relevance, Scope: c.ref.Scope}
	if f := c.fact; f != nil {
		r.ID, r.Text, r.Sources, r.Fact = f.ID, f.Text(), append([]graph.Source{}, f.Sources...), f
		return r
	}
	p := c.passage
	r.ID, r.Text, r.Sources = p.ID, p.Text, []graph.Source{{Episode: p.Episode, Turn: p.Turn}}
	r.At, r.Speaker, r.Title = p.At.Time(), p.Speaker, p.Title
	r.Outdated, r.Rewound, r.Successor, r.Retracted = c.outdated, c.rewound, c.successor, c.retracted
	if c.overtakenBy != nil {
		r.OvertakenBy = c.overtakenBy.result().ID
	}
	return r
}

func (s *search) tracePath(c *candidate) error {
	if !s.Explain {
		return nil
	}
	path, err := s.factSnapshot().Facts(c.chain.steps())
	for _, f := range path {
		c.path = append(c.path, f.Text())
	}
	return err
}

// FactResult returns a cited fact as a result that was not ranked.
func FactResult(f *graph.Fact) Result { return (&candidate{ref: f.Ref, fact: f}).result() }

// PassageResult returns a quoted passage as a result that was not ranked.
func PassageResult(p *graph.Passage, outdated bool) Result {
	return (&candidate{ref: p.Ref, passage: p, outdated: outdated}).result()
}
