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

// With no title over it, a sentence is given a part by its own words.
var (
	openWords = prose.NewCues(`still fail|still fails|still failing|still broken|is still open|are still open|still need|
		still needs|still missing|is not yet|are not yet|not done yet|remains open|remain open|is deferred|are deferred|
		was deferred|were deferred|is blocked|are blocked|blocked on|blocked by|waiting on|is waiting for|is unresolved|
		remains unresolved|i couldnt|i could not|i havent|i have not|i didnt get|left open`)
	nextWords = prose.NewCues(`next step|next steps|next session|next time|^ next ,|^ next up|^ next we|^ next i|
		for the next|follow up tickets|follow up pr|in a follow up|^ tomorrow|left to do|whats left|pick up with|is next|
		are next`)

	decisionLog = prose.NewCues(`decisions $|decision log|decisions log|decision record|decision records|^ adr`)

	reporting = prose.NewCues(`^ ive|^ i have|^ done|^ all|now|^ i made|^ i wrote|^ i ran|^ i built|^ i found|^ i set`)
	narrating = prose.NewCues(`let me|lets|ill|i will|i need to|im going to`)
)

// Summary returns where a titled entry, or an agent's last turns, left the work. A lone remark has no summary.
func Summary(e graph.Episode, turns []prose.Turn) graph.Summary {
	isEntry := len(e.Turns) == 0
	if isEntry && (e.Kind != "" || e.Pinned || e.Remind != nil || e.Batch != "") {
		return graph.Summary{}
	}
	var prompt, last prose.Turn // the last prompt, and the entry or the last reply
	for _, turn := range turns {
		switch turn.Speaker {
		case graph.SpeakerUser:
			prompt, last = turn, prose.Turn{}
		case "", graph.SpeakerAssistant:
			last = turn
		}
	}
	sentences, title := last.Sentences, ""
	if last.Speaker == "" {
		sentences, title = withLists(last), e.Title
	}
	report := outline(sentences, title)
	closing := slices.Concat(outline(prompt.Sentences, ""), report)
	s := graph.Summary{Done: titledAs(done, report), Open: titledAs(open, closing), Next: titledAs(next, closing)}
	if isEntry && e.Dating == graph.DateOfFile {
		return s // the rest of a page that is kept up to date is no account of a session
	}
	s.Open = cmp.Or(s.Open, worded(closing, func(p *point) bool { return p.Words.Has(openWords) }))
	s.Next = cmp.Or(s.Next, worded(closing, func(p *point) bool { return p.Words.Has(nextWords) || p.IsTask() }))
	dated := e.Title != "" && e.Dating == graph.DateStated
	switch {
	case s.Done != "":
	case !isEntry:
		s.Done = opening(report, isReport)
	case slices.ContainsFunc(report, isReason), prose.WordsOf(e.Title).Has(decisionLog): // one decision is no session
	case (dated || s != graph.Summary{}) && len(report) > 1, dated && strings.HasPrefix(e.Text, "#"):
		s.Done = opening(report, func(*point) bool { return true })
	}
	return s
}

// titledAs gathers what stands under the titles of a part.
func titledAs(want part, points []point) string {
	var found []point
	section := ""
	for _, p := range points {
		if p.part != want {
			continue
		}
		if p.subhead != "" && p.subhead != section {
			found = append(found, point{says: p.subhead, depth: -1})
		}
		section, found = p.subhead, append(found, p)
	}
	return fit(found)
}

// worded gathers the last sentences that have the words of a part, and no title of another.
func worded(points []point, has func(*point) bool) string {
	const closing = 16
	var found []point
	for _, p := range points[max(len(points)-closing, 0):] {
		if !p.IsTask() && p.Block == points[0].Block && points[len(points)-1].Block > p.Block+1 {
			continue // the opening of a long text says what it was for
		}
		if p.part <= done && has(&p) && !p.Leads && !p.IsQuestion() {
			p.depth = 0
			found = append(found, p)
		}
	}
	return fit(found)
}

// opening returns the first sentence that fits, and those after it in its block or list.
func opening(points []point, fits func(*point) bool) string {
	const within = 4
	var found []point
	points = slices.DeleteFunc(slices.Clone(points), func(p point) bool { return p.part == neither })
	for i, p := range points {
		left := p.IsPlanned() || p.IsQuestion() || p.part != untitled ||
			i > 0 && (p.Words.Has(openWords) || p.Words.Has(nextWords))
		if len(found) == 0 && (i >= within || left || !fits(&p)) {
			continue
		}
		if len(found) > 0 && (left || !p.Item && p.Block != points[i-1].Block) {
			break
		}
		found = append(found, p)
	}
	return fit(found)
}

func isReason(p point) bool { return labelled(p.Sentence, reasonLabels) }

// isReport reports whether an assistant's sentence tells of work done.
func isReport(s *point) bool {
	verb, _ := s.Words.After(subjects)
	return (strings.HasSuffix(verb, "ed") || s.Words.Has(reporting)) && !s.Words.Has(narrating) &&
		!strings.HasPrefix(s.Text, "**")
}

var subjects = prose.NewCues(`^ i|^ we|^`)

// fit joins as many whole sentences as a part has room for. Where room is short, details give way to the main points.
func fit(points []point) string {
	points = slices.DeleteFunc(points, func(p point) bool { return strings.Trim(p.says, "-*_ ") == "" })
	chosen, size := make([]bool, len(points)), 0
	for depth := -1; depth <= deepest && size <= maxPart; depth++ {
		for i, p := range points {
			if p.depth != depth {
				continue
			}
			first := size == 0
			if size += len(p.says); size > maxPart && !first {
				break
			}
			chosen[i] = true
		}
	}
	var kept []string
	for i, p := range points {
		says := strings.TrimSpace(p.says)
		if bare, leads := strings.CutSuffix(strings.TrimRight(says, "*"), ":"); leads && (i+1 == len(points) || !chosen[i+1]) {
			if says = bare; !p.Item && len(kept) > 0 {
				continue
			}
		}
		if chosen[i] {
			kept = append(kept, says)
		}
	}
	return clip(join(kept), maxPart+len(kept)*len(". "))
}
