package graph

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// The limits of an episode.
const (
	MaxEpisodeBytes = 4 << 20 // its text, turns and facts together
	MaxNameBytes    = 4 << 10 // a subject, an object or a title
	MaxIDBytes      = 1 << 10 // the id of an episode or a turn, a speaker, a predicate, a role or a context
)

// Validate reports what makes e impossible to store.
func (e *Episode) Validate() error {
	if !e.hasText() && len(e.Facts) == 0 {
		return invalidf(`the episode is empty: give it "text", "turns" or "facts"`)
	}
	if size := e.size(); size > MaxEpisodeBytes {
		return invalidf("the episode has %d bytes, and the limit is %d: split it", size, MaxEpisodeBytes)
	}
	if e.Scope != "" {
		if _, err := ParseScope(string(e.Scope)); err != nil {
			return err
		}
	}
	if year := e.At.Year(); year < 0 || year > 9999 {
		return invalidf("the episode is dated in the year %d: use one from 0 to 9999", year)
	}
	if strings.ContainsFunc(e.ID, unicode.IsControl) {
		return invalidf("the id %.80q has a control character: remove it", e.ID)
	}
	if err := cmp.Or(within("id", e.ID, MaxIDBytes), within("title", e.Title, MaxNameBytes)); err != nil {
		return err
	}
	for _, turn := range e.Turns {
		if err := cmp.Or(within("turn id", turn.ID, MaxIDBytes), within("speaker", turn.Speaker, MaxIDBytes)); err != nil {
			return err
		}
	}
	return e.validateFacts()
}

func (e *Episode) validateFacts() error {
	for i := range e.Facts {
		c := &e.Facts[i]
		err := c.Validate()
		if blank(c.Subject) && !c.Ended {
			err = invalidf("%s has no subject: give it one", c.quoted())
		}
		if err != nil && len(e.Facts) > 1 {
			return fmt.Errorf("fact %d: %w", i+1, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Validate reports what makes c impossible to store.
func (c *Claim) Validate() error {
	start := cmp.Or(c.Since, c.From)
	switch {
	case blank(c.Subject) && !c.Ended && blank(c.Replaces):
		return invalidf("%s has no subject: give it one", c.quoted())
	case !strings.ContainsFunc(c.Predicate, func(r rune) bool { return !unicode.IsSpace(r) && r != '_' }):
		return invalidf("%s has no predicate: give it one", c.quoted())
	case blank(c.Object):
		return invalidf("%s has no object: give it one", c.quoted())
	case !c.From.IsZero() && !c.Since.IsZero():
		return invalidf("%s starts both from %s and since %s: keep one", c.quoted(), c.From, c.Since)
	case !start.IsZero() && !c.Until.IsZero() && c.Until.End() <= start.Start():
		return invalidf("%s ends (%s) before it starts (%s): correct one of the dates", c.quoted(), c.Until, start)
	}
	return cmp.Or(
		within("subject", c.Subject, MaxNameBytes), within("object", c.Object, MaxNameBytes),
		within("predicate", c.Predicate, MaxIDBytes), within("role", c.Role, MaxIDBytes),
		within("context", c.Context, MaxIDBytes),
		fraction("confidence", c.Confidence), fraction("importance", c.Importance),
	)
}

func (c *Claim) quoted() string {
	return fmt.Sprintf("%.60q %.60q %.60q", c.Subject, c.Predicate, c.Object)
}

func (e *Episode) hasText() bool {
	for _, turn := range e.Turns {
		if !blank(turn.Text) {
			return true
		}
	}
	return !blank(e.Text)
}

func (e *Episode) size() int {
	size := len(e.Text)
	for _, turn := range e.Turns {
		size += len(turn.Text) + len(turn.ID) + len(turn.Speaker)
	}
	for i := range e.Facts {
		c := &e.Facts[i]
		size += len(c.Subject) + len(c.Predicate) + len(c.Object) + len(c.Quote)
	}
	return size
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

func within(what, value string, limit int) error {
	if len(value) > limit {
		return invalidf("the %s %.40q… has %d bytes, and the limit is %d: shorten it", what, value, len(value), limit)
	}
	return nil
}

func fraction(what string, value *float64) error {
	if value == nil || *value >= 0 && *value <= 1 {
		return nil
	}
	return invalidf("the %s is %v: use a number from 0 to 1", what, *value)
}
