package reading

import (
	"slices"
	"time"

	"github.com/yore/yore/graph"
)

// QuietTime is how long a session must have been silent for the worker to take it as over.
const QuietTime = 10 * time.Minute

// maxExchanges are read in one go. A longer session is read in stretches, the first while it goes on.
const maxExchanges = 16

// A session is successive exchanges of one conversation, or one episode of any other kind.
type session []graph.Unread

// sessions groups episodes, which are in the order of the log. The oldest session comes first.
func sessions(episodes []graph.Unread) []session {
	type name struct {
		scope graph.Scope
		id    string
	}
	var all []session
	endingIn := map[name]int{}
	for _, u := range episodes {
		before := name{u.Episode.Scope, u.Episode.After}
		at, continues := endingIn[before]
		if delete(endingIn, before); !continues || len(all[at]) == maxExchanges {
			at, all = len(all), append(all, nil)
		}
		all[at], endingIn[name{u.Episode.Scope, u.Episode.ID}] = append(all[at], u), at
	}
	slices.SortStableFunc(all, func(a, b session) int { return a[0].Episode.At.Compare(b[0].Episode.At) })
	return all
}

// goesOn reports whether s is captured from a host that has spoken since the given time, and is still short.
func (s session) goesOn(since time.Time) bool {
	last := s[len(s)-1].Episode
	captured := last.Origin != "" && len(last.Turns) > 0
	return captured && !since.IsZero() && last.At.After(since) && len(s) < maxExchanges
}

func (s session) episodes() []graph.Episode {
	episodes := make([]graph.Episode, len(s))
	for i, u := range s {
		episodes[i] = u.Episode
	}
	return episodes
}

func (s session) ids() []string {
	ids := make([]string, len(s))
	for i, u := range s {
		ids[i] = u.Episode.ID
	}
	return ids
}

func awaiting(stage graph.Stage, episodes []graph.Unread) []graph.Unread {
	return slices.DeleteFunc(slices.Clone(episodes), func(u graph.Unread) bool { return u.Stage != stage })
}
