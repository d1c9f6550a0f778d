package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

const rememberDescription = "Save a decision, a preference, a lesson or a change for later sessions. Write text that " +
	"stands alone, with full names and the reason. Add the facts in it when they are clear: they count at once, and " +
	"a new value retires the one that it replaces. Leave out passing state and what the code shows."

type rememberArgs struct {
	Text     string     `json:"text,omitempty"     jsonschema:"what to remember, in a few sentences"`
	Facts    []factArgs `json:"facts,omitempty"    jsonschema:"the facts that the text states"`
	Replaces string     `json:"replaces,omitempty" jsonschema:"the id of a recalled fact or passage that this makes outdated"`
	Personal bool       `json:"personal,omitempty" jsonschema:"it is about the user, and holds in all their projects"`
	Pin      string     `json:"pin,omitempty"      jsonschema:"names a block of every briefing, which text replaces"`
	Paths    []string   `json:"paths,omitempty"    jsonschema:"globs of files: it comes up when they are worked on"`
	Remind   string     `json:"remind,omitempty"   jsonschema:"a date at which to bring it up, such as 2031-05-01"`
	Cue      string     `json:"cue,omitempty"      jsonschema:"words in a later prompt that should bring it up"`
}

type factArgs struct {
	Subject   string `json:"subject"             jsonschema:"a name; project for this project, user for the user"`
	Predicate string `json:"predicate"           jsonschema:"such as uses, runs_on, depends_on, owns or prefers"`
	Object    string `json:"object"              jsonschema:"a name or a short value"`
	Context   string `json:"context,omitempty"   jsonschema:"where it holds, such as staging"`
	Role      string `json:"role,omitempty"      jsonschema:"what the object serves as, such as package manager"`
	From      string `json:"from,omitempty"      jsonschema:"when it began, if not now, such as 2025-03"`
	Since     string `json:"since,omitempty"     jsonschema:"in place of from: it has held ever since then"`
	Until     string `json:"until,omitempty"     jsonschema:"when it ends, if that is known"`
	Exclusive bool   `json:"exclusive,omitempty" jsonschema:"it ends the subject's other values for this predicate, or in its role"`
	Ended     bool   `json:"ended,omitempty"     jsonschema:"it was so, and no longer is"`
}

func (s server) remember(ctx context.Context, args rememberArgs) (string, error) {
	episode, err := args.episode()
	if err != nil {
		return "", err
	}
	scope, err := s.writeScope(ctx, args.Personal)
	if err != nil {
		return "", err
	}
	var notices []string
	observer := ops.Observer{Notice: func(notice string) { notices = append(notices, notice) }}
	receipt, err := s.save(ctx, args.Pin, episode, ops.WriteOptions{Scope: scope, Observer: observer})
	if err != nil {
		return "", err
	}
	reply := summary(receipt, scope)
	if receipt.Redacted > 0 {
		reply = strings.Join(append([]string{reply}, notices...), "\n")
	}
	if s.outside && scope == graph.User && !args.Personal {
		reply += " Every project reads that scope. For a note on one project alone, give project as project:NAME."
	}
	if s.StartWorker != nil && receipt.Episodes > 0 {
		if err := s.StartWorker(); err != nil {
			reply += fmt.Sprintf(" The background worker did not start (%v): the user can run yore extract.", err)
		}
	}
	return reply, nil
}

func (s server) save(ctx context.Context, pin string, e graph.Episode, opts ops.WriteOptions) (ops.Receipt, error) {
	if pin != "" {
		return s.memory.Pin(ctx, pin, e, opts)
	}
	return s.memory.RememberLater(ctx, opts, e)
}

func (args rememberArgs) episode() (graph.Episode, error) {
	on, err := parseDate("remind", args.Remind)
	if err != nil {
		return graph.Episode{}, err
	}
	episode := graph.Episode{
		Text: args.Text, Replaces: args.Replaces, Paths: args.Paths, Remind: graph.Trigger{On: on, Cue: args.Cue}.OrNil(),
	}
	if len(args.Facts) == 0 {
		return episode, need("text", args.Text, "what to remember, as text, facts or both")
	}
	for i, f := range args.Facts {
		claim := graph.Claim{
			Subject: f.Subject, Predicate: f.Predicate, Object: f.Object,
			Context: f.Context, Role: f.Role, Exclusive: f.Exclusive, Ended: f.Ended,
		}
		var errs [3]error
		claim.From, errs[0] = parseDate("from", f.From)
		claim.Since, errs[1] = parseDate("since", f.Since)
		claim.Until, errs[2] = parseDate("until", f.Until)
		if err := cmp.Or(errs[:]...); err != nil {
			return episode, fmt.Errorf("fact %d: %w", i+1, err)
		}
		episode.Facts = append(episode.Facts, claim)
	}
	return episode, nil
}

