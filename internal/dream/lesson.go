package dream

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/internal/text"
)

// The kinds of episode that are drawn from transcripts.
const (
	kindLesson    = "lesson"
	kindProcedure = "procedure"
)

const (
	maxCorrectionBytes = 1000 // a longer turn is a task, or something pasted
	maxFixSteps        = 5    // with more, nobody can tell which of them was the fix
)

func pattern(expr string) func() *regexp.Regexp {
	return lazy.Regexp("(?i)" + expr)
}

var (
	objection = pattern(`^((no+|nope|wrong|actually|again|ugh)\s*[,.!:;—–-]|not like that|don['’]t |do not |stop |` +
		`(that|this)(['’]s| is) (wrong|not )|you (forgot|should not|shouldn['’]t))`)
	directive = pattern(`\b(use|run|don['’]t|do not|should|must|instead|always|never|rather than|stop \w+ing)\b|, not `)
	standing  = pattern(`^(please,? |and |also,? )?(always|never) |\b(from now on|going forward|in (the )?future,|` +
		`i (already )?told you|how many times)`)
	passing = pattern(`\b(never ?mind|don['’]t (worry|know|think|bother|care)|for now|this time|yet)\b|\?$`)
	looking = pattern(`^(read|grep|glob|ls|list|view|search|web|todo|\w+: (ls|cat|grep|rg|find|head|tail)\b)`)
)

// lessons returns what those of some numbered episodes teach that still stand.
func lessons(ctx context.Context, g *write.Graph, seqs []uint64) (found []graph.Episode, _ error) {
	if err := g.EachCurrent(ctx, seqs, func(e *graph.Episode) { found = append(found, taughtBy(e)...) }); err != nil {
		return nil, err
	}
	found, err := g.Founded(ctx, found)
	return tally(found), err
}

// taughtBy draws lessons from the user's corrections, and procedures from commands that failed and then passed.
func taughtBy(e *graph.Episode) []graph.Episode { return append(corrections(e), fixes(e)...) }

// tally joins those that have one id, in the latest one's words.
func tally(found []graph.Episode) (joined []graph.Episode) {
	slices.SortStableFunc(found, func(a, b graph.Episode) int {
		return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.ID, b.ID), a.At.Compare(b.At),
			slices.Compare(a.Cites, b.Cites))
	})
	for len(found) > 0 {
		n := 1
		for n < len(found) && found[n].ID == found[0].ID && found[n].Scope == found[0].Scope {
			n++
		}
		e := found[n-1]
		e.Cites = nil
		for _, instance := range latest(found[:n]) {
			e.Cites = append(e.Cites, instance.Cites...)
		}
		if n > 1 {
			e.Text += fmt.Sprintf(" (seen %d times)", n)
		}
		joined, found = append(joined, e), found[n:]
	}
	return joined
}

func corrections(e *graph.Episode) (found []graph.Episode) {
	answered := e.After != ""
	for i, turn := range e.Turns {
		answered = answered || turn.Speaker == graph.SpeakerAssistant
		if turn.Speaker != graph.SpeakerUser || !answered {
			continue
		}
		if quote := correctionIn(turn.Text); quote != "" {
			found = append(found, graph.Episode{
				ID: derivedID(kindLesson, strings.FieldsFunc(strings.ToLower(quote), isPause)), Scope: e.Scope, At: e.At,
				Kind: kindLesson, Text: "The user corrected: “" + quote + "”", Cites: []string{e.PassageID(i)},
			})
		}
	}
	return found
}

func isPause(r rune) bool { return strings.ContainsRune(" ,.;:!", r) }

// correctionIn returns the sentences of a turn that set a rule, or that say what to do after an objection.
func correctionIn(turn string) string {
	if turn = strings.TrimSpace(turn); len(turn) > maxCorrectionBytes {
		return ""
	}
	objects := objection().MatchString(turn)
	var kept []string
	for _, span := range text.Sentences(turn) {
		s := text.Squeeze(turn[span.Start:span.End])
		if (standing().MatchString(s) || objects && directive().MatchString(s)) && !passing().MatchString(s) &&
			len(text.Terms(s)) >= 2 {
			kept = append(kept, s)
		}
	}
	return strings.Join(kept, " ")
}

// A call is the digest of a tool call, taken apart.
type call struct {
	turn        int
	what, cause string
	failed      bool
}

func fixes(e *graph.Episode) (found []graph.Episode) {
	if !slices.ContainsFunc(e.Turns, func(turn graph.Turn) bool { return strings.Contains(turn.Text, " (failed") }) {
		return nil
	}
	var calls []call
	for i, turn := range e.Turns {
		if turn.Speaker == graph.SpeakerTool && !looking().MatchString(turn.Text) {
			what, cause, failed := strings.Cut(turn.Text, " (failed")
			calls = append(calls, call{i, what, strings.TrimSuffix(cause, ")"), failed})
		}
	}
	for i, c := range calls {
		if steps := fixOf(c, calls[i+1:]); len(steps) > 0 {
			fix := graph.Episode{Scope: e.Scope, At: e.At, Kind: kindProcedure, Cites: []string{e.PassageID(c.turn)}}
			var said []string
			for _, step := range steps {
				said, fix.Cites = append(said, "“"+step.what+"”"), append(fix.Cites, e.PassageID(step.turn))
			}
			fix.ID = derivedID(kindProcedure, c.what, c.cause)
			fix.Text = fmt.Sprintf("When “%s” failed%s, this worked: %s.", c.what, c.cause, strings.Join(said, ", then "))
			found = append(found, fix)
		}
	}
	return found
}

// fixOf returns the calls that led from a failure to the same command passing, if need be with something added to it.
// A command that passed on a bare retry teaches nothing, and neither do edits alone, whose digests are only file names.
func fixOf(failure call, later []call) (steps []call) {
	tool, command, _ := strings.Cut(failure.what, ": ")
	if !failure.failed || command == "" {
		return nil
	}
	ran := false
	for _, c := range later[:min(len(later), maxFixSteps)] {
		sameTool := strings.HasPrefix(c.what, tool+": ")
		retry := sameTool && strings.Contains(c.what+" ", " "+command+" ")
		switch {
		case retry && !c.failed && (ran || c.what != failure.what):
			return append(steps, c)
		case retry:
			return nil
		case !c.failed:
			steps, ran = append(steps, c), ran || sameTool
		}
	}
	return nil
}
