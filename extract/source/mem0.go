package source

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
)

const mem0Origin = "mem0"

// isMem0 knows a page of mem0's get_all, or the list of memories that its first API gave.
func isMem0(in *input) bool {
	f := firstFields(in)
	if f.has("results") && !f.has("text") {
		list := bytes.TrimSpace(bytes.TrimPrefix(f["results"], []byte("[")))
		if bytes.HasPrefix(list, []byte("]")) {
			return !in.found
		}
		f = leadingFields(list)
	}
	// A machine's settings have an id and a memory too.
	owned := slices.ContainsFunc([]string{"hash", "user_id", "agent_id", "run_id", "categories"}, f.has)
	return f.has("id") && f.has("memory") && !f.has("text") && (owned || !in.found)
}

// A mem0Record is a page, or one memory.
type mem0Record struct {
	mem0Memory
	Results   []mem0Memory `json:"results"`
	Relations []struct {
		Source, Relationship, Target string
	} `json:"relations"`
}

type mem0Memory struct {
	ID         scalar   `json:"id"`
	Memory     string   `json:"memory"`
	User       scalar   `json:"user_id"`
	Agent      scalar   `json:"agent_id"`
	Categories []string `json:"categories"`
	Created    moment   `json:"created_at"`
	Updated    moment   `json:"updated_at"`
}

func (r *mem0Record) items() (items []Item, _ error) {
	if r.Results == nil {
		r.Results = []mem0Memory{r.mem0Memory}
	}
	for _, m := range r.Results {
		items = append(items, m.item())
	}
	for _, relation := range r.Relations {
		claim := graph.Claim{Subject: relation.Source, Predicate: relation.Relationship, Object: relation.Target}
		id := exportID(mem0Origin, claim.Subject, claim.Predicate, claim.Object)
		items = append(items, Item{Episode: graph.Episode{ID: id, Facts: []graph.Claim{claim}, Origin: mem0Origin}})
	}
	return items, nil
}

// item dates a memory at its last change, since mem0 rewrites one when it stops being true.
func (m *mem0Memory) item() Item {
	if strings.TrimSpace(m.Memory) == "" {
		return Item{Err: errors.New(`this is not a memory of mem0: it has no "memory"`)}
	}
	title := string(cmp.Or(m.User, m.Agent))
	if len(m.Categories) > 0 {
		title += " (" + strings.ReplaceAll(strings.Join(m.Categories, ", "), "_", " ") + ")"
	}
	return Item{Episode: graph.Episode{
		ID: exportID(mem0Origin, cmp.Or(string(m.ID), m.Memory)), At: cmp.Or(m.Updated, m.Created).Time,
		Title: oneLine(title), Text: strings.TrimSpace(m.Memory), Origin: mem0Origin,
	}}
}

// exportID names a record of another program by its keys there, so that a later export adds only what is new.
func exportID(origin string, keys ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(keys, "\x00")))
	return fmt.Sprintf("%s-%x", origin, sum[:8])
}
