package bolt

import (
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/embed/kernel"
	"github.com/yore/yore/temporal"
)

// A search reads from each passage's sketch a ceiling, which its similarity is unlikely to exceed. It then compares
// vectors, from the highest ceilings down, until no ceiling is left that is above the results.
const (
	searchedExactly = 3000  // a scope with no more passages needs no sketches
	ceilingErrors   = 1.5   // how many standard errors a ceiling lies above the estimate
	firstCompared   = 512   // then four times as many each round
	mostCompared    = 10000 // bounds the time where no passage stands out
)

// A level is a similarity in 4,096 steps from -1 to 1, for counting. Level 0 is for passages that are out of view.
type level uint16

const levels = 4096

func levelOf(similarity float32) level {
	return level(min(max(int32((similarity+1)*(levels/2)), 1), levels-1))
}

func (t *tx) Nearest(
	scope graph.Scope, view graph.View, space graph.Space, query graph.Vector, limit int,
) (found []graph.Similar, _ error) {
	n := nearest{tx: t, scope: t.prefix(scope), space: t.spaceKey(scope, space), view: view, query: query, limit: limit}
	if first, ok := t.vector(n.space, 1); !ok || len(first.Values) != len(query.Values) || limit < 1 {
		return nil, nil
	}
	count, sketched := t.space(scope, space).count, uint32(0)
	if count > searchedExactly {
		ceilings := n.ceilings(count)
		n.descend(ceilings)
		sketched = uint32(len(ceilings))
	}
	for num := sketched + 1; num <= count; num++ {
		n.compare(num)
	}
	for _, r := range keepBest(n.best, limit) {
		found = append(found, graph.Similar{Ref: graph.Ref{Scope: scope, Num: r.num}, Similarity: float64(r.score)})
	}
	return found, nil
}

// A nearest is one search.
type nearest struct {
	tx           *tx
	scope, space key
	view         graph.View
	query        graph.Vector
	limit        int

	best  []scored
	full  bool    // best has the limit
	floor float32 // once it has, what a passage must reach to join it
}

// ceilings returns the ceiling of each passage that has a sketch, in order.
func (n *nearest) ceilings(count uint32) []level {
	rest := make([]float32, len(n.query.Values))
	along, squares, _ := split(n.query, n.tx.axis(n.space, len(rest)), rest)
	e := estimator{
		along: along, margin: ceilingErrors * sqrt(squares), product: kernel.NewSignProduct(rest),
		asOf: float32(n.view.AsOf), knownAt: float32(n.view.KnownAt),
	}
	if n.view.All {
		e.asOf = float32(temporal.Forever)
	}
	ceilings := make([]level, count-count%sketchesPerBlock)
	left := ceilings
	for _, block := range n.tx.table(sketchTable).from(n.space, n.space.uint32(0)) {
		if len(block) != sketchBlockSize(len(rest)) || len(left) == 0 {
			damaged("the sketches of a space do not fit its vectors")
		}
		e.ceilings((*[sketchesPerBlock]level)(left), block)
		left = left[sketchesPerBlock:]
	}
	if len(left) > 0 {
		damaged("some sketches of a space are missing")
	}
	return ceilings
}

// An estimator is a query and a view, prepared for reading sketches.
type estimator struct {
	along, margin, asOf, knownAt float32
	product                      kernel.SignProduct
}

func (e *estimator) ceilings(out *[sketchesPerBlock]level, block sketchBlock) {
	var sums [sketchesPerBlock]uint16
	e.product.Sums(sums[:], block.signs())
	summaries := (*[summariesSize]byte)(block)
	for i := range sums {
		s, signs := (*summary)(summaries[i*len(summary{}):]), e.product.Base+e.product.Step*float32(sums[i])
		ceiling := levelOf(e.along*s.get(alongAxis) + signs*s.get(signWeight) + e.margin*s.get(signError))
		if s.get(validFrom) > e.asOf { // two plain conditions compile to no branch
			ceiling = 0
		}
		if s.get(knownFrom) > e.knownAt {
			ceiling = 0
		}
		out[i] = ceiling
	}
}

// descend compares passages in rounds, each of the highest ceilings that are left.
func (n *nearest) descend(ceilings []level) {
	var histogram [levels]int32
	for _, c := range ceilings {
		histogram[c%levels]++
	}
	done, compared := level(levels), 0
	for round := firstCompared; done > n.lowest() && (!n.full || compared < mostCompared); round *= 4 {
		from := done
		for taken := 0; from > n.lowest() && taken < round; taken += int(histogram[from]) {
			from--
		}
		for i, c := range ceilings {
			if c-from < done-from && c >= n.lowest() { // the difference of a lower level wraps around
				n.compare(uint32(i) + 1)
				compared++
			}
		}
		n.trim()
		done = from
	}
}

// lowest returns the least ceiling that is still worth a comparison.
func (n *nearest) lowest() level {
	if n.full {
		return levelOf(n.floor)
	}
	return 1
}

func (n *nearest) compare(num uint32) {
	row, _ := n.tx.vector(n.space, num)
	score := float32(n.query.Similarity(row.Vector))
	if (!n.full || score >= n.floor) && n.tx.inView(n.scope, graph.KindPassage, num, n.view) {
		if n.best = append(n.best, scored{num, score}); len(n.best)/2 >= n.limit {
			n.trim()
		}
	}
}

func (n *nearest) trim() {
	if len(n.best) >= n.limit {
		n.best = keepBest(n.best, n.limit)
		n.full, n.floor = true, n.best[n.limit-1].score
	}
}
