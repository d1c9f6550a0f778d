package community

const (
	maxLevels = 12
	maxPasses = 8 // over the nodes of one level
)

// A network lists the links of each node. A link appears at both of its ends.
type network [][]link

// Weights are whole numbers, so that no rounding can differ between machines.
type link struct {
	to     int
	weight int64
}

// partition labels each node with its community. Labels count up from 0 in order of first use.
func (n network) partition() []int {
	labels := sequence(len(n))
	for range maxLevels {
		moved, count := renumber(n.move())
		if count == len(n) {
			break
		}
		for node, label := range labels {
			labels[node] = moved[label]
		}
		n = n.collapse(moved, count)
	}
	return labels
}

// move takes each node in turn to the neighbouring community where it adds most to modularity.
func (n network) move() []int {
	var total int64
	labels, degree := sequence(len(n)), make([]int64, len(n))
	for node, links := range n {
		for _, l := range links {
			degree[node] += l.weight
		}
		total += degree[node]
	}
	volume, pull := append([]int64(nil), degree...), newTally(len(n))
	for pass, settled := 0, false; pass < maxPasses && !settled; pass++ {
		settled = true
		for node, links := range n {
			for _, l := range links {
				if l.to != node {
					pull.add(labels[l.to], l.weight)
				}
			}
			best := labels[node]
			volume[best] -= degree[node]
			gain := func(label int) int64 { return pull.weight[label]*total - volume[label]*degree[node] }
			for _, label := range pull.labels {
				if gain(label) > gain(best) {
					best, settled = label, false
				}
			}
			labels[node] = best
			volume[best] += degree[node]
			pull.reset()
		}
	}
	return labels
}

// collapse returns the network whose nodes are the communities of n.
func (n network) collapse(labels []int, count int) network {
	coarse, sum := make(network, count), newTally(count)
	for node, links := range n {
		coarse[labels[node]] = append(coarse[labels[node]], links...)
	}
	for label, links := range coarse {
		for _, l := range links {
			sum.add(labels[l.to], l.weight)
		}
		coarse[label] = links[:0]
		for _, to := range sum.labels {
			coarse[label] = append(coarse[label], link{to, sum.weight[to]})
		}
		sum.reset()
	}
	return coarse
}

// renumber makes labels count up from 0 in order of first use, and says how many there are.
func renumber(labels []int) (_ []int, count int) {
	numbers := make([]int, len(labels))
	for node, label := range labels {
		if numbers[label] == 0 {
			count++
			numbers[label] = count
		}
		labels[node] = numbers[label] - 1
	}
	return labels, count
}

func sequence(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// A tally sums weights by label. Unlike a map it keeps their order, and is cheap to reset.
type tally struct {
	weight []int64
	labels []int
}

func newTally(size int) *tally { return &tally{weight: make([]int64, size)} }

func (t *tally) add(label int, weight int64) {
	if t.weight[label] == 0 {
		t.labels = append(t.labels, label)
	}
	t.weight[label] += weight
}

func (t *tally) reset() {
	for _, label := range t.labels {
		t.weight[label] = 0
	}
	t.labels = t.labels[:0]
}
