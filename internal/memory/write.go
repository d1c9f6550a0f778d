package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/notes"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
	"github.com/yore/yore/temporal"
)

func (m *Memory) newWrite(observer ops.Observer) *ingest.Write {
	return ingest.NewWrite(m.Settings, m.newSink(), observer)
}

// Remember saves one episode and then reads facts out of its text. If the extractor fails, that is a warning: the text
// is searchable, and Extract can try again.
func (m *Memory) Remember(ctx context.Context, episode graph.Episode, opts ops.WriteOptions) (ops.Receipt, error) {
	return m.save(ctx, opts, ingest.ShortWait, []graph.Episode{episode})
}

// RememberLater saves episodes, all or none, for a caller that cannot wait for a model. The text is searchable and the
// given facts hold at once. Embedding is left to the worker, and so is reading, unless the extractor is Rules.
func (m *Memory) RememberLater(ctx context.Context, opts ops.WriteOptions, episodes ...graph.Episode) (ops.Receipt, error) {
	receipt, err := m.save(ctx, opts, ingest.NoWait, slices.Clone(episodes))
	if m.store == nil || receipt.IsZero() {
		return receipt, err
	}
	return receipt, cmp.Or(err, m.WakeWorker())
}

// save admits and commits episodes, unless redaction leaves nothing of them.
func (m *Memory) save(
	ctx context.Context, opts ops.WriteOptions, wait ingest.Wait, episodes []graph.Episode,
) (ops.Receipt, error) {
	w := m.newWrite(opts.Observer)
	for i := range episodes {
		if err := w.Admit(&episodes[i], opts.Scope); err != nil {
			return ops.Receipt{}, err
		}
	}
	if err := m.prepare(ctx, opts, wait); err != nil {
		return ops.Receipt{}, err
	}
	ids, err := w.Save(ctx, episodes)
	if err != nil || len(ids) == 0 {
		return ops.Receipt{}, err
	}
	if len(episodes) == 1 {
		w.Receipt.Episode = ids[0]
	}
	err = w.Finish(ctx, wait)
	return w.Receipt, err
}

// prepare brings the store up to date for a write, as far as its caller will wait.
func (m *Memory) prepare(ctx context.Context, opts ops.WriteOptions, wait ingest.Wait) error {
	m.TakeInbox(ctx, opts.Observer)
	if err := m.noteProject(ctx, opts); err != nil || wait == ingest.NoWait {
		return err
	}
	m.followProjects(ctx, opts.Observer)
	return nil
}

// Ingest saves the episodes of inputs, and then reads facts out of their text.
func (m *Memory) Ingest(ctx context.Context, opts ops.WriteOptions, inputs ...ingest.Input) (ops.Receipt, error) {
	if opts.ApplyPurges {
		if err := m.EmptyInbox(ctx); err != nil {
			return ops.Receipt{}, err
		}
	}
	if err := m.prepare(ctx, opts, ingest.LongWait); err != nil {
		return ops.Receipt{}, err
	}
	w, placer := m.newWrite(opts.Observer), m.newPlacer(ctx)
	inputs = slices.Clone(inputs)
	for i := range inputs {
		inputs[i] = placer.Sift(inputs[i], opts.Scope != "")
	}
	err := w.SaveInputs(ctx, opts, inputs, &notes.Reviser{Memory: m, Redaction: m.Redaction(), State: statedir.Dir(m.statePath)})
	if err == nil {
		err = placer.Finish(ctx, w.Observer.Notice)
	}
	if err == nil {
		err = w.Finish(ctx, ingest.LongWait)
	}
	return w.Receipt, err
}

// Assert records one fact. It needs no extractor.
func (m *Memory) Assert(ctx context.Context, a ops.Assertion, opts ops.WriteOptions) (ops.Receipt, error) {
	if a.TTL != 0 {
		if a.At.IsZero() {
			a.At = time.Now()
		}
		if !a.Until.IsZero() {
			return ops.Receipt{}, fmt.Errorf("%w: give until %s or a TTL of %s, not both", graph.ErrInvalid, a.Until, a.TTL)
		}
		start := cmp.Or(a.From, a.Since, temporal.Exactly(a.At))
		a.Until = temporal.Exactly(start.Time().Add(a.TTL))
	}
	return m.Remember(ctx, graph.Episode{ID: a.ID, At: a.At, Facts: []graph.Claim{a.Claim}}, opts)
}

// End records that a fact stopped being so at a.At. The fact stays in history.
func (m *Memory) End(ctx context.Context, a ops.Assertion, opts ops.WriteOptions) (ops.Receipt, error) {
	a.Ended = true
	if err := m.refuseEarlyEnd(ctx, a, cmp.Or(opts.Scope, m.ScopesIn(ops.View{})[0])); err != nil {
		return ops.Receipt{}, err
	}
	return m.Assert(ctx, a, opts)
}

// refuseEarlyEnd refuses an end that lies before every start of its fact, since it would end nothing.
func (m *Memory) refuseEarlyEnd(ctx context.Context, a ops.Assertion, scope graph.Scope) error {
	end, start := temporal.At(cmp.Or(a.At, time.Now())), temporal.Forever
	if a.Validate() != nil || !cmp.Or(a.Until, a.Since, a.From).IsZero() {
		return nil // the write says what is wrong, or the claim has its own date
	}
	filter := graph.Filter{Entity: a.Subject, Predicate: a.Predicate}
	for f, err := range ops.History.Each(ctx, m, ops.View{Scopes: []graph.Scope{scope}}, filter) {
		if err != nil {
			return err
		}
		if derive.TripleKey(graph.Triple{Subject: f.Subject, Predicate: f.Predicate, Object: f.Object, Context: f.Context}) == derive.TripleKey(a.Triple()) {
			start = min(start, f.Valid.From)
		}
	}
	if start == temporal.Forever || start <= end {
		return nil
	}
	return graph.Invalidf("%q cannot end on %s, since it starts on %s: give a later date, or if it never held, retract it",
		a.Text(), end.Day(), start.Day())
}
