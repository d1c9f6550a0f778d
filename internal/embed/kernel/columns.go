package kernel

import "math"

// The functions here change the first rows and cols of a matrix whose ColStep is 1. Like [Multiply], they may also
// change the rest of the last tile's columns.

// lanes is how many columns they take at once.
const lanes = 8

// strip returns the first lanes of a row.
func (m Matrix) strip(row int) *[lanes]float32 { return (*[lanes]float32)(m.Data[row*m.RowStep:]) }

// GELU multiplies each number by the chance that a standard normal variable is below it.
func GELU(m Matrix, rows, cols int) {
	for row := range rows {
		gelu(m.Row(row, roundUp(cols, lanes)))
	}
}

// tailSeries gives the normal distribution's tail beyond x√2, to within 2e-7, as half of this polynomial in x to the
// power of -16 (Abramowitz and Stegun, 7.1.28).
var tailSeries = [...]float32{1, 0.0705230784, 0.0422820123, 0.0092705272, 0.0001520143, 0.0002765672, 0.0000430638}

func portableGELU(row []float32) {
	s := &tailSeries
	for i, x := range row {
		size := math.Float32frombits(math.Float32bits(x) &^ (1 << 31))
		z := size * (1 / math.Sqrt2)
		p := s[0] + z*(s[1]+z*(s[2]+z*(s[3]+z*(s[4]+z*(s[5]+z*s[6])))))
		p *= p
		p *= p
		p *= p
		row[i] = (x + size - size/(p*p)) / 2
	}
}

// Softmax turns each column into shares of 1, in proportion to the exponentials of its numbers times scale, which must
// be positive.
func Softmax(m Matrix, rows, cols int, scale float32) {
	m.require(rows, roundUp(cols, lanes))
	for col := 0; col < cols; col += lanes {
		softmax(m.At(0, col), rows, scale*math.Log2E)
	}
}

// powerSeries is Taylor's for 2 to the power of x. It is within 2e-7 where x is within a half of 0.
var powerSeries = [...]float32{1, 0.693147181, 0.240226507, 0.0555041087, 0.00961812911, 0.00133335581, 0.000154035304}

// leastPower keeps a share, and its product with a value, from being subnormal, which is slow.
const leastPower = -60

func portableSoftmax(m Matrix, rows int, scale float32) {
	peaks, sums, s := *m.strip(0), [lanes]float32{}, &powerSeries
	for row := range rows {
		for i, x := range m.strip(row) {
			if x > peaks[i] {
				peaks[i] = x
			}
		}
	}
	for row := range rows {
		numbers := m.strip(row)
		for i, x := range numbers {
			if x = (x - peaks[i]) * scale; x < leastPower {
				x = leastPower
			}
			whole := int32(x - 0.5)
			x -= float32(whole)
			power := s[0] + x*(s[1]+x*(s[2]+x*(s[3]+x*(s[4]+x*(s[5]+x*s[6])))))
			numbers[i] = power * math.Float32frombits(uint32(whole+127)<<23)
			sums[i] += numbers[i]
		}
	}
	for row := range rows {
		numbers := m.strip(row)
		for i := range numbers {
			numbers[i] /= sums[i]
		}
	}
}

// A Norm is a layer normalisation: it gives each column a mean of 0 and a variance of 1, and then scales and shifts
// each row.
type Norm struct {
	Scale, Shift []float32 // for each row
	Epsilon      float32   // is added to the variance
}

// Sum sets m to the normalised sum of m and update.
func (n Norm) Sum(m, update Matrix, cols int) {
	m.require(len(n.Scale), roundUp(cols, lanes))
	update.require(len(n.Scale), roundUp(cols, lanes))
	n.Shift = n.Shift[:len(n.Scale)]
	for col := 0; col < cols; col += lanes {
		normalise(m.At(0, col), update.At(0, col), n)
	}
}

func portableNormalise(m, update Matrix, n Norm) {
	var means, scales [lanes]float32
	for row := range n.Scale {
		numbers := m.strip(row)
		for i, x := range update.strip(row) {
			x += numbers[i]
			numbers[i], means[i], scales[i] = x, means[i]+x, scales[i]+x*x
		}
	}
	for i := range means {
		means[i] /= float32(len(n.Scale))
		variance := max(scales[i]/float32(len(n.Scale))-means[i]*means[i], 0)
		scales[i] = float32(1 / math.Sqrt(float64(variance+n.Epsilon)))
	}
	for row, scale := range n.Scale {
		numbers, shift := m.strip(row), n.Shift[row]
		for i, x := range numbers {
			numbers[i] = (x-means[i])*scales[i]*scale + shift
		}
	}
}
