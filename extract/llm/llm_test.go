package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
)

const fact = `{"quote":"Kiosk uses Qt","subject":"Kiosk","predicate":"uses","object":"Qt"}`

// chatFunc answers given the text that a request asks about.
type chatFunc func(text string) (string, error)

func (f chatFunc) Reply(_ context.Context, req Request) (string, error) {
	_, text, _ := strings.Cut(req.Messages[len(req.Messages)-1].Content, "Text:\n")
	return f(text)
}

func (chatFunc) Name() string                         { return "made-up" }
func (chatFunc) Window() int                          { return Window }
func (f chatFunc) Open(context.Context) (Chat, error) { return f, nil }

func parse(reply string) ([]graph.Claim, error) {
	proposal, err := findAnswer(reply, piece{}.parse)
	return proposal.Claims, err
}

func propose(ctx context.Context, chat chatFunc, in extract.Input) (extract.Proposal, error) {
	return NewExtractor(chat).Propose(ctx, in)
}

func TestParse(t *testing.T) {
	const refused = -1
	for reply, want := range map[string]int{
		`{"facts":[]}`:                  0,
		`{"facts":[` + fact + `]}`:      1,
		`[` + fact + `]`:                1,
		`{"facts":[7,` + fact + `,{}]}`: 3,
		"Here [1] {it} is:\n```json\n{\"facts\":[" + fact + "]}\n```": 1,
		`<think>maybe {"facts":[]}</think>{"facts":[` + fact + `]}`:   1,
		`<think>maybe {"facts":[]}`:                                   refused,
		`{"facts":[` + fact + `,{"quo`:                                refused,
		`{"answer":[]}`:                                               refused,
		"Sure!":                                                       refused,
		"":                                                            refused,
		strings.Repeat("[", 50_000):                                   refused,
		readExampleReply:                                              2,
	} {
		claims, err := parse(reply)
		if (err != nil) != (want == refused) || err == nil && len(claims) != want {
			t.Errorf("parse(%.60q) = %d claims, %v; want %d", reply, len(claims), err, want)
		}
	}
}

func TestOnlyTheLowestWorthMakesADetail(t *testing.T) {
	for fields, details := range map[string]int{
		`"worth":1`: 1, `"worth":"1"`: 1, `"worth":2`: 0, `"worth":3`: 0,
		`"kind":"state"`: 0, `"worth":null`: 0, `"worth":0`: 0, `"worth":"high"`: 0,
		`"worth":1,"kind":"feedback"`: 0, `"worth":1,"kind":"preference"`: 0,
	} {
		chat := chatFunc(func(string) (string, error) { return "[{" + fields + "," + fact[1:] + "]", nil })
		p, err := propose(t.Context(), chat, extract.Input{Episode: graph.Episode{Text: "Kiosk uses Qt."}})
		if err != nil || len(p.Details) != details || len(p.Claims) != 1-details {
			t.Errorf("%s: got %+v, %v; want %d details", fields, p, err, details)
		}
	}
}

func TestSchemaIsJSON(t *testing.T) {
	if !json.Valid(piece{}.request(Window).Schema) || !json.Valid(hearing{}.request(Window).Schema) {
		t.Error("a schema is not JSON")
	}
}

func TestLongTextIsReadWholeAndOnce(t *testing.T) {
	var source, seen strings.Builder
	for i := range 300 {
		fmt.Fprintf(&source, "Shard %d uses Qt. ", i)
	}
	chat := chatFunc(func(text string) (string, error) {
		if len(text) > 2000 {
			return "", ErrTooLong
		}
		seen.WriteString(text + " ")
		return `{"facts":[]}`, nil
	})
	if _, err := propose(t.Context(), chat, extract.Input{Episode: graph.Episode{Text: source.String()}}); err != nil {
		t.Fatal(err)
	}
	if got := strings.ReplaceAll(seen.String(), "\n", " "); got != source.String() {
		t.Errorf("the model read %q", got)
	}
}

func TestAnEntryThatFitsIsReadInOneRequest(t *testing.T) {
	calls, entry := 0, strings.Repeat("The till was slow.\n\n", 150)
	chat := chatFunc(func(string) (string, error) { calls++; return `{"facts":[]}`, nil })
	if _, err := propose(t.Context(), chat, extract.Input{Episode: graph.Episode{Text: entry}}); err != nil || calls != 1 {
		t.Errorf("made %d requests, and got %v", calls, err)
	}
}

func TestARefusalIsAnEmptyReading(t *testing.T) {
	chat := chatFunc(func(string) (string, error) { return "", ErrRefused })
	if p, err := propose(t.Context(), chat, extract.Input{Episode: graph.Episode{Text: "Hm."}}); err != nil || p.Claims != nil {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestOpinionsNameClaimsByTheirNumberInOrderOfTime(t *testing.T) {
	cases := []graph.Case{{
		Exhibit: graph.Exhibit{Claim: graph.Claim{Object: "GTK"}, Said: 2},
		Near:    []graph.Exhibit{{Claim: graph.Claim{Object: "Qt"}, Said: 1}},
	}}
	compare := func(reply string) []extract.Opinion {
		opinions, err := NewExtractor(chatFunc(func(string) (string, error) { return reply, nil })).Compare(t.Context(), cases)
		if err != nil {
			t.Fatal(err)
		}
		return opinions
	}
	got := compare(`{"verdicts":[{"finding":"replaces","later":2,"earlier":"1"},{"later":3,"earlier":0}]}`)
	if len(got) != 2 || got[0].Later.Object != "GTK" || got[0].Earlier.Object != "Qt" || got[1].Later != nil {
		t.Errorf("got %+v", got)
	}
	if compare(`{"verdicts":[]}`) == nil || compare(`{"facts":[]}`) != nil {
		t.Error("finding nothing is not told from giving no answer")
	}
}

func TestRetriesAreBounded(t *testing.T) {
	for failure, want := range map[error]int{
		errors.New("crashed"): maxAttempts, ErrTooLong: maxAttempts,
		extract.ErrUnavailable: 1, context.DeadlineExceeded: 1,
	} {
		calls := 0
		chat := chatFunc(func(string) (string, error) { calls++; return "", failure })
		_, err := propose(t.Context(), chat, extract.Input{Episode: graph.Episode{Text: "Kiosk uses Qt."}})
		if !errors.Is(err, failure) || calls != want {
			t.Errorf("%v: got %v after %d calls, want %d", failure, err, calls, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("```json\n" + readExampleReply)
	f.Add("<think>[</think>[" + fact + "]")
	f.Fuzz(func(t *testing.T, reply string) {
		if claims, err := parse(reply); err != nil && claims != nil {
			t.Fatalf("both claims and an error: %v", err)
		}
	})
}
