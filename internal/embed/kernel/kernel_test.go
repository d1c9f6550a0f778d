package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomMatrix(rng *rand.Rand, rows, cols int) Matrix {
	m := Matrix{make([]float32, rows*cols), cols, 1}
	for i := range m.Data {
		m.Data[i] = rng.Float32() - 0.5
	}
	return m
}

func checkTile(t *testing.T, tile func(c, a, b Matrix, depth int)) {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	for _, depth := range []int{1, 7, 384} {
		transposed := randomMatrix(rng, depth, TileRows).Transposed()
		for _, a := range []Matrix{randomMatrix(rng, TileRows, depth), transposed} {
			b, c := randomMatrix(rng, depth, TileCols+3), randomMatrix(rng, TileRows, TileCols+5)
			tile(c, a, b, depth)
			for i := range TileRows * TileCols {
				row, col, want := i/TileCols, i%TileCols, 0.0
				for k := range depth {
					want += float64(a.At(row, k).Data[0]) * float64(b.At(k, col).Data[0])
				}
				if got := float64(c.At(row, col).Data[0]); math.Abs(got-want) > 1e-4 {
					t.Fatalf("depth %d: c[%d][%d] = %v, want %v", depth, row, col, got, want)
				}
			}
		}
	}
}

func TestTile(t *testing.T)         { checkTile(t, tile) }
func TestPortableTile(t *testing.T) { checkTile(t, portableTile) }

func TestMultiplyRefusesAShortMatrix(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	rng := rand.New(rand.NewPCG(1, 2))
	Multiply(randomMatrix(rng, 8, 31), randomMatrix(rng, 8, 4), randomMatrix(rng, 4, 32), 8, 4, 31)
}

func TestDot(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 5, 16, 384, 1001} {
		a, b, want := make([]byte, n), make([]byte, n), 0
		for i := range a {
			x, y := rng.IntN(256)-128, rng.IntN(256)-128
			a[i], b[i], want = byte(x), byte(y), want+x*y
		}
		if got := Dot(a, b); int(got) != want {
			t.Errorf("%d numbers: got %d, want %d", n, got, want)
		}
	}
}
