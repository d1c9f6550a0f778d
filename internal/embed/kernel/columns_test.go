package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// checkColumns compares what change makes of random matrices, from small numbers to large, with what want makes of each
// of their columns.
func checkColumns(t *testing.T, rows int, change func(m Matrix, cols int), want func(column []float64, col int)) {
	const cols, step = 21, 2*TileCols + 3
	onEachProcessor(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for _, spread := range []float32{0, 1, 12, 300, 1e6} {
			m := randomMatrix(rng, rows, step)
			for i := range m.Data {
				m.Data[i] *= spread
			}
			before := slices.Clone(m.Data)
			change(m, cols)
			for col := range cols {
				column := make([]float64, rows)
				for row := range column {
					column[row] = float64(before[row*step+col])
				}
				want(column, col)
				for row, x := range column {
					if got := float64(m.Data[row*step+col]); !(math.Abs(got-x) <= 3e-6*max(1, math.Abs(x))) {
						t.Fatalf("spread %v: [%d][%d] = %v, want %v", spread, row, col, got, x)
					}
				}
			}
			if !slices.Equal(m.Data[2*TileCols:step], before[2*TileCols:step]) {
				t.Error("it wrote beyond the last tile")
			}
		}
	})
}

func TestGELU(t *testing.T) {
	const rows = 50
	checkColumns(t, rows, func(m Matrix, cols int) { GELU(m, rows, cols) }, func(column []float64, _ int) {
		for i, x := range column {
			column[i] = x * math.Erfc(-x/math.Sqrt2) / 2
		}
	})
}

func TestSoftmax(t *testing.T) {
	const scale = 0.4
	for _, rows := range []int{1, 2, 37} {
		checkColumns(t, rows, func(m Matrix, cols int) { Softmax(m, rows, cols, scale) }, func(column []float64, _ int) {
			peak, sum := slices.Max(column), 0.0
			for i, x := range column {
				column[i] = math.Exp((x - peak) * scale)
				sum += column[i]
			}
			for i := range column {
				column[i] /= sum
			}
		})
	}
}

func TestNormOfASum(t *testing.T) {
	const rows = 40
	rng := rand.New(rand.NewPCG(3, 4))
	update := randomMatrix(rng, rows, 2*TileCols)
	n := Norm{randomMatrix(rng, 1, rows).Data, randomMatrix(rng, 1, rows).Data, 0.01}
	checkColumns(t, rows, func(m Matrix, cols int) { n.Sum(m, update, cols) }, func(column []float64, col int) {
		var mean, variance float64
		for i := range column {
			column[i] += float64(update.At(i, col).Data[0])
			mean += column[i] / rows
		}
		for _, x := range column {
			variance += (x - mean) * (x - mean) / rows
		}
		for i, x := range column {
			column[i] = (x-mean)/math.Sqrt(variance+float64(n.Epsilon))*float64(n.Scale[i]) + float64(n.Shift[i])
		}
	})
}
