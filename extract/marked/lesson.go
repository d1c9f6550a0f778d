package marked

import (
	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
)

var (
	causeLabels = prose.NewCues(`root cause|^ cause $|lesson $|lesson learned $|^ learned $|^ til $|gotcha $|pitfall $|
		insight $|takeaway $|^ the bug $|real problem $|^ diagnosis $|^ note to self $|constraint $|^ beware $`)
	causeTitles = prose.NewCues(`root cause $|root causes $|lessons $|lessons learned $|lesson $|learnings $|gotchas $|
		pitfalls $|takeaways $|we learned $|i learned $`)
	fixLabels = prose.NewCues(`^ fix|^ the fix|^ solution|^ the solution|^ workaround|^ resolution $|^ fixed $`)

	explaining = prose.NewCues(`root cause was|root cause is|root cause :|the cause was|the culprit was|the culprit is|
		was caused by|were caused by|^ turns out|^ turned out|it turns out|it turned out|we learned that|i learned that|
		^ learned that|the lesson is|the problem was|the issue was|the bug was|the trick is|the catch is|failed because|
		failing because|broke because|crashed because|fails because|flaky because`)
	fixing = prose.NewCues(`^ the fix|^ fixed by|^ fixed it|^ fixed this|i fixed it|i fixed this|we fixed it|
		^ the solution|^ the workaround|^ solved by|^ resolved by|^ worked around|fixed it $|fixes it $`)
	failing = prose.NewCues(`because|caused|causing|failed|fails|failing|broke|crash|crashed|silently|never|wrong|
		instead of|not|no|but|only|didnt|doesnt|wasnt|couldnt|cannot|error|bug`)
)

func isFix(s *prose.Sentence) bool { return labelled(s, fixLabels) || s.Words.Has(fixing) }

func isCause(s *prose.Sentence) bool {
	return labelled(s, causeLabels) || s.Words.Has(explaining) && !s.IsSupposed()
}

// lesson reads a cause with the fix that follows it, or a fix with the fault that stands before it.
func (p *page) lesson(i int) find {
	const within = 8
	s := &p.Sentences[i]
	switch {
	case !p.isAboutWork():
	case isCause(s), p.listedUnder(i, causeTitles):
		cause := p.take(graph.Lesson, i)
		f := p.followedBy(cause, within,
			func(next *prose.Sentence) bool { return isFix(next) || titled(next.Heading, fixLabels) },
			func(next *prose.Sentence) bool {
				return isCause(next) || next.Heading != s.Heading || s.Item && next.Block > s.Block+1
			})
		if f.last == cause.last { // no fix is marked, so it is likely what comes next
			always := func(*prose.Sentence) bool { return true }
			f = p.followedBy(cause, 1, func(next *prose.Sentence) bool {
				return next.Block == s.Block && !isCause(next) && !next.IsQuestion()
			}, always)
		}
		return f
	case isFix(s) && i > p.from:
		first := i
		for first > p.from && p.Sentences[first-1].Block == s.Block && (first == i || s.Item) {
			first--
		}
		fault, fix := p.take(graph.Lesson, first), p.take(graph.Lesson, i)
		if first == i || fault.last >= i || fix.quote == "" || len(fault.quote) > maxSentence ||
			!prose.WordsOf(p.span(first, i-1)).Has(failing) {
			break
		}
		fault.parts, fault.last = append(fault.parts, fix.parts...), fix.last
		return fault
	}
	return find{}
}
