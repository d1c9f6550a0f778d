package marked

import (
	"strings"

	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
)

var (
	causeLabels = prose.NewCues(`root cause|^ cause $|lesson $|lesson learned $|^ til $|gotcha $|pitfall $|
		insight $|takeaway $|^ the bug $|real problem $|^ diagnosis $|^ note to self $|constraint $|^ beware $`)
	causeTitles  = prose.NewCues(`root cause $|root causes $`)
	lessonTitles = prose.NewCues(`lessons $|lessons learned|lessons learnt|lesson $|learnings $|gotchas $|^ gotchas|pitfalls $|^ pitfalls|
		takeaways $|we learned $|i learned $|^ learned $`)
	// A problem is a lesson only with its fix.
	problemLabels = prose.NewCues(`^ problem $|^ the problem $|^ issue $|^ bug $|^ symptom $|^ challenge $|^ mistake $|
		^ what broke $|^ what went wrong $`)
	mendedLabels = prose.NewCues(`^ mistake fix $|^ problem fix $|^ bug and fix $|^ problem solution $`)
	fixLabels    = prose.NewCues(`^ fix|^ the fix|^ solution|^ the solution|^ workaround|^ resolution $|^ fixed $`)

	explaining = prose.NewCues(`root cause was|root cause is|root cause :|the cause was|the culprit was|the culprit is|
		was caused by|were caused by|^ turns out|^ turned out|it turns out|it turned out|we learned that|i learned that|
		^ learned that|the lesson is|the problem was|the issue was|the bug was|the trick is|the catch is|failed because|
		failing because|broke because|crashed because|fails because|flaky because`)
	fixing = prose.NewCues(`^ the fix|^ fixed by|^ fixed it|^ fixed this|i fixed it|i fixed this|we fixed it|
		^ the solution|^ the workaround|^ solved by|^ resolved by|^ worked around|fixed it $|fixes it $`)
	fixedBy = prose.NewCues(`fixed by|fixed it by|solved by|solved it by|resolved by|worked around it by`)
	fixable = prose.NewCues(`be fixed|be solved|be resolved|not fixed|not solved|not resolved|is resolved|are resolved`)
	failing = prose.NewCues(`because|caused|causing|failed|fails|failing|broke|crash|crashed|silently|never|wrong|
		instead of|not|no|but|only|didnt|doesnt|wasnt|couldnt|cannot|error|bug`)
)

func isFix(s *prose.Sentence) bool { return labelled(s, fixLabels) || s.Words.Has(fixing) }

func isCause(s *prose.Sentence) bool {
	return labelled(s, causeLabels) || s.Words.Has(explaining) && !s.IsSupposed()
}

// lesson reads a cause with the fix that follows it, or a fix with the fault that stands before it.
func (p *page) lesson(i int) find {
	s := &p.Sentences[i]
	switch {
	case !p.isAboutWork():
	case labelled(s, lessonTitles) && p.leadsList(i): // each item is a lesson of its own
	case isCause(s), labelled(s, lessonTitles), labelled(s, mendedLabels),
		p.listedUnder(i, causeTitles), p.listedUnder(i, lessonTitles):
		cause := p.take(graph.Lesson, i)
		f := p.withFix(cause, s)
		if f.last == cause.last { // no fix is marked, so it is likely what comes next
			always := func(*prose.Sentence) bool { return true }
			f = p.followedBy(cause, 1, func(next *prose.Sentence) bool {
				return next.Block == s.Block && !isCause(next) && !next.IsQuestion()
			}, always)
		}
		return f
	case p.Speaker == "" && (labelled(s, problemLabels) || p.listedUnder(i, problemLabels)): // a reply may only advise
		problem := p.take(graph.Lesson, i)
		if f := p.withFix(problem, s); f.last > problem.last && !isOpen(s) && !isUnsettled(&p.Sentences[f.last]) {
			return f
		}
	case tellsHowFixed(s) && !isFix(s) && !s.Words.Has(leaning):
		return p.exactly(graph.Lesson, i, i)
	case isFix(s) && i > p.from:
		first := i
		for first > p.from && p.Sentences[first-1].Block == s.Block && (first == i || s.Item) {
			first--
		}
		fault, fix := p.take(graph.Lesson, first), p.takeUpTo(graph.Lesson, i, enough)
		if first == i || fault.last >= i || fix.quote == "" || len(fault.quote) > maxSentence ||
			!prose.WordsOf(p.span(first, i-1)).Has(failing) && !tellsHowFixed(s) {
			break
		}
		fault.parts, fault.last = append(fault.parts, fix.parts...), fix.last
		return fault
	}
	return find{}
}

// withFix adds to f, which opens with s, the fix that follows it. One inside another item is that item's own.
func (p *page) withFix(f find, s *prose.Sentence) find {
	const within = 8
	block := p.Sentences[f.last].Block
	label, _ := s.Label()
	return p.followedBy(f, within,
		func(next *prose.Sentence) bool {
			return titled(next.Heading, fixLabels) || labelled(next, fixLabels) && next.Heading == s.Heading ||
				isFix(next) && (next.Block == block || !next.Item)
		},
		func(next *prose.Sentence) bool {
			// The fields of one record may be items, with items of their own.
			sibling := next.Parent == s.Parent && (label == "" || next.Block > block+1)
			return isCause(next) || labelled(next, problemLabels) || next.Heading != s.Heading ||
				s.Item && next.Block > s.Block && (sibling || !next.Item)
		})
}

// isUnsettled reports whether s only holds the place of a fix: "Fix: TBD".
func isUnsettled(s *prose.Sentence) bool {
	_, rest := s.Label()
	return prose.WordsOf(rest).Has(unsettled)
}

// tellsHowFixed reports whether s says by doing what a fault was fixed.
func tellsHowFixed(s *prose.Sentence) bool {
	verb, _ := s.Words.After(fixedBy)
	return strings.HasSuffix(verb, "ing") && !s.IsSupposed() && !s.Words.Has(fixable)
}
