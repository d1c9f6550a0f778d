package prose

import (
	"strings"
)

var (
	// borrowed says, of a lead or a label, that the words after it are not the writer's, or are not meant.
	borrowed = NewCues(`says|said|wrote|writes|reads|claims|replied|asked|posted|sent|sent me|according to|quote|quoting|
		excerpt|pasted|forwarded|example|examples|sample|draft|template|placeholder|hypothetical|scenario|imagine|
		suppose|pretend|translate|proofread|rephrase|reword|summarize|summarise|fiction|joke|their|upstream|^ error $|^ warning $|
		^ output $|^ output : $|the output : $|^ error : $`)
	// documents are texts that a lead may present. Before a list they are only its topic: "Fixes from the review:".
	documents = NewCues(`mail|email|message|letter|post|article|blog|tweet|thread|chat|slack|comment|ticket|
		pull request|announcement|newsletter|transcript|readme|docs|changelog|release notes|story|sentence|paragraph|
		text|headline|prompt`)
	// ownAccount marks a lead whose writer goes on speaking.
	ownAccount = NewCues(`summary|update|status|note|notes|recap|decision|decided|cause|fix|lesson|why|done|did|
		changed|changes|remember|know|context|background|setup|stack|rule|rules`)
	// letterhead is how the first lines of a mail start.
	letterhead = NewCues(`^ subject :|^ from :|^ dear|^ forwarded message|^ begin forwarded|^ original message`)
	greeting   = NewCues(`^ hi|^ hello|^ hey`)

	pointing = NewCues(`this|from|here`)
	handing  = NewCues(`this $|this : $|below $|below : $`)

	composing = NewCues(`write|give|make up|invent|generate|compose|show|draft|tell`)
	invention = NewCues(`example|sample|made up|make up|fictional|fake|imaginary|hypothetical|story|poem|joke|tweet|
		sentence|announcement|post|mail|email`)
	playing = NewCues(`^ translate|^ rephrase|^ reword|^ proofread|^ imagine|^ suppose|^ pretend|^ draft|role play|
		roleplay|repeat after me|^ summarize this|^ summarise this`)
)

// asksForText reports whether a prompt opens by asking for words that need not be true of anything here.
func asksForText(prompt string) bool {
	const opening = 200
	line, _, _ := strings.Cut(prompt[:min(len(prompt), opening)], "\n")
	line, _, _ = strings.Cut(line, ". ")
	words := WordsOf(strings.TrimPrefix(strings.ToLower(line), "please "))
	return words.Has(playing) || words.Has(composing) && words.Has(invention)
}

// A reach is how far pasted text goes.
type reach uint8

const (
	nowhere reach = iota
	oneBlock
	oneList
	toHeading
)

// pastedAfter says how much of what follows a lead is pasted.
func pastedAfter(lead string, list bool) reach {
	const longestLabel = 4
	words := WordsOf(lead[strings.LastIndex(lead, ". ")+1:])
	switch {
	case list && words.Has(borrowed):
		return oneList
	case list:
		return nowhere
	case words.Has(borrowed), words.Has(documents), words.Has(handing) && !words.Has(ownAccount):
		return toHeading
	case words.Len() > longestLabel && !words.Has(ownAccount) && !strings.HasPrefix(lead, "**"):
		return oneBlock
	}
	return nowhere
}

// opensLetter reports whether a line starts a mail. Only after other text is a greeting somebody else's.
func opensLetter(line string, first bool) bool {
	const longest = 120
	if len(line) > longest {
		return false
	}
	words := WordsOf(line)
	return words.Has(letterhead) || !first && words.Has(greeting)
}

// passesOn reports whether s hands over to other words with a colon, as in "Tom wrote: …".
func passesOn(s *Sentence) bool {
	label, rest := s.Label()
	if label == "" || rest == "" {
		return false
	}
	words := WordsOf(label)
	return words.Has(borrowed) || words.Has(documents) && words.Has(pointing)
}

// handsOver reports whether a line with no colon points at what comes next: "What do you make of this?"
func handsOver(line string) bool {
	const tail = 24
	return WordsOf(line[max(len(line)-tail, 0):]).Has(handing) && !strings.HasSuffix(line, ".")
}

// isLogged reports whether a line starts with a time in brackets, as those of a chat or a log do.
func isLogged(line string) bool {
	stamp, _, ok := strings.Cut(line[:min(len(line), len("[2006-01-02 15:04:05.000]"))], "]")
	return ok && stamp != "" && stamp[0] == '[' && strings.Contains(stamp, ":")
}

// flipsQuote reports whether s opens a quotation or a deletion and leaves it open, or closes an open one.
func flipsQuote(s string) bool {
	marks := strings.Count(s, "“") + strings.Count(s, "”") + strings.Count(s, "~~")
	for i := range len(s) {
		if inches := i > 0 && '0' <= s[i-1] && s[i-1] <= '9'; s[i] == '"' && (!inches || marks%2 == 1) {
			marks++
		}
	}
	return marks%2 == 1
}
