package local

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/export"
	"github.com/yore/yore/graph/export/markdown"
	"github.com/yore/yore/graph/export/viewer"
	"github.com/yore/yore/graph/mention"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/text"
)

// passagesExported is how many of the latest passages of each scope an export counts names in.
const passagesExported = 2000

func (s *Store) export(ctx context.Context, view ops.View, in ops.ExportIn, w io.Writer) error {
	format := cmp.Or(in.Format, "json")
	switch {
	case !slices.Contains(ops.ExportFormats(), format):
		return graph.Invalidf("there is no format %.100q: choose one of %s", format, text.List(ops.ExportFormats()))
	case in.Passages && (format != viewer.Format || in.Around != ""):
		return graph.Invalidf("passages go only into the format html, and not into the part around an entity")
	case in.Around != "":
		return s.exportAround(ctx, view, w, format, in)
	case in.Depth != 0:
		return graph.Invalidf("depth needs around, the entity to start from")
	}
	switch format {
	case ops.LogFormat:
		return s.exportLog(ctx, view, w)
	case ops.MarkdownFormat:
		site, err := Site(ctx, s, s.Settings, view)
		if err != nil {
			return err
		}
		defer site.Close()
		return site.WriteDocument(ctx, w)
	case viewer.Format:
		return viewer.Export(ctx, w, s.Graph.Graph, s.Resolve(view), viewer.Options{Passages: in.Passages, FactsOnly: in.FactsOnly})
	}
	var links export.Links
	if !in.FactsOnly {
		census, err := mention.Count(ctx, s.Graph.Graph, s.Resolve(view), passagesExported)
		if err != nil {
			return err
		}
		links = census.Among
	}
	return export.Write(w, format, s.Graph.Facts(ctx, s.Resolve(view), graph.Filter{}), links)
}

// exportAround writes an entity's neighbours, in any format that is a graph.
func (s *Store) exportAround(ctx context.Context, view ops.View, w io.Writer, format string, in ops.ExportIn) (err error) {
	if format == ops.LogFormat || format == ops.MarkdownFormat {
		return fmt.Errorf("%w: the format %s cannot be limited to an entity: choose a graph format, such as json",
			graph.ErrInvalid, format)
	}
	view.All = view.All || format == viewer.Format
	around := ops.NeighborsIn{Entity: in.Around, Depth: in.Depth}
	if format == viewer.Format {
		facts, err := s.neighbors(ctx, view, around)
		if err != nil {
			return err
		}
		return viewer.Export(ctx, w, s.Graph.Graph, s.Resolve(view), viewer.Options{Only: facts})
	}
	var links []mention.Link
	if !in.FactsOnly {
		if links, err = mention.LinksOf(ctx, s.Graph.Graph, s.Resolve(view), in.Around); err != nil {
			return err
		}
	}
	return export.Write(w, format, s.eachNeighbor(ctx, view, around),
		func(func(graph.Key) bool, int, int) ([]mention.Link, bool) { return links, false })
}

func (s *Store) exportLog(ctx context.Context, view ops.View, w io.Writer) error {
	out := bufio.NewWriter(w)
	for record, err := range s.Graph.Log(ctx, view.Scopes, s.Resolve(view).KnownAt) {
		if err != nil {
			return err
		}
		line, err := record.Line()
		if err != nil {
			return err
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}

// Site gathers the pages of a Markdown export: what is in view, with its history.
func Site(ctx context.Context, s ops.Service, settings ops.Settings, view ops.View) (*markdown.Site, error) {
	withHistory := view
	withHistory.All = true
	facts, notes := ops.Facts.Each(ctx, s, withHistory, graph.Filter{}), ops.Notes.Each(ctx, s, view, ops.Nothing{})
	return markdown.New(settings.Resolve(view), facts, notes)
}
