package mcp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/browse"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/temporal"
)

const recallDescription = "Search the user's memory of past sessions and notes. Returns dated facts and short " +
	"passages, best first, each with an id for expand. Ask one thing at a time, with the names, identifiers or error " +
	"text that you know. The nearest matches may not answer the question: judge them."

type recallArgs struct {
	Query string `json:"query"           jsonschema:"a question or keywords, in plain words"`
	AsOf  string `json:"as_of,omitempty" jsonschema:"what was true at this time, such as 2024-12; now by default"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most results; 10 by default"`
}

func (s server) recall(ctx context.Context, args recallArgs) (string, error) {
	view, err := s.view(args.AsOf)
	if err = cmp.Or(err, need("query", args.Query, "a question or some keywords")); err != nil {
		return "", err
	}
	results, err := ops.Recall.Call(ctx, s.memory, view, ops.RecallIn{Query: args.Query, Limit: args.Limit})
	if err != nil || len(results) == 0 {
		advice := cmp.Or(s.memory.Doctor().AgentAdvice(), "Other words, or an exact name, may find something.")
		return "Nothing remembered bears on that. " + advice, err
	}
	entries := make([]string, len(results))
	for i, r := range results {
		entries[i] = resultEntry(r)
	}
	page, shown := frame(entries)
	return page + leftOut(len(entries)-shown, "ask a narrower question") +
		strings.TrimRight("\nexpand an id to read what was said around it. "+s.memory.Doctor().AgentAdvice(), " "), nil
}

const expandDescription = "Read the original words behind an id from recall, facts or history, with the passages " +
	"before and after. Use it when a result is cut short, or when you need the reason, the command or the outcome."

type expandArgs struct {
	ID      string `json:"id"                jsonschema:"of a passage, a fact or an episode, without the brackets"`
	Context int    `json:"context,omitempty" jsonschema:"passages on each side; 2 by default"`
	Full    bool   `json:"full,omitempty"    jsonschema:"the whole exchange or note"`
}

func (s server) expand(ctx context.Context, args expandArgs) (string, error) {
	in := ops.ShowIn{Full: args.Full}
	if args.Context != 0 {
		in.Context = &args.Context
	}
	x, err := byID(args.ID, func(id string) (graph.Excerpt, error) {
		in.ID = id
		return ops.Show.Call(ctx, s.memory, ops.View{Scopes: s.Scopes}, in)
	})
	if err != nil {
		return "", err
	}
	return excerptPage(x), nil
}

const factsDescription = "List every fact that holds of one person, project, service or tool, on either side of " +
	"the fact. Use it for complete lists, such as all that depends on something; recall gives only the best matches."

type factsArgs struct {
	Entity    string `json:"entity"              jsonschema:"a name, such as billing; project stands for this project"`
	Predicate string `json:"predicate,omitempty" jsonschema:"only this relation, such as depends_on"`
	AsOf      string `json:"as_of,omitempty"     jsonschema:"what was true at this time, such as 2024-12"`
}

func (s server) facts(ctx context.Context, args factsArgs) (string, error) {
	view, err := s.view(args.AsOf)
	if err = cmp.Or(err, need("entity", args.Entity, "a name")); err != nil {
		return "", err
	}
	facts, err := ops.Facts.Call(ctx, s.memory, view, graph.Filter{Entity: args.Entity, Predicate: args.Predicate})
	if err != nil || len(facts) == 0 {
		return "No such fact holds. history has those that ended, and recall searches the text too.", err
	}
	return factsPage(facts), nil
}

const historyDescription = "Show how the facts about one name changed: past, present and upcoming, newest first, " +
	"each with the time for which it held. Use it for what came before, or when something changed."

type historyArgs struct {
	Entity    string `json:"entity"              jsonschema:"a name, such as billing; project stands for this project"`
	Predicate string `json:"predicate,omitempty" jsonschema:"only this relation, such as runs_on"`
}

func (s server) history(ctx context.Context, args historyArgs) (string, error) {
	if err := need("entity", args.Entity, "a name"); err != nil {
		return "", err
	}
	filter := graph.Filter{Entity: args.Entity, Predicate: args.Predicate}
	facts, err := ops.History.Call(ctx, s.memory, ops.View{Scopes: s.Scopes}, filter)
	if err != nil || len(facts) == 0 {
		return "No such fact is known. recall searches the text too, and shows how names are spelt.", err
	}
	slices.Reverse(facts) // a long history loses its oldest
	return factsPage(facts), nil
}

const logDescription = "List past sessions and dated notes, newest first, with what was done, what is open and what " +
	"comes next. Use it for where work stopped, or for what happened in a period."

type logArgs struct {
	Since string `json:"since,omitempty" jsonschema:"the first day, such as 2024-12-01 or last week"`
	Until string `json:"until,omitempty" jsonschema:"the last day; today by default"`
}

func (s server) log(ctx context.Context, args logArgs) (string, error) {
	const most = 20
	since, sinceErr := parseDate("since", args.Since)
	until, err := parseDate("until", args.Until)
	if err = cmp.Or(sinceErr, err); err != nil {
		return "", err
	}
	log, err := ops.Log.Call(ctx, s.memory, ops.View{Scopes: s.Scopes, AsOf: until}, browse.LogRequest{Since: since, Limit: most + 1})
	if err != nil || len(log) == 0 {
		return "No session or note is from that time.", err
	}
	entries := make([]string, min(len(log), most))
	for i := range entries {
		entries[i] = logEntry(log[i])
	}
	page, shown := frame(entries)
	if shown < len(log) {
		page += "\nThere are earlier ones: give until."
	}
	return page, nil
}

func (s server) view(asOf string) (ops.View, error) {
	date, err := parseDate("as_of", asOf)
	return ops.View{Scopes: s.Scopes, AsOf: date}, err
}

func parseDate(argument, value string) (temporal.Date, error) {
	date, err := ops.ParseDate(value)
	if err != nil {
		return date, mistakef("%s: %w", argument, err)
	}
	return date, nil
}

func need(argument, value, what string) error {
	if strings.TrimSpace(value) == "" {
		return mistakef("%s is empty: give %s", argument, what)
	}
	return nil
}

// byID calls do with an id, which a model may have copied together with its brackets.
func byID[T any](id string, do func(string) (T, error)) (found T, err error) {
	if err := need("id", id, "one from the results of recall, facts or history"); err != nil {
		return found, err
	}
	found, err = do(id)
	if bare := strings.Trim(id, "[] "); bare != id && errors.Is(err, graph.ErrNotFound) {
		return do(bare)
	}
	return found, err
}
