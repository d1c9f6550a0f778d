package text

import "testing"

func TestPicksFindAnExcerptAgain(t *testing.T) {
	const passage = "# Cache\n\nLunch was late. The cache filled up at noon. We doubled its size. Tea was cold."
	for excerpt, want := range map[string]string{
		"… The cache filled up at noon. We doubled its size. …": "The cache filled up at noon. We doubled its size.",
		"# Cache\n\nLunch was late.":                            "Lunch was late.",
		"A summary in other words.":                             "",
	} {
		if got := Pick(excerpt, len(excerpt)).From(passage); got != want {
			t.Errorf("%q: got %q, want %q", excerpt, got, want)
		}
	}
}
