package bert

import (
	"math"

	"github.com/yore/yore/internal/embed/kernel"
)

// An encoder is the working memory of one goroutine. Its matrices have a row for each feature and a column for each
// token, which lets the weights be used as they lie in their file.
type encoder struct {
	*Model
	columns int // in use

	states, queries, keys, values, attended, update, inner, attention kernel.Matrix
}

// A span is the columns of one sequence.
type span struct{ first, count int }

func newEncoder(m *Model, tokens int) *encoder {
	// A tile may start at any token. An odd number of tiles keeps rows from sharing a set of the cache.
	width := ((tokens/kernel.TileCols + 2) | 1) * kernel.TileCols
	matrix := func(rows int) kernel.Matrix {
		return kernel.Matrix{Data: make([]float32, rows*width), RowStep: width, ColStep: 1}
	}
	return &encoder{
		Model: m, states: matrix(m.Width), queries: matrix(m.Width), keys: matrix(m.Width), values: matrix(m.Width),
		attended: matrix(m.Width), update: matrix(m.Width), inner: matrix(m.Inner),
		attention: matrix(tokens + kernel.TileRows),
	}
}

// encode leaves final states in e.states, and returns where: those of all the tokens of each sequence, or of its first.
func (e *encoder) encode(sequences []sequence, firstOnly bool) (wanted []span) {
	all := e.lookUp(sequences)
	wanted = all
	for i := range e.layers {
		l := &e.layers[i]
		e.apply(l.key, e.keys, e.states)
		e.apply(l.value, e.values, e.states)
		if firstOnly && i == len(e.layers)-1 {
			wanted = e.keepFirsts(all)
		}
		e.apply(l.query, e.queries, e.states)
		for j := range all {
			e.attend(wanted[j], all[j])
		}
		e.apply(l.mix, e.update, e.attended)
		l.attentionNorm.Sum(e.states, e.update, e.columns)
		e.apply(l.widen, e.inner, e.states)
		kernel.GELU(e.inner, e.Inner, e.columns)
		e.apply(l.narrow, e.update, e.inner)
		l.outputNorm.Sum(e.states, e.update, e.columns)
	}
	return wanted
}

// lookUp sets the first states of the sequences, side by side.
func (e *encoder) lookUp(sequences []sequence) (spans []span) {
	e.columns = 0
	for _, s := range sequences {
		spans = append(spans, span{e.columns, len(s.tokens)})
		for position, token := range s.tokens {
			word, place, segment := e.words[int(token)*e.Width:], e.positions[position*e.Width:], e.segments
			if position >= s.second {
				segment = segment[e.Width:]
			}
			for feature := range e.Width {
				at := feature*e.states.RowStep + e.columns
				e.states.Data[at], e.update.Data[at] = word[feature], place[feature]+segment[feature]
			}
			e.columns++
		}
	}
	e.inputNorm.Sum(e.states, e.update, e.columns)
	return spans
}

// keepFirsts drops the states of all but the first token of each sequence.
func (e *encoder) keepFirsts(spans []span) (firsts []span) {
	for i, s := range spans {
		for feature := range e.Width {
			row := e.states.Row(feature, e.columns)
			row[i] = row[s.first]
		}
		firsts = append(firsts, span{i, 1})
	}
	e.columns = len(firsts)
	return firsts
}

func (e *encoder) apply(l linear, out, in kernel.Matrix) {
	kernel.Multiply(out, l.weights, in, l.bias, len(l.bias), l.weights.RowStep, e.columns)
}

// attend runs every head of attention for some queries, over the keys and values of one sequence. Its last tile spills
// into later columns of e.attended, so sequences must come in their order.
func (e *encoder) attend(queries, over span) {
	size := e.Width / e.Heads
	for feature := 0; feature < e.Width; feature += size {
		keys, values := e.keys.At(feature, over.first).Transposed(), e.values.At(feature, over.first)
		kernel.Multiply(e.attention, keys, e.queries.At(feature, queries.first), nil, over.count, size, queries.count)
		kernel.Softmax(e.attention, over.count, queries.count, 1/float32(math.Sqrt(float64(size))))
		kernel.Multiply(e.attended.At(feature, queries.first), values, e.attention, nil, size, over.count, queries.count)
	}
}
