package extract_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
)

// fixed proposes what it was given.
type fixed struct {
	model    bool
	claims   []graph.Claim
	details  []graph.Claim
	summary  graph.Summary
	opinions []extract.Opinion
	err      error
}

func (f fixed) Name() string  { return "fixed" }
func (f fixed) IsModel() bool { return f.model }
func (f fixed) Propose(context.Context, extract.Input) (extract.Proposal, error) {
	return extract.Proposal{Claims: f.claims, Details: f.details, Summary: f.summary}, f.err
}

func (f fixed) Compare(context.Context, []graph.Case) ([]extract.Opinion, error) {
	return f.opinions, f.err
}

var said = time.Date(2025, 6, 18, 10, 0, 0, 0, time.UTC)

func read(t *testing.T, e graph.Episode, model bool, claims ...graph.Claim) graph.Reading {
	t.Helper()
	e.At = said
	r, err := extract.Read(t.Context(), fixed{model: model, claims: claims}, extract.Input{Episode: e})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// claim reads "subject|predicate|object|option|...". The quote defaults to the whole text.
func claim(text, spec string) graph.Claim {
	f := strings.Split(spec, "|")
	c := graph.Claim{Subject: f[0], Predicate: f[1], Object: f[2], Quote: text}
	values := map[string]*string{"quote": &c.Quote, "context": &c.Context, "statement": &c.Statement, "kind": &c.Kind}
	for _, option := range f[3:] {
		key, value, _ := strings.Cut(option, "=")
		*values[key] = value
	}
	return c
}

func show(claims []graph.Claim) string {
	var all []string
	for _, c := range claims {
		s := c.Subject + "|" + c.Predicate + "|" + c.Object
		for _, o := range []struct {
			set  bool
			text string
		}{
			{c.Weak, "weak"}, {c.Context != "", "context=" + c.Context},
			{!c.From.IsZero(), fmt.Sprint("from=", c.From)}, {!c.Until.IsZero(), fmt.Sprint("until=", c.Until)},
		} {
			if o.set {
				s += "|" + o.text
			}
		}
		all = append(all, s)
	}
	return strings.Join(all, "; ")
}

func TestAModelsClaimIsKeptInAnyLanguage(t *testing.T) {
	for _, c := range []struct{ text, proposed, want string }{
		{"We use Redis.", "we|uses|Redis|context=staging", "project|uses|Redis"},
		{"Kiosk uses Redis in staging.", "Kiosk|uses|Redis|context=staging", "Kiosk|uses|Redis|context=staging"},
		{"I live in the US.", "I|lives_in|US", "user|lives_in|US"},
		{"My laptop runs on Arch.", "my laptop|runs_on|Arch", "user's laptop|runs_on|Arch"},
		{"Ines is here. She owns the kiosk.", "Ines|owns|kiosk|quote=She owns the kiosk", "Ines|owns|kiosk"},
		{"Never let the stall call `os.Exit`.", "stall|must_not_call|`os.Exit`", "stall|must_not_call|os.Exit"},
		{"The stall caches its\nprice lists.", "stall cache|holds|price list", "stall cache|holds|price list"},
		{"Die Kasse druckt über CUPS.", "Kasse|prints_with|CUPS", "Kasse|prints_with|CUPS"},
		{"Кассу чинит Ольга.", "Ольга|repairs|касса", "Ольга|repairs|касса"},
		{"收银台把收据存在SQLite里。", "收银台|uses|SQLite", "收银台|uses|SQLite"},
		{"계산대는 NATS를 씁니다.", "계산대|uses|NATS", "계산대|uses|NATS"},
		{"Ines leads the kiosk until 2026.", "Ines|leads|kiosk", "Ines|leads|kiosk|until=2026"},
		{"Ines has led the kiosk since March 2024.", "Ines|leads|kiosk", "Ines|leads|kiosk|from=2024-03"},
		{"The lease runs until 2026.", "lease|ends_in|2026", "lease|ends_in|2026"},
	} {
		r := read(t, graph.Episode{Text: c.text}, true, claim(c.text, c.proposed))
		if got := show(r.Claims); got != c.want || !r.Claims[0].Unconfirmed {
			t.Errorf("%s\n got %s %+v\nwant %s, unconfirmed", c.text, got, r.Rejected, c.want)
		}
	}
}

func TestRejectionsGiveTheirReason(t *testing.T) {
	for _, c := range []struct{ text, proposed, want string }{
		{"We use Redis.", "we|uses|Redis|quote=We love Redis", "the quote is not in the source"},
		{"We use Redis.", "kiosk|uses|Redis", `"kiosk" is not in the source`},
		{"We use Preact.", "we|uses|React", `"React" is not in the source`},
		{"We use JavaScript.", "we|uses|Java", `"Java" is not in the source`},
		{"We use C++.", "we|uses|C", `"C" is not in the source`},
		{"We use Go 1.10.", "we|uses|Go 1.1", `"Go 1.1" is not in the source`},
		{"收银台很快。", "收银台|uses|数据库", "is not in the source"},
		{"We use Redis.", "we|uses|", "missing"},
		{"It uses Redis.", "It|uses|Redis", "pronoun"},
		{"Redis is fast.", "Redis|is|Redis", "both subject and object"},
		{"Lunch was good. The stall uses Redis.", "stall|uses|Redis|quote=Lunch was good", "names neither"},
		{"We use Redis.", "we|uses|Redis|statement=We use Redis on Heroku.", `brings in "Heroku"`},
		{"We use Redis.", "we|uses|Redis|statement=We use Redis 7.", `brings in "7"`},
		{"We use Redis.", "we|uses|Redis|statement=Printers hang unless reset first.", "little in common"},
	} {
		r := read(t, graph.Episode{Text: c.text}, true, claim(c.text, c.proposed))
		if len(r.Claims) > 0 || len(r.Rejected) != 1 || !strings.Contains(r.Rejected[0].Reason, c.want) {
			t.Errorf("%s: kept %q, rejected %+v; want %q", c.text, show(r.Claims), r.Rejected, c.want)
		}
	}
}

func TestASessionIsReadOnceAndCreditedByExchange(t *testing.T) {
	exchange := func(id, text string) graph.Episode {
		return graph.Episode{ID: id, At: said, Turns: []graph.Turn{{ID: "t1", Speaker: "user", Text: text}}}
	}
	model := fixed{
		model:   true,
		claims:  []graph.Claim{claim("It prints with CUPS.", "stall|uses|CUPS"), claim("The stall uses Qt.", "stall|uses|Qt")},
		summary: graph.Summary{Done: "The stall prints with CUPS.", Next: "Ship it to Narnia."},
	}
	session := []graph.Episode{exchange("a", "The stall uses Qt."), exchange("b", "It prints with CUPS.")}
	r, err := extract.ReadSession(t.Context(), model, session, nil)
	if err != nil || show(r[0].Claims) != "stall|uses|Qt" || show(r[1].Claims) != "stall|uses|CUPS" {
		t.Fatalf("got %+v, %v", r, err)
	}
	if want := (graph.Summary{Done: model.summary.Done}); r[0].Summary != (graph.Summary{}) || r[1].Summary != want {
		t.Errorf("the summaries are %+v and %+v, want only the last to be %+v", r[0].Summary, r[1].Summary, want)
	}
}

func TestTheRulesAndAModelTellEachThingOnce(t *testing.T) {
	const grammar, copied, missed = "The stall uses Qt.", "Decision: receipts go to CUPS.", "Lesson: reset the printer."
	rules := fixed{claims: []graph.Claim{
		claim(grammar, "stall|uses|Qt"),
		claim(copied, "we|decided|receipts|statement="+copied), claim(missed, "we|learned|printer|statement="+missed),
	}}
	model := fixed{model: true, claims: []graph.Claim{
		claim(grammar, "stall|is_built_on|Qt|statement=The stall is built on Qt."), claim(copied, "receipts|go_to|CUPS"),
	}}
	in := extract.Input{Episode: graph.Episode{Text: grammar + " " + copied + " " + missed}}
	r, err := extract.Read(t.Context(), extract.WithRules(model, rules), in)
	if want := "stall|uses|Qt; receipts|go_to|CUPS; project|learned|printer"; err != nil || show(r.Claims) != want {
		t.Fatalf("got %q, %v; want %q", show(r.Claims), err, want)
	}
	if c := r.Claims[0]; c.Unconfirmed || c.Statement != "The stall is built on Qt." {
		t.Errorf("what both read is %+v, want it confirmed and with the model's statement", c)
	}
}

func TestACopyGivesWayOnlyToTheModelsTellingOfIt(t *testing.T) {
	const (
		copied = "Receipts go through CUPS, since the vendor driver crashed."
		same   = "The stall prints receipts with CUPS instead of the vendor driver."
		other  = "Receipts show the vendor logo."
	)
	for _, c := range []struct {
		kind, told      string
		isDetail, stays bool
	}{
		{graph.Decision, same, false, false},
		{graph.Decision, other, false, true},
		{graph.Decision, copied, true, true},
		{graph.Lesson, same, true, false},
		{graph.Lesson, copied, true, false},
		{graph.Lesson, other, true, true},
		{graph.Feedback, same, false, true},
	} {
		rules := fixed{claims: []graph.Claim{claim(copied, "we|noted|CUPS|statement="+copied+"|kind="+c.kind)}}
		model := fixed{model: true, claims: []graph.Claim{claim(c.told, "receipts|need|vendor|statement="+c.told)}}
		var want []string
		if c.stays {
			want = append(want, "project|noted|CUPS")
		}
		if c.isDetail {
			model.claims, model.details = nil, model.claims
		} else {
			want = append(want, "receipts|need|vendor")
		}
		in := extract.Input{Episode: graph.Episode{Text: copied + " " + same + " " + other}}
		r, err := extract.Read(t.Context(), extract.WithRules(model, rules), in)
		if err != nil || show(r.Claims) != strings.Join(want, "; ") || len(r.Rejected) > 0 {
			t.Errorf("%+v: got %q, rejected %v, %v; want %q", c, show(r.Claims), r.Rejected, err, want)
		}
	}
}

func TestQuotesAreRepairedAndPlaced(t *testing.T) {
	e := graph.Episode{Turns: []graph.Turn{
		{ID: "t1", Speaker: graph.SpeakerTool, Text: "kiosk uses Qt"},
		{ID: "t2", Speaker: "Ines", Text: "Hi. I  work at\n“Café” **Été** now."},
	}}
	good := claim(`Ines: i work at "CAFÉ" été now.`, "I|works_at|Café Été")
	r := read(t, e, true, claim("kiosk uses Qt", "kiosk|uses|Qt"), good, good)
	if len(r.Claims) != 1 || len(r.Rejected) != 1 {
		t.Fatalf("got %+v", r)
	}
	if c := r.Claims[0]; c.Quote != "I  work at\n“Café” **Été** now" || c.Turn != "t2" || c.Subject != "Ines" {
		t.Errorf("got %+v", c)
	}
}

func TestOnlyBareRestatementsAreWeak(t *testing.T) {
	for text, bare := range map[string]bool{"The kiosk uses GTK.": true, "The kiosk migrated to GTK.": false} {
		for _, c := range []struct {
			episode graph.Episode
			lesser  bool
		}{
			{graph.Episode{Text: text}, false},
			{graph.Episode{Text: text, Dating: graph.DateOfFile}, true},
			{graph.Episode{Turns: []graph.Turn{{Speaker: graph.SpeakerAssistant, Text: text}}}, true},
		} {
			r := read(t, c.episode, false, claim(text, "kiosk|uses|GTK"))
			if len(r.Claims) != 1 || r.Claims[0].Weak != (bare && c.lesser) {
				t.Errorf("%+v: got %q", c.episode, show(r.Claims))
			}
		}
	}
}

func TestAFailureNamesItsExtractor(t *testing.T) {
	_, err := extract.Read(t.Context(), fixed{err: extract.ErrUnavailable}, extract.Input{})
	if !errors.Is(err, extract.ErrUnavailable) || !strings.HasPrefix(err.Error(), "fixed: ") {
		t.Errorf("got %v", err)
	}
}

func FuzzKeptClaimsQuoteTheSource(f *testing.F) {
	f.Add("We moved the kiosk from Qt to GTK in 2024. Why?", "moved THE kiosk", "kiosk", "uses", "GTK", "Qt")
	f.Add("厨房使用Redis。", "使用redis", "厨房", "replaced_by", "Redis", "")
	f.Fuzz(func(t *testing.T, text, quote, subject, predicate, object, other string) {
		c := graph.Claim{Quote: quote, Subject: subject, Predicate: predicate, Object: object}
		c.Statement, c.Context = other, other
		r := read(t, graph.Episode{Text: text}, true, c)
		if (len(r.Claims) == 0) == (len(r.Rejected) == 0) {
			t.Fatalf("want the claim either kept or rejected: %+v", r)
		}
		for _, c := range r.Claims {
			if c.Quote == "" || !strings.Contains(text, c.Quote) {
				t.Fatalf("quote %q is not in %q", c.Quote, text)
			}
		}
	})
}
