package yore

import (
	"context"

	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/write"
)

// A Salvage says what [Memory.Salvage] recovered, and what is missing.
type Salvage = bolt.Salvage

// Salvage recovers every intact record of a damaged store into a new file at path, with the times at which they were
// known, and derives the rest from them. It changes neither the damaged file nor one that is already at path.
//
// Vectors are no part of the log: [Memory.Extract] makes them again.
func (m *Memory) Salvage(ctx context.Context, path string) (Salvage, error) {
	file, err := m.inFile("salvage")
	if err != nil {
		return Salvage{}, err
	}
	return file.Salvage(ctx, path, write.Salvaged)
}
