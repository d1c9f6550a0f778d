package codec

import (
	"bytes"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// A change to the layout of a record, a head or a scope is a new format of every store. The other rows are not read
// before a rebuild, so theirs may change with [graph.RulesVersion].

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
	if Text(c, &p.Failure); p.Failure != "" {
		Number(c, &p.Tries)
	}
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
	before := &graph.FactVersion{}
	List(c, &f.Versions, func(c *Codec, v *graph.FactVersion) {
		c.version(v, before)
		before = v
	})
}

// Fact leaves out the number.
func (c *Codec) Fact(f *graph.FactRow) {
	c.FactVersions(f)
	var since temporal.Interval
	if len(f.Versions) > 0 {
		since = temporal.Interval{From: f.Versions[0].Known.From, Until: temporal.Forever}
	}
	List(c, &f.Sources, func(c *Codec, s *graph.FactSource) {
		usually(c, &s.Known, since, (*Codec).interval)
		c.support(&s.Support, f.Start)
	})
}

func (c *Codec) link(l *graph.Link) {
	c.Key(&l.Subject)
	Text(c, &l.Predicate)
	c.Key(&l.Object)
	c.Instant(&l.Start)
}

func (c *Codec) version(v, before *graph.FactVersion) {
	usually(c, &v.Known.From, before.Known.Until, (*Codec).Instant)
	c.Instant(&v.Known.Until)
	usually(c, &v.Names, before.Names, (*Codec).names)
	c.ending(&v.Ending)
	List(c, &v.Disputed, (*Codec).interval)
	c.Bool(&v.Rival)
}

func (c *Codec) names(n *graph.Names) {
	Text(c, &n.Subject)
	Text(c, &n.Object)
	present := *n != graph.Names{Subject: n.Subject, Object: n.Object}
	if c.Bool(&present); present {
		for _, name := range []*string{&n.Context, &n.Role, &n.SubjectType, &n.ObjectType} {
			Text(c, name)
		}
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

func (c *Codec) support(s *graph.Support, start temporal.Instant) {
	c.claimRef(&s.Claim)
	usually(c, &s.Said, start, (*Codec).Instant)
	c.fraction(&s.Confidence)
	c.fraction(&s.Importance)
	Text(c, &s.Statement)
	optional(c, &s.Traits, (*Codec).traits)
}

func (c *Codec) traits(t *graph.Traits) {
	Text(c, &t.Kind)
	c.Bool(&t.Pinned)
}

// Page leaves out the timeline, the partition and the start, and needs them to be read.
func (c *Codec) Page(p *graph.Page) {
	List(c, &p.Claims, func(c *Codec, s *graph.ResolvedClaim) { c.claim(s, p) })
}

func (c *Codec) claim(s *graph.ResolvedClaim, on *graph.Page) {
	usually(c, &s.Link.Subject, on.Timeline.Entity, (*Codec).Key)
	usually(c, &s.Predicate, on.Timeline.Predicate, Text[string])
	usually(c, &s.Link.Object, on.Partition, (*Codec).Key)
	usually(c, &s.Start, on.Start, (*Codec).Instant)
	c.names(&s.Names)
	c.support(&s.Support, s.Start)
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
