package yore

import (
	"context"

	"github.com/yore/yore/graph/export/markdown"
)

// MarkdownFormat is the export format that [Memory.ExportMarkdown] can also write as a folder.
const MarkdownFormat = "markdown"

// A MarkdownReport says what an export did to a folder.
type MarkdownReport = markdown.Report

// ExportMarkdown writes what is in view, with its history, as linked pages in dir. It updates and removes the pages of
// earlier exports, and never touches a file that the user wrote or edited.
func (m *Memory) ExportMarkdown(ctx context.Context, view View, dir string) (MarkdownReport, error) {
	site, err := m.site(ctx, view)
	if err != nil {
		return MarkdownReport{}, err
	}
	defer site.Close()
	return site.WriteFolder(ctx, dir)
}

func (m *Memory) site(ctx context.Context, view View) (*markdown.Site, error) {
	asked := m.resolve(view)
	return markdown.New(asked, m.graph.SortedFacts(ctx, asked.WithAll(), Filter{}), m.graph.Notes(ctx, asked))
}
