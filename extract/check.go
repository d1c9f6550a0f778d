package extract

import (
	"errors"
	"fmt"
	"strings"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
)

// A checker puts the claims of one episode through the checks. An error from a check is a reason for rejection.
type checker struct {
	in      Input
	byModel bool
	quotes  *quoteFinder
	known   map[string]bool // every word that the extractor was shown; filled on first use
}

func newChecker(in Input, byModel bool) *checker {
	return &checker{in: in, byModel: byModel, quotes: newQuoteFinder(in.Episode)}
}

func (k *checker) checkAll(proposed []graph.Claim) (kept []graph.Claim, rejected []graph.Rejection) {
	type identity struct {
		subject, predicate, object, context, quote, turn string
		ended                                            bool
	}
	seen := map[identity]bool{}
	for _, p := range proposed {
		claims, err := k.check(p)
		if err != nil {
			rejected = append(rejected, graph.Rejection{Claim: p, Reason: err.Error()})
		}
		for _, c := range claims {
			if id := (identity{c.Subject, c.Predicate, c.Object, c.Context, c.Quote, c.Turn, c.Ended}); !seen[id] {
				seen[id] = true
				kept = append(kept, c)
			}
		}
	}
	return kept, rejected
}

// check returns the claims that a proposal amounts to: two for a change, else one.
func (k *checker) check(c graph.Claim) ([]graph.Claim, error) {
	at, ok := k.quotes.find(c.Quote, c.Turn)
	if !ok {
		return nil, errors.New("the quote is not in the source")
	}
	c.Quote, c.Turn = at.text(), at.part.ID
	if err := resolveNames(&c, at.speaker()); err != nil {
		return nil, err
	}
	if cutAtRedaction(c.Object, at.widen().text()) {
		return nil, fmt.Errorf("%q is the start of a value that was redacted", c.Object)
	}
	sentence := split(at.widen().text())
	if err := checkNotSuggested(sentence, at.speaker()); err != nil {
		return nil, err
	}
	claims := []graph.Claim{c}
	if k.byModel {
		var err error
		if claims, err = k.verify(c, at); err != nil {
			return nil, err
		}
	}
	for i := range claims {
		if err := k.finish(&claims[i], sentence, at.speaker()); err != nil {
			return nil, err
		}
	}
	return claims, nil
}

// cutAtRedaction reports whether name is a fragment, such as "postgres://ana" of "postgres://ana:[redacted]@db".
func cutAtRedaction(name, sentence string) bool {
	return strings.Contains(sentence, name+":"+redact.Mark) || strings.Contains(sentence, name+"="+redact.Mark)
}

func (k *checker) finish(c *graph.Claim, sentence words, speaker string) error {
	c.Subject, c.Object = resolveOwner(c.Subject, speaker), resolveOwner(c.Object, speaker)
	if strings.EqualFold(c.Subject, c.Object) {
		return fmt.Errorf("%q is both subject and object", c.Subject)
	}
	if speaker == graph.SpeakerAssistant || k.in.Episode.Dating == graph.DateOfFile {
		c.Weak = c.Weak || !c.Ended && c.Replaces == "" && !split(c.Quote).hasAny(changeWords)
	}
	if c.Importance == nil {
		c.Importance = importance(c, sentence, k.in.Episode.Kind)
	}
	assignTypes(c, speaker)
	return c.Validate()
}
