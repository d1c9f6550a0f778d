package write

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// A moveBody says which scope was moved into the scope of its record.
type moveBody struct {
	From graph.Scope `json:"from,omitempty"`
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
		from := body.From
		m[from] = append(m[from], moved{to, record.Stamp, from != graph.User && from != graph.Org && !slices.Contains(existing, from)})
		slices.SortFunc(m[from], func(a, b moved) int { return a.stamp.Compare(b.stamp) })
	}
	return err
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
