package review

import (
	"context"
	"encoding/binary"
	"iter"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/internal/spill"
)

// A census brings together what the facts of one scope say of each entity, in bounded memory. It must be closed.
type census struct {
	scope    graph.Scope
	mentions spill.Sorter // by entity, then by the entity at the other end, and then by context
	denies   bool         // whether a current fact has a negative predicate
}

// A mention is one end of a fact.
type mention struct {
	name, kind string
	isObject   bool
	fact       uint32
	predicate  string // only at the subject of a current fact
}

func (m mention) pack() string {
	side := ""
	if m.isObject {
		side = "object"
	}
	return spill.Pack(m.name, m.kind, side, spill.Int(int64(m.fact)), m.predicate)
}

func unpackMention(row spill.Row) mention {
	f := spill.Unpack(row.Value)
	return mention{f[0], f[1], f[2] != "", uint32(spill.ParseInt(f[3])), f[4]}
}

// leadingKey returns the key whose bytes begin s.
func leadingKey(s string) graph.Key { return graph.Key(binary.BigEndian.Uint64([]byte(s[:8]))) }

// count takes in some facts. A failure is left for those who read the census.
func (c *census) count(facts []graph.Fact) {
	for i := range facts {
		f := &facts[i]
		c.scope = f.Ref.Scope
		subject := mention{name: f.Subject, kind: f.SubjectType, fact: f.Ref.Num}
		if f.Status == graph.Current {
			subject.predicate, c.denies = f.Predicate, c.denies || vocab.Negative(f.Predicate)
		}
		_ = c.mentions.Add(graph.KeyBytes(f.SubjectKey)+graph.KeyBytes(f.ObjectKey)+strings.ToLower(f.Context), subject.pack())
		if !f.IsRemark() {
			object := mention{name: f.Object, kind: f.ObjectType, isObject: true}
			_ = c.mentions.Add(graph.KeyBytes(f.ObjectKey)+graph.KeyBytes(f.SubjectKey), object.pack())
		}
	}
}

// An entity is what the census knows of one.
type entity struct {
	key        graph.Key
	name, kind string
	holders    int // how many facts have it as their object
}

// entities yields each entity with its least spelling, so that the order of arrival does not choose it.
func (c *census) entities(ctx context.Context) iter.Seq2[entity, error] {
	return func(yield func(entity, error) bool) {
		var e *entity
		for row, err := range c.mentions.Sorted(ctx) {
			if err != nil {
				yield(entity{}, err)
				return
			}
			key, m := leadingKey(row.Key), unpackMention(row)
			if e == nil || e.key != key {
				if e != nil && !yield(*e, nil) {
					return
				}
				e = &entity{key: key, name: m.name}
			}
			if e.name, e.kind = min(e.name, m.name), max(e.kind, m.kind); m.isObject {
				e.holders++
			}
		}
		if e != nil {
			yield(*e, nil)
		}
	}
}

// An opposition is two current facts with one subject, object and context, of which the first denies the second.
type opposition [2]graph.Ref

func (c *census) oppositions(ctx context.Context) iter.Seq2[opposition, error] {
	return func(yield func(opposition, error) bool) {
		if !c.denies {
			return
		}
		for rows, err := range c.mentions.Groups(ctx) {
			if err != nil {
				yield(opposition{}, err)
				return
			}
			for _, row := range rows {
				denial := unpackMention(row)
				if len(rows) == 1 || !vocab.Negative(denial.predicate) {
					continue
				}
				for _, row := range rows {
					other := unpackMention(row)
					pair := opposition{{Scope: c.scope, Num: denial.fact}, {Scope: c.scope, Num: other.fact}}
					if vocab.Denies(denial.predicate, other.predicate) && !yield(pair, nil) {
						return
					}
				}
			}
		}
	}
}

func (c *census) close() { c.mentions.Close() }
