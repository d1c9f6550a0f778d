package redact

import (
	"fmt"
	"strings"
)

// A Reason says why something was redacted.
type Reason int

// The reasons.
const (
	Password Reason = iota
	Key
	PrivateKey
	PrivateSpan
	UnclosedSpan
	Personal
	reasons
)

var reasonNames = [reasons][2]string{
	Password:     {"password", "passwords"},
	Key:          {"key or token", "keys or tokens"},
	PrivateKey:   {"private key", "private keys"},
	PrivateSpan:  {"span marked <private>", "spans marked <private>"},
	UnclosedSpan: {"unclosed <private> tag and all after it", "unclosed <private> tags and all after them"},
	Personal:     {"email address or number", "email addresses or numbers"},
}

// A Tally counts what was redacted, by reason.
type Tally [reasons]int

// Add adds the counts of other to t.
func (t *Tally) Add(other Tally) {
	for why, n := range other {
		t[why] += n
	}
}

// Total returns the sum of the counts.
func (t Tally) Total() (sum int) {
	for _, n := range t {
		sum += n
	}
	return sum
}

// String lists the counts, as in "2 passwords, 1 private key". It is empty if there are none.
func (t Tally) String() string {
	var parts []string
	for why, n := range t {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", reasonNames[why][min(n-1, 1)]))
		}
	}
	return strings.Join(parts, ", ")
}

// Notice tells the user what was dropped and why. It is empty if nothing was.
func (t Tally) Notice() string {
	switch {
	case t == Tally{}:
		return ""
	case t[UnclosedSpan] > 0:
		return fmt.Sprintf("Not stored: %s. To keep what follows such a tag, end it with </private>, "+
			"or put the tag in backquotes.", t)
	}
	return fmt.Sprintf("Not stored: %s. %s stands in the place of each.", t, Mark)
}
