package graph

import "strings"

// A Stance is the answer that a decision or a standing order gives to some matter. Its terms are hashed, since a stem
// or a part of a word would pass for a name in a purge, and would not be known for a secret.
type Stance struct {
	Matter string `json:"matter,omitempty"` // empty if the words do not tell
	Detail string `json:"detail,omitempty"` // further terms, which another way of saying it may leave out
	Answer string `json:"answer,omitempty"` // what was chosen, as it was written, or for an order "+" or "-"
}

// Opposes reports whether s and t answer one matter differently. "Postgres" is no other answer than "PostgreSQL".
func (s Stance) Opposes(t Stance) bool {
	alike := strings.Contains(s.Detail, t.Detail) || strings.Contains(t.Detail, s.Detail)
	a, b := strings.ToLower(s.Answer), strings.ToLower(t.Answer)
	return s.Matter != "" && s.Matter == t.Matter && alike && !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a)
}
