package dream

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// memoVersion changes with the rules by which anything is derived here.
const memoVersion = 1

// A Memo is what one run leaves for the next, so that the next reads only what has changed. It holds none of the user's
// text. The zero Memo gives the same result, more slowly.
type Memo struct {
	Version int                      `json:"version"`
	Read    read.Mark                `json:"read"`   // how far the log was read
	Taught  []uint64                 `json:"taught"` // the records up to there that hold a correction or a fix
	Settled map[graph.Scope]*settled `json:"settled"`
}

// A settled scope has had no news since it was summarised.
type settled struct {
	Until     temporal.Instant `json:"until"` // when one of its facts next begins or ends
	NamesCode bool             `json:"names_code"`
	Review    int              `json:"review"`
}

// catchUp reads what the log has gained.
func (m *Memo) catchUp(ctx context.Context, g *write.Graph) error {
	end, err := g.End(ctx)
	if err != nil {
		return err
	}
	if stands, err := g.Stands(ctx, m.Read); err != nil {
		return err
	} else if !stands || m.Version != memoVersion || m.Settled == nil {
		*m = Memo{Version: memoVersion, Settled: map[graph.Scope]*settled{}}
	}
	for record, err := range g.LogAfter(ctx, nil, m.Read) {
		if err != nil {
			return err
		} else if record.Seq > end.Seq {
			break
		}
		e, err := derive.Decode(record)
		if err != nil {
			return err
		}
		if e.Episode == nil || !e.Episode.Derived() {
			delete(m.Settled, e.Scope)
		}
		if e.Episode != nil && e.Episode.Readable() && len(taughtBy(e.Episode)) > 0 {
			m.Taught = append(m.Taught, e.Seq)
		}
	}
	m.Read = end
	return nil
}

// holds reports whether a scope's summaries are still what a run would make of its facts.
func (m *Memo) holds(scope graph.Scope, now temporal.Instant, stored []read.Derivation, opts Options) bool {
	s := m.Settled[scope]
	if s == nil || now >= s.Until || s.NamesCode && opts.searches(scope) {
		return false
	}
	return !slices.ContainsFunc(stored, func(d read.Derivation) bool { return d.Scope == scope && d.Stale && !d.Foreign })
}
