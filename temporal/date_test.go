package temporal

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestParseDate(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2025":       {"2025", " 2025 "},
		"0476":       {"476", "0476"},
		"0800-12-25": {"800-12-25", "25 December 800"},
		"2025-Q1":    {"Q1 2025", "2025-q1"},
		"2020-W53":   {"2020-W53"},
		"2025-03":    {"2025-03", "2025/3", "Mar 2025", "March, 2025", "03/2025"},
		"2024-12-25": {"25/12/2024", "12/25/2024", "25.12.2024", "25-Dec-2024"},
		"2025-03-01": {
			"2025-03-01", "2025/03/01", "2025-3-1", "20250301", "1 March 2025", "March 1, 2025", "2025 Mar 1",
			"Saturday, the 1st of March 2025", "2025-03-01Z",
		},
		"2025-03-01-08:00": {"2025-03-01-08:00"},
		"2025-03-01T14:30:00Z": {
			"2025-03-01T14:30:00Z", "2025-03-01T14:30", "2025-03-01 14:30:00", "2025-03-01t14:30z", "20250301T143000Z",
			"Sat, 01 Mar 2025 14:30:00 GMT", "March 1, 2025 at 2:30 PM", "Sat Mar  1 14:30:00 UTC 2025",
			"2025-03-01 14:30:00 +0000 UTC", "2:30 pm on 1 March, 2025", "2025/03/01 (Sat) 14:30",
		},
		"2025-03-01T00:00:00Z": {"1 Mar 2025 12am", "2025-03-01T00"},
		"2025-03-01T14:30:00+05:30": {
			"2025-03-01T14:30+05:30", "Sat, 01 Mar 2025 14:30:00 +0530", "Sat Mar 1 14:30:00 2025 +0530",
		},
		"2025-03-01T14:30:00-08:00":   {"2025-03-01 14:30:00-08", "1 Mar 2025 14:30 PST"},
		"2025-03-01T14:30:00.123456Z": {"2025-03-01T14:30:00.123456789Z", "2025-03-01 14:30:00,123456"},
		"0001-01-01T00:00:00Z":        {"0001-01-01T00:00:00Z"},
		"9999-12-31":                  {"9999-12-31"},
	} {
		for _, s := range spellings {
			if d, err := ParseDate(s); err != nil || d.String() != want {
				t.Errorf("ParseDate(%q) = %v, %v; want %s", s, d, err, want)
			}
		}
	}
}

func TestParseDateSaysWhatIsWrong(t *testing.T) {
	for hint, values := range map[string][]string{
		"2024-02-01 for 1 February, or 2024-01-02": {"01/02/2024"},
		"November 2024 has the days 1 to 30":       {"31 November 2024", "2024-11-31"},
		"February 2023 has the days 1 to 28":       {"2023-02-29T10:00:00Z"},
		"no month 13":                              {"2024-13", "2024-13-01"},
		"no week 53":                               {"2025-W53"},
		"0001 to 9999":                             {"0000", "0000-01-01"},
		"23:59:59":                                 {"2025-03-01T25:00"},
		"write an offset":                          {"2025-03-01 10:00 IST"},
		"-23:59 to +23:59":                         {"2025-03-01T10:00:00+24:00"},
		"write it as": {
			"", "soon", "25", "1/2/24", "March", "1 March", "-2025", "12025", "1700000000", "2025-03 10:00", "2025.1",
		},
	} {
		for _, s := range values {
			_, err := ParseDate(s)
			if err == nil || !strings.Contains(err.Error(), hint) || !strings.Contains(err.Error(), s) {
				t.Errorf("ParseDate(%q): %v; want the value and %q", s, err, hint)
			}
		}
	}
}

