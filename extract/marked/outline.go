package marked

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/internal/lazy"
)

// A part is what a title says of the text under it.
type part uint8

const (
	untitled part = iota
	done
	open
	next
	neither // belongs in no part of a summary
)

// titles are tried in this order, so that "not done" is open, and "gotchas for next session" is no plan.
var titles = []struct {
	part part
	cues prose.Cues
}{
	{neither, prose.NewCues(`^ date $|^ time $|^ duration $|^ hours|^ time spent $|^ author $|^ agent $|^ model $|
		^ branch $|^ participants $|^ attendees $|^ tags $|^ last updated $|^ goal $|^ goals $|^ session goal $|
		^ session goals $|^ objective $|^ objectives $|^ files $|^ files changed $|^ files modified $|^ files touched $|
		^ gotchas|definition of done`)},
	{untitled, prose.NewCues(`to next $|from next $|with next $|in next $|on next $|and next $`)}, // it is a name
	{next, prose.NewCues(`^ next up $|^ next session|next session $|
		^ next time $|next step|next steps|next action|next actions|next task|next tasks|
		next $|^ todo $|^ todos $|^ to do $|^ follow up $|^ follow ups $|^ tomorrow $|for tomorrow $|
		^ tomorrows plan $|^ action items $|^ upcoming $|^ to resume $|^ resume here|^ resume from here|^ whats left|^ left to do $`)},
	{open, prose.NewCues(`^ open $|open questions $|open issues $|open items $|^ open threads $|^ open tasks $|
		^ open problems $|still open $|still pending $|^ blocked|blockers $|^ blocker $|deferred $|^ remaining $|
		^ remaining work $|^ remaining tasks $|^ remaining issues $|^ known issues $|^ known bugs $|^ unresolved $|
		^ outstanding $|^ unfinished $|^ in progress $|^ in progress tasks $|^ work in progress $|not done $|
		not yet done $|not completed $|not started $|not yet started $|^ pending $|^ pending tasks $|action required $|
		^ still to do $|^ to be done $|stuck on $`)},
	{done, prose.NewCues(`done $|summary $|summary of changes $|^ completed $|^ completed tasks $|^ completed steps $|
		^ completed work $|^ completed today $|^ completed this session $|^ done today $|^ done this session $|
		work completed $|tasks completed $|was completed $|accomplished $|accomplishments $|achievements $|
		^ achievements|achieved $|^ changes $|^ changes made $|what changed $|i changed $|we changed $|
		i did $|we did $|i built $|we built $|was built $|^ what happened $|^ what works $|^ progress $|^ outcome $|
		^ shipped $|what shipped $|^ tl dr $`)},
}

// Most plans are titled with "next" and one of these: "Next suggested tasks", but not "Next button".
var (
	opensWithNext = prose.NewCues(`^ next`)
	planNouns     = prose.NewCues(`steps $|tasks $|goal $|goals $|priority $|priorities $|milestone $|milestones $|plan $|
		work $|focus $`)
)

// partOf reads a heading or a label. It may join several names, as "Pending / TODO" and "Done (mostly)" do.
func partOf(title string) part {
	const longest = 120
	if title == "" || len(title) > longest {
		return untitled
	}
	names := strings.FieldsFunc(strings.TrimLeftFunc(title, isNoLetter), func(r rune) bool {
		return strings.ContainsRune("/&,()", r)
	})
	for i, name := range names {
		if i > 0 && strings.Contains(title, "("+name) && !titled(name, stillOpen) {
			break // "Tiles (done)" names the work, and not a part
		}
		if titled(name, opensWithNext) && titled(name, planNouns) {
			return next
		}
		for _, t := range titles {
			if titled(name, t.cues) {
				return t.part
			}
		}
	}
	return untitled
}

var stillOpen = prose.NewCues(`^ still`)

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) && r != '`' && r != '"' }

// A point is a sentence with its place in a summary.
type point struct {
	*prose.Sentence
	part    part
	says    string // less its checkbox, and the label that gave its part
	subhead string // a heading between it and the one that gave its part
	depth   int    // from 0, for a main point, to deepest
}

