package briefing

import (
	"slices"
	"strings"
	"sync"

	"github.com/yore/yore/internal/text"
)

var (
	// mannerTerms say how a person asks an agent for something, and nothing of what.
	mannerTerms = lazyTerms(`please thanks thank ok okay yes yeah yep nope sure hi hello hey great good nice fine
		perfect again try continue carry proceed ahead take look think let want need help make add write fix investigate check
		explain show tell find figure see know remember remind implement update still just now quick quickly maybe`)
	// routineTerms come up in any project's work. They narrow a topic, but make none.
	routineTerms = lazyTerms(`go run test build fail failure error bug issue problem work code file function commit push
		change next step start stop done wrong broken pass lint format review undo revert wait clean rest thing one`)
)

func lazyTerms(words string) func() []string {
	return sync.OnceValue(func() []string { return text.Terms(words) })
}

// topicOf turns what a person typed to an agent into a question for recall. It returns "" for a prompt that is about
// nothing in particular, such as "run the tests again".
func topicOf(prompt string) string {
	if !isParticular(prompt) {
		return ""
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(text.Ends(prompt)), func(word string) bool {
		terms := text.Terms(word)
		return len(terms) > 0 && allAmong(terms, mannerTerms())
	}), " ")
}

// isParticular reports whether a prompt has a word that is neither of manner nor of routine.
func isParticular(prompt string) bool {
	for word := range strings.FieldsSeq(text.Ends(prompt)) {
		if terms := text.Terms(word); !allAmong(terms, mannerTerms()) && !allAmong(terms, routineTerms()) {
			return true
		}
	}
	return false
}

func allAmong(terms, list []string) bool {
	return !slices.ContainsFunc(terms, func(term string) bool { return !slices.Contains(list, term) })
}

// focus drops the opening of a passage, if its first limit bytes would miss the sentence that is most on the topic.
func focus(passage, topic string, limit int) string {
	asked := text.Terms(topic)
	var best text.Span
	most := 0
	for _, sentence := range text.Sentences(passage) {
		terms := distinct(text.Terms(passage[sentence.Start:sentence.End]))
		shared := slices.DeleteFunc(terms, func(term string) bool { return !slices.Contains(asked, term) })
		if len(shared) > most {
			best, most = sentence, len(shared)
		}
	}
	if best.End <= limit || best.Start == 0 {
		return passage
	}
	return "…" + passage[best.Start:]
}
