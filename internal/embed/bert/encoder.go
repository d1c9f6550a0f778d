package bert

import (
	"math"
	"sync"

	"github.com/yore/yore/internal/embed/kernel"
)

// An encoder is the working memory of one goroutine. Its matrices have a row for each feature and a column for each
// token, which lets the weights be used as they lie in their file.
type encoder struct {
	*Model
	columns int // tokens in this batch

	states, queries, keys, values, attended, update, inner kernel.Matrix
	attention, head                                        kernel.Matrix
	means, scales                                          []float32 // for each column
}

func newEncoder(m *Model, tokens int) *encoder {
	// A tile may start at any token. The odd half tile keeps rows from sharing a set of the cache.
	width := (tokens/kernel.TileCols+2)*kernel.TileCols + kernel.TileCols/2
	matrix := func(rows int) kernel.Matrix {
		return kernel.Matrix{Data: make([]float32, rows*width), RowStep: width, ColStep: 1}
	}
	return &encoder{
		Model: m, states: matrix(m.Width), queries: matrix(m.Width), keys: matrix(m.Width), values: matrix(m.Width),
		attended: matrix(m.Width), update: matrix(m.Width), inner: matrix(m.Inner),
		attention: matrix(tokens + kernel.TileRows), head: matrix(m.Width / m.Heads),
		means: make([]float32, tokens), scales: make([]float32, tokens),
	}
}

// encode leaves the final states of the sequences, side by side, in e.states.
func (e *encoder) encode(sequences []sequence) {
	e.lookUp(sequences)
	e.normalise(e.inputNorm)
	for i := range e.layers {
		l := &e.layers[i]
		e.apply(l.query, e.queries, e.states)
		e.apply(l.key, e.keys, e.states)
		e.apply(l.value, e.values, e.states)
		column := 0
		for _, s := range sequences {
			e.attend(column, len(s.tokens))
			column += len(s.tokens)
		}
		e.addToStates(l.mix, e.attended)
		e.normalise(l.attentionNorm)
		e.widen(l.widen)
		e.addToStates(l.narrow, e.inner)
		e.normalise(l.outputNorm)
	}
}

func (e *encoder) lookUp(sequences []sequence) {
	e.columns = 0
	for _, s := range sequences {
		for position, token := range s.tokens {
			word, place, segment := e.words[int(token)*e.Width:], e.positions[position*e.Width:], e.segments
			if position >= s.second {
				segment = segment[e.Width:]
			}
			for feature := range e.Width {
				e.states.Data[feature*e.states.RowStep+e.columns] = word[feature] + place[feature] + segment[feature]
			}
			e.columns++
		}
	}
}

func (e *encoder) multiply(l linear, out, in kernel.Matrix) {
	kernel.Multiply(out, l.weights, in, len(l.bias), l.weights.RowStep, e.columns)
}

func (e *encoder) apply(l linear, out, in kernel.Matrix) {
	e.multiply(l, out, in)
	for feature, bias := range l.bias {
		row := out.Row(feature, e.columns)
		for i := range row {
			row[i] += bias
		}
	}
}

func (e *encoder) addToStates(l linear, in kernel.Matrix) {
	e.multiply(l, e.update, in)
	for feature, bias := range l.bias {
		row := e.states.Row(feature, e.columns)
		for i, x := range e.update.Row(feature, len(row)) {
			row[i] += x + bias
		}
	}
}

// widen applies the first half of the feed-forward network, and GELU.
func (e *encoder) widen(l linear) {
	e.multiply(l, e.inner, e.states)
	cdf := normalCDF()
	for feature, bias := range l.bias {
		row := e.inner.Row(feature, e.columns)
		for i, x := range row {
			x += bias
			row[i] = x * cdf.at(x)
		}
	}
}

// attend runs every head of attention over one sequence.
func (e *encoder) attend(column, tokens int) {
	size := e.Width / e.Heads
	for feature := 0; feature < e.Width; feature += size {
		keys := e.keys.At(feature, column).Transposed()
		kernel.Multiply(e.attention, keys, e.queries.At(feature, column), tokens, size, tokens)
		sums := e.exponentiate(tokens, 1/float32(math.Sqrt(float64(size))))
		kernel.Multiply(e.head, e.values.At(feature, column), e.attention, size, tokens, tokens)
		for i := range size {
			row := e.attended.At(feature+i, column).Data[:tokens]
			for j, x := range e.head.Row(i, tokens) {
				row[j] = x / sums[j]
			}
		}
	}
}

// exponentiate is softmax down each column of e.attention, short of dividing by the sums that it returns.
func (e *encoder) exponentiate(tokens int, scale float32) (sums []float32) {
	peaks, sums, exp := e.means[:tokens], e.scales[:tokens], exponential()
	copy(peaks, e.attention.Row(0, tokens))
	clear(sums)
	for row := range tokens {
		for i, x := range e.attention.Row(row, tokens) {
			if x > peaks[i] {
				peaks[i] = x
			}
		}
	}
	for row := range tokens {
		weights := e.attention.Row(row, tokens)
		for i, x := range weights {
			weights[i] = exp.at((x - peaks[i]) * scale)
			sums[i] += weights[i]
		}
	}
	return sums
}

func (e *encoder) normalise(n norm) {
	means, scales := e.means[:e.columns], e.scales[:e.columns]
	clear(means)
	clear(scales)
	for feature := range e.Width {
		for i, x := range e.states.Row(feature, len(means)) {
			means[i] += x
			scales[i] += x * x
		}
	}
	for i := range means {
		means[i] /= float32(e.Width)
		variance := max(scales[i]/float32(e.Width)-means[i]*means[i], 0)
		scales[i] = float32(1 / math.Sqrt(float64(variance+e.Epsilon)))
	}
	for feature, scale := range n.scale {
		row, shift := e.states.Row(feature, len(means)), n.shift[feature]
		for i, x := range row {
			row[i] = (x-means[i])*scales[i]*scale + shift
		}
	}
}

// A curve is a smooth function, interpolated from a table for speed, and flat beyond the table's ends.
type curve struct {
	from, perUnit float32
	points        [curvePoints + 1]float32
}

const curvePoints = 4096

var (
	normalCDF = sync.OnceValue(func() *curve {
		return newCurve(-8, 8, func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 })
	})
	exponential = sync.OnceValue(func() *curve { return newCurve(-24, 1, math.Exp) })
)

func newCurve(from, to float64, f func(float64) float64) *curve {
	c := &curve{from: float32(from), perUnit: float32(curvePoints / (to - from))}
	for i := range c.points {
		c.points[i] = float32(f(from + (to-from)*float64(i)/curvePoints))
	}
	return c
}

func (c *curve) at(x float32) float32 {
	place := (x - c.from) * c.perUnit
	if i := int(place); uint(i) < curvePoints {
		return c.points[i] + (place-float32(i))*(c.points[i+1]-c.points[i])
	}
	if place < 0 {
		return c.points[0]
	}
	return c.points[curvePoints]
}
