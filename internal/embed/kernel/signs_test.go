package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSignProduct(t *testing.T) {
	const count = 2 * SignGroup
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 5, 8, 384, 1001, 4096} {
		vectors, signs := randomMatrix(rng, count, n), make(Signs, SignsSize(count, n))
		ones := slices.Repeat([]float32{1}, n)
		copy(vectors.Data, ones) // the greatest sum that there can be
		for i := range count {
			signs.Set(i, vectors.Row(i, n))
		}
		for _, v := range [][]float32{randomMatrix(rng, 1, n).Data, ones, make([]float32, n)} {
			sums := make([]uint16, count)
			p := NewSignProduct(v)
			p.Sums(sums, signs)
			base, step := p.Base, p.Step
			for i, sum := range sums {
				want := 0.0
				for d, x := range vectors.Row(i, n) {
					want += float64(v[d]) * math.Copysign(1, float64(x))
				}
				if got := float64(base + step*float32(sum)); !(math.Abs(got-want) <= float64(step)*float64(n/8+1)) {
					t.Fatalf("%d dimensions, vector %d: got %v, want %v", n, i, got, want)
				}
			}
			var portable [SignGroup]uint16
			portableLookUp(&portable, signs[:SignsSize(SignGroup, n)], p.tables)
			if portable != [SignGroup]uint16(sums) {
				t.Errorf("%d dimensions: the portable sums are %v, want %v", n, portable, sums[:SignGroup])
			}
		}
	}
}
