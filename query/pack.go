package query

import "unicode/utf8"

const (
	charsPerToken = 4
	shortResult   = 8 // tokens
)

// limitFor returns how many results are enough to fill a budget.
func limitFor(budget int) int { return min(max(budget/shortResult, DefaultLimit), MaxLimit) }

// pack keeps the results that fit a budget of tokens, best first. The best is cut short rather than left out.
func pack(results []Result, budget int) []Result {
	if budget == 0 {
		return results
	}
	packed, room := results[:0], min(budget, 1<<28)*charsPerToken
	for i, r := range results {
		chars := utf8.RuneCountInString(r.Text)
		if i == 0 && chars > room {
			r.Text, chars = string([]rune(r.Text)[:room-1])+"…", room
		}
		if chars <= room {
			packed, room = append(packed, r), room-chars
		}
	}
	return packed
}
