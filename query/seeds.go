package query

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yore/yore/graph"
)

const (
	maxWordsRead = 96 // of a question, when looking for names
	maxNameWords = 8

	nestedNameWeight = 0.15 // "York" in "New York"
	plainNameWeight  = 0.35 // a name without a capital or a digit may be an ordinary word
)

// A wordRun is a run of the question's words that may be a name.
type wordRun struct {
	name       string
	start, end int // in words
	key        graph.Key
	owned      string // the next word, if the name is a possessive
}

// findNames looks for the entities that the question names.
func (s *search) findNames() error {
	if !s.uses(Walk) || s.when.browsing {
		return nil
	}
	mentions := findMentions(s.Query)
	keys := make([]graph.Key, len(mentions))
	for i := range mentions {
		keys[i] = s.snapshot.Key(mentions[i].name)
		mentions[i].key = keys[i]
	}
	query := graph.EdgeQuery{Entities: distinct(keys), PerPredicate: 1, PerEntity: 1}
	if s.snapshot.Distant() { // which then has the first hop at hand
		query = hopFrom(query.Entities)
	}
	edges, err := s.factSnapshot().Edges(query)
	exists := byEntity(edges)
	s.named = slices.DeleteFunc(mentions, func(m wordRun) bool { return exists[m.key] == nil })
	return err
}

// seeds returns a chain of no steps for each entity that the question names. Long and rare names weigh most.
func (s *search) seeds() []*chain {
	var seeds []*chain
	for _, m := range s.named {
		terms := s.question.in(m.name)
		weight := s.question.weight(terms)
		if terms == 0 {
			if !looksProper(m.name) || m.start == 0 && m.end == 1 && len(strings.Fields(s.Query)) > 1 {
				continue // stop words, not a title made of them
			}
			weight = s.question.rarest
		}
		seeds = append(seeds, &chain{
			entity: m.key, used: terms, owned: s.question.in(m.owned), score: weight * m.credibility(s.named),
			proper: looksProper(m.name),
		})
	}
	return strongest(seeds)
}

func (m wordRun) credibility(others []wordRun) float64 {
	weight := 1.0
	if !looksProper(m.name) {
		weight = plainNameWeight
	}
	for _, o := range others {
		if o.key != m.key && o.start <= m.start && m.end <= o.end && o.end-o.start > m.end-m.start {
			return weight * nestedNameWeight
		}
	}
	return weight
}

func looksProper(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) })
}

// findMentions returns every short run of words, as written and without its punctuation, possessive or plural.
func findMentions(query string) []wordRun {
	words := strings.Fields(query)
	words = words[:min(len(words), maxWordsRead)]
	var mentions []wordRun
	for start := range words {
		for end := start + 1; end <= min(start+maxNameWords, len(words)); end++ {
			for _, name := range spellings(strings.Join(words[start:end], " ")) {
				if name != "" && len(name) <= graph.MaxNameBytes {
					mentions = append(mentions, wordRun{name: name, start: start, end: end, owned: ownedAt(words, end)})
				}
			}
		}
	}
	return mentions
}

// ownedAt returns words[i] if it follows a possessive.
func ownedAt(words []string, i int) string {
	if i < len(words) && (strings.HasSuffix(words[i-1], "'s") || strings.HasSuffix(words[i-1], "’s")) {
		return words[i]
	}
	return ""
}

func spellings(run string) []string {
	const quotes, stops = "\"'`“”‘’", ",;:?？"
	written := strings.TrimRight(strings.TrimLeft(run, quotes), quotes+stops)
	owner := strings.TrimSuffix(strings.TrimSuffix(written, "'s"), "’s")
	owner = strings.TrimRight(owner, quotes)
	bare := strings.TrimRight(strings.TrimLeft(owner, quotes+"(["), quotes+stops+".!)]。")
	return slices.Compact([]string{written, owner, bare, strings.TrimSuffix(bare, "s")})
}
