package briefing

import (
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
)

const maxNarrationBytes = 300

var (
	announcement = lazy.Regexp(`(?i)^((now|next|first|then|finally|ok|okay|good|great|so|and)\W+)*` +
		`(let me|let['’]s|i['’]ll|i will|i need to|i['’]m going to|time to|(check|look|read|search)ing)\b`)
	explanation = lazy.Regexp(`(?i)\b(because|since|instead|rather than|so that|from now on|always|never)\b`)
)

// isNarration reports whether r is an assistant that only says what it is about to do, as in "Now let me find the
// parser:". That shares words with many a prompt, and tells nothing.
func isNarration(r query.Result) bool {
	if r.Speaker != graph.SpeakerAssistant || len(r.Text) > maxNarrationBytes || explanation().MatchString(r.Text) {
		return false
	}
	for _, span := range text.Sentences(r.Text) {
		sentence := strings.TrimSpace(r.Text[span.Start:span.End])
		if topicOf(sentence) != "" && !announcement().MatchString(sentence) {
			return false
		}
	}
	return true
}
