package server

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/yore/yore"
	"github.com/yore/yore/internal/spill"
)

type recallArgs struct {
	Query   string `json:"query"`
	Limit   int    `json:"limit,omitempty"   jsonschema:"the most results; 10 by default"`
	Budget  int    `json:"budget,omitempty"  jsonschema:"the most tokens of text, at four characters each"`
	Hops    int    `json:"hops,omitempty"    jsonschema:"how far to walk the graph; by default as the question leads"`
	Kind    string `json:"kind,omitempty"    jsonschema:"only this kind of result: fact or passage"`
	Explain bool   `json:"explain,omitempty" jsonschema:"show how each result earned its score"`
	scopeArgs
	timeArgs
}

func (a recallArgs) viewed() viewArgs { return viewArgs{a.Scopes, a.timeArgs} }

type results struct {
	Results []yore.Result `json:"results"`
}

func (c *caller) recall(ctx context.Context, view yore.View, a recallArgs) (results, error) {
	found, err := c.memory.Recall(ctx, view, yore.Request{
		Query: a.Query, Limit: a.Limit, Budget: a.Budget, Hops: a.Hops, Kind: a.Kind, Explain: a.Explain,
	})
	return results{orEmpty(found)}, err
}

type filterArgs struct {
	Entity    string `json:"entity,omitempty"    jsonschema:"only facts about this name"`
	Predicate string `json:"predicate,omitempty" jsonschema:"only facts with this predicate"`
}

func (a filterArgs) filter() yore.Filter {
	return yore.Filter{Entity: a.Entity, Predicate: a.Predicate}
}

type factsArgs struct {
	filterArgs
	viewArgs
	pageArgs
}

func (c *caller) facts(ctx context.Context, view yore.View, a factsArgs) (factPage, error) {
	return a.pageOf(c.memory.Facts(ctx, view, a.filter()))
}

func (c *caller) history(ctx context.Context, view yore.View, a factsArgs) (factPage, error) {
	return a.pageOf(c.memory.History(ctx, view, a.filter()))
}

type neighborsArgs struct {
	Entity string `json:"entity"`
	Depth  int    `json:"depth,omitempty" jsonschema:"how many edges to follow; 1 by default"`
	viewArgs
	pageArgs
}

func (c *caller) neighbors(ctx context.Context, view yore.View, a neighborsArgs) (factPage, error) {
	return a.pageOf(c.memory.Neighbors(ctx, view, a.Entity, cmp.Or(a.Depth, 1)))
}

type pathArgs struct {
	From string `json:"from" jsonschema:"an entity"`
	To   string `json:"to"   jsonschema:"another"`
	viewArgs
	pageArgs
}

func (c *caller) path(ctx context.Context, view yore.View, a pathArgs) (factPage, error) {
	return a.pageOf(c.memory.Path(ctx, view, a.From, a.To))
}

type diffArgs struct {
	From string `json:"from"         jsonschema:"the time to compare with"`
	To   string `json:"to,omitempty" jsonschema:"the other time; as_of by default"`
	filterArgs
	viewArgs
}

func (a diffArgs) viewed() viewArgs {
	a.AsOf = cmp.Or(a.To, a.AsOf)
	return a.viewArgs
}

func (c *caller) diff(ctx context.Context, view yore.View, a diffArgs) (yore.Difference, error) {
	from, err := yore.ParseDate(a.From)
	if err != nil {
		return yore.Difference{}, invalidf("from: %w", err)
	}
	return c.memory.Diff(ctx, view, a.filter(), from)
}

type whyArgs struct {
	ID string `json:"id" jsonschema:"of a fact"`
	viewArgs
}

func (c *caller) why(ctx context.Context, view yore.View, a whyArgs) (yore.Explanation, error) {
	return c.memory.Why(ctx, view, a.ID)
}

type showArgs struct {
	ID      string `json:"id"                jsonschema:"of a passage, a fact or an episode"`
	Context *int   `json:"context,omitempty" jsonschema:"how many passages on each side; 2 by default"`
	Full    bool   `json:"full,omitempty"    jsonschema:"the whole episode"`
	viewArgs
}

