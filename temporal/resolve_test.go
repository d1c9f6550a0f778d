package temporal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// says returns a claim of thing that starts when it is said, in an episode of its own.
func says(thing rune, at Instant, traits ...func(*Claim)) Claim {
	c := Claim{Thing: Key(thing), Episode: Key(at)*1000 + Key(thing), Said: at, Start: at, Until: Forever}
	for _, trait := range traits {
		trait(&c)
	}
	return c
}

func TestRules(t *testing.T) {
	var (
		exclusive = func(c *Claim) { c.Exclusive = true }
		ended     = func(c *Claim) { c.Ended = true }
		weak      = func(c *Claim) { c.Weak = true }
		doubtful  = func(c *Claim) { c.Doubtful = true }
		passing   = func(c *Claim) { c.Passing = true }
		version   = func(c *Claim) { c.Family = 1 }
		role      = func(c *Claim) { c.Role = 1 }
		otherSlot = func(c *Claim) { c.Slot = 1 }
		from      = func(i Instant) func(*Claim) { return func(c *Claim) { c.Start = i } }
		since     = func(i Instant) func(*Claim) { return func(c *Claim) { c.Start, c.Since = i, true } }
		until     = func(i Instant) func(*Claim) { return func(c *Claim) { c.Until = i } }
		place     = func(n int) func(*Claim) { return func(c *Claim) { c.Episode, c.Position = 1, n } }
	)
	for _, test := range []struct {
		name, want string
		claims     []Claim
	}{
		{"many values", "a 1-; b 2-", []Claim{says('a', 1), says('b', 2)}},
		{"exclusive", "a 1-2 exclusive; b 2-", []Claim{says('a', 1), says('b', 2, exclusive)}},
		{"exclusive spares later values", "a 1-; b 2-", []Claim{says('a', 1, exclusive), says('b', 2)}},
		{"exclusive spares other slots", "a 1-; b 2-", []Claim{says('a', 1, otherSlot), says('b', 2, exclusive)}},
		{"versions", "a 1-3 version; b 2-; c 3-",
			[]Claim{says('a', 1, version), says('b', 2), says('c', 3, version, otherSlot)}},
		{"versions named together", "a 1-; b 1-",
			[]Claim{says('a', 1, version, place(0)), says('b', 1, version, place(1))}},
		{"roles", "a 1-3 role; b 2-; c 3-", []Claim{says('a', 1, role), says('b', 2), says('c', 3, role)}},
		{"tie by date", "a 1-1 tie; b 1-", []Claim{says('a', 1, exclusive), says('b', 2, from(1), exclusive)}},
		{"tie by position", "a 1-1 tie; b 1-",
			[]Claim{says('a', 1, exclusive, place(0)), says('b', 1, exclusive, place(1))}},
		{"dispute", "a 1- disputed; b 1- disputed", []Claim{says('a', 1, exclusive), says('b', 1, exclusive)}},
		{"until", "a 1-5 until", []Claim{says('a', 1, until(5))}},
		{"until ends its own claim only", "a 1-", []Claim{says('a', 1), says('a', 2, until(5))}},
		{"expiry", "a 1-5 expiry", []Claim{says('a', 1, until(5), passing)}},
		{"ended", "a 1-3 ended", []Claim{says('a', 1, otherSlot), says('a', 3, ended)}},
		{"ended spares later claims", "a 3-", []Claim{says('a', 1, ended), says('a', 3)}},
		{"no revival", "a 1-2 exclusive; b 2-3 until", []Claim{says('a', 1), says('b', 2, exclusive, until(3))}},
		{"claimed again", "a 1-2 exclusive; b 2-; a 3-", []Claim{says('a', 1), says('b', 2, exclusive), says('a', 3)}},
		{"since corrects", "b 1-; a 2-2 since", []Claim{says('a', 2, exclusive), says('b', 3, since(1), exclusive)}},
		{"from gives way", "b 1-2 exclusive; a 2-", []Claim{says('a', 2, exclusive), says('b', 3, from(1), exclusive)}},
		{"the last since wins", "a 1-2 exclusive; b 2-2 since; c 2-", []Claim{
			says('a', 1), says('b', 3, since(2), exclusive), says('c', 4, since(2), exclusive)}},
		{"restating joins what touches", "a 1-", []Claim{says('a', 1, until(3)), says('a', 3)}},
		{"a gap parts facts", "a 1-2 until; a 3-", []Claim{says('a', 1, until(2)), says('a', 3)}},
		{"weak displaces nothing", "a 1-; b 2-2 authority", []Claim{says('a', 1), says('b', 2, exclusive, weak)}},
		{"weak revives nothing", "a 1-2 ended; a 3-3 authority",
			[]Claim{says('a', 1), says('a', 2, ended), says('a', 3, weak)}},
		{"weak prolongs nothing", "a 1-5 until", []Claim{says('a', 1, until(5)), says('a', 2, weak)}},
		{"weak ends nothing", "a 1-", []Claim{says('a', 1), says('a', 2, ended, weak)}},
		{"weak against weak", "a 1-2 exclusive; b 2-", []Claim{says('a', 1, weak), says('b', 2, exclusive, weak)}},
		{"weak dispute", "a 1- disputed; b 1-2 exclusive disputed",
			[]Claim{says('a', 1, exclusive, weak), says('b', 1, exclusive, weak), says('a', 2, exclusive)}},
		{"doubt", "a 1-; b 2-2 doubt", []Claim{says('a', 1), says('b', 2, exclusive, doubtful)}},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := timelineOf(test.claims); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

// timelineOf spells each fact as its thing, its interval and the rule that ends it.
func timelineOf(claims []Claim) string {
	slices.SortFunc(claims, compare)
	spans := Resolve(claims)
	var lines []string
	for _, f := range Join(claims, spans) {
		line := fmt.Sprintf("%c %d-", rune(claims[f.Last].Thing), f.From)
		if !f.Open() {
			line += fmt.Sprintf("%d %v", f.Until, spans[f.Last].Rule)
		}
		if len(f.Disputed) > 0 {
			line += " disputed"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

// compare gives the order that Resolve needs.
func compare(a, b Claim) int {
	return cmp.Or(
		cmp.Compare(a.Start, b.Start),
		cmp.Compare(a.Said, b.Said),
		cmp.Compare(a.Episode, b.Episode),
		cmp.Compare(a.Position, b.Position),
	)
}
