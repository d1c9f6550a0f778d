package undo

import (
	"errors"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/vocab"
)

// A history is the corrections of one scope, in the order in which they take effect.
type history []*derive.Entry

func historyOf(s *read.Snapshot, scope graph.Scope) (history, error) {
	tagged, err := s.Store.Tagged(scope, []graph.Key{derive.CorrectionTag})
	if err != nil {
		return nil, err
	}
	records, err := s.Log.Load(tagged[0]...)
	slices.SortFunc(records, func(a, b *derive.Entry) int { return a.Stamp.Compare(b.Stamp) })
	return records, err
}

// A matter is something on which the last record has the say.
type matter struct {
	kind graph.RecordType // of the record that first raises it
	name string
	key  graph.Key
}

// A position is what a record says on a matter.
type position struct {
	kind   graph.RecordType
	into   graph.Key
	single bool
}

func claimMatter(kind graph.RecordType, episode string, t *graph.Triple) matter {
	if t == nil {
		return matter{kind: kind, name: episode}
	}
	return matter{kind, episode, derive.TripleKey(*t)}
}

// positionOf returns what e says, and on which matters.
func positionOf(e *derive.Entry) (position, []matter) {
	p := position{kind: e.Type}
	switch {
	case e.Episode != nil:
		matters := []matter{claimMatter(graph.TypeRetract, e.Episode.ID, nil)}
		for _, claim := range e.Claims() {
			matters = append(matters, claimMatter(graph.TypeRetract, e.Episode.ID, new(claim.Triple())))
		}
		return position{kind: graph.TypeRestore}, matters
	case e.Judgement != nil:
		kind, matters := graph.TypeRetract, []matter{}
		if e.Type == graph.TypeConfirm || e.Type == graph.TypeUnconfirm {
			kind = graph.TypeConfirm
		}
		for _, t := range e.Judgement.Targets {
			matters = append(matters, claimMatter(kind, t.Episode, t.Triple))
		}
		return p, matters
	case e.Verdict != nil:
		return p, []matter{{kind: graph.TypeOverturn, name: e.Verdict.ID()}}
	case e.Dismissal != nil:
		return p, []matter{{kind: graph.TypeDismiss, name: e.Dismissal.Item}}
	}
	p.into, p.single = derive.OptionalKey(e.Ruling.Into), e.Ruling.Single
	if isAboutName(e) {
		return p, []matter{{kind: graph.TypeMerge, key: derive.Spelling(e.Ruling.Name)}}
	}
	return p, []matter{{kind: e.Type, name: vocab.Lookup(e.Ruling.Name).Name}}
}

func isAboutName(e *derive.Entry) bool {
	return e.Type == graph.TypeMerge || e.Type == graph.TypeSplit || e.Type == graph.TypeLift
}

// changes gathers the records that were written together, and leaves out those of consolidation.
func (h history) changes() (changes []Change) {
	last, withdrawn := map[matter]position{}, map[matter]bool{}
	for _, e := range h {
		p, matters := positionOf(e)
		automatic := e.Judgement != nil && (e.Judgement.Cause != "" || e.Type == graph.TypeRestore && withdrawn[matters[0]])
		for _, m := range matters {
			last[m], withdrawn[m] = p, automatic && e.Type == graph.TypeRetract
		}
		switch n := len(changes); {
		case automatic:
		case n > 0 && follows(e, changes[n-1].records):
			changes[n-1].records = append(changes[n-1].records, e)
		default:
			changes = append(changes, Change{
				ID: graph.FormatID(derive.StampTag(e.Stamp)), Scope: e.Scope, At: e.Stamp.Clock.Time(), Author: e.Author,
				Type: e.Type, records: []*derive.Entry{e},
			})
		}
	}
	for i := range changes {
		changes[i].Stands = !slices.ContainsFunc(changes[i].records, func(e *derive.Entry) bool {
			p, matters := positionOf(e)
			return slices.ContainsFunc(matters, func(m matter) bool { return last[m] != p })
		})
	}
	return changes
}

// follows reports whether e is of the same write as some records.
func follows(e *derive.Entry, records []*derive.Entry) bool {
	before := records[len(records)-1]
	return e.Known == before.Known && e.Stamp == graph.Stamp{Clock: before.Stamp.Clock + 1, Store: before.Stamp.Store}
}

