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

func checkProduct(t *testing.T, c, a, b Matrix, bias []float32, rows, depth, cols int) {
	t.Helper()
	for i := range rows * cols {
		row, col, want := i/cols, i%cols, 0.0
		if bias != nil {
			want = float64(bias[row])
		}
		for k := range depth {
			want += float64(a.At(row, k).Data[0]) * float64(b.At(k, col).Data[0])
		}
		if got := float64(c.At(row, col).Data[0]); !(math.Abs(got-want) <= 1e-4) {
			t.Fatalf("depth %d, %d columns: c[%d][%d] = %v, want %v", depth, cols, row, col, got, want)
		}
	}
}

func TestMultiply(t *testing.T) {
	onEachProcessor(t, func(t *testing.T) {
		const rows = 2 * TileRows
		rng := rand.New(rand.NewPCG(1, 2))
		for _, depth := range []int{1, 7, 384} {
			for _, cols := range []int{1, 17, 48, 60} {
				padded := roundUp(cols, TileCols)
				a, b, c := randomMatrix(rng, rows, depth), randomMatrix(rng, depth, padded+3), randomMatrix(rng, rows, padded+5)
				bias, beyond := randomMatrix(rng, 1, rows).Data, c.Data[padded]
				Multiply(c, a, b, bias, rows, depth, cols)
				checkProduct(t, c, a, b, bias, rows, depth, cols)

				a = randomMatrix(rng, depth, rows).Transposed()
				Multiply(c, a, b, nil, rows-1, depth, cols)
				checkProduct(t, c, a, b, nil, rows-1, depth, cols)
				if c.Data[padded] != beyond {
					t.Errorf("%d columns: it wrote beyond the last tile", cols)
				}
			}
		}
	})
}

func TestMultiplyRefusesAShortMatrix(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	rng := rand.New(rand.NewPCG(1, 2))
	Multiply(randomMatrix(rng, 8, 31), randomMatrix(rng, 8, 4), randomMatrix(rng, 4, 32), nil, 8, 4, 31)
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
