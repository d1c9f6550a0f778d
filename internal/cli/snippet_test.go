package cli

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSnippetKeepsTheMatch(t *testing.T) {
	for _, filler := range []string{"Nothing here. ", "unbroken words ", "字", "- item\n"} {
		around := strings.Repeat(filler, 900/utf8.RuneCountInString(filler))
		got := termsOf("which kilns?").snippet(around + " kiln " + around)
		if !strings.Contains(got, "kiln") || utf8.RuneCountInString(got) > snippetChars+4 {
			t.Errorf("among %q the snippet is %q", filler, got)
		}
	}
}

func TestHighlight(t *testing.T) {
	got := termsOf("where is the kiln?").highlight("the (Kilns), too")
	if want := "the (\x1b[1;33mKilns\x1b[0m), too"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
