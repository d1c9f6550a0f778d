package capture

import (
	"cmp"
	"slices"
	"time"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
)

// FromHost is [ingest.FromPath] for the transcripts and notes that a coding agent has kept. Those that name no working
// directory are placed by dir. It leaves out what is from an ignored folder, or began while capture was off.
func (r *Recorder) FromHost(path, dir string) ingest.Input {
	known := map[string]pauses{}
	return ingest.Captured(ingest.FromPath(path), func(item *source.Item) bool {
		item.Dir = cmp.Or(item.Dir, dir)
		var paused bool
		if item.Err == nil {
			paused, item.Err = r.wasPaused(*item, known)
		}
		return !paused
	})
}

// wasPaused keeps the pauses of each directory in known.
func (r *Recorder) wasPaused(item source.Item, known map[string]pauses) (bool, error) {
	quiet, seen := known[item.Dir]
	if !seen {
		p := place{Dir: item.Dir} // a directory that is gone is not the current one, as placeOf would have it
		scope, err := ops.ScopeOfPast(item.Dir)
		if scope != "" {
			p, err = r.placeOf(item.Dir)
		}
		if err == nil {
			quiet, err = r.pausesAt(p)
		}
		if err != nil {
			return false, ingest.Locate(err, item)
		}
		known[item.Dir] = quiet
	}
	now := time.Now()
	ignored := slices.ContainsFunc(quiet, func(s Pause) bool { return s.Dir != "" && s.overlaps(now, now) })
	return ignored || quiet.at(item.Episode.At), nil
}
