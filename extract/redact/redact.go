// Package redact removes from text what must never be remembered: secrets, <private> spans, the memory that yore itself
// injected and, on request, personal data.
//
// Most rules hang on an anchor, such as "ghp_" or "password". One pass finds the anchors with a table look-up per byte,
// and a rule runs only where its anchor stands. A second pass looks around each word that seems drawn at random. So
// clean prose costs little, and is returned without a copy.
package redact

import (
	"slices"
	"strings"

	"github.com/yore/yore/internal/lazy"
)

// Mark takes the place of each thing that was redacted.
const Mark = "[redacted]"

// A Policy says what is redacted. The zero value redacts secrets.
type Policy struct {
	Personal bool // also email addresses, phone numbers and card numbers
}

// Text returns s without what the policy forbids, yore's frames and colour codes. A second call changes nothing.
func (p Policy) Text(s string) string { return p.Counting(s, new(Tally)) }

// Counting is [Policy.Text] that adds to tally what it removes.
func (p Policy) Counting(s string, tally *Tally) string {
	for {
		clean := stripFrames(stripColours(s))
		clean = blank(clean, privateSpans(clean), tally)
		clean = blank(clean, secretSpans(clean), tally)
		if p.Personal {
			marks := strings.Count(clean, Mark)
			clean = replacePersonal(clean)
			tally[Personal] += strings.Count(clean, Mark) - marks
		}
		if clean == s {
			return s
		}
		s = clean // a removal may have brought a name and a value together
	}
}

func secretSpans(s string) []span {
	return slices.Concat(secrets().find(s), findStrays(s), findColumns(s))
}

// Error returns err with no secret in its message. It wraps what err wraps.
func Error(err error) error {
	if err == nil {
		return nil
	}
	message := quotedFact().ReplaceAllStringFunc(err.Error(), func(fact string) string {
		m := quotedFact().FindStringSubmatch(fact)
		return `"` + m[1] + `" "` + m[2] + `" "` + Policy{}.Object(m[1], m[2], m[3]) + `"`
	})
	if message = blank(message, secretSpans(message), new(Tally)); message != err.Error() {
		return &redactedError{message, err}
	}
	return err
}

// quotedFact matches a fact as messages show it.
var quotedFact = lazy.Regexp(`"((?:[^"\\]|\\.)*)" "((?:[^"\\]|\\.)*)" "((?:[^"\\]|\\.)*)"`)

type redactedError struct {
	message string
	cause   error
}

func (e *redactedError) Error() string { return e.message }
func (e *redactedError) Unwrap() error { return e.cause }

var colourCode = lazy.Regexp(`\x1b\[[0-9;:]*[mK]`)

// stripColours drops a terminal's codes, which may stand in the middle of a secret.
func stripColours(s string) string {
	if !strings.Contains(s, "\x1b[") {
		return s
	}
	return colourCode().ReplaceAllLiteralString(s, "")
}
