package text

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSnippetKeepsTheMatch(t *testing.T) {
	for _, filler := range []string{"Nothing here. ", "unbroken words ", "字", "- item\n"} {
		around := strings.Repeat(filler, 900/utf8.RuneCountInString(filler))
		got := KeywordsOf("which kilns?").Snippet(around + " kiln " + around)
		if !strings.Contains(got, "kiln") || utf8.RuneCountInString(got) > snippetChars+4 {
			t.Errorf("among %q the snippet is %q", filler, got)
		}
	}
}
