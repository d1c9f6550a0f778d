package query

import (
	"slices"
	"strings"
	"sync"

	"github.com/yore/yore/internal/text"
)

// maxPromptBytes is how much of a prompt is read. What was pasted in the middle of a longer one would match too much.
const maxPromptBytes = 2000

var (
	// mannerTerms say how a person asks an agent for something, and nothing of what.
	mannerTerms = lazyTerms(`please thanks thank ok okay yes yeah yep nope sure hi hello hey great good nice fine
		perfect again try continue proceed ahead take look think let want need help make add write fix investigate check
		explain show tell find figure see know remember remind implement update still just now quick quickly maybe`)
	// routineTerms come up in any project's work. They narrow a topic, but make none.
	routineTerms = lazyTerms(`go run test build fail failure error bug issue problem work code file function commit push
		change next step start stop done wrong broken pass lint format review undo revert wait clean rest thing one`)
)

func lazyTerms(words string) func() []string {
	return sync.OnceValue(func() []string { return text.Terms(words) })
}

// Topic turns what a person typed to an agent into a question for [Recall]. It returns "" for a prompt that is about
// nothing in particular, such as "run the tests again".
func Topic(prompt string) string {
	var kept []string
	particular := false
	for word := range strings.FieldsSeq(Ends(prompt)) {
		terms := text.Terms(word)
		if len(terms) > 0 && allAmong(terms, mannerTerms()) {
			continue
		}
		kept, particular = append(kept, word), particular || !allAmong(terms, routineTerms())
	}
	if !particular {
		return ""
	}
	return strings.Join(kept, " ")
}

// Ends leaves out the middle of a long prompt.
func Ends(prompt string) string {
	if len(prompt) <= maxPromptBytes {
		return prompt
	}
	return strings.ToValidUTF8(prompt[:maxPromptBytes/2]+" "+prompt[len(prompt)-maxPromptBytes/2:], "")
}

func allAmong(terms, list []string) bool {
	return !slices.ContainsFunc(terms, func(term string) bool { return !slices.Contains(list, term) })
}

// Focus drops the opening of a passage, if its first limit bytes would miss the sentence that is most on the topic.
func Focus(passage, topic string, limit int) string {
	asked := distinct(text.Terms(topic))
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