// writeScope returns where a memory goes, or why the user's settings let it go nowhere.
func (s server) writeScope(ctx context.Context, personal bool) (graph.Scope, error) {
	if s.Dir != "" {
		if listening, err := s.memory.Listening(ctx, s.Dir); err != nil {
			return "", err
		} else if !listening {
			return "", mistakef("nothing was saved, as the user has paused yore or has it ignore this repository: " +
				"tell them, if they asked you to remember")
		}
	}
	scopes := s.memory.ScopesIn(ops.View{Scopes: s.Scopes})
	switch {
	case !personal && scopes[0] == graph.User && len(s.others) > 0:
		return "", mistakef("nothing was saved yet, as this server is in no project. Call again with project, or with "+
			"personal if it is about the user and holds everywhere. %s", listProjects(s.others, ""))
	case !personal:
		return scopes[0], nil
	case !slices.Contains(scopes, graph.User):
		return "", mistakef("this server keeps to the scopes %v: leave personal out", scopes)
	}
	return graph.User, nil
}

func summary(r ops.Receipt, scope graph.Scope) string {
	switch {
	case r.Blocked > 0:
		return "Not saved: the user had the same erased."
	case r.Episode == "":
		return "Not saved: all of it was recalled memory."
	case r.Episodes == 0:
		return fmt.Sprintf("Already remembered as [%s].", r.Episode)
	}
	var reply strings.Builder
	fmt.Fprintf(&reply, "Saved [%s] in %s. Facts added: %d, retired: %d.", r.Episode, scope, r.Facts, r.Retired)
	if r.Redacted > 0 {
		fmt.Fprintf(&reply, " Secret or private parts redacted: %d.", r.Redacted)
	}
	if r.Pending > 0 {
		reply.WriteString(" The text is searchable now, and is read for facts later.")
	}
	if r.Trimmed > 0 {
		reply.WriteString(" Sentences that the user had erased were left out.")
	}
	return reply.String() + retirementsPage(r) + doubtsPage(r)
}

// retirementsPage names what a write retired, so that the model can see a mistake and undo it.
func retirementsPage(r ops.Receipt) string {
	if len(r.Retirements) == 0 {
		return ""
	}
	entries := make([]string, len(r.Retirements))
	for i, retired := range r.Retirements {
		entries[i] = fmt.Sprintf("No longer holds: [%s] %s (ended by [%s])", retired.ID, oneLine(retired.Text), retired.Undo)
	}
	page, shown := frame(entries)
	return "\n" + page + leftOut(r.Retired+r.Outdated-shown, "see history") + "\nIf one of these still holds, retract what ended it."
}

// doubtsPage names what a write called into question, so that the model can settle it.
func doubtsPage(r ops.Receipt) string {
	if len(r.Doubts) == 0 {
		return ""
	}
	entries := make([]string, len(r.Doubts))
	for i, doubt := range r.Doubts {
		entries[i] = fmt.Sprintf("Now in doubt: [%s] %s", doubt.ID, oneLine(doubt.Text))
	}
	page, _ := frame(entries)
	return "\n" + page + "\nIf one of these still holds, remember it again in the same words."
}

const (
	retractDescription = "Mark a fact, or a whole episode, as never having been true. What it displaced comes back. " +
		"Nothing is erased, and restore undoes it. For something that was true and has changed, use remember."
	restoreDescription = "Undo retract, for the id that it was given."
)

type correctArgs struct {
	ID string `json:"id" jsonschema:"of a fact or an episode; that of a passage stands for its whole episode"`
}

func (s server) retract(ctx context.Context, args correctArgs) (string, error) {
	c, err := s.correct(ctx, ops.Retract, args.ID)
	if err != nil {
		return "", err
	}
	return correctionPage("Retracted", c) + "\nrestore undoes this.", nil
}

func (s server) restore(ctx context.Context, args correctArgs) (string, error) {
	c, err := s.correct(ctx, ops.Restore, args.ID)
	if err != nil {
		return "", err
	}
	return correctionPage("Restored", c), nil
}

func (s server) correct(ctx context.Context, op ops.Op[ops.ID, graph.Correction], id string) (graph.Correction, error) {
	return byID(id, func(id string) (graph.Correction, error) {
		return op.Call(ctx, s.memory, ops.View{Scopes: s.Scopes}, ops.ID{ID: id})
	})
}
