package derive

import (
	"math"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
)

// Stores have seals that were made with these parameters.
func TestASealNeverChanges(t *testing.T) {
	if got := (Seal{"salt", 256}).Of(Trace{Mark: 1}); got != 0x6d94538e480f9c2a {
		t.Errorf("got %#x", uint64(got))
	}
}

func TestASealFromElsewhereCostsNoMoreThanOurOwn(t *testing.T) {
	salt, trace := strings.Repeat("s", mostSalt), Trace{Mark: 1}
	if (Seal{salt + "and more", math.MaxInt}).Of(trace) != (Seal{salt, mostKiB}).Of(trace) {
		t.Error("it was worked out as it asked")
	}
}

func TestOtherTextOfTheSameLengthNeedsNoSeal(t *testing.T) {
	traces := func(text string) []Trace {
		e := &graph.Episode{ID: "note", Text: text}
		return append(WordTraces(e), contentTrace(e))
	}
	purged, other := traces("Odile keeps the spare key."), traces("The build runs on Fridays.")
	for i := range purged {
		if purged[i].Gate == other[i].Gate {
			t.Errorf("trace %d passes the gate", i)
		}
	}
}

func BenchmarkSeal(b *testing.B) {
	for b.Loop() {
		NewSeal(1).Of(Trace{Mark: 1})
	}
}