const deepest = 1

var (
	checkbox = lazy.Regexp(`^\[[ xX]] *`)
	// nothing matches what is written under a title that has nothing to list.
	nothing = lazy.Regexp(`(?i)^[\W_]*(?:none(?: \w+){0,3}|nothing|n/a|tbd|no blockers)[*_ ]*(?:$|[-–—.,;()])`)
)

// outline gives each sentence the part of the nearest title over it: its label, that of its item, its lead, or a
// heading. The numbered or dated title of the entry itself names no part.
func outline(sentences []prose.Sentence, entryTitle string) []point {
	isOwn := func(title string) bool {
		title = strings.Trim(title, "*: ")
		return strings.ContainsAny(title, "0123456789") && strings.HasPrefix(entryTitle, title)
	}
	known := map[string]part{}
	read := func(title string) part {
		if _, ok := known[title]; !ok && !isOwn(title) {
			known[title] = partOf(title)
		}
		return known[title]
	}
	points := make([]point, 0, len(sentences))
	var ofBlock, ofItem part // by their labels
	block := -1
	for i := range sentences {
		s := &sentences[i]
		p := point{Sentence: s, says: checkbox().ReplaceAllString(s.Text, "")}
		if isOwn(s.Heading) { // or all of "Day 3: the pricing plans" would pass for a plan
			plain := *s
			plain.Heading, p.Sentence = "", &plain
		}
		label, rest := s.Label()
		if s.Block != block || label != "" && !s.Item && ofBlock == neither {
			if block, ofBlock = s.Block, untitled; s.Parent == "" {
				ofItem = untitled
			}
		}
		over := cmp.Or(ofItem, read(s.Lead))
		for j, heading := range slices.Concat([]string{s.Heading}, s.Outer) {
			if over == untitled {
				if over = read(heading); over != untitled && j > 0 {
					p.subhead = strings.TrimLeft(s.Heading, "0123456789. ")
				}
			}
		}
		// In a list of what was done, a label tells of that work: "Blockers: drawn in red".
		if own := read(label); own != untitled && (!s.Item || s.Parent == "" && read(s.Lead) != done) {
			ofBlock, p.says, p.subhead = own, rest, ""
			if s.Item {
				ofItem = own
			}
		} else if s.Parent != "" && ofItem == untitled {
			p.depth = deepest
		}
		switch p.part = cmp.Or(ofBlock, over); {
		case p.part != untitled && nothing().MatchString(p.says) && !strings.HasPrefix(p.says, "None of"):
			p.part, ofBlock = neither, neither
		case s.Leads && isOwn(s.Text), (p.part == open || p.part == next) && isTicked(s):
			p.part = neither
		case p.part == done && s.IsTask():
			p.part = untitled
		}
		points = append(points, p)
	}
	return points
}

func isTicked(s *prose.Sentence) bool { return checkbox().MatchString(s.Text) && !s.IsTask() }

var (
	tableHead = lazy.Regexp(`(?m)^\|.*\n\|[-:| ]+$`)
	tableRow  = lazy.Regexp(`(?m)^\|(?:[^\pL|\n]*\|)* *([^|\n]*?) *\| *(.*?) *\|$`)
	// timedLine matches "[15:35] Fixed it", but not the line of a chat, which names its speaker.
	timedLine = lazy.Regexp(`(?m)^\[\d\d?:\d\d] +([^\s:<]+ [^\s:]+ )`)
)

// withLists returns the sentences of an entry, with its timed lines and the rows of its tables as list items.
// They state no facts, but they do tell what was done.
func withLists(entry prose.Turn) []prose.Sentence {
	listed := entry.Text
	if strings.Contains(listed, "\n|") {
		listed = tableRow().ReplaceAllString(tableHead().ReplaceAllString(listed, ""), "- $1: $2")
	}
	if strings.Contains(listed, "\n[") {
		listed = timedLine().ReplaceAllString(listed, "- $1")
	}
	if listed == entry.Text {
		return entry.Sentences
	}
	return prose.Sentences(listed)
}
