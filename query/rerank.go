package query

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
)

// The bounds of what the cross-encoder reads.
const (
	rerankTokens  = 3000 // for one recall, the question counted once for each passage
	questionChars = 320
	excerptChars  = 600
	promptChars   = 160
)

const (
	rerankWeight = 0.5  // the share of a passage's score that the cross-encoder decides
	turnWeight   = 0.25 // the same for a turn, which it reads without most of the exchange
	rerankRange  = 10   // in log odds: a passage this far below the best earns nothing from it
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

func (s *search) reranks() bool { return s.models.Reranker != nil && s.uses(Rerank) }

// rerank lets the cross-encoder read the best passages, as many as fit its budget, and share out part of their scores.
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
	top, best := passages[0].score, float64(slices.Max(odds))
	for i, c := range passages {
		merit := 0.0
		if i < len(odds) {
			c.judged, c.odds = true, float64(odds[i])
			merit = max(1-(best-c.odds)/rerankRange, 0)
		}
		weight := rerankWeight
		if c.passage.Speaker != "" {
			weight = turnWeight
		}
		// The second half of an answer does not look like an answer, so what a bridge gave is not at stake.
		c.add(Rerank, weight*(top*merit-c.score+c.share(Bridge)))
	}
}

// judge returns the log odds that each of the first passages answers the question.
func (s *search) judge(ctx context.Context, passages []*candidate) ([]float32, error) {
	question, room := clip(s.Query, questionChars), rerankTokens
	var texts []string
	for _, c := range passages {
		excerpt := c.prompt + s.excerpt(*c.passage)
		if room -= estimateTokens(question) + estimateTokens(excerpt); room < 0 && len(texts) > 0 {
			break
		}
		texts = append(texts, excerpt)
	}
	odds, err := s.models.Reranker.Score(ctx, question, texts)
	unusable := func(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }
	if err == nil && (len(odds) != len(texts) || slices.ContainsFunc(odds, unusable)) {
		err = fmt.Errorf("it did not give one number for each of %d texts", len(texts))
	}
	return odds, err
}

// excerpt returns a passage, or the stretch of a long one that has the most of the question.
func (s *search) excerpt(p graph.Passage) string {
	if whole := p.Text; len(whole) > excerptChars {
		most := -1.0
		for _, span := range text.Sentences(whole) {
			stretch := clip(whole[span.Start:], excerptChars)
			if weight := s.question.weight(s.question.in(stretch)); weight > most {
				p.Text, most = stretch, weight
			}
		}
	}
	return clip(p.Standalone(), excerptChars+promptChars)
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
