package derive

import "testing"

// Stores have seals that were made with these parameters.
func TestASealNeverChanges(t *testing.T) {
	if got := (Trace{Mark: 1}).Sealed("salt"); got != 0x6d94538e480f9c2a {
		t.Errorf("got %#x", uint64(got))
	}
}

func BenchmarkSeal(b *testing.B) {
	for b.Loop() {
		Trace{Mark: 1}.Sealed("salt")
	}
}
