package note

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

var saved = time.Date(2025, 12, 1, 0, 0, 0, 0, time.UTC)

func parseFile(name, content string) []Part {
	return Parse(File{ID: name, Name: name, Modified: saved, Zone: time.UTC}, content)
}

// Each entry's last word says where it belongs in time.
func TestDates(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          []string // each part's date and last word
	}{
		{"TOML", "+++\ntitle = \"T\"\ndate = 2025-03-04\n+++\na", []string{"2025-03-04 a"}},
		{"TOML with a zone", "+++\ndate = 2025-03-04T09:00:00+02:00\n+++\na", []string{"2025-03-04 07:00:00 a"}},
		{"created_at", "---\ncreated_at: 2025-03-04\n---\na", []string{"2025-03-04 a"}},
		{"linked", "---\ncreated: \"[[2025-03-04]]\"\n---\na", []string{"2025-03-04 a"}},
		{"linked without quotes", "---\ndate: [[2025-03-04]]\n---\na", []string{"2025-03-04 a"}},
		{"as Obsidian's linter writes it", "---\ndate created: Tuesday, March 4th 2025, 9:05:00 am\n---\na",
			[]string{"2025-03-04 09:05:00 a"}},
		{"placeholder", "---\ndate: {{date}}\n---\na", []string{"0001-01-01 a"}},
		{"under the title", "# Plan\n\nStatus: done\n**Date:** 4 March 2025\n\na", []string{"2025-03-04 a"}},
		{"German", "## 4. März 2025\na\n## 5. März 2025\nb", []string{"2025-03-04 a", "2025-03-05 b"}},
		{"Japanese", "## 2025年3月4日\na\n## 3月5日\nb", []string{"2025-03-04 a", "2025-03-05 b"}},
		{"linked heading", "## [[2025-03-04]]\na\n## [[2025-03-05]]\nb", []string{"2025-03-04 a", "2025-03-05 b"}},
		{"year above", "# 2023\n## March 4\na\n## March 5\nb", []string{"2023-03-04 a", "2023-03-05 b"}},
		{"year of another", "## Dec 30, 2023\na\n## Jan 2\nb", []string{"2023-12-30 a", "2024-01-02 b"}},
		{"year of the file", "## Jan 2\nb\n## Dec 30\na", []string{"2024-12-30 a", "2025-01-02 b"}},
		{"day first", "## 04/03/2025\na\n## 25/03/2025\nb", []string{"2025-03-04 a", "2025-03-25 b"}},
		{"month first", "## 03/04/2025\na\n## 03/25/2025\nb", []string{"2025-03-04 a", "2025-03-25 b"}},
		{"no date", "## May 4 people join?\na", []string{"0001-01-01 a"}},
		{"one day", "## 2025-03-04 x\na\n## 2025-03-04 y\nb", []string{"2025-03-04 a", "2025-03-04 00:00:01 b"}},
		{"newest first", "## 2025-03-05\nc\n## 2025-03-04 y\nb\n## 2025-03-04 x\na",
			[]string{"2025-03-04 a", "2025-03-04 00:00:01 b", "2025-03-05 c"}},
		{"numbered", "## Session 10: 2025-03-04\nb\n## Session 9: 2025-03-04\na",
			[]string{"2025-03-04 a", "2025-03-04 00:00:01 b"}},
		{"timed", "## 2025-03-04 17:00 UTC\nb\n## 2025-03-04 9:30 UTC\na",
			[]string{"2025-03-04 09:30:00 a", "2025-03-04 17:00:00 b"}},
		{"2025-03-04", "## 1557 — y\nb\n## 02:54 x\na", []string{"2025-03-04 02:54:00 a", "2025-03-04 15:57:00 b"}},
		{"WORKLOG", "**2025-03-05 — y**\n- b\n\n**Session 1 (2025-03-04):** a", []string{"2025-03-04 a", "2025-03-05 b"}},
		{"progress", "- 2025-03-04: x\n- 2025-03-04: a\n- **2025-03-05** b", []string{"2025-03-04 a", "2025-03-05 b"}},
		{"a section", "# Plan\n## Session log\n**2025-03-04** x\n### Next\na\n## Risks\n- 2025-03-09: b",
			[]string{"2025-03-04 a", "2025-03-04 00:00:01 b"}},
		{"work log", "2025-03-04: a\n\n2025-03-05 tiles:\n- b", []string{"2025-03-04 a", "2025-03-05 b"}},
		{"server log", "2025-03-04 10:00:01 up: x\n\n2025-03-05 10:00:02 down: a", []string{"2025-03-04 a"}},
		{"Marit", "- 2019-03-04: joined\n- 2021-03-04: a", []string{"0001-01-01 a"}},
		{"devlog", "## 2025-03-04\n**2025-03-01:** a\n## 2025-03-05\nb", []string{"2025-03-04 a", "2025-03-05 b"}},
		{"undated among dated", "## 2025-03-04\na\n## Ideas\nb\n## 2025-03-09\nc",
			[]string{"2025-03-04 a", "2025-03-04 00:00:01 b", "2025-03-09 c"}},
	} {
		var got []string
		for _, p := range parseFile(c.name+".md", c.content) {
			if p.Err != nil {
				t.Errorf("%s: %v", c.name, p.Err)
			}
			got = append(got, strings.TrimSuffix(p.At.UTC().Format(time.DateTime), " 00:00:00")+" "+p.Text[len(p.Text)-1:])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestADayIsItsAuthors(t *testing.T) {
	tokyo := time.FixedZone("", 9*60*60)
	for content, want := range map[string]string{
		"x":                                    "2025-03-04T00:00:00+09:00",
		"## 07:30\nx":                          "2025-03-04T07:30:00+09:00",
		"## 07:30 UTC\nx":                      "2025-03-04T07:30:00Z",
		"---\ndate: 2025-03-04T01:00Z\n---\nx": "2025-03-04T01:00:00Z",
	} {
		if got := Parse(File{Name: "2025-03-04.md", Zone: tokyo}, content)[0].At.Format(time.RFC3339); got != want {
			t.Errorf("%q is dated %s, want %s", content, got, want)
		}
	}
}

func TestAnEntryKeepsItsIDAsAJournalGrowsAtTheTop(t *testing.T) {
	const older = "## 2025-03-05 x\nb\n## 2025-03-04\na"
	before, after := parseFile("j.md", older), parseFile("j.md", "## 2025-03-05 y\nc\n"+older)
	for i, p := range before {
		if p.ID != after[i].ID || p.Text != after[i].Text || !p.At.Equal(after[i].At) {
			t.Errorf("%v became %v", p, after[i])
		}
	}
}

func TestOnlyAnEntryUnderAHeadingTakesTheIDOfItsNote(t *testing.T) {
	for content, want := range map[string]string{
		"## 2025-03-05\nb\n## 2025-03-04\na": "log.md",
		"- 2025-03-05: b\n- 2025-03-04: a":   "log.md#2025-03-04",
	} {
		if got := parseFile("log.md", content)[0].ID; got != want {
			t.Errorf("the oldest entry of %q is %q, want %q", content, got, want)
		}
	}
}

func TestTitles(t *testing.T) {
	for _, c := range [][3]string{
		{"Marit Oksa.md", "Allergic to walnuts.", "Marit Oksa"},
		{"boiler-shutdown.md", "# Checklist\nx", "Checklist (boiler-shutdown)"},
		{"boiler.md", "The boiler\n===\nx", "The boiler"},
		{"2025-03-04.md", "# 2025-03-04\n## 09:00 Release\nx", "09:00 Release"},
	} {
		if got := parseFile(c[0], c[1])[0].Title; got != c[2] {
			t.Errorf("%s is titled %q, want %q", c[0], got, c[2])
		}
	}
}

func TestMarkup(t *testing.T) {
	for typed, want := range map[string]string{
		"[[People/Ada Vik|Ada]] joined [[Tarn#History]].": "Ada Vik joined Tarn.",
		"Ask [[Ada Vik|the boss]].":                       "Ask Ada Vik (the boss).",
		"| [[Ada Vik\\|Ada]] |":                           "| Ada Vik |",
		"![[plan.png|300]] in [[#Costs]]":                 "plan.png in Costs",
		"We use ~~MySQL~~ Postgres.":                      "We use Postgres.",
		"- a\n- [x] ~~We use MySQL~~\n- b":                "- a\n- b",
		"We use <del>MySQL</del> Postgres.":               "We use Postgres.",
		"a %%hidden\nlines%% b":                           "a  b",
		"It is ==due== today ^a1b2c3":                     "It is due today",
		"> [!warning]- Careful\n> The stall uses Redis.":  "warning: Careful\nThe stall uses Redis.",
		"> [!quote] Bo\n> I use Vim.":                     "",
		"`[[a]] ~~b~~`\n```\n[[c]] %%d%%\n```":            "",
		"if [[ -f x ]] and a == b == c, ~5 to ~6":         "",
	} {
		if want == "" {
			want = typed
		}
		if got := plain(typed); got != want {
			t.Errorf("%q reads %q, want %q", typed, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"---\ncreated: [[2025-03-04]]\n---\n# a\n~~b~~ [[c|d]]", "+++\n[a]\nb = [1]\n+++\nx",
		"## March 4\na\n## Ideas\nb\n## 04/03/2025 9:30 pm\nc", "> [!note] a\n> `b`\n\nTitle\n---\nDate: 2025年3月4日",
	} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, content string, daily bool) {
		if !utf8.ValidString(content) {
			t.Skip("refused before it is parsed")
		}
		name := "a.md"
		if daily {
			name = "2025-03-04.md"
		}
		ids := map[string]bool{}
		for _, p := range parseFile(name, content) {
			if p.Err == nil && (ids[p.ID] || p.Text == "" || !utf8.ValidString(p.Text+p.Title)) {
				t.Errorf("a part that is empty, not UTF-8 or named like another: %+v", p)
			}
			ids[p.ID] = true
		}
	})
}
