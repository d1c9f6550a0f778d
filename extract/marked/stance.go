package marked

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/internal/text"
)

// A change of mind seldom names what it overturns. So a decision and an order are boiled down to a stance, and the later
// of two that oppose each other puts the earlier in doubt. Their matters must agree word for word: one that is narrower
// makes an exception, and overturns nothing.

func pattern(expression string) func() *regexp.Regexp {
	return lazy.Regexp(`(?i)` + expression)
}

var (
	clauseEnd = pattern(`[,;:.!]+(?:\s|$)|\s[-—–(]\s|[—(]|\s(?:because|since|so|but|instead|rather than|over|which)\b`)
	// filler is what says that this is an order or a decision, and not what about.
	filler = pattern(`\b(?:from (?:now|here) on|going forward|in (?:the )?future|as a rule|after all|in the end|any ?more|` +
		`in this (?:repo|project|codebase)|no longer|feel free|make sure|(?:need|have|fine|want you|told you)(?: not)? to|` +
		`let.?s|actually|ok|okay|please|always|never|ever|again|anywhere|now|avoid|must|may|remember|cannot|` +
		`use|using|decided|decision|agreed|team|user)\b`)
	// habit matches the "stop" of "stop logging", which is not that of "stop the server".
	habit  = pattern(`\b(?:stop|quit|start) (\w+ing)\b`)
	denial = pattern(`(?:^|\s)(?:never|\w+n['’]t|(?:do|ca|wo|should|must)nt|cannot|not|no|avoid|(?:stop|quit) \w+ing)\b`)
	adding = pattern(`\b(?:add|put|append|include|adding|putting|appending|including) (?:(?:the|an?|any) )?((?-i:[A-Z\x60])\S+)(.*)`)
	// aside matches where a decision turns to its reason, or to what it did not choose.
	aside = pattern(`\b(?:because|since|why|instead|rather than|over|from|not|drop|remove|replace)\b`)
	// merit matches a reason that reads like a purpose: "for speed".
	merit = pattern(`\bfor (?:its|their|better|speed|cost|safety|performance|\w+(?:ness|ency|icity|ility|arity))\b`)

	// limits tell "before merging" from "after merging". The index has no terms for them.
	limits    = strings.Fields(`before after without unless until except only when whenever if against`)
	confining = prose.NewCues(`^ in|^ on|^ for|^ when|^ whenever|^ if|^ before|^ after|^ unless|^ except|^ but|only`)
	// bearings tell "merge from main" from "merge into main". It has none for them either.
	bearings = strings.Fields(`from off out down under my all some there`)

	// These lift an order, or change a choice, in words that are not worth keeping by themselves.
	allowing = prose.NewCues(`you can|you may|feel free to|fine to|ok to|okay to|no need to|dont need to|dont have to|
		no longer need to`)
	henceforth = prose.NewCues(`again|after all|anymore|any more|no longer|from now on|going forward`)
	switching  = prose.NewCues(`we switched to|i switched to|weve switched to|^ switched to|^ switching to|were switching to`)

	announcing = prose.NewCues(`rule|important|note|remember|reminder|update|correction|change|actually|also|btw|ps|fyi`)

	ordering = slices.Concat(commanding, lasting, prohibiting, allowing)
	besides  = prose.NewCues(`also|too $|too ,|as well|alongside|both|in addition`)
	rethink  = prose.NewCues(`after all|instead|switched|switching|in the end`)
	// parts are built of many things, so that Go for the backend leaves room for Postgres for the backend.
	parts = prose.NewCues(`frontend|backend|front end|back end|app|api|server|service|client|site|website|ui|cli|project|
		stack|infra|infrastructure|mvp|prototype|dashboard|tests|testing|tooling`)
)

