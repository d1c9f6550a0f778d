package text

import (
	"hash/maphash"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kljensen/snowball/english"
)

// The stemmer costs microseconds a word, so its answers are kept in a direct-mapped cache: bounded, and free of locks.
var (
	stemCache [1 << 16]atomic.Pointer[stemmed]
	stemSeed  = maphash.MakeSeed()
)

type stemmed struct {
	word, term string
	language   Language
}

// stem returns the term of one word, or "" for a stop word.
func (l Language) stem(word string) string {
	if word == "" || len(word) > MaxTermBytes || isDigit(word[len(word)-1]) {
		return clip(strings.ToLower(word))
	}
	slot := &stemCache[(maphash.String(stemSeed, word)+uint64(l))%uint64(len(stemCache))]
	entry := slot.Load()
	if entry == nil || entry.word != word || entry.language != l {
		word = strings.Clone(word) // or the cache would keep the whole text alive
		reduce := reduce
		if l != English {
			reduce = l.reduceForeign
		}
		entry = &stemmed{word, clip(reduce(strings.ToLower(word))), l}
		slot.Store(entry)
	}
	return entry.term
}

func reduce(word string) string {
	if base, ok := baseForms()[word]; ok {
		word = base
	}
	for i := range len(word) {
		if !isLower(word[i]) {
			return word
		}
	}
	return english.Stem(word, true)
}

// baseForms maps irregular forms to their base, and stop words to "".
var baseForms = sync.OnceValue(func() map[string]string {
	forms := make(map[string]string, 512)
	for word := range strings.FieldsSeq(stopWords) {
		forms[word] = ""
	}
	for family := range strings.FieldsSeq(irregularForms) {
		base, others, _ := strings.Cut(family, ":")
		for form := range strings.SplitSeq(others, ",") {
			forms[form] = base
		}
	}
	return forms
})

const stopWords = `
a about above after again against all also am an and any are as at be because been before being below between both but
by can cannot could did do does doing done during each few for from further had has have having he her here hers herself
him himself his how i if in into is it its itself just me might more most must my myself no nor not now of off on once
only or other our ours ourselves out over same shall she should so some such than that the their theirs them themselves
then there these they this those through to too under until up us very was we were what when where which while who whom
whose why will with would you your yours yourself yourselves`

// Forms that are as often another word (bit, ground, rose, wound) are left out.
const irregularForms = `
arise:arose,arisen awake:awoke,awoken beat:beaten become:became begin:began,begun bend:bent bite:bitten bleed:bled
blow:blew,blown break:broke,broken breed:bred bring:brought build:built burn:burnt buy:bought catch:caught
choose:chose,chosen come:came deal:dealt dig:dug draw:drew,drawn dream:dreamt drink:drank,drunk drive:drove,driven
eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found flee:fled fly:flew,flown
forbid:forbade,forbidden forget:forgot,forgotten forgive:forgave,forgiven freeze:froze,frozen get:got,gotten
give:gave,given go:went,gone,goes grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held keep:kept
know:knew,known lead:led learn:learnt leave:left lend:lent lose:lost make:made mean:meant meet:met
override:overrode,overridden overwrite:overwrote,overwritten pay:paid rebuild:rebuilt rewrite:rewrote,rewritten
ride:rode,ridden rise:risen run:ran say:said see:saw,seen seek:sought sell:sold send:sent shake:shook,shaken shoot:shot
show:shown shrink:shrank,shrunk sing:sang,sung sink:sank,sunk sit:sat sleep:slept speak:spoke,spoken spend:spent
spin:spun stand:stood steal:stole,stolen stick:stuck strike:struck swim:swam,swum take:took,taken teach:taught
tear:tore,torn tell:told think:thought throw:threw,thrown understand:understood wake:woke,woken wear:wore,worn win:won
withdraw:withdrew,withdrawn write:wrote,written
child:children foot:feet index:indices knife:knives man:men mouse:mice person:people tooth:teeth wife:wives woman:women`