func TestDateCoversItsPeriod(t *testing.T) {
	for s, want := range map[string]string{
		"2019":              "2019-01-01T00:00:00Z 2019-12-31T23:59:59.999999Z 2020-01-01T00:00:00Z",
		"2024-02":           "2024-02-01T00:00:00Z 2024-02-29T23:59:59.999999Z 2024-03-01T00:00:00Z",
		"2024-Q4":           "2024-10-01T00:00:00Z 2024-12-31T23:59:59.999999Z 2025-01-01T00:00:00Z",
		"2025-W01":          "2024-12-30T00:00:00Z 2025-01-05T23:59:59.999999Z 2025-01-06T00:00:00Z",
		"2025-03-01+09:00":  "2025-02-28T15:00:00Z 2025-03-01T14:59:59.999999Z 2025-03-01T15:00:00Z",
		"2025-03-01T10:00Z": "2025-03-01T10:00:00Z 2025-03-01T10:00:00Z 2025-03-01T10:00:00Z",
	} {
		d, err := ParseDate(s)
		if got := d.Start().String() + " " + d.Last().String() + " " + d.End().String(); err != nil || got != want {
			t.Errorf("%s covers %s, %v; want %s", s, got, err, want)
		}
	}
}

func TestDateFromJSON(t *testing.T) {
	for data, want := range map[string]string{`2019`: "2019", `"2019-03"`: "2019-03", `null`: "", `""`: ""} {
		var d Date
		if err := json.Unmarshal([]byte(data), &d); err != nil || d.String() != want {
			t.Errorf("%s gives %q, %v; want %q", data, d, err, want)
		}
	}
	for _, data := range []string{`true`, `2019.5`, `{}`, `1700000000`} {
		if err := json.Unmarshal([]byte(data), new(Date)); err == nil {
			t.Errorf("%s gave no error", data)
		}
	}
}

func TestParseRelative(t *testing.T) {
	now := time.Date(2025, 3, 31, 1, 0, 0, 0, time.FixedZone("", 9*3600))
	for s, want := range map[string]string{
		"now": "2025-03-31T01:00:00+09:00", "Yesterday": "2025-03-30+09:00", "2 weeks ago": "2025-03-17+09:00",
		"a month ago": "2025-02-28+09:00", "36h ago": "2025-03-29T13:00:00+09:00", "last month": "2025-02",
		"friday": "2025-03-28+09:00", "2024": "2024", "in 2 days": "2025-04-02+09:00",
		"": "", "yesterday-ish": "", "today or so": "", "9999 years ago": "", "31 November": "", "01/02/2024": "",
	} {
		if d, err := ParseRelative(s, now); d.String() != want || (err != nil) != (want == "") {
			t.Errorf("ParseRelative(%q) = %v, %v; want %q", s, d, err, want)
		}
	}
}

func TestParseDuration(t *testing.T) {
	const h = time.Hour
	for s, want := range map[string]time.Duration{
		"0": 0, "90s": 90 * time.Second, "7d": 168 * h, "2w": 336 * h, "1d12h": 36 * h, "1.5 days": 36 * h,
	} {
		if got, err := ParseDuration(s); got != want || err != nil {
			t.Errorf("ParseDuration(%q) = %v, %v; want %v", s, got, err, want)
		}
	}
	for _, s := range []string{"", "7", "d", "-1h", "1mo", "1h!", "300y", "200y200y"} {
		if got, err := ParseDuration(s); err == nil {
			t.Errorf("ParseDuration(%q) = %v, want an error", s, got)
		}
	}
}

func checkDateSurvivesText(t *testing.T, d Date) {
	t.Helper()
	var back Date
	text, err := d.MarshalText()
	if err == nil {
		err = back.UnmarshalText(text)
	}
	if err != nil || back != d {
		t.Errorf("%#v, written %q, came back as %#v, %v", d, text, back, err)
	}
}

func FuzzParseDate(f *testing.F) {
	for _, s := range []string{
		"2025-03-01T14:30:00.5+02:00", "Sat, 01 Mar 2025 2:30 pm GMT", "0001-W01-05:00", "9999-W52", "Q1 2025", "1d2h",
	} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if d, err := ParseRelative(s, time.Unix(1e9, 0).UTC()); err == nil {
			checkDateSurvivesText(t, d)
		}
		if d, _ := ParseDuration(s); d < 0 {
			t.Errorf("ParseDuration(%q) = %v", s, d)
		}
	})
}
