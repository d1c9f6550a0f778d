package extract

import "strings"

// A wordList holds words and phrases, each between two bars. As a constant it costs nothing at start-up.
type wordList string

func (l wordList) has(word string) bool { return strings.Contains(string(l), "|"+word+"|") }

// Names.
const (
	selfWords     wordList = "|i|me|my|myself|"
	groupWords    wordList = "|we|us|our|ourselves|"
	otherPronouns wordList = "|he|she|it|they|him|her|them|his|hers|its|their|theirs|you|your|yours|this|that|these|" +
		"those|there|here|who|which|what|himself|herself|itself|themselves|both|each other|someone|something|" +
		"anyone|anything|everyone|everything|nobody|nothing|"
	determiners wordList = "|a|an|the|our|my|his|her|its|their|"
)

// Clauses.
const (
	// A mood or a negation does not reach past these.
	clauseOpeners wordList = "|;|.|!|?|but|while|whereas|because|so|although|though|however|and we|and i|and now|"
	// What follows these, after both names, is about something else.
	clauseClosers = clauseOpeners + ",|:|(|and|which|who|that|where|to|for|instead|rather|"
)

// Moods.
const (
	conditionWords wordList = "|if|unless|whether|suppose|supposing|assuming|imagine|hypothetically|in case|"
	unrealWords    wordList = "|will|shall|would|could|should|might|may|maybe|perhaps|probably|possibly|going to|" +
		"about to|plan to|plan is|plan on|plans|planned|planning|intend|intends|intended|hope|hopes|hoping|want|" +
		"wants|wanted|wish|wishes|aim to|aims to|consider|considers|considered|considering|thinking|evaluate|" +
		"evaluating|propose|proposes|proposed|proposal|suggest|suggests|suggested|recommend|recommends|" +
		"recommended|discussed|debated|todo|let s|let me|need to|needs to|someday|eventually|next step|" +
		"next steps|almost|nearly|"
	questionWords wordList = "|ask|asks|asked|wonder|wonders|wondered|wondering|"
	negations     wordList = "|not|no|never|neither|nor|cannot|without|nobody|nothing|none|"
	// These negate the name that follows, as "not" does.
	refusals = negations + "instead of|rather than|against|avoid|avoids|avoided|reject|rejects|rejected|" +
		"ruled out|dislike|dislikes|forbids|bans|banned|"
	onlyWords wordList = "|only|solely|exclusively|"
)

// Changes.
const (
	// Verbs of going from one tool to another.
	swapVerbs wordList = "|migrated|migrates|switched|switches|upgraded|upgrades|downgraded|bumped|ported|swapped|" +
		"transitioned|reverted|"
	// Verbs after which "from" marks what was left behind.
	moveVerbs = swapVerbs + "moved|moves|relocated|changed|updated|went|transferred|took over|taken over|" +
		"rolled back|resigned|"
	// Verbs whose object is left behind.
	dropVerbs wordList = "|dropped|removed|replaced|replaces|retired|left|quit|abandoned|ditched|decommissioned|" +
		"uninstalled|deleted|sold|cancelled|canceled|discontinued|superseded|out|"
	// Words after a name that say it is no longer in its place.
	goneWords wordList = "|dropped|removed|replaced|retired|abandoned|ditched|decommissioned|uninstalled|deleted|" +
		"discontinued|superseded|gone|shut down|phased out|swapped out|"
	auxiliaries   wordList = "|is|are|was|were|has|have|had|been|got|now|finally|fully|"
	handoverVerbs wordList = "|handed|stepped down|stepped back|gave up|resigned|"
	// Phrases that put the verb after them in the past.
	pastWords    wordList = "|no longer|no more|used to|stopped|formerly|previously|"
	anymoreWords wordList = "|anymore|any more|any longer|"

	changeWords = moveVerbs + goneWords + handoverVerbs + anymoreWords + "no longer|stopped|left|quit|replaces|" +
		"now|joined|adopted|added|started|became|introduced|renamed|installed|"
)
