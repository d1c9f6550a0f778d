package rules

import (
	"slices"
	"strings"

	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
)

// letsChange is how a user orders a change that the grammar takes for a wish.
var letsChange = prose.NewCues(`lets|go ahead and|i want you to|we decided|i decided|^ decided`)

// doubt notes the names that c says were removed or replaced, or that a user says are to be. It asks less of a
// sentence than a claim does, for a doubt ends nothing.
func (r *reader) doubt(c *clause, s *prose.Sentence) {
	if c.marks&(briefly|formerly) != 0 || contextOf(c) != "" || c.when != nil && c.when.Date.Time().After(r.said) {
		return
	}
	r.doubtDenied(c)
	r.doubtHandedOn(c)
	byUser := r.speaker == graph.SpeakerUser
	told := c.tense <= perfect && (!c.progressive || r.speaker != graph.SpeakerAssistant) ||
		c.tense == decided || byUser && c.tense == imperative ||
		c.tense == unreal && !c.infinitive && r.speaker != graph.SpeakerAssistant && s.Words.Has(letsChange)
	if !told || c.marks&negation != 0 && c.marks&ceased == 0 || len(c.subject) > 0 && c.subject[0].genitive {
		return
	}
	for _, n := range r.lex.leftBehind(c) {
		if n = n.unwrapped(); n.isName() || n.isThing() && len(n.words) == 1 {
			r.addDoubt(graph.Doubt{Name: n.name, Quote: s.Text, Turn: r.turn})
		}
	}
}

// doubtDenied notes the two names of a flat denial, whatever kinds of thing they are. "Is on", "is with" and "has" say
// nothing of how they stand to each other.
func (r *reader) doubtDenied(c *clause) {
	if len(c.args) != 1 || c.tense > perfect || c.progressive || c.particle != "" || c.lemma == "" {
		return
	}
	link, objects := c.args[0].link, c.args[0].nouns
	none := objects[0].is(quantifier) && strings.Contains(r.quote, " no "+objects[0].name)
	if c.marks&(negation|ceased) == 0 && !none || c.tense != present && c.marks&(ceased|habitual) == 0 ||
		c.when != nil || c.errand || prose.WordsOf(r.quote).Has(degrees) {
		return
	}
	switch {
	case c.lemma == "be" && link == objectLink:
		if whose := objects[0]; whose.name == "" && whose.genitive { // "is not Ana's"
			r.doubtTies(c.subject, []*noun{whose.owner})
		}
	case c.lemma == "be", c.lemma == "have" && link == objectLink:
		r.doubtTies(c.subject, objects)
	case c.passive && link == "by":
		r.doubtTie(objects, c.lemma, c.subject)
	case c.passive:
		r.doubtTie(c.subject, c.written+"_"+link, objects)
	case link == objectLink:
		r.doubtTie(c.subject, c.lemma, objects)
	default:
		r.doubtTie(c.subject, c.lemma+"_"+link, objects)
	}
}

// handing lists the verbs by which a thing that goes from one to another is no longer with the first.
var handing = []string{"reassign", "assign", "transfer", "hand", "pass", "delegate", "move", "shift", "relocate", "switch"}

func (r *reader) doubtHandedOn(c *clause) {
	if (c.tense == preterite || c.tense == perfect) && !c.progressive && c.marks&negation == 0 && c.arg("to") != nil &&
		!c.bySelf && slices.Contains(handing, c.lemma) {
		moved := c.arg(objectLink)
		if moved == nil {
			moved = c.subject
		}
		r.doubtTies(moved, c.arg("from"))
	}
}

// doubtTies calls into question whatever ties some things to others, either way round.
func (r *reader) doubtTies(some, others []*noun) {
	r.doubtTie(some, "", others)
	r.doubtTie(others, "", some)
}

func (r *reader) doubtTie(subjects []*noun, verb string, objects []*noun) {
	const mostPairs = 16 // past which a sentence is a list, and each would repeat it
	if len(subjects)*len(objects) > mostPairs {
		return
	}
	for _, subject := range subjects {
		for _, object := range objects {
			if (subject.is(named|person|ourselves) || object.is(named|person|ourselves)) &&
				!subject.is(vague|indefinite) && !object.is(vague|indefinite) && subject.name != "" && object.name != "" {
				r.addDoubt(graph.Doubt{Subject: subject.label(), Verb: verb, Name: object.label(), Quote: r.quote, Turn: r.turn})
			}
		}
	}
}

// writings only speak of things: what is removed from the README is still in use.
var writings = prose.NewCues(`readme $|readme md $|docs $|documentation $|changelog $|comment $|comments $|diagram $|
	message $|title $|description $|slides $`)

