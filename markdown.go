package yore

import (
	"context"
	"iter"

	"github.com/yore/yore/graph/export/markdown"
	"github.com/yore/yore/internal/remote"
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
	withHistory := view
	withHistory.All = true
	return markdown.New(m.resolve(view), m.EachFact(ctx, withHistory, Filter{}), m.Notes(ctx, view))
}

// Notes yields the episodes in view that someone wrote as text: no transcripts, and nothing derived.
func (m *Memory) Notes(ctx context.Context, view View) iter.Seq2[Episode, error] {
	if m.server != nil {
		return remote.Each[Episode](ctx, m.server, "notes", "notes", m.viewArgs(view))
	}
	return m.graph.Notes(ctx, m.resolve(view))
}
