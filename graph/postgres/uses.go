package postgres

import (
	"cmp"
	"context"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// Uses implements [graph.UseKeeper]. Each holder has their own, so that nobody's order of results shows what others read.
func (t *tx) Uses() graph.Uses {
	if t.grant == nil {
		return nil
	}
	var key, episode, count, last int64
	uses := graph.Uses{}
	_ = t.query([]any{&key, &episode, &count, &last}, func() {
		uses[keyFrom(key)] = graph.Use{Count: int(count), Last: temporal.Instant(last), Episode: keyFrom(episode)}
	}, "select key, episode, count, last from uses where holder = $1", t.grant.Holder)
	return uses
}

// AddUses adds to the counts of the holder of a grant. It waits for no writer.
func (s *Store) AddUses(ctx context.Context, more graph.Uses) error {
	if s.grant == nil {
		return graph.Invalidf("only the holder of a token has uses in the database")
	}
	return s.change(ctx, func(t *tx) (err error) {
		for key, use := range more {
			err = cmp.Or(err, t.exec(`insert into uses values ($1, $2, $3, $4, $5) on conflict (holder, key)
				do update set count = uses.count + excluded.count, last = excluded.last`,
				s.grant.Holder, keyColumn(key), keyColumn(use.Episode), use.Count, int64(use.Last)))
		}
		return cmp.Or(err, t.exec(`delete from uses where holder = $1 and key in (
			select key from uses where holder = $1 order by last desc offset $2)`, s.grant.Holder, graph.MaxUses))
	})
}

// ForgetUses removes everyone's uses of all that came of some episodes. In personal scopes, it is the holder's alone.
func (s *Store) ForgetUses(ctx context.Context, episodes []graph.Purged) error {
	var own, shared []graph.Key
	holder := ""
	if s.grant != nil {
		holder = s.grant.Holder
	}
	for _, e := range episodes {
		if key := graph.EpisodeKey(e.Scope, e.ID); s.grant != nil && e.Scope.IsPersonal() {
			own = append(own, key)
		} else {
			shared = append(shared, key)
		}
	}
	return s.change(ctx, func(t *tx) error {
		return t.exec("delete from uses where episode = any ($1) or holder = $2 and episode = any ($3)",
			keyColumns(shared), holder, keyColumns(own))
	})
}
