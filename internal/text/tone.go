package text

import (
	"strings"
	"sync"
)

// A Tone is how much weight a speaker puts on their words.
type Tone uint8

// The tones, from the lightest.
const (
	Plain      Tone = iota
	Emphatic        // it stresses, decides or prefers
	Corrective      // it corrects, or shows frustration
)

// The cues are one or two words. A comma or a colon is a word, and so is what follows an apostrophe.
const (
	emphasisCues   = "important|critical|crucial|always|never|must|remember that|remember :|allergic"
	decisionCues   = "decided|decision|chose|settled on|opted|standardised|standardized|from now"
	preferenceCues = "prefer|prefers|preference|favourite|favorite|love|loves|hate|hates|dislike|dislikes"

	correctionCues  = "actually|correction|i meant|i said|is wrong|was wrong|s wrong|mistake|no ,"
	frustrationCues = "ugh|argh|wtf|ffs|damn|dammit|annoying|frustrating|frustrated|infuriating|fed up|sick of|" +
		"told you|you keep|not again|yet again|stop doing|stop using|still broken|still wrong"
)

// cues maps a cue to its tone, and a word that only begins cues to Plain.
var cues = sync.OnceValue(func() map[string]Tone {
	tones := map[string]Tone{}
	for tone, lists := range map[Tone][]string{
		Emphatic:   {emphasisCues, decisionCues, preferenceCues},
		Corrective: {correctionCues, frustrationCues},
	} {
		for cue := range strings.SplitSeq(strings.Join(lists, "|"), "|") {
			first, _, _ := strings.Cut(cue, " ")
			tones[first] = max(tones[first], Plain)
			tones[cue] = tone
		}
	}
	return tones
})

// ToneOf returns the strongest tone that the words of s show. It knows English only.
func ToneOf(s string) Tone {
	tones, strongest := cues(), Plain
	phrase := make([]byte, 0, 64) // the word at hand, after the one before if that may begin a cue
	for i := 0; i < len(s) && strongest < Corrective; {
		start := len(phrase)
		for ; i < len(s) && (isLetter(s[i]) || isDigit(s[i])); i++ {
			phrase = append(phrase, s[i]|' ') // in lower case
		}
		if len(phrase) == start {
			if i++; !strings.Contains(",:.;!?", s[i-1:i]) {
				continue
			}
			phrase = append(phrase, s[i-1])
		}
		tone, begins := tones[string(phrase[start:])]
		if strongest = max(strongest, tone); start > 0 {
			strongest = max(strongest, tones[string(phrase)])
		}
		if begins {
			phrase = append(append(phrase[:0], phrase[start:]...), ' ')
		} else {
			phrase = phrase[:0]
		}
	}
	return strongest
}
