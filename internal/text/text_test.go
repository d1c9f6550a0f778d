package text

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTerms(t *testing.T) {
	for _, tt := range []struct{ in, want string }{
		{"", ""},
		{"The services are running.", "servic run"},
		{"Priya’s team didn't go; she went and bought it", "priya team go go buy"},
		{"Café Zürich Łódź ＡＰＩ", "cafe zurich lodz api"},
		{"parseHTTPHeader URLs", "parsehttphead pars http header url"},
		{"max_retry_count", "max_retry_count max retri count"},
		{"see cmd/api/main.go.", "see cmd/api/main.go cmd api main.go main go"},
		{"C, C++ and C#", "c c++ c#"},
		{"C++17 issue#4", "c++17 c++ 17 issu 4"},
		{"1.10", "1.10 1 10"},
		{"東京都 猫", "東 東京 京 京都 都 猫"},
		{"Go言語", "go 言 言語 語"},
		{"Привет, мир", "привет мир"},
		{strings.Repeat("я", 40), strings.Repeat("я", 32)},
	} {
		if got := strings.Join(Terms(tt.in), " "); got != tt.want {
			t.Errorf("Terms(%q) = %q, want %q", tt.in, got, tt.want)
		}
	}
}

func texts(s string, spans []Span) []string {
	var out []string
	for _, span := range spans {
		out = append(out, s[span.Start:span.End])
	}
	return out
}

func TestSentences(t *testing.T) {
	for _, want := range [][]string{
		{"We use Node 22.1 now. ", "billing is next! ", "Is it?"},
		{"Ms. Okafor measured 22 ms. ", "Nothing changed."},
		{"Dr. Okafor met J. Smith, e.g. on Jan. 5. ", "It is in C. ", "Fine."},
		{"# Notes\n", "A wrapped\nline.\n", "- one\n", "1. two\n\n", "three"},
		{"晴れです。", "雨です。"},
	} {
		in := strings.Join(want, "")
		for i := range want {
			want[i] = strings.TrimSpace(want[i])
		}
		if got := texts(in, Sentences(in)); !slices.Equal(got, want) {
			t.Errorf("Sentences(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestPassages(t *testing.T) {
	for _, tt := range []struct {
		in    string
		limit int
		want  []string
	}{
		{" \n", 10, nil},
		{"# A\n## B\none\n\n## C\ntwo\n", 99, []string{"# A\n## B\none", "## C\ntwo"}},
		{"run\n```\n# comment\n```", 99, []string{"run\n```\n# comment\n```"}},
		{"one two\n\nthree four", 12, []string{"one two", "three four"}},
		{"# Title\n\nOne here. Two here.", 20, []string{"# Title\n\nOne here.", "Two here."}},
		{"- a b c\n- d e f", 11, []string{"- a b c", "- d e f"}},
		{"ééééé", 2, []string{"éé", "éé", "é"}},
	} {
		if got := texts(tt.in, Passages(tt.in, tt.limit)); !slices.Equal(got, tt.want) {
			t.Errorf("Passages(%q, %d) = %q, want %q", tt.in, tt.limit, got, tt.want)
		}
	}
}

const sample = "## Notes\nYesterday we upgraded the billing service to Java 21, and Priya rewrote retryPolicy in " +
	"cmd/api/main.go. It didn't help much, so the team is thinking about moving the queue somewhere else.\n"

func FuzzTerms(f *testing.F) {
	f.Add(sample)
	f.Add("東京 é\xff C++/C#")
	f.Fuzz(func(t *testing.T, s string) {
		for _, term := range Terms(s) {
			if term == "" || len(term) > MaxTermBytes || !utf8.ValidString(term) || strings.ContainsAny(term, " \x00") {
				t.Fatalf("Terms(%q) holds %q", s, term)
			}
		}
	})
}

func FuzzSpansCoverTheText(f *testing.F) {
	f.Add(sample, uint8(30))
	f.Fuzz(func(t *testing.T, s string, limit uint8) {
		passages := Passages(s, int(limit))
		for _, passage := range texts(s, passages) {
			if utf8.RuneCountInString(passage) > max(int(limit), 1) {
				t.Fatalf("passage %q is longer than %d", passage, limit)
			}
		}
		for _, spans := range [][]Span{passages, Sentences(s)} {
			end := 0
			for _, span := range spans {
				piece := s[span.Start:span.End]
				if piece == "" || piece != strings.TrimSpace(piece) || strings.TrimSpace(s[end:span.Start]) != "" {
					t.Fatalf("bad span %v of %q", span, s)
				}
				end = span.End
			}
			if strings.TrimSpace(s[end:]) != "" {
				t.Fatalf("the end of %q is lost", s)
			}
		}
	})
}

func BenchmarkTerms(b *testing.B) {
	b.SetBytes(int64(len(sample)))
	b.ReportAllocs()
	for b.Loop() {
		Terms(sample)
	}
}

func TestUnits(t *testing.T) {
	const long = "This sentence is long enough to stand as a unit of its own, with room to spare."
	in := "## Shed\n" + long + " " + long + "\n\nTo do:\n- roof\n  - tiles\n- door\n\n| a | b |\n|-|-|\n| 1 | 2 |"
	var got []string
	units := Units(in)
	for _, u := range units {
		if got = append(got, in[u.Start:u.End]); u.Under >= 0 {
			got[len(got)-1] += " < " + in[units[u.Under].Start:units[u.Under].End]
		}
	}
	want := []string{
		"## Shed", long + " < ## Shed", long + " < ## Shed", "To do: < ## Shed", "- roof < To do:", "- tiles < - roof",
		"- door < To do:", "| a | b | < To do:", "| 1 | 2 | < | a | b |",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestEnglishIsNotTakenForAnotherLanguage(t *testing.T) {
	for _, s := range []string{sample, "- `a.py` — x, y for each at en route de facto and then some more of it"} {
		if got := LanguageOf(s); got != English {
			t.Errorf("%q is in language %d", s, got)
		}
	}
}

func FuzzUnitsKeepEveryWord(f *testing.F) {
	f.Add(sample + "| a |\n|-|\n```\n# x\n```\n- é\xff:\n")
	f.Fuzz(func(t *testing.T, s string) {
		end := 0
		for i, u := range Units(s) {
			if u.Start < end || u.End <= u.Start || u.Under >= i || strings.ContainsFunc(s[end:u.Start], isAlphanumeric) {
				t.Fatalf("bad unit %v of %q", u, s)
			}
			end = u.End
		}
		if passages := Passages(s, 20); strings.ContainsFunc(s[end:], isAlphanumeric) ||
			len(Headings(s, passages)) != len(passages) {
			t.Fatalf("the end of %q is lost", s)
		}
	})
}

func FuzzFinderAgreesWithTerms(f *testing.F) {
	f.Add(sample + " dying skies went Café")
	f.Fuzz(func(t *testing.T, s string) {
		terms := Terms(s)
		for _, term := range terms[:min(len(terms), 50)] {
			found := false
			if n := NewFinder(map[string]int{term: 0}).Find(s, func(int) { found = true }); !found || n != len(terms) {
				t.Fatalf("%q is not found among the %d terms of %q", term, n, s)
			}
		}
	})
}
