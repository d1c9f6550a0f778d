package dream

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/community"
)

// Summaries are few and short, so that they do not crowd out what they summarise.
const (
	maxTopics       = 12
	maxProfiles     = 12
	minTopicMembers = 4
	minProfileLinks = 5
	maxSummaryFacts = 8
	maxQuotedBytes  = 200 // a longer fact is left out of a summary
	namesInTitle    = 3
)

// topics summarises the largest communities among the facts of a scope, and its best linked entities.
func topics(facts []graph.Fact) []graph.Episode {
	facts = slices.DeleteFunc(slices.Clone(facts), func(f graph.Fact) bool {
		return f.Status != graph.Current || len(f.Subject)+len(f.Object) > maxQuotedBytes
	})
	communities := community.Find(facts)
	return slices.Concat(topicSummaries(communities, facts), profiles(communities, facts))
}

// topicSummaries leaves out a community that is only one entity and its values, since that entity's profile says it.
func topicSummaries(communities []community.Community, facts []graph.Fact) (episodes []graph.Episode) {
	for _, c := range communities {
		if len(c) < minTopicMembers || len(episodes) == maxTopics {
			break
		}
		if c[1].Links == 1 {
			continue
		}
		members := make(map[graph.Key]bool, len(c))
		for _, m := range c {
			members[m.Key] = true
		}
		var names []string
		for _, m := range c[:namesInTitle] {
			names = append(names, m.Name)
		}
		inside := matching(facts, func(f *graph.Fact) bool { return members[f.SubjectKey] && members[f.ObjectKey] })
		episodes = append(episodes, summary("topic", c[0].Key, "Topic: "+strings.Join(names, ", "), inside))
	}
	return episodes
}

func profiles(communities []community.Community, facts []graph.Fact) (episodes []graph.Episode) {
	members := slices.DeleteFunc(slices.Concat(communities...), func(m community.Member) bool {
		return m.Links < minProfileLinks
	})
	slices.SortFunc(members, community.ByLinks)
	for _, m := range members[:min(len(members), maxProfiles)] {
		own := matching(facts, func(f *graph.Fact) bool { return f.SubjectKey == m.Key || f.ObjectKey == m.Key })
		episodes = append(episodes, summary("about", m.Key, "About "+m.Name, own))
	}
	return episodes
}

func matching(facts []graph.Fact, test func(*graph.Fact) bool) (found []*graph.Fact) {
	for i := range facts {
		if test(&facts[i]) {
			found = append(found, &facts[i])
		}
	}
	return found
}

// summary words and cites the weightiest of the facts. Every predicate has its turn before any has a second.
func summary(kind string, lead graph.Key, title string, facts []*graph.Fact) graph.Episode {
	slices.SortFunc(facts, func(a, b *graph.Fact) int {
		return cmp.Or(cmp.Compare(b.Importance, a.Importance), len(b.Sources)-len(a.Sources), cmp.Compare(a.ID, b.ID))
	})
	turns, seen := make(map[*graph.Fact]int, len(facts)), map[string]int{}
	for _, f := range facts {
		turns[f] = seen[f.Predicate]
		seen[f.Predicate]++
	}
	slices.SortStableFunc(facts, func(a, b *graph.Fact) int { return turns[a] - turns[b] })
	episode := citing(derivedID(kind, uint64(lead)), "", facts)
	episode.Title, episode.Kind = title, "reference"
	return episode
}

// citing returns an episode that follows its opening with the first of the facts, a sentence each.
func citing(id, opening string, facts []*graph.Fact) graph.Episode {
	episode := graph.Episode{ID: id, Text: opening}
	for _, f := range slices.SortedFunc(slices.Values(facts[:min(len(facts), maxSummaryFacts)]), byFactText) {
		episode.Text += " " + f.Text() + "."
		episode.Cites = append(episode.Cites, f.ID)
	}
	episode.Text = strings.TrimSpace(episode.Text)
	return episode
}

func byFactText(a, b *graph.Fact) int {
	return cmp.Or(cmp.Compare(a.Text(), b.Text()), cmp.Compare(a.ID, b.ID))
}
