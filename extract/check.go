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
	episode graph.Episode
	quotes  *quoteFinder
	shown   *grounds // what a model was shown; nil for the rules

	kept     []graph.Claim
	rejected []graph.Rejection
	seen     map[identity]bool
}

type identity struct {
	subject, predicate, object, context, quote, turn string
	ended                                            bool
}

func newChecker(e graph.Episode, shown *grounds) *checker {
	return &checker{episode: e, quotes: newQuoteFinder(e), shown: shown, seen: map[identity]bool{}}
}

// take keeps a proposed claim, once, or records why not.
func (k *checker) take(proposed graph.Claim) {
	c := proposed
	if err := k.check(&c); err != nil {
		k.rejected = append(k.rejected, graph.Rejection{Claim: proposed, Reason: err.Error()})
	} else if id := (identity{c.Subject, c.Predicate, c.Object, c.Context, c.Quote, c.Turn, c.Ended}); !k.seen[id] {
		k.seen[id], k.kept = true, append(k.kept, c)
	}
}

func (k *checker) check(c *graph.Claim) error {
	at, ok := k.quotes.find(c.Quote, c.Turn)
	if !ok {
		return errors.New("the quote is not in the source")
	}
	c.Quote, c.Turn = at.text(), at.part.ID
	speaker, sentence := at.speaker(), at.widen().text()
	if err := resolveNames(c, speaker); err != nil {
		return err
	}
	if cutAtRedaction(c.Object, sentence) {
		return fmt.Errorf("%q is the start of a value that was redacted", c.Object)
	}
	if k.shown != nil {
		if err := k.holdToSource(c, sentence); err != nil {
			return err
		}
	} else if speaker == graph.SpeakerAssistant && suggests(sentence) {
		return errors.New("it is the assistant's suggestion")
	}
	c.Subject, c.Object = resolveOwner(c.Subject, speaker), resolveOwner(c.Object, speaker)
	if strings.EqualFold(c.Subject, c.Object) {
		return fmt.Errorf("%q is both subject and object", c.Subject)
	}
	if speaker == graph.SpeakerAssistant || k.episode.Dating == graph.DateOfFile {
		c.Weak = c.Weak || isBare(c)
	}
	if c.Importance == nil {
		c.Importance = importance(c, sentence, k.episode.Kind)
	}
	assignTypes(c, speaker)
	if k.episode.Branch != "" && isAboutCode(c) {
		c.Context = strings.TrimPrefix(c.Context+", branch "+k.episode.Branch, ", ")
	}
	return c.Validate()
}

// isAboutCode reports whether c may be so on one branch and not on another, as a person's habit or a lesson cannot.
func isAboutCode(c *graph.Claim) bool {
	return c.SubjectType != person && c.Kind != graph.Feedback && c.Kind != graph.Preference && c.Kind != graph.Lesson
}

// cutAtRedaction reports whether name is a fragment, such as "postgres://ana" of "postgres://ana:[redacted]@db".
func cutAtRedaction(name, sentence string) bool {
	return strings.Contains(sentence, name+":"+redact.Mark) || strings.Contains(sentence, name+"="+redact.Mark)
}
