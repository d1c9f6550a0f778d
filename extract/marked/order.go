package marked

import (
	"slices"
	"strings"

	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
)

var (
	// commanding is followed by the verb of a standing order.
	commanding = prose.NewCues(`^ always|^ never ever|^ never|, always|, never|: always|: never|^ and always|^ and never|
		^ also always|^ also never|^ but always|^ but never|please always|please never|dont ever|do not ever|
		should always|should never|must always|must never|you to always|you to never|remember to always|sure to always|
		sure you always|sure you never|told you not to|told you to`)
	// lasting says that an order holds beyond the task at hand.
	lasting = prose.NewCues(`from now on|going forward|in future|in the future ,|from here on|as a rule|whenever you|
		every time you|each time you|any time you|before every|before each|after every|after each|^ rule :`)
	// Between them, "don't … again" and "in this repo, don't …" are orders for good.
	prohibiting = prose.NewCues(`^ dont|^ do not|, dont|, do not|please dont|please do not|^ stop|please stop|, stop`)
	forGood     = prose.NewCues(`again $|anymore|any more|ever|in this repo|in this project|in this codebase|anywhere`)
	quitting    = prose.NewCues(`^ stop|please stop|, stop|^ quit`)

	forNow   = prose.NewCues(forNowCues)
	passing  = prose.NewCues(forNowCues + `|today|tonight|yet|right now|until`)
	leaving  = prose.NewCues(`leave|skip|ignore|hold off|wont`)
	negative = prose.NewCues(`never|dont|not|stop|quit|no|avoid`)
	// addressing tells an order from a statement of what will be: "From now on the retro is on Wednesdays."
	addressing = prose.NewCues(`you|please|always|never|dont|do not|use|run|write|keep|ask|make|add|put|answer|reply|
		prefer|avoid|check|tell|commit|call|give|update|include|i want`)
	notVerbs = strings.Fields(`mind a an the again been be seen had heard thought knew got saw did was on in at to
		good nice happy true false _ $ , :`)
)

const forNowCues = `for now|this time|for the moment|just this once|for this task|in this session|for this session`

// order reads what a user tells an agent to do, or not to do, for good.
func (p *page) order(i int) find {
	s := &p.Sentences[i]
	if p.Speaker == "" && s.Item && p.listedUnder(i, ruleTitles) {
		return p.take(graph.Feedback, i)
	}
	if p.Speaker != graph.SpeakerUser && p.Speaker != "" || !isStanding(s, p.Speaker == "") || s.Words.Has(passing) {
		return find{}
	}
	f := p.exactly(graph.Feedback, i, i)
	f.against, f.stance = s.Words.Has(negative), stanceOfOrder(s.Text)
	return p.withReason(f)
}

// HoldsBack reports whether a sentence keeps an agent from something for the time being: "leave the docs for now".
func HoldsBack(sentence string) bool {
	words := prose.WordsOf(sentence)
	return words.Has(forNow) && (words.Has(negative) || words.Has(leaving))
}

// isStanding reports whether s is an order for good. In a note, "never" after a comma only describes.
func isStanding(s *prose.Sentence, inNote bool) bool {
	if verb, ok := s.Words.After(commanding); ok && isBareVerb(verb) {
		return !inNote || s.Words.Has(openers)
	}
	if s.Words.Has(reminding) && !s.Leads {
		return true
	}
	if verb, ok := s.Words.After(quitting); ok && strings.HasSuffix(verb, "ing") && !inNote {
		return true
	}
	return s.Words.Has(lasting) && s.Words.Has(addressing) && (!inNote || !s.Words.Has(recurring) && s.Words.Has(directing)) ||
		s.Words.Has(prohibiting) && s.Words.Has(forGood)
}

var (
	reminding = prose.NewCues(`^ remember :|^ remember that|^ please remember that|^ for future reference`)
	openers   = prose.NewCues(`^ always|^ never|^ please|^ dont ever|^ do not ever|^ rule :|^ important :|^ remember|
		^ from now on|^ going forward`)
	ruleTitles = prose.NewCues(`ground rules|house rules|standing rules|standing orders|standing instructions|
		working agreements|workflow conventions|working conventions`)
	// directing is how a note gives an order. Elsewhere in its sentences, "commit" and "run" are mostly nouns.
	directing = slices.Concat(openers, prose.NewCues(`you|please|always|never|dont|do not|i want|^ use|^ run|^ write|^ keep|
		^ prefer|^ avoid|, use|, run|, write|, keep|, prefer|, avoid|: use|we use|well use|will use|^ as a rule|^ from here on`))
	recurring = prose.NewCues(`before every|before each|after every|after each|in future`)
)

// isBareVerb tells "Never push" from "Never pushed", "always runs" and "Never mind".
func isBareVerb(word string) bool {
	inflected := strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") && word != "embed" ||
		strings.HasSuffix(word, "ing") && len(word) > len("bring") ||
		strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") ||
		strings.HasSuffix(word, "ible")
	return !inflected && !slices.Contains(notVerbs, word)
}
