package reading

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/extract/rules"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
)

// maxFailures in a row mean that the fault is the model's, not the text's.
const maxFailures = 3

// A modelReader takes a model through its two steps. Where it fails, or a session is still going on, the rules'
// reading stands in and the episode stays pending.
type modelReader struct {
	*reader
	model    extract.Model   // nil if it could not start
	failures int             // in a row
	answered bool            // the model has read something in this run
	troubled map[uint64]bool // the episodes on which a model failed in an earlier run
}

func (r *modelReader) stopped() bool { return r.model == nil || r.failures >= maxFailures }

// run leaves for last what failed before, or a few texts that the model cannot read would hold up the rest for good.
func (r *modelReader) run(ctx context.Context) error {
	stretches, err := r.survey(ctx)
	if err != nil {
		return err
	}
	if err := r.pass(ctx, stretches, false); err != nil || r.stopped() || len(r.troubled) == 0 {
		return err
	}
	return r.pass(ctx, stretches, true)
}

// pass takes the newest page first, since a backlog may outlast a day's calls and the latest work matters most. It reads
// a whole page before it settles any of it, so that a claim can be held against later ones too.
func (r *modelReader) pass(ctx context.Context, stretches []job, troubled bool) error {
	step := func(stretch job, do func(context.Context, []graph.Unread) error) error {
		return r.eachPage(ctx, stretch, func(page []graph.Unread) error {
			return do(ctx, slices.DeleteFunc(page, func(u graph.Unread) bool { return r.troubled[u.Seq] != troubled }))
		})
	}
	for _, stretch := range slices.Backward(stretches) {
		if err := step(stretch, r.readPage); err != nil {
			return err
		}
		stretch.redo = false
		if err := step(stretch, r.settlePage); err != nil || r.stopped() {
			return err
		}
	}
	return nil
}

// survey cuts the job into stretches of a page. A long backlog is read by the rules at once, so that none of it is
// without facts meanwhile.
func (r *modelReader) survey(ctx context.Context) (stretches []job, _ error) {
	var waiting []graph.Unread
	r.troubled = map[uint64]bool{}
	err := r.eachPage(ctx, r.job, func(page []graph.Unread) error {
		for _, u := range page {
			if u.Tries > 0 {
				r.troubled[u.Seq] = true
			}
		}
		stretch := r.job
		stretch.after, stretch.last = page[0].Seq-1, page[len(page)-1].Seq
		stretches = append(stretches, stretch)
		err := r.standIn(ctx, waiting) // all but the last page
		waiting = awaiting(graph.StageRead, page)
		return err
	})
	return stretches, err
}

func (r *modelReader) readPage(ctx context.Context, page []graph.Unread) error {
	var waiting []graph.Unread
	for _, s := range slices.Backward(sessions(awaiting(graph.StageRead, page))) {
		if r.stopped() || s.goesOn(r.QuietSince) {
			waiting = append(waiting, s...)
			continue
		}
		if err := r.reserved(ctx, s, func(own []graph.Unread) error {
			read, err := r.read(ctx, own)
			if !read {
				waiting = append(waiting, own...)
			}
			return err
		}); err != nil {
			return err
		}
	}
	return r.standIn(ctx, waiting)
}

func (r *modelReader) read(ctx context.Context, s session) (ok bool, _ error) {
	defer r.advance(len(s))
	before, err := r.turnsBefore(ctx, &s[0].Episode)
	if err != nil {
		return false, err
	}
	readings, failure := extract.ReadSession(ctx, r.model, s.episodes(), before)
	if failure != nil {
		return false, r.fail(ctx, s, "read", failure)
	}
	scoped, finished := make([]write.ScopedReading, len(s)), 0
	for i, reading := range readings {
		if reading.Revision = s[i].Revision; len(reading.Claims) > 0 {
			reading.Awaits = graph.StageSettle
		}
		if reading.Awaits == "" || r.redo {
			finished++
		}
		scoped[i] = write.ScopedReading{Scope: s[i].Episode.Scope, Reading: reading}
	}
	if err := r.commit(ctx, scoped); err != nil {
		return false, err
	}
	r.answered, r.failures, r.done, r.Receipt.Extractor = true, 0, r.done+finished, r.model.Name()
	return true, nil
}

// standIn has the rules read those of the episodes that have no reading yet.
func (r *modelReader) standIn(ctx context.Context, episodes []graph.Unread) error {
	if r.redo {
		return nil
	}
	var readings []write.ScopedReading
	episodes = slices.DeleteFunc(episodes, func(u graph.Unread) bool { return u.StoodIn })
	for x := range r.results(ctx, rules.New(), onePage(episodes)) {
		if x.err != nil {
			return x.err
		}
		x.Awaits = graph.StageRead
		readings = append(readings, x.ScopedReading)
	}
	return r.commit(ctx, readings)
}

// settlePage makes every docket before it records a verdict, so that none depends on another's outcome.
func (r *modelReader) settlePage(ctx context.Context, page []graph.Unread) error {
	if r.stopped() {
		return nil
	}
	all := sessions(awaiting(graph.StageSettle, page))
	dockets := make([]graph.Docket, len(all))
	for i, s := range all {
		var err error
		if dockets[i], err = r.Graph.Docket(ctx, s[0].Episode.Scope, s.ids()); err != nil {
			return err
		}
	}
	for i, s := range all {
		if err := r.reserved(ctx, s, func(own []graph.Unread) error {
			return r.settle(ctx, own, dockets[i])
		}); err != nil || r.stopped() {
			return err
		}
	}
	return nil
}

func (r *modelReader) settle(ctx context.Context, s session, docket graph.Docket) error {
	verdicts, answered, failure := extract.Settle(ctx, r.model, docket)
	if failure != nil {
		return r.fail(ctx, s, "settle the claims of", failure)
	}
	outcome, err := r.Graph.Settle(ctx, s[0].Episode.Scope, s.ids(), verdicts, answered)
	if err != nil {
		return err
	}
	r.Receipt.CountFacts(outcome)
	if r.failures, r.Receipt.Extractor = 0, r.model.Name(); !r.redo { // a redo counts what it reads
		r.done += len(s)
	}
	return nil
}

// fail warns of a failure of the model, and notes it on the episodes unless the model was away.
func (r *modelReader) fail(ctx context.Context, s session, step string, failure error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	r.Receipt.Failed++
	r.Observer.Warn(fmt.Errorf("could not %s episode %s: %w", step, s[0].Episode.ID, failure))
	if r.failures++; errors.Is(failure, extract.ErrUnavailable) {
		r.failures = maxFailures
		return nil
	}
	// A model can also be broken in ways that look like a bad text. So beyond the first, a try counts only if it works.
	counts := slices.ContainsFunc(s, func(u graph.Unread) bool { return u.Tries > 0 }) && r.works(ctx)
	for _, u := range s {
		if u.Tries == 0 || counts {
			u.Tries++
		}
		if err := r.Graph.NoteFailure(ctx, u, failure); err != nil {
			return err
		}
	}
	return nil
}

// works reports whether the model can read anything. If it has not yet in this run, it is given one plain sentence.
func (r *modelReader) works(ctx context.Context) bool {
	if !r.answered {
		_, err := r.model.Propose(ctx, extract.Input{Episode: graph.Episode{Text: "Billing uses Redis."}})
		if r.answered = err == nil; !r.answered {
			r.failures = maxFailures
		}
	}
	return r.answered
}
