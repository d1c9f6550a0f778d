package kernel

import "testing"

func TestTileWithAVX2(t *testing.T) {
	if !hasAVX2 {
		t.Skip("this processor lacks AVX2")
	}
	checkTile(t, func(c, a, b Matrix, depth int) { quarters(c, a, b, depth, quarterAVX2) })
}
