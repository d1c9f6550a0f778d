package query

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
)

// The bounds of what the cross-encoder reads.
const (
	rerankTokens  = 1000 // for one recall, the question counted once for each passage
	questionChars = 320
	judgedChars   = 480
	titleChars    = 60
	promptChars   = 160
)

const (
	rerankWeight = 0.5  // the share of a passage's score that the cross-encoder decides
	turnWeight   = 0.25 // the same for a turn, which it reads without most of the exchange
	unreadShare  = 0.3  // of that share which a unit keeps if it was not read
	rerankRange  = 10.0 // in log odds: a passage this far below the best earns nothing from it
)

// readPrompts gives each reply in the pool the question that it answers, for the cross-encoder.
func (s *search) readPrompts() error {
	if !s.reranks() {
		return nil
	}
	var refs []graph.Ref
	replies := map[graph.Ref]*candidate{}
	for _, c := range s.pooledPassages() {
		if ref, ok := beside(c.passage, -1); ok && c.passage.Speaker != "" {
			refs, replies[ref] = append(refs, ref), c
		}
	}
	before, err := s.snapshot.Passages(refs)
	if err != nil {
		return err
	}
	before = slices.DeleteFunc(before, func(p graph.Passage) bool { return !p.Question })
	if err := s.snapshot.Quote(before); err != nil {
		return err
	}
	for _, p := range before {
		for _, span := range text.Sentences(p.Text) {
			if sentence := p.Text[span.Start:span.End]; strings.ContainsAny(sentence, "?？") {
				replies[p.Ref].prompt = clip(sentence, promptChars) + " "
			}
		}
	}
	return nil
}

func (s *search) reranks() bool {
	return s.models.Reranker != nil && s.uses(Rerank) && !s.when.browsing
}

// rerank lets the cross-encoder read the best units, as many as fit its budget, and share out part of their scores.
func (s *search) rerank(ctx context.Context) {
	passages := s.pooledPassages()
	if !s.reranks() || len(passages) == 0 {
		return
	}
	odds, err := s.judge(ctx, passages)
	if err != nil {
		s.warn(ctx, fmt.Errorf("recalling without the reranker: %w", err))
		return
	}
	top, best := passages[0].score, slices.Max(slices.Collect(maps.Values(odds)))
	for _, c := range passages {
		weight := rerankWeight
		if c.passage.Speaker != "" {
			weight = turnWeight
		}
		scores := make([]float64, len(c.units))
		for i := range c.units {
			u := &c.units[i]
			own, earned := u.worth*c.score, unreadShare*u.worth*c.score
			if odds, read := odds[u]; read {
				if earned = top * max(1-(best-odds)/rerankRange, 0); !c.judged || odds > c.odds {
					c.judged, c.odds = true, odds
				}
			}
			// The second half of an answer does not look like an answer, so what a bridge gave is not at stake.
			scores[i] = own + weight*(earned-own+u.worth*c.share(Bridge))
		}
		c.rescore(Rerank, scores)
	}
}

// judge returns the log odds that each of the best units answers the question.
func (s *search) judge(ctx context.Context, passages []*candidate) (map[*unit]float64, error) {
	pieces := slices.DeleteFunc(piecesOf(passages, 0), func(p piece) bool { return p.unit.Heading && p.unit.worth < 1 })
	question, room := clip(s.Query, questionChars), rerankTokens
	var texts []string
	for _, p := range pieces {
		alone := *p.of.passage
		alone.Title, alone.Text = clip(alone.Title, titleChars), p.text
		said := clip(p.of.prompt+alone.Standalone(), judgedChars)
		if room -= estimateTokens(question) + estimateTokens(said); room < 0 && len(texts) > 1 {
			break
		}
		texts = append(texts, said)
	}
	scores, err := s.models.Reranker.Score(ctx, question, texts)
	if err != nil {
		return nil, err
	}
	unusable := func(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }
	if len(scores) != len(texts) || slices.ContainsFunc(scores, unusable) {
		return nil, fmt.Errorf("it did not give one number for each of %d texts", len(texts))
	}
	odds := make(map[*unit]float64, len(scores))
	for i, score := range scores {
		odds[pieces[i].unit] = float64(score)
	}
	return odds, nil
}

// estimateTokens allows for scripts in which each character is a token or more.
func estimateTokens(s string) int {
	quarters := 0
	for _, r := range s {
		if quarters++; r > 0x7f {
			quarters += charsPerToken - 1
		}
	}
	return quarters/charsPerToken + 2
}

// clip returns at most n bytes of s, and no part of a character.
func clip(s string, n int) string { return strings.ToValidUTF8(s[:min(len(s), n)], " ") }
