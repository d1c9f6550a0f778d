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
	model  bool
	claims []graph.Claim
	err    error
}

func (f fixed) Name() string  { return "fixed" }
func (f fixed) IsModel() bool { return f.model }
func (f fixed) Propose(context.Context, extract.Input) (extract.Proposal, error) {
	return extract.Proposal{Claims: f.claims}, f.err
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
	values := map[string]*string{"quote": &c.Quote, "role": &c.Role, "context": &c.Context, "replaces": &c.Replaces}
	flags := map[string]*bool{"ended": &c.Ended, "exclusive": &c.Exclusive}
	for _, option := range f[3:] {
		if key, value, ok := strings.Cut(option, "="); ok {
			*values[key] = value
		} else {
			*flags[key] = true
		}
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
			{c.Ended, "ended"}, {c.Exclusive, "exclusive"}, {c.Weak, "weak"}, {c.Doubtful, "doubtful"},
			{c.Role != "", "role=" + c.Role}, {c.Context != "", "context=" + c.Context},
			{c.Replaces != "", "replaces=" + c.Replaces}, {!c.From.IsZero(), fmt.Sprint("from=", c.From)},
			{!c.Since.IsZero(), fmt.Sprint("since=", c.Since)}, {!c.Until.IsZero(), fmt.Sprint("until=", c.Until)},
		} {
			if o.set {
				s += "|" + o.text
			}
		}
		all = append(all, s)
	}
	return strings.Join(all, "; ")
}

func TestAModelsClaimIsHeldToItsQuote(t *testing.T) {
	for _, c := range []struct{ text, proposed, want string }{
		{"We use Redis.", "we|uses|Redis|exclusive|role=cache|context=staging", "project|uses|Redis"},
		{"The kiosk team owns the kiosk.", "kiosk team|owns|kiosk", "kiosk team|owns|kiosk"},
		{"We use only Redis.", "we|uses|Redis|exclusive", "project|uses|Redis|exclusive"},
		{"We use Biome as our linter.", "we|uses|Biome|role=linter", "project|uses|Biome|role=linter"},
		{"Kiosk uses Redis in staging.", "Kiosk|uses|Redis|context=staging", "Kiosk|uses|Redis|context=staging"},
		{"I live in the US.", "I|lives_in|US", "user|lives_in|US"},
		{"My laptop runs on Arch.", "my laptop|runs_on|Arch", "user's laptop|runs_on|Arch"},
		{"Will owns the kiosk.", "Will|owns|kiosk", "Will|owns|kiosk"},
		{"Ines is here. She owns the kiosk.", "Ines|owns|kiosk|quote=She owns the kiosk", "Ines|owns|kiosk"},
		{"Ines visited Porto.", "Ines|lives_in|Porto", "Ines|lives_in|Porto|doubtful"},
		{"We use Redis, not Memcached.", "we|uses|Redis", "project|uses|Redis"},
		{"We use Redis but might try NATS.", "we|uses|Redis", "project|uses|Redis"},
		{"We don't use Redis.", "we|does_not_use|Redis", "project|does_not_use|Redis"},
		{"We no longer use Redis.", "we|no_longer_uses|Redis", "project|uses|Redis|ended"},
		{"We don't use Redis anymore.", "we|uses|Redis|ended", "project|uses|Redis|ended"},
		{"Ines handed the kiosk to Bo.", "Ines|owns|kiosk|ended", "Ines|owns|kiosk|ended"},
		{"We dropped Qt in March 2024.", "we|dropped|Qt", "project|uses|Qt|ended|since=2024-03"},
		{"Kiosk migrated from Qt to GTK.", "Kiosk|migrated_to|GTK", "Kiosk|uses|Qt|ended; Kiosk|uses|GTK"},
		{"We replaced Qt with GTK.", "we|uses|GTK|replaces=Qt", "project|uses|Qt|ended; project|uses|GTK"},
		{"Qt was replaced by GTK.", "Qt|replaced_by|GTK", "|uses|Qt|ended; |uses|GTK|replaces=Qt"},
		{"We use Qt and GTK.", "we|uses|GTK|replaces=Qt", "project|uses|GTK"},
		{"Yesterday we switched to GTK.", "we|uses|GTK", "project|uses|GTK|since=2025-06-17"},
		{"Ines leads the kiosk until 2026.", "Ines|leads|kiosk", "Ines|leads|kiosk|until=2026"},
		{"Kiosk listens on port 2019.", "Kiosk|listens_on|2019", "Kiosk|listens_on|2019"},
	} {
		r := read(t, graph.Episode{Text: c.text}, true, claim(c.text, c.proposed))
		if got := show(r.Claims); got != c.want {
			t.Errorf("%s\n got %s %+v\nwant %s", c.text, got, r.Rejected, c.want)
		}
	}
}

func TestRejectionsGiveTheirReason(t *testing.T) {
	for _, c := range []struct{ text, proposed, want string }{
		{"We use Redis.", "we|uses|Redis|quote=We love Redis", "not in the source"},
		{"We use Redis.", "kiosk|uses|Redis", `"kiosk" is not in the source`},
		{"We use Preact.", "we|uses|React", "not in the quoted sentence"},
		{"We use C++.", "we|uses|C", "not in the quoted sentence"},
		{"We use Redis.", "we|uses|", "missing"},
		{"It uses Redis.", "It|uses|Redis", "pronoun"},
		{"Redis is fast.", "Redis|is|Redis", "same words"},
		{"Ines and Bo met.", "Ines|met|Ines and Bo", "same words"},
		{"Do we use Redis?", "we|uses|Redis|quote=we use Redis", "question"},
		{"If we use Redis, it gets faster.", "we|uses|Redis|quote=we use Redis", "hypothesis"},
		{"We'll use Redis.", "we|uses|Redis", "plan"},
		{"We plan to drop Qt and use GTK.", "we|uses|GTK|quote=use GTK", "plan"},
		{"We don’t use Redis.", "we|uses|Redis|quote=use Redis", "quote is negated"},
		{"We use NATS instead of Redis.", "we|uses|Redis", "quote is negated"},
		{"We have not dropped Redis.", "we|uses|Redis|ended", "quote is negated"},
		{"We use Redis.", "we|does_not_use|Redis", "claim is negated"},
		{"We use Redis.", "we|uses|Redis|ended", "does not say that this ended"},
		{"We switched from Qt to GTK.", "we|uses|GTK|ended", "does not say that this ended"},
		{"We no longer use Qt, only GTK.", "we|uses|GTK|ended", "does not say that this ended"},
		{"We switched from Qt to GTK.", "we|uses|Qt", "says that this ended"},
	} {
		r := read(t, graph.Episode{Text: c.text}, true, claim(c.text, c.proposed))
		if len(r.Claims) > 0 || len(r.Rejected) != 1 || !strings.Contains(r.Rejected[0].Reason, c.want) {
			t.Errorf("%s: kept %q, rejected %+v; want %q", c.text, show(r.Claims), r.Rejected, c.want)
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
		c.Replaces, c.Role = other, other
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