// stanceOfOrder returns what a sentence says to do, or not to do.
func stanceOfOrder(sentence string) graph.Stance {
	if label, rest, ok := strings.Cut(sentence, ": "); ok && !strings.Contains(label, " ") && !prose.WordsOf(label).Has(announcing) {
		sentence = "for " + label + ", " + rest // "Makefiles: always use tabs"
	}
	clauses, cued := clauseEnd().Split(sentence, -1), false
	for i, clause := range clauses {
		words := prose.WordsOf(clause)
		own := words.Has(ordering)
		if cued = cued || own; !cued || !own && words.Has(confining) || termsOf(clause) == nil {
			continue
		}
		stance := graph.Stance{Answer: "+"}
		if denials := denial().FindAllString(clause, -1); len(denials) > 1 { // "don't ever stop testing"
			break
		} else if denials != nil {
			stance.Answer = "-"
		}
		// A name says what is to be added, so the rest only describes it: "add Signed-off-by lines to commits".
		if m := adding().FindStringSubmatch(clause); m != nil {
			if detail := termsOf(m[2]); !slices.ContainsFunc(detail, isLimit) {
				clause, stance.Detail = "add "+m[1], hashed(detail)
			}
		}
		stance.Matter = matter(clause, slices.Delete(clauses, i, i+1))
		return stance
	}
	return graph.Stance{}
}

// stanceOfChoice returns what a sentence chooses, and what for.
func stanceOfChoice(sentence string) graph.Stance {
	clauses := clauseEnd().Split(sentence, -1)
	for i, clause := range clauses {
		m := choice().FindStringSubmatchIndex(clause)
		if m == nil || prose.WordsOf(clause[m[2]:m[3]]).Has(pronouns) {
			continue
		}
		stance, rest := graph.Stance{Answer: clause[m[2]:m[3]]}, clause[:m[0]]+clause[m[3]:]
		if !merit().MatchString(rest) && !denial().MatchString(rest) {
			stance.Matter = matter(rest, slices.Delete(clauses, i, i+1))
		}
		return stance
	}
	return graph.Stance{}
}

// firstName returns the first name in a decision, unless that belongs to its reason or to what it turned down.
func firstName(decision string) string {
	if marked := names.Marked(aside().Split(decision, 2)[0]); marked != nil {
		return marked[0]
	}
	return ""
}

// matter returns the terms of a clause, and of those of the others that say where it applies.
func matter(clause string, others []string) string {
	terms := termsOf(clause)
	for _, other := range others {
		if prose.WordsOf(other).Has(confining) {
			terms = append(terms, termsOf(other)...)
		}
	}
	return hashed(terms)
}

func hashed(terms []string) string {
	for i, term := range terms {
		terms[i] = graph.FormatID(graph.KeyOf(term))
	}
	return strings.Join(terms, " ")
}

func termsOf(clause string) (terms []string) {
	for word := range strings.FieldsSeq(filler().ReplaceAllString(habit().ReplaceAllString(clause, "$1"), " ")) {
		if lower := strings.ToLower(word); isLimit(lower) || slices.Contains(bearings, lower) {
			terms = append(terms, lower)
		} else if sign := strings.Trim(word, "`\"'*"); strings.IndexAny(sign, "-.=!~^<>&|") == 0 { // a flag, a file, an operator
			terms = append(terms, sign)
		} else {
			terms = append(terms, text.Terms(word)...)
		}
	}
	return terms
}

func isLimit(word string) bool { return slices.Contains(limits, word) }

// overturns returns the stance by which sentence i calls earlier ones into question, given that of its find.
func (p *page) overturns(i int, found graph.Stance) graph.Stance {
	s, byAgent := &p.Sentences[i], p.Speaker == graph.SpeakerAssistant
	switch {
	case found.Matter != "":
	case !byAgent && s.Words.Has(allowing) && s.Words.Has(henceforth):
		found = stanceOfOrder(s.Text)
	case s.Words.Has(switching):
		found = stanceOfChoice(s.Text)
	}
	// An agent makes many small choices, of which two may well be for the same purpose in different places.
	oneOfMany := byAgent || found.Answer != "+" && found.Answer != "-" && s.Words.Has(parts)
	if found.Matter == "" || oneOfMany && !s.Words.Has(rethink) || !p.isAboutWork() || len(s.Text) > maxSentence ||
		s.Words.Has(besides) || s.Words.Has(passing) || s.IsSupposed() || s.IsPlanned() || s.IsElsewhere() {
		return graph.Stance{}
	}
	return found
}
