package extract_test

import (
	"testing"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
)

func TestAnOpinionBecomesAVerdictOnlyWithItsEvidence(t *testing.T) {
	old := &graph.Exhibit{Claim: claim("The till uses Qt on shard-07.", "till|uses|Qt"), Episode: "old", Said: 1}
	fresh := &graph.Exhibit{Claim: claim("The register moved to GTK.", "register|uses|GTK"), Episode: "new", Said: 2}
	shard := &graph.Exhibit{Claim: claim("It is till-08.", "till-08|uses|GTK"), Episode: "new", Said: 2}
	undated := &graph.Exhibit{Claim: fresh.Claim, Episode: "file", Said: 3, Undated: true}
	undated.Weak = true
	replaces := extract.Opinion{Finding: graph.Replaces, Later: fresh, Earlier: old, Quote: "moved to gtk"}
	with := func(change func(*extract.Opinion)) []extract.Opinion {
		o := replaces
		change(&o)
		return []extract.Opinion{o}
	}
	for name, c := range map[string]struct {
		opinions []extract.Opinion
		rejected int
		want     int
	}{
		"a replacement":               {opinions: []extract.Opinion{replaces}, want: 1},
		"by a model that invents":     {opinions: []extract.Opinion{replaces}, rejected: 2},
		"among mostly bad opinions":   {opinions: []extract.Opinion{replaces, {}, {}}},
		"with an invented quote":      {opinions: with(func(o *extract.Opinion) { o.Quote = "dropped Qt" })},
		"with the old claim's quote":  {opinions: with(func(o *extract.Opinion) { o.Quote = "uses Qt" })},
		"by the earlier claim":        {opinions: with(func(o *extract.Opinion) { o.Later, o.Earlier, o.Quote = old, fresh, "uses Qt" })},
		"by an undated bare claim":    {opinions: with(func(o *extract.Opinion) { o.Later = undated })},
		"of a claim that was unseen":  {opinions: with(func(o *extract.Opinion) { o.Earlier = nil })},
		"an unknown finding":          {opinions: with(func(o *extract.Opinion) { o.Finding = "likes" })},
		"a repeat in the wrong order": {opinions: with(func(o *extract.Opinion) { o.Finding, o.Later, o.Earlier = graph.Repeats, old, fresh }), want: 1},
		"two names of one thing": {want: 1, opinions: with(func(o *extract.Opinion) {
			o.Finding, o.Names = graph.SameEntity, [2]string{"Till", "register"}
		})},
		"names with other numbers": {opinions: with(func(o *extract.Opinion) {
			o.Finding, o.Later, o.Quote, o.Names = graph.SameEntity, shard, "till-08", [2]string{"till", "till-08"}
		})},
	} {
		docket := graph.Docket{Cases: []graph.Case{{Exhibit: *fresh, Near: []graph.Exhibit{*old}}}, Kept: 4, Rejected: c.rejected}
		verdicts, _, err := extract.Settle(t.Context(), fixed{opinions: c.opinions}, docket)
		if err != nil || len(verdicts) != c.want || c.want > 0 && (verdicts[0].Later.Episode != "new" || verdicts[0].By == "") {
			t.Errorf("%s: got %+v, %v; want %d verdicts", name, verdicts, err, c.want)
		}
	}
}