func (c *caller) show(ctx context.Context, view yore.View, a showArgs) (yore.Excerpt, error) {
	extent := yore.Extent{Full: a.Full}
	if !a.Full || a.Context != nil {
		extent.Context = *cmp.Or(a.Context, new(yore.DefaultContext))
	}
	return c.memory.Expand(ctx, view, a.ID, extent)
}

type aboutArgs struct {
	Entity string `json:"entity"`
	viewArgs
}

func (c *caller) about(ctx context.Context, view yore.View, a aboutArgs) (yore.Profile, error) {
	return c.memory.About(ctx, view, a.Entity)
}

type briefingArgs struct {
	Budget int      `json:"budget,omitempty" jsonschema:"the most tokens, at four bytes each"`
	Files  []string `json:"file,omitempty"   jsonschema:"bring up what is known about these paths"`
	viewArgs
}

func (c *caller) briefing(ctx context.Context, view yore.View, a briefingArgs) (yore.Reminder, error) {
	return c.memory.Context(ctx, view, yore.ContextOptions{Budget: a.Budget, Files: a.Files})
}

type overviewArgs struct {
	Around string `json:"around,omitempty" jsonschema:"the entity in the middle"`
	Limit  int    `json:"limit,omitempty"  jsonschema:"a bound on its size"`
	viewArgs
}

func (c *caller) overview(ctx context.Context, view yore.View, a overviewArgs) (yore.Overview, error) {
	return c.memory.Overview(ctx, view, a.Around, a.Limit)
}

func (c *caller) stats(ctx context.Context, view yore.View, _ viewArgs) (yore.Stats, error) {
	return c.memory.Stats(ctx, view)
}

type listArgs struct {
	viewArgs
	pageArgs
}

type scopePage struct {
	Scopes []yore.ScopeSummary `json:"scopes"`
	sequel
}

func (c *caller) scopes(ctx context.Context, view yore.View, a listArgs) (page scopePage, _ error) {
	all, err := c.memory.SummariseScopes(ctx, view)
	if err != nil {
		return page, err
	}
	page.Scopes, page.Next, err = cut(all, a.pageArgs, func(s yore.ScopeSummary) string { return string(s.Scope) })
	return page, err
}

type reviewPage struct {
	yore.ReviewQueue
	sequel
}

func (c *caller) review(ctx context.Context, view yore.View, a listArgs) (page reviewPage, err error) {
	if page.ReviewQueue, err = c.memory.Review(ctx, view, math.MaxInt); err != nil {
		return page, err
	}
	page.Items, page.Next, err = cut(page.Items, a.pageArgs, func(item yore.ReviewItem) string { return item.ID })
	return page, err
}

type exportArgs struct {
	Format string `json:"format,omitempty" jsonschema:"as for yore export; json by default"`
	Around string `json:"around,omitempty" jsonschema:"only the facts around this entity"`
	Depth  int    `json:"depth,omitempty"  jsonschema:"how many edges to follow from it; 1 by default"`
	viewArgs
}

// export gathers all before it sends any, so that a slow client holds up no one, and a fault gets its status.
func (c *caller) export(ctx context.Context, view yore.View, a exportArgs) (_ download, err error) {
	select {
	case c.exports <- struct{}{}:
		defer func() { <-c.exports }()
	case <-ctx.Done():
		return download{}, ctx.Err()
	}
	out := &spill.Buffer{}
	format, mediaType := cmp.Or(a.Format, "json"), textType
	if format == "json" {
		mediaType = jsonType
	}
	switch {
	case !slices.Contains(yore.ExportFormats(), format):
		err = invalidf("there is no format %.100q: choose one of %q", format, yore.ExportFormats())
	case a.Around != "":
		err = c.memory.ExportAround(ctx, view, out, format, a.Around, cmp.Or(a.Depth, 1))
	case a.Depth != 0:
		err = invalidf("depth needs around, the entity to start from")
	default:
		err = c.memory.Export(ctx, view, out, format)
	}
	if err != nil {
		out.Close()
	}
	return download{mediaType, out}, err
}
