package mcp

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

// projectArgument is on every tool of a server that was started outside any repository. Inside one, a model has no way
// to another.
const projectArgument = "project"

const projectInstructions = `

This server was started outside any repository, and most memory belongs to a project. Give each tool the one that the talk
is about, also for an id that came from it. A reply to a call without one lists the projects.`

const mostProjects = 40 // in one reply

func offerProject(schema *jsonschema.Schema) {
	schema.Properties[projectArgument] = &jsonschema.Schema{
		Type: "string", Description: "the name of the project that this is about; replies list the names",
	}
	schema.PropertyOrder = append(schema.PropertyOrder, projectArgument)
}

// enter returns s in the named project. With no name it stays outside, and knows what it is missing.
func (s server) enter(ctx context.Context, name string) (server, error) {
	stored, err := ops.ScopeNames.Call(ctx, s.memory, ops.View{}, ops.Nothing{})
	if err != nil {
		return s, err
	}
	var projects []string
	for _, scope := range stored.Scopes {
		// At a server, a project may have only its private scope.
		if project, ok := strings.CutPrefix(string(scope.Private().Own()), "user/"); ok && !slices.Contains(projects, project) {
			projects = append(projects, project)
		}
	}
	name, explicit := strings.CutPrefix(strings.TrimSpace(name), "project:")
	if name == "" {
		s.others = projects
		return s, nil
	}
	meant := slices.DeleteFunc(slices.Clone(projects), func(p string) bool {
		return !strings.EqualFold(p, name) && !strings.EqualFold(path.Base(p), name)
	})
	switch {
	case slices.Contains(projects, name):
	case len(meant) == 1:
		name = meant[0]
	case len(meant) > 1:
		return s, mistakef("%.60q has several meanings: give the whole name. %s", name, listProjects(meant, ""))
	case !explicit:
		return s, mistakef("there is no project %.60q. To start one, give project:NAME. %s", name, listProjects(projects, name))
	}
	scope, err := graph.ParseScope("project:" + name)
	if err == nil {
		s.memory = s.memory.InScope(scope)
	}
	return s, err
}

// listProjects puts first those whose names hold part, so that any can be found in a list that is cut short.
func listProjects(projects []string, part string) string {
	if len(projects) == 0 {
		return "Memory has no projects yet."
	}
	var near, far []string
	for _, project := range projects {
		if strings.Contains(strings.ToLower(project), strings.ToLower(part)) {
			near = append(near, project)
		} else {
			far = append(far, project)
		}
	}
	list := "The projects are: " + strings.Join(append(near, far...)[:min(len(projects), mostProjects)], ", ")
	if len(projects) > mostProjects {
		list += fmt.Sprintf(", and %d more, which part of a name finds", len(projects)-mostProjects)
	}
	return list + "."
}

// projectHint tells a reader that named no project what it has not seen.
func (s server) projectHint() string {
	if len(s.others) == 0 {
		return ""
	}
	return "\nNo project was named. To look in one, call again with project. " + listProjects(s.others, "")
}
