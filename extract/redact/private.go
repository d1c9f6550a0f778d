package redact

import (
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
)

const privateEnd = "</private>"

var (
	calledTag = lazy.Regexp(`^["'”’]? (?i:tags?)\b`)
	// What stands after and before the tag in a sentence about it.
	wordAfterTag = lazy.Regexp(
		`^(?:["'”’]|[.,;?!)](?:\s|$)| (?:(?:elements?|markers?|blocks?|spans?|sections?|syntax|` +
			`is|are|was|and|or|to|so|if|when|for|in|as|with|without|around|which|will|would|can|should|must|does|` +
			`hides|marks|keeps|drops|means|works|strips|removes|excludes)\b))`)
	wordBeforeTag = lazy.Regexp(`(?i)\b(?:the|word|tag|bare|literal|unclosed|use[sd]?|using|supports?) $`)
	// A sentence that begins with the tag and goes on like this is not about it: "<private> in May I earned".
	sentenceStart = lazy.Regexp(`(?:^|[.!?:\n])\s*$`)
	linkAfterTag  = lazy.Regexp(`^(?:["']\pL| (?:to|so|if|when|for|in|as|with|without|around)\b)`)
)

// privateSpans finds the <private> elements. After a tag that is never closed the rest of the text is private, unless
// the words around it show that they are about the tag.
func privateSpans(s string) (found []span) {
	var open []int
	for i := 0; ; i++ {
		next := strings.IndexByte(s[i:], '<')
		if next < 0 {
			break
		}
		switch i += next; {
		case opens(s, i, "private") && !isMention(s, i) && !calledTag().MatchString(afterTag(s, i)):
			open = append(open, i)
		case len(open) > 0 && hasPrefixFold(s[i:], privateEnd):
			found, open = append(found, span{open[len(open)-1], i + len(privateEnd), PrivateSpan}), open[:len(open)-1]
		}
	}
	for _, at := range open {
		before, after := s[max(at-16, 0):at], afterTag(s, at)
		leadsPhrase := sentenceStart().MatchString(before) && linkAfterTag().MatchString(after)
		if leadsPhrase || !wordAfterTag().MatchString(after) && !wordBeforeTag().MatchString(before) {
			return append(found, span{at, len(s), UnclosedSpan})
		}
	}
	return found
}

// afterTag returns the first few words after the tag at i.
func afterTag(s string, i int) string { return lineAt(s, i+strings.IndexByte(s[i:], '>')+1, 32) }

// blankPrivateTurns redacts the private spans of a conversation, which may run on from one turn into later ones.
func blankPrivateTurns(turns []graph.Turn, tally *Tally) {
	texts := make([]string, len(turns))
	for i := range turns {
		texts[i] = stripFrames(stripColours(turns[i].Text))
	}
	whole := strings.Join(texts, "\n")
	spans := privateSpans(whole)
	if len(spans) == 0 {
		return
	}
	blank(whole, spans, tally) // counts each once, and puts them in order
	start, reach := 0, 0
	for i, text := range texts {
		end := start + len(text)
		var within []span
		if reach > start && text != "" {
			within = append(within, span{end: min(reach, end) - start})
		}
		for ; len(spans) > 0 && spans[0].start < end; spans = spans[1:] {
			within = append(within, span{start: spans[0].start, end: min(spans[0].end, end)}.from(-start))
			reach = max(reach, spans[0].end)
		}
		turns[i].Text, start = blank(text, within, new(Tally)), end+len("\n")
	}
}
