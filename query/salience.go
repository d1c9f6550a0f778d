package query

import (
	"math"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// Faded is the salience below which a memory is not offered unasked. A plain fact reaches it in about ten months.
const Faded = 0.05

// Half-lives, in days.
const (
	passingLife = 14  // "the tests are failing"
	talkLife    = 30  // a turn of a conversation
	plainLife   = 90  // any other fact or note
	lastingLife = 365 // a decision, a procedure or a reference, or anything stressed
	taughtLife  = 730 // a preference, feedback or a lesson, or any correction
)

const strengthGain = 0.25 // for each doubling of the times that it was said or opened

// MaxSalience is as far as repetition strengthens a memory.
const MaxSalience = 2

// Salience weighs memories whatever the question: importance × decay × strength, from 0 to 2. A plain memory that was
// just said has 0.5.
type Salience struct {
	now  temporal.Instant
	uses graph.Uses
}

// SalienceIn returns the salience of things at the time that s sees. It outlasts s.
func SalienceIn(s *read.Snapshot) Salience { return Salience{s.View().AsOf, s.Uses()} }

// At returns the salience of things at another time.
func (s Salience) At(then temporal.Instant) Salience { return Salience{then, s.uses} }

// Fact returns the salience of f. Each restatement starts its decay afresh.
func (s Salience) Fact(f *graph.Fact) float64 {
	t := trace{f.Traits, f.Importance, plainLife, max(f.Said, min(f.Valid.From, s.now)), restatements(f)}
	if vocab.Lookup(f.Predicate).TTL > 0 {
		t.life = passingLife
	}
	return s.weigh(t, s.uses.OfFact(f))
}

// Passage returns the salience of p, which need not be quoted.
func (s Salience) Passage(p *graph.Passage) float64 {
	t := trace{p.Traits, p.Importance, plainLife, p.At, 0}
	if p.Speaker != "" {
		t.life = talkLife
	}
	return s.weigh(t, s.uses.OfPassage(p))
}

// A trace is what salience needs to know of a fact or a passage.
type trace struct {
	graph.Traits
	importance float64
	life       float64 // its half-life, unless its kind or importance gives a longer one
	said       temporal.Instant
	restated   int
}

// restatements counts the later times at which f was said.
func restatements(f *graph.Fact) (n int) {
	for i := 1; i < len(f.Sources); i++ {
		if f.Sources[i].Said != f.Sources[i-1].Said {
			n++
		}
	}
	return n
}

func (s Salience) weigh(t trace, use graph.Use) float64 {
	if use.Count > 0 && use.Last <= s.now { // a look at the past is not swayed by what was opened since
		t.said, t.restated = max(t.said, use.Last), t.restated+use.Count
	}
	strength := min(1+strengthGain*math.Log2(1+float64(t.restated)), MaxSalience)
	if t.Pinned {
		return strength
	}
	const microsPerDay = 24 * 60 * 60 * 1e6
	days := max(float64(s.now)-float64(t.said), 0) / microsPerDay
	return t.importance * math.Exp2(-days/(t.halfLife()*strength)) * strength
}

func (t trace) halfLife() float64 {
	switch {
	case t.life == passingLife:
		return t.life
	case t.Kind == "preference", t.Kind == "feedback", t.Kind == "lesson", t.importance >= graph.CorrectiveImportance:
		return taughtLife
	case t.Kind == "decision", t.Kind == "procedure", t.Kind == "reference", t.importance >= graph.StressedImportance:
		return lastingLife
	}
	return t.life
}

// salienceSway is the share of its score that a candidate gains for each unit of salience. So salience decides only
// between scores that are within twice this of each other.
const salienceSway = 0.05

// favourSalient reorders near-equals in the pool.
func (s *search) favourSalient() {
	if !s.uses(Salient) {
		return
	}
	for _, c := range s.pool {
		if c.fact != nil {
			c.weight = s.salience.Fact(c.fact)
		} else {
			c.weight = s.salience.Passage(c.passage)
		}
		c.add(Salient, c.score*salienceSway*c.weight)
	}
}
