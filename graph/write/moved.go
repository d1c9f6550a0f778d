package write

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// A moveBody says which scope was moved into the scope of its record.
type moveBody struct {
	From graph.Scope `json:"from,omitempty"`
	// Follows is the stamp of another store's move, if this one only repeats that.
	Follows *graph.Stamp `json:"follows,omitempty"`
}

// Moves send the records that still arrive for a moved scope, by a sync or from an old export, where the scope went.
type Moves map[graph.Scope][]moved

type moved struct {
	to    graph.Scope
	stamp graph.Stamp
	final bool // the scope is gone, so later records follow too
}

// Moves returns those that were made in this store. Another store's do not count, or whoever can write to a shared
// scope could draw a private one into it.
func (g *Graph) Moves(ctx context.Context) (Moves, error) {
	moves := Moves{}
	return moves, g.View(ctx, func(r graph.Reader) error {
		head, err := r.Head()
		if err != nil {
			return err
		}
		scopes, err := r.Scopes()
		for i := 0; i < len(scopes) && err == nil; i++ {
			err = moves.addInto(r, scopes[i], head.Store, scopes)
		}
		return err
	})
}

func (m Moves) addInto(r graph.Reader, to graph.Scope, store string, existing []graph.Scope) error {
	tagged, err := r.Tagged(to, []graph.Key{derive.MoveTag})
	if err != nil {
		return err
	}
	records, err := r.Records(tagged[0])
	for _, record := range records {
		var body moveBody
		if json.Unmarshal(record.Body, &body) != nil || body.From == "" || record.Stamp.Store != store {
			continue
		}
		from, stamp := body.From, *cmp.Or(body.Follows, &record.Stamp)
		m[from] = append(m[from], moved{to, stamp, from != graph.User && from != graph.Org && !slices.Contains(existing, from)})
		slices.SortFunc(m[from], func(a, b moved) int { return a.stamp.Compare(b.stamp) })
	}
	return err
}

// Follow makes here, once, the move that a record tells of. It is only for a record from another store of the same
// person. If the scope has stayed in use, what was written since stays in it.
func (g *Graph) Follow(ctx context.Context, record graph.Record) error {
	var body moveBody
	if json.Unmarshal(record.Body, &body) != nil || body.From == "" || body.From == record.Scope || body.Follows != nil {
		return nil
	}
	moves, err := g.Moves(ctx)
	if err != nil || slices.ContainsFunc(moves[body.From], func(m moved) bool { return m.stamp.Compare(record.Stamp) >= 0 }) {
		return err
	}
	m := mover{from: body.From, to: record.Scope, follows: &record.Stamp}
	m.onlyEarlier = m.from == graph.User || m.from == graph.Org
	for r, err := range g.Log(ctx, []graph.Scope{m.from}, temporal.Forever) {
		if err != nil {
			return err
		}
		m.onlyEarlier = m.onlyEarlier || r.Stamp.Store == record.Stamp.Store && r.Stamp.Compare(record.Stamp) > 0
	}
	if _, err := g.move(ctx, m, false); !errors.Is(err, graph.ErrNotFound) {
		return err
	}
	return nil
}

// ScopeOf returns the scope in which a record from outside belongs.
func (m Moves) ScopeOf(record graph.Record) graph.Scope {
	moves := m[record.Scope]
	for i, move := range moves {
		if record.Stamp.Compare(move.stamp) < 0 || move.final && i == len(moves)-1 {
			return move.to
		}
	}
	return record.Scope
}

// Targets returns the scopes into which any of the given ones was moved.
func (m Moves) Targets(scopes []graph.Scope) (targets []graph.Scope) {
	for _, scope := range scopes {
		for _, move := range m[scope] {
			targets = append(targets, move.to)
		}
	}
	return targets
}

// NewName returns where a scope that is gone was moved, or "".
func (m Moves) NewName(scope graph.Scope) graph.Scope {
	if moves := m[scope]; len(moves) > 0 && moves[len(moves)-1].final {
		return moves[len(moves)-1].to
	}
	return ""
}
