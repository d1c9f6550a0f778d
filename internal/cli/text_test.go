package cli

import (
	"testing"

	"github.com/yore/yore/internal/text"
)

func TestHighlight(t *testing.T) {
	got := highlighter(text.KeywordsOf("where is the kiln?"))("the (Kilns), too")
	if want := "the (\x1b[1;33mKilns\x1b[0m), too"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
