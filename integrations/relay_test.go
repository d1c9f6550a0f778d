package integrations_test

import (
	"strings"
	"testing"
)

// notes has something made up to tell each host, and a question that only that note answers.
var notes = map[string]struct{ text, question, answer string }{
	"claude-code": {
		"The receipt printer jams unless its tray holds vermilion paper.",
		"Why does the receipt printer jam?", "vermilion",
	},
	"codex": {
		"The nightly backup lands in the bucket named quokka.",
		"Which bucket does the nightly backup land in?", "quokka",
	},
	"gemini": {
		"The cash drawer solenoid is driven by the relay board called juniper.",
		"Which relay board drives the cash drawer solenoid?", "juniper",
	},
	"copilot": {
		"The loyalty card reader needs the driver package named persimmon.",
		"Which driver package does the loyalty card reader need?", "persimmon",
	},
	"opencode": {
		"The barcode scanner firmware comes from the tamarind branch.",
		"Where does the barcode scanner firmware come from?", "tamarind",
	},
	"openclaw": {
		"The touch screen calibration profile is called marzipan.",
		"What is the touch screen calibration profile called?", "marzipan",
	},
}

// relay tells one host its note, then checks that the other gives the note to its model when asked about it.
func (m *machine) relay(t *testing.T, from, to host) {
	t.Helper()
	note := notes[from.name]
	for attempt := range 3 { // on a busy machine a hook gives up rather than hold the turn
		m.turn(t, from, note.text)
		saved := m.await(t, note.answer, "yore", "recall", note.question)
		if saved && strings.Contains(m.turn(t, to, note.question), note.answer) {
			return
		}
		t.Logf("attempt %d failed; the note was saved: %t", attempt+1, saved)
	}
	t.Errorf("%s did not give its model what %s was told: %q", to.name, from.name, note.text)
}
