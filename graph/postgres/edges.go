package postgres

import (
	"cmp"
	"math"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

const unlimited = math.MaxInt / 4 // with room for sums

// edgesSQL is one hop of a walk. Each limit stops the scans below it, and an entity's predicates are found by seeking
// from one to the next, so a hub costs no more than the limits allow. Rows come in the order of the loops.
func edgesSQL(view graph.View, query graph.EdgeQuery) string {
	predicates := `with recursive seek (name) as (
		(select predicate from facts where OWN and predicate >= $3 order by predicate limit 1) union all
		select next.* from seek,
		lateral (select predicate from facts where OWN and predicate > name order by predicate limit 1) next
	) select name from seek`
	if query.Predicate != "" {
		predicates = "select $3::bytea as name"
	}
	until := "(in_view(beliefs, $5, $6, $7))[2]"
	if view.KnownAt == temporal.Forever {
		// The column spares the function. $5 is named, since every argument must be.
		until = "case when $5::bigint is not null and ($7 or until > $6) then until end"
	}
	side := `select edge.* from (` + predicates + `) predicates, lateral (
		select OUTGOING, predicate, num, OTHER, start, ` + until + ` from facts
		where OWN and predicate = name and start <= $4 and ` + until + ` is not null and OTHER = coalesce($8, OTHER)
		order by start desc, id desc limit $9
	) edge`
	var sides []string
	if query.Direction != graph.In {
		sides = append(sides, outgoing.Replace(side))
	}
	if query.Direction != graph.Out {
		sides = append(sides, incoming.Replace(side))
	}
	return `select place, edges.* from unnest($2::bigint[]) with ordinality asked (entity, place), lateral (
		` + strings.Join(sides, " union all ") + ` limit $10) edges`
}

var (
	outgoing = strings.NewReplacer("OUTGOING", "true", "OTHER", "object",
		"OWN", "subject = entity and -scope = -$1::integer")
	incoming = strings.NewReplacer("OUTGOING", "false", "OTHER", "subject",
		"OWN", "object = entity and -scope = -$1::integer")
)

func (t *tx) Edges(scope graph.Scope, view graph.View, query graph.EdgeQuery) ([]graph.Edge, error) {
	startedBy := temporal.Forever
	if !view.All {
		startedBy = view.AsOf
	}
	if query.StartedBy != nil {
		startedBy = min(startedBy, *query.StartedBy)
	}
	var wantedOther *int64
	if query.Other != 0 {
		wantedOther = new(keyColumn(query.Other))
	}
	found := edgeList{perPredicate: cmp.Or(query.PerPredicate, unlimited), perEntity: cmp.Or(query.PerEntity, unlimited)}
	var (
		e                  = graph.Edge{Fact: graph.Ref{Scope: scope}}
		place              int
		predicate          []byte
		other, from, until int64
	)
	// One edge beyond each limit shows whether it left any out. An entity's limit counts those extra edges too.
	rowsPerEntity := found.perEntity + found.perEntity/found.perPredicate + 1
	fields := []any{&place, &e.Outgoing, &predicate, &e.Fact.Num, &other, &from, &until}
	err := t.queryIn(scope, len(query.Entities), fields, func() {
		e.Entity, e.Other, e.Predicate = query.Entities[place-1], keyFrom(other), string(predicate)
		e.Valid = temporal.Interval{From: temporal.Instant(from), Until: temporal.Instant(until)}
		found.add(place, e)
	}, edgesSQL(view, query), keyColumns(query.Entities), []byte(query.Predicate), int64(startedBy),
		int64(view.KnownAt), int64(view.AsOf), view.All, wantedOther, found.perPredicate+1, rowsPerEntity)
	return found.edges, err
}

// An edgeList takes edges in order. One that is over a limit marks those like it as crowded.
type edgeList struct {
	perPredicate, perEntity int
	edges                   []graph.Edge
	place                   int // of the current entity in the query
	entity, group           int // where its edges start, and those of its current direction and predicate
}

func (l *edgeList) add(place int, e graph.Edge) {
	n := len(l.edges)
	if place != l.place {
		l.place, l.entity, l.group = place, n, n
	} else if last := &l.edges[n-1]; last.Outgoing != e.Outgoing || last.Predicate != e.Predicate {
		l.group = n
	}
	if n-l.entity < l.perEntity && n-l.group < l.perPredicate {
		l.edges = append(l.edges, e)
		return
	}
	for i := l.group; i < n; i++ {
		l.edges[i].Crowded = true
	}
}
