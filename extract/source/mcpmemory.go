package source

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
)

// An mcpRecord is a line of the reference MCP memory server's file: an entity or a relation.
type mcpRecord struct {
	Type, Name, EntityType string
	Observations           []string
	From, To, RelationType string
}

// isMCPMemory looks at the second line of a JSON file too, in case the first is broken.
func isMCPMemory(in *input) bool {
	keys := []string{"entityType", "relationType"}
	_, second, _ := bytes.Cut(in.head, []byte("\n"))
	return startsWithKey(in.head, keys...) || kindOf(in.name) == jsonLinesFile && startsWithKey(second, keys...)
}

func readMCPMemory(in *input) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for rec := range records(in) {
			var r mcpRecord
			item := Item{Line: rec.line, Err: rec.err}
			if item.Err == nil {
				item.Err = explain(json.Unmarshal(rec.data, &r))
			}
			switch {
			case item.Err != nil:
			case r.Type == "entity" && r.Name == "":
				item.Err = errors.New(`the entity has no "name": give it one`)
			case r.Type == "entity":
				item.Episode = r.entity(in.id)
			case r.Type == "relation":
				item.Episode = r.relation(in.id)
			default:
				continue // as the server does
			}
			if !yield(item) {
				return
			}
		}
	}
}

func (r *mcpRecord) entity(fileID string) graph.Episode {
	name := text.Squeeze(r.Name)
	lines := []string{strings.TrimSuffix("# "+name+" ("+r.EntityType+")", " ()")}
	for _, observation := range r.Observations {
		lines = append(lines, "- "+withSubject(name, strings.TrimSpace(observation)))
	}
	return graph.Episode{ID: mcpID(fileID, r.Name), Title: name, Text: strings.Join(lines, "\n"), Origin: "mcp-memory"}
}

func (r *mcpRecord) relation(fileID string) graph.Episode {
	return graph.Episode{
		ID:     mcpID(fileID, r.From, r.RelationType, r.To),
		Facts:  []graph.Claim{{Subject: r.From, Predicate: r.RelationType, Object: r.To}},
		Origin: "mcp-memory",
	}
}

// mcpID names a record by its keys, since the server rewrites the whole file and lines move.
func mcpID(fileID string, keys ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(keys, "\x00")))
	return partID(fileID, fmt.Sprintf("%x", sum[:6]))
}

// observationVerbs tell "Lives in Oslo" from "Redis holds the queue", whose capitals say nothing.
var observationVerbs = []string{
	"is", "was", "has", "uses", "runs", "works", "lives", "likes", "prefers", "owns", "leads", "speaks", "listens",
	"depends", "manages", "maintains", "stores", "supports", "requires", "moved", "joined", "left", "knows",
}

// withSubject makes a sentence of an observation that leaves its subject out, such as "listens on 8080".
func withSubject(name, observation string) string {
	first, rest, _ := strings.Cut(observation, " ")
	verb := strings.ToLower(first)
	switch {
	case strings.HasPrefix(strings.ToLower(observation), strings.ToLower(name)+" "):
		return observation
	case slices.Contains(observationVerbs, verb),
		strings.HasSuffix(first, "s") && !strings.ContainsFunc(first, unicode.IsUpper):
		return strings.TrimSpace(name + " " + verb + " " + rest)
	}
	return name + ": " + observation
}
