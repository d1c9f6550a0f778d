package graph

import (
	"math"

	"github.com/yore/yore/internal/embed/kernel"
)

// A Space names the model that made some vectors. Vectors of different spaces are never compared.
type Space string

// A Vector is a direction, quantised to a signed byte for each dimension.
type Vector struct {
	Values []byte
	Scale  float32 // times which the values have unit length
}

// Quantise returns the direction of v.
func Quantise(v []float32) Vector {
	var peak, squares float64
	for _, x := range v {
		peak = max(peak, math.Abs(float64(x)))
	}
	values := make([]byte, len(v))
	if !(peak > 0) || math.IsInf(peak, 0) {
		return Vector{Values: values}
	}
	for i, x := range v {
		rounded := math.Round(float64(x) / peak * math.MaxInt8)
		values[i], squares = byte(int8(rounded)), squares+rounded*rounded
	}
	return Vector{values, float32(1 / math.Sqrt(squares))}
}

// Similarity returns the cosine of the angle between v and w; 0 if they differ in size.
func (v Vector) Similarity(w Vector) float64 {
	if len(v.Values) != len(w.Values) {
		return 0
	}
	return float64(kernel.Dot(v.Values, w.Values)) * float64(v.Scale*w.Scale)
}

// A Similar is a passage, and how close its meaning is to a query's.
type Similar struct {
	Ref        Ref
	Similarity float64
}

// A VectorRow is the vector of a passage. Vectors are a cache: they are not in the log, and are made in the order of
// the passages' numbers, so that a count tells which are missing.
type VectorRow struct {
	Num  uint32
	Text Key // of what was embedded
	Vector
}
