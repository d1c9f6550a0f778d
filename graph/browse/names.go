package browse

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/graph/read"
)

// A NamesRequest is a name as someone typed it.
type NamesRequest struct {
	Like string `json:"like" jsonschema:"a name, which may be mistyped or unfinished"`
}

// A Name is one that facts use.
type Name struct {
	Name  string `json:"name"`
	Facts int    `json:"facts"`
	Exact bool   `json:"exact,omitempty"` // it is the entity asked for, in some spelling

	likeness float64
}

// Names returns the few names in view that are most like one that was typed.
func Names(ctx context.Context, g *read.Graph, view graph.View, req NamesRequest) ([]Name, error) {
	const most, leastLikeness = 6, 0.4
	if graph.Blank(req.Like) || len(req.Like) > graph.MaxNameBytes {
		return nil, graph.Invalidf("like is a name of 1 to %d bytes", graph.MaxNameBytes)
	}
	typed, known := names.Fold(req.Like), map[graph.Key]*Name{}
	count := func(s *read.Snapshot, facts []graph.Fact) ([]graph.Fact, error) {
		meant := s.Entities(req.Like)
		note := func(key graph.Key, name string) {
			if known[key] == nil {
				known[key] = &Name{Name: name, Exact: slices.Contains(meant, key), likeness: likeness(typed, names.Fold(name))}
			}
			known[key].Facts++
		}
		for _, f := range facts {
			if note(f.SubjectKey, f.Subject); !f.IsRemark() {
				note(f.ObjectKey, f.Object)
			}
		}
		return nil, nil
	}
	for _, err := range g.ScanFacts(ctx, view.WithAll(), graph.Filter{}, count) {
		return nil, err // no facts are passed on, so only a failure arrives here
	}
	found := []Name{}
	for _, name := range known {
		if name.Exact {
			name.likeness = 2
		}
		if name.likeness >= leastLikeness {
			found = append(found, *name)
		}
	}
	slices.SortFunc(found, func(a, b Name) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), b.Facts-a.Facts, strings.Compare(a.Name, b.Name))
	})
	return found[:min(len(found), most)], nil
}

// likeness is the share of their pairs of letters, in either order, that two names have in common. It is at least a
// half if the second holds the first.
func likeness(typed, name string) float64 {
	a, b := letterPairs(typed), letterPairs(name)
	shared := 0
	for pair := range a {
		if b[pair] {
			shared++
		}
	}
	share := 2 * float64(shared) / float64(len(a)+len(b))
	if strings.Contains(name, typed) {
		return max(share, 0.5)
	}
	return share
}

func letterPairs(name string) map[[2]rune]bool {
	pairs, before := map[[2]rune]bool{}, ' '
	for _, r := range name + " " {
		pairs[[2]rune{min(before, r), max(before, r)}], before = true, r
	}
	return pairs
}
