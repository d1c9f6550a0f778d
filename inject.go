package yore

import (
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/embed"
	"github.com/yore/yore/internal/sidecar"
	"github.com/yore/yore/query"
)

const (
	clearlyRelevant = 0.6
	promptBudget    = 600 // tokens
	promptResults   = 5
	promptShortlist = 12 // before what the session knows is left out
	exchangesInPlay = 3  // a session's last, whose tool calls say which files it works on

	injectionGroup = "injected"
)

// An Injection is what a hook last added to an agent's context.
type Injection struct {
	Host    string     `json:"host"`
	Session string     `json:"session"`
	At      time.Time  `json:"at"`
	Items   []Reminded `json:"items"`
}

// Brief returns the briefing for a session that has started, or whose context was compacted. It is empty for one that
// has resumed and still holds its briefing. The reminder is good to use even if there is an error.
func (m *Memory) Brief(ctx context.Context, view View, session Session, resumed bool) (Reminder, error) {
	state := m.sessionState(session)
	if resumed && len(state.Shown) > 0 {
		return Reminder{}, nil
	}
	var forgetErr error
	if !resumed {
		state, forgetErr = SessionState{}, m.sidecar().Remove(session.name())
	}
	briefing, err := m.whileUserWaits(ctx, briefingWait, func(ctx context.Context) (Reminder, error) {
		return m.Context(ctx, view, ContextOptions{})
	})
	return briefing, errors.Join(err, forgetErr, m.noteInjection(session, state, briefing), m.pruneSessions())
}

// Remind returns what a prompt calls for and is new to the session, which most often is nothing: reminders, notes on
// the files in play, and what is clearly relevant. The reminder is good to use even if there is an error.
func (m *Memory) Remind(ctx context.Context, view View, session Session, prompt string) (Reminder, error) {
	state := m.sessionState(session)
	reminder, err := m.whileUserWaits(ctx, promptWait, func(ctx context.Context) (Reminder, error) {
		return m.ReminderFor(ctx, view, state, prompt)
	})
	return reminder, errors.Join(err, m.noteInjection(session, state, reminder))
}

// ReminderFor is [Memory.Remind] for a caller that keeps the session's state itself.
func (m *Memory) ReminderFor(ctx context.Context, view View, state SessionState, prompt string) (Reminder, error) {
	if view.All = false; m.server != nil {
		return postInView[Reminder](ctx, m, "remind", view,
			args{"prompt": query.Ends(m.redaction().Text(prompt)), "shown": state.Shown, "said": state.Said})
	}
	occasion := query.Occasion{Prompt: prompt, Files: append(query.FilesIn(prompt), m.touched(ctx, view, state)...)}
	due, bound, triggerErr := query.Triggered(ctx, m.graph.Graph, m.resolve(view), occasion)
	due, bound = slices.DeleteFunc(due, state.shown), slices.DeleteFunc(bound, state.shown)
	relevant, err := m.relevant(ctx, view, state, prompt)
	relevant = slices.DeleteFunc(relevant, func(r Result) bool {
		return slices.ContainsFunc(slices.Concat(due, bound), func(note Result) bool { return states(note, r) })
	})
	last := section{reason: "relevant to the prompt", results: relevant}
	if len(due)+len(bound) > 0 {
		last.heading = "Relevant to the prompt"
	}
	reminder := frame(promptBudget, remindersSection(due), boundSection(bound), last)
	return reminder, errors.Join(triggerErr, err)
}

// states reports whether r is a note, or a fact that was read from it.
func states(note, r Result) bool {
	from := func(source Source) bool { return source.Episode == note.Sources[0].Episode }
	return r.Scope == note.Scope && (r.ID == note.ID || r.Fact != nil && slices.ContainsFunc(r.Sources, from))
}

// relevant returns what clearly bears on a prompt, and the session does not know.
func (m *Memory) relevant(ctx context.Context, view View, state SessionState, prompt string) ([]Result, error) {
	request := Request{Query: query.Topic(prompt), Limit: promptShortlist}
	if request.Query == "" {
		return nil, nil
	}
	results, err := query.Recall(ctx, m.graph.Graph, m.resolve(view), request, m.opts.promptModels())
	results = slices.DeleteFunc(results, func(r Result) bool {
		return r.Relevance < clearlyRelevant || state.said(r) || query.IsNarration(r)
	})
	// The cut comes first, or to repeat a prompt would dig ever deeper.
	results = slices.DeleteFunc(results[:min(len(results), promptResults)], state.shown)
	for i := range results {
		results[i].Text = query.Focus(results[i].Text, request.Query, maxQuoteBytes)
	}
	return results, err
}

// touched returns the files that the tool calls of a session's last exchanges named, the latest first.
func (m *Memory) touched(ctx context.Context, view View, state SessionState) (files []string) {
	for _, id := range slices.Backward(state.Said[max(len(state.Said)-exchangesInPlay, 0):]) {
		episode, _ := m.graph.Episode(ctx, m.resolve(view), id) // it may still be in the inbox, or purged
		for _, turn := range slices.Backward(episode.Turns) {
			if turn.Speaker == graph.SpeakerTool {
				files = append(files, query.FilesIn(turn.Text)...)
			}
		}
	}
	return files
}

// promptModels returns what is quick enough for every prompt, and sends it nowhere: at most a local embedder.
func (o Options) promptModels() query.Models {
	if local, _ := o.local(o.Embedder, embed.Embeds); local != nil { // doctor reports one that is missing
		return query.Models{Embedder: local}
	}
	return query.Models{}
}

func (m *Memory) noteInjection(session Session, state SessionState, reminder Reminder) error {
	if len(reminder.Items) == 0 {
		return nil
	}
	for _, item := range reminder.Items {
		state.Shown = append(state.Shown, shownKey(item.Scope, item.ID))
	}
	injection := Injection{session.Host, oneLine(session.ID, maxNameBytes), time.Now(), reminder.Items}
	return errors.Join(
		m.saveSession(session, state),
		m.sidecar().Jot(path.Join(injectionGroup, sidecar.Key(session.Host)), injection),
	)
}

// LastInjection returns the latest injection by any host, with no items if there was none. Only ids were kept, so an
// item that has since been purged has no text.
func (m *Memory) LastInjection(ctx context.Context) (Injection, error) {
	injections, err := readGroup[Injection](m, injectionGroup)
	if len(injections) == 0 {
		return Injection{Items: []Reminded{}}, err
	}
	last := slices.MaxFunc(injections, func(a, b Injection) int { return a.At.Compare(b.At) })
	for i, item := range last.Items {
		excerpt, err := m.Show(ctx, View{Scopes: []Scope{item.Scope}, All: true}, item.ID, Extent{})
		switch {
		case errors.Is(err, ErrNotFound):
		case err != nil:
			return Injection{}, err
		case excerpt.Fact != nil:
			last.Items[i].Text = excerpt.Fact.Text()
		case len(excerpt.Passages) > 0:
			last.Items[i].Text = oneLine(excerpt.Passages[0].Text, maxQuoteBytes)
		}
	}
	return last, nil
}
