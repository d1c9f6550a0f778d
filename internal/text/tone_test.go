package text

import "testing"

func TestToneOf(t *testing.T) {
	for s, want := range map[string]Tone{
		"":                                  Plain,
		"The mustard is in the fridge.":     Plain,
		"No tests ran, and I told him.":     Plain,
		"It was you. Keep the receipt.":     Plain,
		"NEVER push to main":                Emphatic,
		"Remember: tabs.":                   Emphatic,
		"From now on we use pnpm.":          Emphatic,
		"No, the other port.":               Corrective,
		"That’s wrong":                      Corrective,
		"I always say it, and I  told you!": Corrective,
		"Ugh. Café again":                   Corrective,
	} {
		if got := ToneOf(s); got != want {
			t.Errorf("%q has tone %d, want %d", s, got, want)
		}
	}
}