// leftBehind returns what c removes, replaces or moves away from.
func (lex *lexicon) leftBehind(c *clause) []*noun {
	verb, object := lex.words[c.lemma].class, c.arg(objectLink)
	if c.passive {
		object = c.subject
	}
	switch {
	case c.marks&ceased != 0 && (c.lemma == "use" || c.lemma == "need" || c.lemma == "depend" || c.lemma == "run"):
		return slices.Concat(object, c.arg("on"))
	case c.lemma == "rid":
		return c.arg("of")
	case c.lemma == "go" && c.passive && len(c.args) == 0: // "Jest is gone"
		return c.subject
	case c.lemma == "swap" && c.arg("in") != nil && object == nil:
		return c.arg("for")
	case verb&removing != 0 && (c.tense != present || c.passive || c.progressive || c.lemma == "replace"):
		if from := first(c.arg("from")); from != nil && prose.WordsOf(from.name).Has(writings) {
			return nil
		}
		if object == nil && c.bare && len(c.args) == 0 { // "Lerna removed"
			return c.subject
		}
		return object
	case verb&moving != 0 && c.particle == "off" && c.arg("from") == nil && !c.passive:
		return object
	case verb&moving != 0:
		from, to := c.arg("from"), c.arg("to")
		if len(object) > 0 && object[0].owner != nil && !object[0].owner.is(ourselves) || // only a part moved
			from != nil && (to == nil && c.particle == "" || to != nil && !c.isSureSwap(first(object), from[0], to[0])) {
			return nil
		}
		return slices.Concat(c.arg("from"), c.arg("off"), c.arg(insteadLink))
	case c.tense != present || c.marks&nowadays != 0:
		return c.arg(insteadLink)
	}
	return nil
}

func first(nouns []*noun) *noun {
	if len(nouns) == 0 {
		return nil
	}
	return nouns[0]
}

func (r *reader) addDoubt(d graph.Doubt) {
	if len(r.doubts) == 0 || r.doubts[len(r.doubts)-1] != d {
		r.doubts = append(r.doubts, d)
	}
}

// packageCommand matches a package manager's command, its verb, and its arguments.
var packageCommand = lazy.Regexp(
	`(?:^|[\s;&|(` + "`" + `])(?:npm|pnpm|yarn|bun|deno|pip3?|pipx|pipenv|uv|poetry|pdm|conda|` +
		`cargo|gem|bundle|composer|brew|apt|apt-get|dotnet|pub)(?: (?:-\S+|--filter \S+|workspace \S+))*` +
		` (remove|rm|uninstall|purge|add|install|i)(?: package)?((?: [\w@-][\w@./=^~-]*)+)`)

// readCommands doubts the packages that the commands in text remove, unless a later one installs them again.
func (r *reader) readCommands(turn, text string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); len(line) > maxSentenceBytes || isOnlyMentioned(line) {
			continue
		}
		for _, m := range packageCommand().FindAllStringSubmatch(line, -1) {
			installs := m[1] == "add" || m[1] == "install" || m[1] == "i"
			for _, name := range packagesIn(m[2]) {
				if installs {
					r.doubts = slices.DeleteFunc(r.doubts, func(d graph.Doubt) bool { return d.Name == name })
					r.latest.doubts = min(r.latest.doubts, len(r.doubts))
				} else {
					r.addDoubt(graph.Doubt{Name: name, Quote: line, Turn: turn})
				}
			}
		}
	}
}

// isOnlyMentioned reports whether a command line prints, searches for or rehearses the command in it.
func isOnlyMentioned(line string) bool {
	return slices.ContainsFunc(strings.Fields(line), func(word string) bool {
		return slices.Contains([]string{"echo", "grep", "rg", "Grep:", "--dry-run", "--help"}, word)
	})
}

// packagesIn returns the names among a command's arguments, without their versions.
func packagesIn(arguments string) []string {
	var packages []string
	for word := range strings.FieldsSeq(arguments) {
		if i := strings.IndexAny(word[1:], "@="); i >= 0 {
			word = word[:i+1]
		}
		if word[0] != '-' && strings.Trim(word, "0123456789") != "" {
			packages = append(packages, strings.TrimRight(word, "."))
		}
	}
	return packages
}

// readSpans reads the commands that a sentence is, or says were run.
func (r *reader) readSpans(s *prose.Sentence, clauses []*clause) {
	ran := func(c *clause) bool { return (c.tense == preterite || c.tense == perfect) && c.marks&negation == 0 }
	before := len(r.doubts)
	if at := packageCommand().FindStringIndex(s.Text[:min(len(s.Text), len("`composer uninstall x"))]); at != nil &&
		at[0] == 0 && !strings.HasSuffix(s.Text, ".") {
		r.readCommands(r.turn, s.Text)
	} else if len(clauses) > 0 && ran(clauses[0]) {
		for i, span := range strings.Split(s.Text, "`") {
			if i%2 == 1 {
				r.readCommands(r.turn, span)
			}
		}
	}
	for i := before; i < len(r.doubts); i++ {
		r.doubts[i].Quote = s.Text
	}
}
