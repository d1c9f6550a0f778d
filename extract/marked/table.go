package marked

import (
	"slices"
	"strings"

	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
)

var (
	decisionColumns = prose.NewCues(`^ decision $|^ choice $|^ chosen $|^ decided $`)
	topicColumns    = prose.NewCues(`^ topic $|^ area $|^ question $|^ concern $|^ layer $|^ component $|^ title $`)
	optionColumns   = prose.NewCues(`^ option $|^ alternative $|^ candidate $|^ pros $`)
	unsettled       = prose.NewCues(`^ tbd|^ todo|^ none $|^ n a $|^ open $|^ unknown|^ $|^ none yet|
		^ not fixed|^ no fix`)
)

// row reads a row of a note's table of decisions, or of problems with their fixes. In a reply, such a table is mostly
// advice.
func (p *page) row(r *prose.Row) find {
	columns := func(cues ...prose.Cues) (found []int) {
		for i, title := range r.Header {
			if slices.ContainsFunc(cues, func(c prose.Cues) bool { return titled(title, c) }) {
				found = append(found, i)
			}
		}
		return found
	}
	if p.Speaker != "" || columns(optionColumns) != nil || r.IsPlanned() || r.IsElsewhere() || isOpen(&r.Sentence) {
		return find{}
	}
	f := find{quote: r.Text, at: r.Start}
	said, why := columns(decisionColumns), columns(reasonLabels)
	switch problem, fix := columns(problemLabels, causeLabels), columns(fixLabels); {
	case said != nil && (why != nil || isUnder(&r.Sentence, decisionTitles)):
		var what []string
		for _, i := range columns(topicColumns, decisionColumns) {
			what = append(what, r.Cells[i])
		}
		f.kind, f.parts = graph.Decision, []string{strings.Join(what, ": ")}
	case problem != nil && fix != nil:
		f.kind, said, why = graph.Lesson, fix, slices.Concat(problem, fix)
	default:
		return find{}
	}
	if answer := r.Cells[said[len(said)-1]]; strings.HasSuffix(answer, "?") ||
		prose.WordsOf(answer).Has(unsettled) || prose.WordsOf(answer).Has(undecided) {
		return find{}
	}
	for _, i := range why {
		if !prose.WordsOf(r.Cells[i]).Has(unsettled) {
			f.parts = append(f.parts, r.Header[i]+": "+r.Cells[i])
		}
	}
	if slices.ContainsFunc(f.parts, func(part string) bool { return len(part) > maxSentence }) {
		return find{}
	}
	return f
}
