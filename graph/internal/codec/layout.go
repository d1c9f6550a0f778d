package codec

import (
	"bytes"

	"github.com/yore/yore/graph"
)

// A change to a layout is a new format of every store.

// RecordMark begins each record of the log, so that records can be found in a file whose pages are lost.
const RecordMark = "\xffyore"

// Record lays out a whole record.
func (c *Codec) Record(r *graph.Record) {
	if c.Reading {
		c.Take(uint64(len(RecordMark)))
	} else {
		c.Data = append(make([]byte, 0, len(r.Body)+128), RecordMark...)
	}
	Number(c, &r.Seq)
	c.Instant(&r.Known)
	Number(c, &r.Version)
	Text(c, &r.Type)
	Text(c, &r.Scope)
	c.stamp(&r.Stamp)
	Text(c, &r.Author)
	size := len(r.Body)
	if Number(c, &size); c.Reading {
		r.Body = bytes.Clone(c.Take(uint64(size)))
	} else {
		c.Data = append(c.Data, r.Body...)
	}
}

func (c *Codec) stamp(s *graph.Stamp) {
	c.Instant(&s.Clock)
	Text(c, &s.Store)
}

// Head lays out a whole head.
func (c *Codec) Head(h *graph.Head) {
	Text(c, &h.Store)
	Number(c, &h.Generation)
	Number(c, &h.Rules)
	Number(c, &h.Seq)
	Number(c, new(uint64)) // no longer used
	c.Instant(&h.Clock)
	c.Instant(&h.Known)
	c.Bool(&h.Written)
}

// Pending leaves out the number.
func (c *Codec) Pending(p *graph.PendingRow) {
	Text(c, &p.Scope)
	Text(c, &p.Failure)
}

// Scope lays out a whole row.
func (c *Codec) Scope(s *graph.ScopeRow) {
	c.Bool(&s.Used)
	Number(c, &s.Born)
	Number(c, &s.Passages)
	Number(c, &s.Facts)
	Number(c, &s.Noted)
	c.Instant(&s.Spoken)
	c.Bool(&s.Unowned)
	List(c, &s.Rulings, (*Codec).ruling)
}

func (c *Codec) ruling(r *graph.Ruling) {
	Text(c, &r.Type)
	Text(c, &r.Name)
	Text(c, &r.Into)
	c.Bool(&r.Single)
	c.stamp(&r.Stamp)
	c.claimRef(&r.Claim)
	c.interval(&r.Known)
}

// Episode leaves out the id.
func (c *Codec) Episode(e *graph.EpisodeRow) {
	List(c, &e.Records, Number[uint64])
	List(c, &e.Revisions, (*Codec).revision)
	List(c, &e.Beliefs, (*Codec).belief)
}

func (c *Codec) revision(r *graph.RevisionRow) {
	Number(c, &r.Seq)
	Number(c, &r.First)
	Number(c, &r.Count)
}

func (c *Codec) belief(b *graph.Belief) {
	c.interval(&b.Known)
	c.interval(&b.Valid)
}

// Passage leaves out the number.
func (c *Codec) Passage(p *graph.PassageRow) {
	List(c, &p.Beliefs, (*Codec).belief)
	c.revision(&p.RevisionRow)
	Number(c, &p.Turn)
	Number(c, &p.Start)
	Number(c, &p.End)
	Text(c, &p.Speaker)
	Number(c, &p.Length)
	c.Bool(&p.Question)
	c.Key(&p.Episode)
	c.fraction(&p.Importance)
	optional(c, &p.Traits, (*Codec).traits)
	List(c, &p.Facts, Number[uint32])
}

// FactVersions is the start of a fact's row: enough to tell whether it is in view.
func (c *Codec) FactVersions(f *graph.FactRow) {
	c.Key(&f.ID)
	c.link(&f.Link)
	List(c, &f.Versions, (*Codec).version)
}

// Fact leaves out the number.
func (c *Codec) Fact(f *graph.FactRow) {
	c.FactVersions(f)
	List(c, &f.Sources, (*Codec).source)
}

func (c *Codec) link(l *graph.Link) {
	c.Key(&l.Subject)
	Text(c, &l.Predicate)
	c.Key(&l.Object)
	c.Instant(&l.Start)
}

func (c *Codec) version(v *graph.FactVersion) {
	c.interval(&v.Known)
	c.names(&v.Names)
	c.ending(&v.Ending)
	List(c, &v.Disputed, (*Codec).interval)
	c.Bool(&v.Rival)
}

func (c *Codec) names(n *graph.Names) {
	for _, name := range []*string{&n.Subject, &n.Object, &n.Context, &n.Role, &n.SubjectType, &n.ObjectType} {
		Text(c, name)
	}
}

func (c *Codec) ending(e *graph.Ending) {
	c.Instant(&e.Until)
	Number(c, &e.Rule)
	optional(c, &e.By, (*Codec).claimRef)
	optional(c, &e.Next, (*Codec).link)
}

func (c *Codec) claimRef(r *graph.ClaimRef) {
	Number(c, &r.Record)
	Number(c, &r.Index)
	Number(c, &r.Passage)
}

func (c *Codec) source(s *graph.FactSource) {
	c.interval(&s.Known)
	c.support(&s.Support)
}

func (c *Codec) support(s *graph.Support) {
	c.claimRef(&s.Claim)
	c.Instant(&s.Said)
	c.fraction(&s.Confidence)
	c.fraction(&s.Importance)
	Text(c, &s.Statement)
	optional(c, &s.Traits, (*Codec).traits)
}

func (c *Codec) traits(t *graph.Traits) {
	Text(c, &t.Kind)
	c.Bool(&t.Pinned)
}

// Page leaves out the timeline.
func (c *Codec) Page(p *graph.Page) {
	c.Key(&p.Partition)
	c.Instant(&p.Start)
	List(c, &p.Claims, (*Codec).statement)
}

func (c *Codec) statement(s *graph.ResolvedClaim) {
	c.link(&s.Link)
	c.names(&s.Names)
	c.support(&s.Support)
	optional(c, &s.Family, (*Codec).Key)
	optional(c, &s.Anchor, (*Codec).Key)
	c.Key(&s.Revision)
	Number(c, &s.Position)
	c.Instant(&s.Until)
	Number(c, &s.Flags)
	optional(c, &s.Next, (*Codec).link)
	optional(c, &s.Limit, (*Codec).limit)
	optional(c, &s.Owner, (*Codec).owner)
}

func (c *Codec) limit(l *graph.Limit) {
	c.ending(&l.Ending)
	c.Instant(&l.Disputed)
}

func (c *Codec) owner(o *graph.Owner) {
	c.Key(&o.Key)
	Text(c, &o.Name)
	Text(c, &o.Predicate)
	Number(c, &o.Flags)
}
