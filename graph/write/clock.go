package write

import (
	"fmt"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

const (
	// clockSlack is how far two sound clocks may differ.
	clockSlack = time.Hour
	// maxStampLead bounds how far another store's wrong clock can carry this one's, which never comes back.
	maxStampLead = 365 * 24 * time.Hour
)

// RefuseFarFuture fails if a record's stamp would outrank all that sound clocks stamp for over a year.
func (g *Graph) RefuseFarFuture(records []graph.Record) error {
	limit := temporal.At(g.Clock().Add(maxStampLead))
	for _, r := range records {
		if r.Stamp.Clock > limit {
			return fmt.Errorf("a record of the store %q is stamped %s, over a year ahead of this machine's clock: "+
				"set the clock if it is wrong, or else leave that store's records out",
				r.Stamp.Store, r.Stamp.Clock.Day())
		}
	}
	return nil
}

// isFuture reports whether the clock has yet to reach t, by more than clocks differ.
func (c *Commit) isFuture(t temporal.Instant) bool {
	return t > temporal.At(c.Now.Time().Add(clockSlack))
}
