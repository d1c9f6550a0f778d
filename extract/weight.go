package extract

import (
	"cmp"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
)

const (
	suggestionWords wordList = "|suggest|suggestion|recommend|recommendation|recommended|propose|advise|option|" +
		"options|alternatively|alternative|you could|you can|you might|you should|we could|we should|how about|" +
		"what about|why not|i would|good fit|good choice|"
	imperatives wordList = "|use|try|consider|switch|move|migrate|replace|install|add|upgrade|drop|go with|pick|"

	// Verbs of going from one tool to another.
	swapVerbs wordList = "|migrated|migrates|switched|switches|upgraded|upgrades|downgraded|bumped|ported|swapped|" +
		"transitioned|reverted|"
	changeWords = swapVerbs + "moved|moves|relocated|changed|updated|went|transferred|took over|taken over|" +
		"rolled back|resigned|dropped|removed|replaced|replaces|retired|abandoned|ditched|decommissioned|" +
		"uninstalled|deleted|discontinued|superseded|gone|shut down|phased out|handed|stepped down|stepped back|" +
		"gave up|anymore|any more|any longer|no longer|stopped|left|quit|now|joined|adopted|added|started|became|" +
		"introduced|renamed|installed|"
)

// suggests reports whether a sentence only puts something forward. If that is taken up, a later turn says so.
func suggests(sentence string) bool {
	ws := split(sentence)
	return ws.startWith(imperatives) || ws.hasAny(suggestionWords)
}

// isBare reports whether c only restates something, and tells of no change.
func isBare(c *graph.Claim) bool {
	return !c.Ended && c.Replaces == "" && c.Kind != graph.Decision && !split(c.Quote).hasAny(changeWords)
}

// importance weighs a claim by how it was said, and by what sort of claim it is. It returns nil for the default.
func importance(c *graph.Claim, sentence, episodeKind string) *float64 {
	ws := split(sentence)
	tone := ws.join()
	if c.Kind != "" && c.Kind != graph.Feedback && c.Kind != graph.Preference {
		tone = "" // the "wrong" and "actually" of a bug's story correct nobody
	}
	switch said := graph.Importance(tone, cmp.Or(c.Kind, episodeKind)); {
	case said < graph.CorrectiveImportance && vocab.Lookup(c.Predicate).TTL > 0:
		return new(0.3)
	case said > graph.DefaultImportance:
		return &said
	case !c.Since.IsZero() || c.Exclusive || c.Ended || c.Replaces != "" || ws.hasAny(swapVerbs):
		return new(0.6)
	}
	return nil
}
