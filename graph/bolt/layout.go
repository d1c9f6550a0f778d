package bolt

import (
	"bytes"

	"github.com/yore/yore/graph"
)

// This file is the layout of every value. A change to it is a new FormatVersion.

// recordMark begins each record of the log, so that records can be found in a file whose pages are lost.
const recordMark = "\xffyore"

func (c *codec) record(r *graph.Record) {
	if c.reading {
		c.take(uint64(len(recordMark)))
	} else {
		c.data = append(make([]byte, 0, len(r.Body)+128), recordMark...)
	}
	number(c, &r.Seq)
	c.instant(&r.Known)
	number(c, &r.Version)
	text(c, &r.Type)
	text(c, &r.Scope)
	c.stamp(&r.Stamp)
	text(c, &r.Author)
	size := len(r.Body)
	if number(c, &size); c.reading {
		r.Body = bytes.Clone(c.take(uint64(size)))
	} else {
		c.data = append(c.data, r.Body...)
	}
}

func (c *codec) stamp(s *graph.Stamp) {
	c.instant(&s.Clock)
	text(c, &s.Store)
}

func (c *codec) head(h *graph.Head) {
	text(c, &h.Store)
	number(c, &h.Generation)
	number(c, &h.Rules)
	number(c, &h.Seq)
	c.instant(&h.Clock)
	c.instant(&h.Known)
	c.bool(&h.Written)
}

func (c *codec) pending(p *graph.PendingRow) {
	text(c, &p.Scope)
	text(c, &p.Failure)
}

// A scopeRecord is a scope's row, and the number that stands for it in keys. No scope has the number 0.
type scopeRecord struct {
	number uint32
	graph.ScopeRow
}

func (c *codec) scope(s *scopeRecord) {
	number(c, &s.number)
	c.bool(&s.Used)
	number(c, &s.Passages)
	number(c, &s.Facts)
	number(c, &s.Noted)
	c.instant(&s.Spoken)
	c.bool(&s.Unowned)
	list(c, &s.Rulings, (*codec).ruling)
}

func (c *codec) ruling(r *graph.Ruling) {
	text(c, &r.Type)
	text(c, &r.Name)
	text(c, &r.Into)
	c.bool(&r.Single)
	c.stamp(&r.Stamp)
	c.claimRef(&r.Claim)
	c.interval(&r.Known)
}

func (c *codec) episode(e *graph.EpisodeRow) {
	list(c, &e.Records, number[uint64])
	list(c, &e.Revisions, (*codec).revision)
	list(c, &e.Beliefs, (*codec).belief)
}

func (c *codec) revision(r *graph.RevisionRow) {
	number(c, &r.Seq)
	number(c, &r.First)
	number(c, &r.Count)
}

func (c *codec) belief(b *graph.Belief) {
	c.interval(&b.Known)
	c.interval(&b.Valid)
}

func (c *codec) passage(p *graph.PassageRow) {
	list(c, &p.Beliefs, (*codec).belief)
	c.revision(&p.RevisionRow)
	number(c, &p.Turn)
	number(c, &p.Start)
	number(c, &p.End)
	text(c, &p.Speaker)
	number(c, &p.Length)
	c.bool(&p.Question)
	c.key(&p.Episode)
	c.fraction(&p.Importance)
	optional(c, &p.Traits, (*codec).traits)
	list(c, &p.Facts, number[uint32])
}

// factVersions is the start of a fact's row: enough to tell whether it is in view.
func (c *codec) factVersions(f *graph.FactRow) {
	c.key(&f.ID)
	c.link(&f.Link)
	list(c, &f.Versions, (*codec).version)
}

func (c *codec) fact(f *graph.FactRow) {
	c.factVersions(f)
	list(c, &f.Sources, (*codec).source)
}

func (c *codec) link(l *graph.Link) {
	c.key(&l.Subject)
	text(c, &l.Predicate)
	c.key(&l.Object)
	c.instant(&l.Start)
}

func (c *codec) version(v *graph.FactVersion) {
	c.interval(&v.Known)
	c.names(&v.Names)
	c.ending(&v.Ending)
	list(c, &v.Disputed, (*codec).interval)
	c.bool(&v.Rival)
}

func (c *codec) names(n *graph.Names) {
	for _, name := range []*string{&n.Subject, &n.Object, &n.Context, &n.Role, &n.SubjectType, &n.ObjectType} {
		text(c, name)
	}
}

func (c *codec) ending(e *graph.Ending) {
	c.instant(&e.Until)
	number(c, &e.Rule)
	optional(c, &e.By, (*codec).claimRef)
	optional(c, &e.Next, (*codec).link)
}

func (c *codec) claimRef(r *graph.ClaimRef) {
	number(c, &r.Record)
	number(c, &r.Index)
	number(c, &r.Passage)
}

func (c *codec) source(s *graph.FactSource) {
	c.interval(&s.Known)
	c.support(&s.Support)
}

func (c *codec) support(s *graph.Support) {
	c.claimRef(&s.Claim)
	c.instant(&s.Said)
	c.fraction(&s.Confidence)
	c.fraction(&s.Importance)
	optional(c, &s.Traits, (*codec).traits)
}

func (c *codec) traits(t *graph.Traits) {
	text(c, &t.Kind)
	c.bool(&t.Pinned)
}

func (c *codec) page(p *graph.Page) {
	c.key(&p.Lane)
	c.instant(&p.Start)
	list(c, &p.Statements, (*codec).statement)
}

func (c *codec) statement(s *graph.Statement) {
	c.link(&s.Link)
	c.names(&s.Names)
	c.support(&s.Support)
	optional(c, &s.Family, (*codec).key)
	optional(c, &s.Anchor, (*codec).key)
	c.key(&s.Revision)
	number(c, &s.Position)
	c.instant(&s.Until)
	number(c, &s.Flags)
	optional(c, &s.Next, (*codec).link)
	optional(c, &s.Limit, (*codec).limit)
	optional(c, &s.Owner, (*codec).owner)
}

func (c *codec) limit(l *graph.Limit) {
	c.ending(&l.Ending)
	c.instant(&l.Disputed)
}

func (c *codec) owner(o *graph.Owner) {
	c.key(&o.Key)
	text(c, &o.Name)
	text(c, &o.Predicate)
	number(c, &o.Flags)
}

func (c *codec) edge(e *edge) {
	number(c, &e.fact)
	c.key(&e.other)
	if c.bool(&e.believed); e.believed {
		c.instant(&e.until)
	}
}

func (c *codec) manifest(m *manifest) {
	number(c, &m.docs)
	number(c, &m.length)
	list(c, &m.segments, func(c *codec, s *segment) {
		number(c, &s.id)
		number(c, &s.size)
	})
}
