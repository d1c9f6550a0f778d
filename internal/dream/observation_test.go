package dream

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/write"
)

func TestAnObservationCountsEveryEpisodeAndCitesTheLatest(t *testing.T) {
	const count = 150
	var episodes []graph.Episode
	var ids []string
	for day := range count {
		ids = append(ids, fmt.Sprint("day-", day))
		episodes = append(episodes, graph.Episode{
			ID: ids[day], Scope: graph.User, At: time.Date(2021, 1, 1+day, 0, 0, 0, 0, time.UTC),
			Facts: []graph.Claim{{Subject: "kiln", Predicate: "uses", Object: "Chef"}},
		})
	}
	slices.Reverse(episodes)
	g := write.New(bolt.New(filepath.Join(t.TempDir(), "yore.db")))
	if _, err := g.Add(t.Context(), episodes); err != nil {
		t.Fatal(err)
	}
	report, err := Run(t.Context(), g, Options{DryRun: true})
	if err != nil || len(report.Changes) != 1 {
		t.Fatalf("%+v, %v", report, err)
	}
	got := report.Changes[0]
	if !strings.HasPrefix(got.Text, fmt.Sprintf("Seen in %d episodes", count)) || !slices.Equal(got.Cites[1:], latest(ids)) {
		t.Errorf("%q cites %q", got.Text, got.Cites)
	}
}
