package briefing

import (
	"strings"
	"testing"
)

func TestTopic(t *testing.T) {
	for prompt, want := range map[string]string{
		"":                                  "",
		"OK, thanks!":                       "",
		"run the tests again":               "",
		"why is this failing?":              "",
		"what does atlas run on?":           "what does atlas run on?",
		"Please fix the make_report build.": "the make_report build.",
	} {
		if got := topicOf(prompt); got != want {
			t.Errorf("topicOf(%q) = %q, want %q", prompt, got, want)
		}
	}
	if got := topicOf("first " + strings.Repeat("pasted ", 9999) + "last"); len(got) > 2001 ||
		!strings.HasPrefix(got, "first") || !strings.HasSuffix(got, "last") {
		t.Errorf("a long prompt gives %q", got)
	}
}

func TestFocus(t *testing.T) {
	const passage = "The morning went on other things. The quota is nine. That was all."
	for limit, want := range map[int]string{100: passage, 30: "…The quota is nine. That was all."} {
		if got := focus(passage, "quota", limit); got != want {
			t.Errorf("within %d bytes, got %q, want %q", limit, got, want)
		}
	}
}
