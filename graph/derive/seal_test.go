package derive

import "testing"

// Stores have seals that were made with these parameters.
func TestASealNeverChanges(t *testing.T) {
	if got := (Seal{"salt", 256}).Of(Trace{Mark: 1}); got != 0x6d94538e480f9c2a {
		t.Errorf("got %#x", uint64(got))
	}
}

func BenchmarkSeal(b *testing.B) {
	for b.Loop() {
		NewSeal(1).Of(Trace{Mark: 1})
	}
}
