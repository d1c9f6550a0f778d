package yore

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"github.com/yore/yore/extract/source"
)

// FromHost is [FromPath] for the transcripts and notes that a coding agent has kept. Those that name no working
// directory are placed by dir. It leaves out what is from an ignored folder, or began while capture was off.
func (m *Memory) FromHost(path, dir string) Input {
	input := FromPath(path)
	return Input{size: input.size, captured: true, items: func(ctx context.Context) iter.Seq[source.Item] {
		return func(yield func(source.Item) bool) {
			known := map[string]silences{}
			for item := range input.items(ctx) {
				item.Dir = cmp.Or(item.Dir, dir)
				var silenced bool
				if item.Err == nil {
					silenced, item.Err = m.wasSilenced(item, known)
				}
				if !silenced && !yield(item) {
					return
				}
			}
		}
	}}
}

// wasSilenced keeps the silences of each directory in known.
func (m *Memory) wasSilenced(item source.Item, known map[string]silences) (bool, error) {
	quiet, seen := known[item.Dir]
	if !seen {
		p := place{Dir: item.Dir} // a directory that is gone is not the current one, as placeOf would have it
		scope, err := scopeOfPast(item.Dir)
		if scope != "" {
			p, err = m.placeOf(item.Dir)
		}
		if err == nil {
			quiet, err = m.silencesAt(p)
		}
		if err != nil {
			return false, locate(err, item)
		}
		known[item.Dir] = quiet
	}
	now := time.Now()
	ignored := slices.ContainsFunc(quiet, func(s Silence) bool { return s.Dir != "" && s.overlaps(now, now) })
	return ignored || quiet.at(item.Episode.At), nil
}
