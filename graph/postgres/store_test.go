package postgres

import (
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/storetest"
	"github.com/yore/yore/internal/testenv"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) graph.Store { return New(testenv.Postgres(t)) })
}

func TestProperties(t *testing.T) {
	storetest.Properties(t, func(t *testing.T) func() graph.Store {
		url := testenv.Postgres(t)
		return func() graph.Store { return New(url) }
	})
}
