package temporal

import "slices"

// A Key stands for a name. The timeline only compares keys; zero means none.
type Key uint64

// A Claim says that a value began to hold, or that it ended.
//
// Claims compete in arenas: a slot, a family of versions and a role. Every claim contests its family and its role,
// and an exclusive one its slot as well.
type Claim struct {
	Thing  Key // the value; claims of one thing never displace each other
	Slot   Key // claims of one thing in one slot restate each other
	Family Key // what Thing is a version of
	Role   Key // what Thing serves as

	Episode  Key // where it was said
	Position int // and its place there
	Said     Instant

	Start Instant // for an Ended claim, the instant of the end
	Until Instant // Forever if the claim names no end

	Exclusive   bool
	Since       bool // it held from Start and still did when Said, whatever was said before
	Ended       bool // it ends Thing in every slot
	Weak        bool // it yields to every claim that is not weak
	Doubtful    bool // it counts for nothing until it is confirmed
	Unconfirmed bool // it may be ended, but contests nothing
	Passing     bool // Until is the expiry of a passing state, which nobody stated
}

// Reach returns the last instant at which c can overturn a claim that starts then.
func (c *Claim) Reach() Instant {
	if c.Since {
		return max(c.Start, c.Said)
	}
	return c.Start
}

// A Rule is the reason that a claim stopped holding.
type Rule uint8

// The rules. Their numbers are stored: add to the end.
const (
	Unended   Rule = iota // it has no end
	Stated                // its own until
	Expired               // a passing state that nobody restated
	Ended                 // a claim said that it ended
	Displaced             // an exclusive claim started later
	Upgraded              // another version of the same thing started later
	Recast                // another value took its role
	Outvoted              // a rival with the same start was said later
	Corrected             // a later "since" claim covers its start
	Overruled             // it is weak, and a stronger claim stands against it
	Doubted               // it awaits confirmation
)

var ruleNames = []string{
	"", "until", "expiry", "ended", "exclusive", "version", "role", "tie", "since", "authority", "doubt",
}

// String returns the name of r as JSON and the manual spell it.
func (r Rule) String() string { return ruleNames[r] }

// RuleNamed is the inverse of [Rule.String]. An unknown name is no rule.
func RuleNamed(name string) Rule { return Rule(max(slices.Index(ruleNames, name), 0)) }

// Nobody is the By of a span that no other claim ended.
const Nobody = -1

// A Span is the time for which one claim holds.
type Span struct {
	Interval
	Rule          Rule
	By            int     // index of the claim that ended it, or Nobody
	DisputedUntil Instant // it is tied with a rival in [From, DisputedUntil)
}
