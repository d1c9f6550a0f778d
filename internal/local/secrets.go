package local

import (
	"context"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
)

// Secrets are those that were stored before redaction knew their kind.
type Secrets struct {
	Count    int            `json:"count"`
	Episodes []graph.Purged `json:"episodes"` // that hold them, in any revision
	Erased   bool           `json:"erased"`

	Kinds redact.Tally `json:"-"`
}

// FindSecrets searches the whole log.
func (s *Store) FindSecrets(ctx context.Context) (Secrets, error) {
	scopes, err := s.Graph.Scopes(ctx)
	if err != nil {
		return Secrets{}, err
	}
	var scrubber ingest.Scrubber
	err = s.Graph.EachEntry(ctx, scopes, func(e *derive.Entry) error {
		_, err := scrubber.Entry(e)
		return err
	})
	return Secrets{Count: scrubber.Tally.Total(), Episodes: ops.OrEmpty(scrubber.Episodes), Kinds: scrubber.Tally}, err
}

// EraseSecrets redacts the whole log, so that they are gone from the store's bytes. All else stays, with its history.
func (s *Store) EraseSecrets(ctx context.Context) error {
	return s.Graph.Rewrite(ctx, new(ingest.Scrubber).Entry)
}
