package dream

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/internal/text"
)

// several is in how many projects a preference must be stated to be the user's own.
const several = 2

var (
	liking    = []string{"prefers", "likes", "has_favourite"}
	disliking = []string{"dislikes", "hates", "avoids"}
	theUser   = []string{graph.SpeakerUser, "the user", "i", "me"}

	// alternatives are tools of which a project picks one. For others, the facts must state the same role.
	alternatives = [][]string{
		{"jest", "vitest", "mocha", "jasmine", "ava"}, {"pytest", "unittest"}, {"playwright", "cypress", "selenium"},
		{"npm", "pnpm", "yarn", "bun"}, {"pip", "poetry", "uv", "pipenv"}, {"maven", "gradle"}, {"eslint", "biome"},
		{"webpack", "vite", "parcel"}, {"react", "vue", "svelte", "angular"}, {"tabs", "spaces"},
	}
)

// habits gathers, across projects, what the user prefers and what each project has chosen.
type habits struct {
	projects    []graph.Scope
	preferences []graph.Fact
	choices     []graph.Fact
}

// subjectsIn returns the names by which a project's facts speak of the user and of the project. Other scopes have none.
func subjectsIn(scope graph.Scope) []string {
	name, isProject := strings.CutPrefix(string(scope), "project:")
	if !isProject {
		return nil
	}
	return slices.Concat(theUser, []string{graph.Project, "we", name, lastElement(name)})
}

// note takes in the facts of a project.
func (h *habits) note(scope graph.Scope, facts []graph.Fact) {
	h.projects = append(h.projects, scope)
	ours := subjectsIn(scope)[len(theUser):]
	for _, f := range facts {
		switch subject := strings.ToLower(f.Subject); {
		case f.Status != graph.Current || f.Context != "":
		case slices.Contains(theUser, subject):
			if isPreference(f.Predicate) {
				h.preferences = append(h.preferences, f)
			}
		case slices.Contains(ours, subject) && vocab.Lookup(f.Predicate).Use:
			h.choices = append(h.choices, f)
		}
	}
}

func isPreference(predicate string) bool {
	return slices.Contains(liking, predicate) || slices.Contains(disliking, predicate)
}

func lastElement(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }

// episodes returns the preferences that are promoted to the user's scope, and the projects' deviations from them.
func (h *habits) episodes() (found []graph.Episode) {
	for _, habit := range h.shared() {
		f := habit[0]
		promoted := graph.Episode{
			ID: derivedID("preference", f.Predicate, f.ObjectKey), Scope: graph.User, Kind: "preference",
			Text: fmt.Sprintf("The user %s %s (seen in %d projects).",
				strings.ReplaceAll(f.Predicate, "_", " "), f.Object, len(habit)),
		}
		for _, stated := range habit {
			promoted.Cites = append(promoted.Cites, stated.ID)
		}
		if found = append(found, promoted); slices.Contains(liking, f.Predicate) {
			found = append(found, h.deviations(habit, promoted.Cites)...)
		}
	}
	return found
}

// shared returns, for each preference that several projects have, the fact that states it in each of them.
func (h *habits) shared() (shared [][]graph.Fact) {
	slices.SortFunc(h.preferences, func(a, b graph.Fact) int {
		return cmp.Or(cmp.Compare(a.Predicate, b.Predicate), cmp.Compare(a.ObjectKey, b.ObjectKey),
			cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.ID, b.ID))
	})
	for _, f := range h.preferences {
		if n := len(shared) - 1; n < 0 || shared[n][0].Predicate != f.Predicate || shared[n][0].ObjectKey != f.ObjectKey {
			shared = append(shared, []graph.Fact{f})
		} else if shared[n][len(shared[n])-1].Scope != f.Scope {
			shared[n] = append(shared[n], f)
		}
	}
	return slices.DeleteFunc(shared, func(habit []graph.Fact) bool {
		return len(habit) < several || h.namesProject(habit[0].Object)
	})
}

func (h *habits) namesProject(object string) bool {
	terms := text.Terms(object)
	return slices.ContainsFunc(h.projects, func(scope graph.Scope) bool {
		name := text.Terms(lastElement(strings.TrimPrefix(string(scope), "project:")))
		return len(name) > 0 && !slices.ContainsFunc(name, func(term string) bool { return !slices.Contains(terms, term) })
	})
}

func (h *habits) deviations(habit []graph.Fact, cites []string) (found []graph.Episode) {
	usual, follows := habit[0], map[graph.Scope]bool{}
	for _, f := range h.choices {
		follows[f.Scope] = follows[f.Scope] || strings.EqualFold(toolOf(f), toolOf(usual))
	}
	for _, f := range h.choices {
		if !follows[f.Scope] && slices.ContainsFunc(habit, func(liked graph.Fact) bool { return rivals(liked, f) }) {
			follows[f.Scope] = true // one note is enough
			found = append(found, graph.Episode{
				ID: derivedID("deviation", usual.Predicate, usual.ObjectKey), Scope: f.Scope, Kind: "preference",
				Text:  fmt.Sprintf("Usually %s; this repository uses %s.", usual.Object, f.Object),
				Cites: append([]string{f.ID}, cites...),
			})
		}
	}
	return found
}

func rivals(a, b graph.Fact) bool {
	both := func(tools []string) bool {
		return slices.Contains(tools, toolOf(a)) && slices.Contains(tools, toolOf(b))
	}
	return a.Role != "" && strings.EqualFold(a.Role, b.Role) || slices.ContainsFunc(alternatives, both)
}

// toolOf returns the object of f without a version.
func toolOf(f graph.Fact) string {
	return strings.ToLower(strings.TrimRight(f.Object, "0123456789. @"))
}