var opposites = map[graph.RecordType]graph.RecordType{
	graph.TypeRetract: graph.TypeRestore, graph.TypeRestore: graph.TypeRetract,
	graph.TypeConfirm: graph.TypeUnconfirm, graph.TypeUnconfirm: graph.TypeConfirm,
	graph.TypeDismiss: graph.TypeReopen, graph.TypeReopen: graph.TypeDismiss,
	graph.TypeOverturn: graph.TypeUphold, graph.TypeUphold: graph.TypeOverturn,
}

// reverse returns the records that take c back.
func (h history) reverse(c Change) ([]*derive.Entry, error) {
	reversed := make([]*derive.Entry, len(c.records))
	for i, e := range c.records {
		kind, body := opposites[e.Type], any(e.Body)
		switch {
		case e.Episode != nil:
			kind, body = graph.TypeRetract, derive.Judgement{Targets: []derive.Target{{Episode: e.Episode.ID}}}
		case e.Ruling != nil:
			kind, body = h.rulingBefore(e)
		}
		var err error
		if reversed[i], err = derive.NewEntry(kind, e.Scope, body); err != nil {
			return nil, err
		}
	}
	return reversed, nil
}

// rulingBefore returns the ruling that e replaced, or else one that says what held without any.
func (h history) rulingBefore(e *derive.Entry) (graph.RecordType, derive.RulingBody) {
	_, matters := positionOf(e)
	for _, earlier := range slices.Backward(h[:slices.Index(h, e)]) {
		if _, others := positionOf(earlier); slices.Equal(others, matters) {
			return earlier.Type, *earlier.Ruling
		}
	}
	body := derive.RulingBody{Name: e.Ruling.Name}
	if isAboutName(e) {
		return graph.TypeLift, body
	} else if p := vocab.Lookup(body.Name); e.Type == graph.TypeDeclare {
		body.Single = p.Single && !p.Reversed || p.InverseSingle && p.Reversed
	}
	return e.Type, body
}

// concerning returns the test for the changes to a fact, an episode or a name.
func concerning(s *read.Snapshot, about string) (func(read.ScopeInView, Change) bool, error) {
	if about == "" {
		return func(read.ScopeInView, Change) bool { return false }, nil
	}
	matters, home, err := mattersOf(s, about)
	return func(scope read.ScopeInView, c Change) bool {
		return slices.ContainsFunc(c.records, func(e *derive.Entry) bool {
			if isAboutName(e) {
				entity := scope.Canonical(derive.Spelling(about))
				is := func(name string) bool { return name != "" && scope.Canonical(derive.Spelling(name)) == entity }
				return is(e.Ruling.Name) || is(e.Ruling.Into)
			}
			_, touched := positionOf(e)
			return scope.Scope == home && slices.ContainsFunc(touched, func(m matter) bool { return matters[m] })
		})
	}, err
}

// mattersOf returns the matters that bear on the fact or the episode with the given id, and its scope.
func mattersOf(s *read.Snapshot, id string) (map[matter]bool, graph.Scope, error) {
	found, err := s.Find(id)
	if errors.Is(err, graph.ErrNotFound) {
		return nil, "", nil // it is a name
	} else if err != nil || found.Fact == nil {
		return map[matter]bool{claimMatter(graph.TypeRetract, found.Episode, nil): true}, found.Scope, err
	}
	x, err := s.Explain(*found.Fact)
	if err != nil {
		return nil, "", err
	}
	matters := map[matter]bool{}
	for _, source := range x.Fact.Sources {
		_, claim, err := s.Log.Claim(source.Claim)
		if err != nil {
			return nil, "", err
		}
		matters[claimMatter(graph.TypeRetract, source.Episode, nil)] = true
		matters[claimMatter(graph.TypeRetract, source.Episode, new(claim.Triple()))] = true
		matters[claimMatter(graph.TypeConfirm, source.Episode, new(claim.Triple()))] = true
	}
	if x.EndedBy != nil && x.EndedBy.Extractor == "given" {
		matters[claimMatter(graph.TypeRetract, x.EndedBy.Episode, nil)] = true
	}
	for _, v := range x.Verdicts {
		matters[matter{kind: graph.TypeOverturn, name: v.ID}] = true
		matters[matter{kind: graph.TypeDismiss, name: v.ID}] = true
	}
	doubters, err := s.Doubters(x.Fact)
	for _, episode := range doubters {
		matters[matter{kind: graph.TypeDismiss, name: read.DoubtQuestion(id, episode)}] = true
	}
	return matters, found.Scope, err
}
