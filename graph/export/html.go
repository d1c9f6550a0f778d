package export

import (
	"bufio"

	"github.com/yore/yore/graph/export/viewer"
)

// HTML names the format that is the viewer, read-only, in one file.
const HTML = "html"

// MaxHTMLFacts is how many facts the viewer can carry. A browser has to hold them all.
const MaxHTMLFacts = 100_000

// htmlEncoder leaves nodes to the viewer, which wants every spelling of each.
type htmlEncoder struct{ page *viewer.Document }

func beginHTML(out *bufio.Writer) encoder { return htmlEncoder{viewer.Begin(out)} }

func (htmlEncoder) node(node) error     { return nil }
func (htmlEncoder) link(link) error     { return nil }
func (h htmlEncoder) edge(e edge) error { return h.page.Add(e.Fact) }
func (h htmlEncoder) finish() error     { return h.page.Finish() }
