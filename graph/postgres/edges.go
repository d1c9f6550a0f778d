package postgres

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

const unlimited = math.MaxInt / 4 // with room for sums

// An edgeSearch is all of a call of Edges but its entities.
type edgeSearch struct {
	scope                    graph.Scope
	knownAt, asOf, startedBy temporal.Instant
	all, withFacts           bool
	perPredicate, perEntity  int
	direction                graph.Direction
	predicate                string
	other                    graph.Key
}

// sql is one hop of a walk. Each limit stops the scans below it, and an entity's predicates are found by seeking
// from one to the next, so a hub costs no more than the limits allow. Rows come in the order of the loops.
func (q edgeSearch) sql() string {
	predicates := `with recursive seek (name) as (
		(select predicate from facts where OWN and predicate >= $3 order by predicate limit 1) union all
		select next.* from seek,
		lateral (select predicate from facts where OWN and predicate > name order by predicate limit 1) next
	) select name from seek`
	if q.predicate != "" {
		predicates = "select $3::bytea as name"
	}
	until := "(in_view(beliefs, $5, $6, $7))[2]"
	if q.knownAt == temporal.Forever {
		// The column spares the function. $5 is named, since every argument must be.
		until = "case when $5::bigint is not null and ($7 or until > $6) then until end"
	}
	detail := "null::bytea"
	if q.withFacts {
		detail = "detail"
	}
	side := `select edge.* from (` + predicates + `) predicates, lateral (
		select OUTGOING, predicate, num, OTHER, start, ` + until + `, ` + detail + ` from facts
		where OWN and predicate = name and start <= $4 and ` + until + ` is not null and OTHER = coalesce($8, OTHER)
		order by start desc, id desc limit $9
	) edge`
	var sides []string
	if q.direction != graph.In {
		sides = append(sides, outgoing.Replace(side))
	}
	if q.direction != graph.Out {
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
	q := edgeSearch{
		scope: scope, knownAt: view.KnownAt, asOf: view.AsOf, startedBy: temporal.Forever, all: view.All,
		withFacts:    query.WithFacts && t.rows != nil,
		perPredicate: cmp.Or(query.PerPredicate, unlimited), perEntity: cmp.Or(query.PerEntity, unlimited),
		direction: query.Direction, predicate: query.Predicate, other: query.Other,
	}
	if !view.All {
		q.startedBy = view.AsOf
	}
	if query.StartedBy != nil {
		q.startedBy = min(q.startedBy, *query.StartedBy)
	}
	known := orFresh(t.edges[q])
	if t.edges != nil {
		t.edges[q] = known
	}
	missing := slices.DeleteFunc(slices.Clone(query.Entities), func(entity graph.Key) bool {
		_, read := known[entity]
		return read
	})
	lists, err := t.readEdges(q, missing)
	for i, entity := range missing {
		known[entity] = lists[i].edges
	}
	return slices.Concat(column(query.Entities, func(entity *graph.Key) []graph.Edge { return known[*entity] })...),
		cmp.Or(err, t.failed)
}

// readEdges returns a list for each entity.
func (t *tx) readEdges(q edgeSearch, entities []graph.Key) ([]edgeList, error) {
	if len(entities) == 0 {
		return nil, nil
	}
	var wantedOther *int64
	if q.other != 0 {
		wantedOther = new(keyColumn(q.other))
	}
	var (
		e                  = graph.Edge{Fact: graph.Ref{Scope: q.scope}}
		predicate          pgtype.DriverBytes
		detail             []byte
		place, num         int64
		other, from, until int64
	)
	lists := make([]edgeList, len(entities))
	// One edge beyond each limit shows whether it left any out. An entity's limit counts those extra edges too.
	rowsPerEntity := q.perEntity + q.perEntity/q.perPredicate + 1
	fields := []any{&place, &e.Outgoing, &predicate, &num, &other, &from, &until, &detail}
	return lists, t.queryIn(q.scope, len(entities), fields, func() {
		if e.Predicate != string(predicate) {
			e.Predicate = string(predicate)
		}
		e.Fact.Num, e.Entity, e.Other = uint32(num), entities[place-1], keyFrom(other)
		e.Valid = temporal.Interval{From: temporal.Instant(from), Until: temporal.Instant(until)}
		lists[place-1].add(e, q)
		t.keepRow("facts", q.scope, e.Fact.Num, detail)
	}, q.sql(), keyColumns(entities), []byte(q.predicate), int64(q.startedBy),
		int64(q.knownAt), int64(q.asOf), q.all, wantedOther, q.perPredicate+1, rowsPerEntity)
}

// An edgeList takes an entity's edges in order. One that is over a limit marks those like it as crowded.
type edgeList struct {
	edges []graph.Edge
	group int // where those of the current direction and predicate start
}

func (l *edgeList) add(e graph.Edge, q edgeSearch) {
	n := len(l.edges)
	if n > 0 && (l.edges[n-1].Outgoing != e.Outgoing || l.edges[n-1].Predicate != e.Predicate) {
		l.group = n
	}
	if n < q.perEntity && n-l.group < q.perPredicate {
		l.edges = append(l.edges, e)
		return
	}
	for i := l.group; i < n; i++ {
		l.edges[i].Crowded = true
	}
}
