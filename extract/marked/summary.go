package marked

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
)

// maxPart bounds each part of a summary, in bytes.
const maxPart = 400

// A part is how one part of a summary is marked: by what it stands under, or else by its own words.
type part struct{ titles, words prose.Cues }

var (
	done = part{titles: prose.NewCues(`done $|summary $|summary of changes $|^ completed $|accomplished $|
		accomplishments $|^ changes $|^ changes made $|what changed $|i did $|we did $|^ progress $|^ outcome $|
		^ shipped $|^ tl dr $`)}
	open = part{
		prose.NewCues(`^ open $|^ open questions $|^ open issues $|^ open items $|still open $|^ blocked|^ blockers $|
			deferred $|^ remaining $|^ remaining work $|^ known issues $|^ unresolved $|^ in progress $|^ not done $|
			^ pending $|action required $|^ still to do $`),
		prose.NewCues(`still fail|still fails|still failing|still broken|is still open|are still open|still need|still needs|still missing|
			is not yet|are not yet|not done yet|remains open|remain open|is deferred|are deferred|was deferred|were deferred|is blocked|are blocked|
			blocked on|blocked by|waiting on|is waiting for|is unresolved|remains unresolved|i couldnt|i could not|i havent|i have not|
			i didnt get|left open`),
	}
	next = part{
		prose.NewCues(`^ next $|^ next step|^ next steps|^ next up $|^ up next $|^ next session $|^ next time $|
			^ next actions $|whats next $|^ todo $|^ todos $|^ to do $|^ follow up $|^ follow ups $|^ tomorrow $|
			^ action items $`),
		prose.NewCues(`next step|next steps|next session|next time|^ next ,|^ next up|^ next we|^ next i|for the next|
			follow up tickets|follow up pr|in a follow up|^ tomorrow|left to do|whats left|pick up with|is next|are next`),
	}

	reporting = prose.NewCues(`^ ive|^ i have|^ done|^ all|now|^ i made|^ i wrote|^ i ran|^ i built|^ i found|^ i set`)
	narrating = prose.NewCues(`let me|lets|ill|i will|i need to|im going to`)
)

// Summary returns where a titled entry, or an agent's last turns, left the work. A lone remark has no summary.
func Summary(e graph.Episode, turns []prose.Turn) graph.Summary {
	var closing []prose.Sentence // of the entry, or of the last prompt and the last reply
	var report []prose.Sentence
	for _, turn := range turns {
		switch turn.Speaker {
		case "":
			closing, report = turn.Sentences, turn.Sentences
		case graph.SpeakerUser:
			closing, report = turn.Sentences, nil
		case graph.SpeakerAssistant:
			closing = slices.Concat(closing[:len(closing)-len(report)], turn.Sentences)
			report = turn.Sentences
		}
	}
	s := graph.Summary{Done: done.titledIn(report), Open: open.in(closing), Next: next.in(closing)}
	switch isEntry := len(e.Turns) == 0; {
	case isEntry && (e.Kind != "" || e.Pinned || e.Remind != nil || e.Batch != ""):
		return graph.Summary{}
	case s.Done != "", isEntry && slices.ContainsFunc(report, isReason): // a record of one decision is no session
	case isEntry && (e.Title != "" && e.Dating == graph.DateStated || s != graph.Summary{}) && len(report) > 1:
		s.Done = opening(report, func(*prose.Sentence) bool { return true })
	case !isEntry:
		s.Done = opening(report, isReport)
	}
	return s
}

func (p part) in(sentences []prose.Sentence) string {
	return cmp.Or(p.titledIn(sentences), p.wordedIn(sentences))
}

// titledIn gathers what stands under one of the part's titles.
func (p part) titledIn(sentences []prose.Sentence) string {
	var found []string
	block := -1 // that has the label
	for _, s := range sentences {
		label, rest := s.Label()
		switch {
		case titled(label, p.titles) && (!s.Item || !titled(s.Lead, done.titles)):
			block, found = s.Block, append(found, rest)
		case s.Block == block && label == "", titled(s.Lead, p.titles) && !s.Leads,
			titled(s.Heading, p.titles) && !titled(label, open.titles) && !titled(label, next.titles) &&
				!titled(s.Lead, open.titles) && !titled(s.Lead, next.titles):
			found = append(found, s.Text)
		}
	}
	return fit(found)
}

// wordedIn gathers the last sentences that have the part's words. Open tasks are what comes next.
func (p part) wordedIn(sentences []prose.Sentence) string {
	const closing = 16
	var found []string
	for _, s := range sentences[max(len(sentences)-closing, 0):] {
		if s.Block == sentences[0].Block && sentences[len(sentences)-1].Block > s.Block+1 {
			continue // the opening of a long text says what it was for
		}
		if s.Words.Has(p.words) && !s.Leads && !s.IsQuestion() || s.IsTask() && slices.Equal(p.words, next.words) {
			found = append(found, s.Text)
		}
	}
	return fit(found)
}

// opening returns the first sentence that fits, and those after it in its block or list.
func opening(sentences []prose.Sentence, fits func(*prose.Sentence) bool) string {
	const within = 4
	var found []string
	for i, s := range sentences {
		left := s.IsPlanned() || s.IsQuestion() || labelled(&s, open.titles) ||
			i > 0 && (s.Words.Has(open.words) || s.Words.Has(next.words))
		if len(found) == 0 && (i >= within || left || !fits(&s)) {
			continue
		}
		if len(found) > 0 && (left || !s.Item && s.Block != sentences[i-1].Block) {
			break
		}
		found = append(found, s.Text)
	}
	return fit(found)
}

func isReason(s prose.Sentence) bool { return labelled(&s, reasonLabels) }

// isReport reports whether an assistant's sentence tells of work done.
func isReport(s *prose.Sentence) bool {
	verb, _ := s.Words.After(subjects)
	return (strings.HasSuffix(verb, "ed") || s.Words.Has(reporting)) && !s.Words.Has(narrating) &&
		!strings.HasPrefix(s.Text, "**")
}

var subjects = prose.NewCues(`^ i|^ we|^`)

// fit joins as many whole sentences as a part has room for.
func fit(sentences []string) string {
	var kept []string
	size := 0
	for _, s := range sentences {
		s = strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(s, "[ ]"), "[x]"))
		if size += len(s); size > maxPart && len(kept) > 0 {
			break
		}
		if strings.Trim(s, "-*_ ") != "" {
			kept = append(kept, s)
		}
	}
	for len(kept) > 1 && strings.HasSuffix(strings.TrimRight(kept[len(kept)-1], "*"), ":") {
		kept = kept[:len(kept)-1]
	}
	return clip(join(kept), maxPart+len(kept)*len(". "))
}
