package capture

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/browse"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
	"github.com/yore/yore/internal/text"
)

const (
	injectionGroup = "injected" // the last of each host
	toldGroup      = "told"     // all of each session
	maxTold        = 200        // of one session
	usualTold      = 20
)

func (s Session) toldName() string { return path.Join(toldGroup, statedir.Key(s.Host, s.ID)) }

// toldTo starts afresh if the list is damaged.
func (r *Recorder) toldTo(session Session) (told []ops.Injection) {
	if err := r.state.Read(session.toldName(), &told); err != nil {
		return nil
	}
	return told
}

func (r *Recorder) noteTold(session Session, items []ops.BriefingItem, start bool) error {
	injection := ops.Injection{
		Host: session.Host, Session: text.OneLine(session.ID, ops.MaxNameBytes), At: time.Now(), Items: items, Start: start,
	}
	told := append(r.toldTo(session), injection)
	return errors.Join(
		r.state.WriteUnsynced(path.Join(injectionGroup, statedir.Key(session.Host)), injection),
		r.state.WriteUnsynced(session.toldName(), told[max(len(told)-maxTold, 0):]),
	)
}

// notePrompted ties what a session was last told to the exchange that it has now saved, which holds the prompt.
func (r *Recorder) notePrompted(session Session, ids []string) error {
	told := r.toldTo(session)
	if n := len(told); n > 0 && len(ids) > 0 && !told[n-1].Start && told[n-1].Exchange == "" {
		told[n-1].Exchange = ids[len(ids)-1]
		return r.state.WriteUnsynced(session.toldName(), told)
	}
	return nil
}

// LastInjection returns the latest injection by any host, with no items if there was none.
func (r *Recorder) LastInjection(ctx context.Context) (ops.Injection, error) {
	injections, err := readGroup[ops.Injection](r, injectionGroup)
	if len(injections) == 0 {
		return ops.Injection{Items: []ops.BriefingItem{}}, err
	}
	last := slices.MaxFunc(injections, func(a, b ops.Injection) int { return a.At.Compare(b.At) })
	return last, r.word(ctx, last.Items)
}

// Told returns the injections that drew on the scopes in view, the latest first, of the sessions of the last two weeks.
func (r *Recorder) Told(ctx context.Context, view ops.View, in ops.Limit) ([]ops.Injection, error) {
	if in.Limit < 0 {
		return nil, graph.Invalidf("the limit is %d, and cannot be negative", in.Limit)
	}
	sessions, err := readGroup[[]ops.Injection](r, toldGroup)
	if len(sessions) == 0 {
		return []ops.Injection{}, err
	}
	scopes := r.settings.ScopesIn(view)
	told := slices.DeleteFunc(slices.Concat(sessions...), func(i ops.Injection) bool {
		return !slices.ContainsFunc(i.Items, func(item ops.BriefingItem) bool { return slices.Contains(scopes, item.Scope) })
	})
	slices.SortFunc(told, func(a, b ops.Injection) int { return b.At.Compare(a.At) })
	told = told[:min(len(told), cmp.Or(in.Limit, usualTold))]
	for i := range told {
		if told[i].Prompt, err = r.promptOf(ctx, scopes, told[i]); err == nil {
			err = r.word(ctx, told[i].Items)
		}
		if err != nil {
			return nil, err
		}
	}
	return told, nil
}

// promptOf returns the prompt that an injection answered, if it was saved.
func (r *Recorder) promptOf(ctx context.Context, scopes []graph.Scope, i ops.Injection) (string, error) {
	const slack = 5 * time.Second // a host may date a prompt once its hooks have run
	if i.Exchange == "" {
		return "", nil
	}
	exchange, err := ops.Episode.Call(ctx, r.service, ops.View{Scopes: scopes}, ops.ID{ID: i.Exchange})
	if errors.Is(err, graph.ErrNotFound) || err == nil && exchange.At.After(i.At.Add(slack)) {
		return "", nil // the prompt was interrupted, and this is a later one
	}
	if at := slices.IndexFunc(exchange.Turns, func(t graph.Turn) bool { return t.Speaker == graph.SpeakerUser }); at >= 0 {
		return text.OneLine(exchange.Turns[at].Text, ops.MaxQuoteBytes), nil
	}
	return "", err
}

// word gives items their text as memory now has it. One that was purged has none.
func (r *Recorder) word(ctx context.Context, items []ops.BriefingItem) error {
	for i := range items {
		item := &items[i]
		view := ops.View{Scopes: []graph.Scope{item.Scope}, All: true}
		excerpt, err := ops.Show.Call(ctx, r.service, view, ops.ShowIn{ID: item.ID, Context: new(0), Peek: true})
		switch item.Kind = excerpt.Kind; {
		case errors.Is(err, graph.ErrNotFound):
			item.Forgotten = true
		case err != nil:
			return err
		case excerpt.Fact != nil:
			item.Text, item.Forgotten = excerpt.Fact.Text(), !excerpt.Fact.Known.Open()
		case excerpt.Kind == "episode":
			if item.Text, err = r.summaryOf(ctx, view, item.ID); err != nil {
				return err
			}
		case len(excerpt.Passages) > 0:
			passage := excerpt.Passages[0].Text
			item.Text = text.OneLine(cmp.Or(item.Sentences.From(passage), passage), ops.MaxQuoteBytes)
		}
		item.Sentences = nil
	}
	return nil
}

// summaryOf says where the session that starts with an episode left the work.
func (r *Recorder) summaryOf(ctx context.Context, view ops.View, id string) (string, error) {
	session, err := ops.Session.Call(ctx, r.service, view, browse.SessionRequest{ID: id, Whole: true})
	told := text.OneLine(session.Title, ops.MaxNameBytes)
	for label, part := range (browse.Entry{Summary: session.Summary}).Parts() {
		told += " · " + label + ": " + text.OneLine(part, ops.MaxQuoteBytes)
	}
	return told, err
}
