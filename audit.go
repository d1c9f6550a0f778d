package yore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/remote"
)

// The default and the most acts in one [Trail].
const (
	DefaultAuditLimit = 100
	MaxAuditLimit     = 10_000
)

// An Act says who wrote one record of the log, and when.
type Act = read.Act

// An AuditRequest chooses acts. Its zero value asks for the first of all.
type AuditRequest struct {
	Scopes       []Scope // every scope by default
	Author, Type string
	After        uint64 // the number of the last act seen
	Limit        int
}

// A Trail is a stretch of the audit trail.
type Trail struct {
	Acts []Act `json:"acts"`
	More bool  `json:"more"`
}

// Audit lists who wrote, corrected, moved or purged what, oldest first. A purge stays in the trail, and takes out the
// acts that it erased.
func (m *Memory) Audit(ctx context.Context, req AuditRequest) (Trail, error) {
	if m.server != nil {
		return remote.Get[Trail](ctx, m.server, "audit",
			args{"scope": req.Scopes, "author": req.Author, "type": req.Type, "after": req.After, "limit": req.Limit})
	}
	if req.Limit < 0 || req.Limit > MaxAuditLimit {
		return Trail{}, fmt.Errorf("%w: limit is %d; give 1 to %d", ErrInvalid, req.Limit, MaxAuditLimit)
	}
	if req.Type != "" && !slices.Contains(graph.RecordTypes, graph.RecordType(req.Type)) {
		return Trail{}, fmt.Errorf("%w: no act has the type %.40q: choose one of %v", ErrInvalid, req.Type, graph.RecordTypes)
	}
	trail := Trail{Acts: []Act{}}
	for act, err := range m.graph.Acts(ctx, req.Scopes, req.After) {
		if err != nil {
			return Trail{}, err
		}
		if req.Author != "" && req.Author != act.Author || req.Type != "" && req.Type != string(act.Type) {
			continue
		}
		if trail.More = len(trail.Acts) == cmp.Or(req.Limit, DefaultAuditLimit); trail.More {
			break
		}
		trail.Acts = append(trail.Acts, act)
	}
	return trail, nil
}
