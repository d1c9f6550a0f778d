package extract

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
)

const (
	// Objects that are the conversation itself, or a feeling about it.
	talkWords wordList = "|conversation|chat|chatting|discussion|gratitude|grateful|thankful|thanks|admiration|" +
		"appreciation|excitement|excited|glad|happy|proud|impressed|inspired|encouragement|kind words|"
	suggestionWords wordList = "|suggest|suggestion|recommend|recommendation|recommended|propose|advise|option|" +
		"options|alternatively|alternative|you could|you can|you might|you should|we could|we should|how about|" +
		"what about|why not|i would|good fit|good choice|"
	imperatives wordList = "|use|try|consider|switch|move|migrate|replace|install|add|upgrade|drop|go with|pick|"
)

// speechActs returns the stems of verbs that tell how a conversation went.
var speechActs = sync.OnceValue(func() []string {
	return relationStems(`say tell talk speak chat discuss mention share express explain describe reveal reply respond
		answer inquire comment remark note agree acknowledge thank greet congratulate compliment praise admire
		appreciate encourage sympathize sympathise empathize empathise apologize apologise reassure assure reflect
		reminisce show inform credit emphasize emphasise converse cherish`)
})

// checkSubstance refuses a claim that reports talk, or says nothing.
func checkSubstance(c graph.Claim) error {
	p, predicate, object := vocab.Lookup(c.Predicate), split(c.Predicate), split(c.Object).content()
	verb := relationStems(c.Predicate)
	switch {
	case len(verb) > 0 && slices.Contains(speechActs(), verb[0]) && (!p.Known || p.Name == "mentions"),
		len(object) > 0 && object.at(0, talkWords) == len(object):
		return errors.New("it tells how the conversation went, which is no lasting fact")
	case predicate.at(0, "|and|or|but|") > 0:
		return fmt.Errorf("%q names no relation", c.Predicate)
	case predicate.find(c.Object).found():
		return errors.New("the object only repeats the predicate")
	}
	return nil
}

// checkNotSuggested refuses what an assistant only put forward. If it is taken up, a later turn says that it was done.
func checkNotSuggested(sentence words, speaker string) error {
	if speaker == graph.SpeakerAssistant && (sentence.at(0, imperatives) > 0 || sentence.hasAny(suggestionWords)) {
		return errors.New("it is the assistant's suggestion")
	}
	return nil
}
