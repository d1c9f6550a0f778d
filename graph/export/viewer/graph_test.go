package viewer_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/memory"
)

// tree holds n names, each but the first called by one other.
func tree(t testing.TB, n int) *memory.Memory {
	var episode graph.Episode
	for i := 1; i < n; i++ {
		episode.Facts = append(episode.Facts, graph.Claim{
			Subject: fmt.Sprintf("part%dx", (i-1)/12), Predicate: "calls", Object: fmt.Sprintf("part%dx", i),
		})
	}
	line, err := json.Marshal(episode)
	check(t, err)
	return memoryOf(t, string(line))
}

func TestTheGraphShowsFactsAndMentions(t *testing.T) {
	inBoth(t, sampleMemory(t), func(b browser) {
		b.follow("panel=graph")
		b.lineIs("Python 3.9", "deprecated")
		b.until(`$("#graph").picture.strokes.some(s => s.status === "mention" && [s.from, s.to].some(dot => dot.node.name === "worker.py"))`)
		b.clickNode("worker.py")
		b.seesUnder("Mentioned with", "queue.yaml")
		b.follow("panel=graph&at=2025-03")
		b.lineIs("Python 3.9", "current")
		b.lineIs("Python 3.12", "")
	})
}

func TestTheGraphStartsSmallAndGrows(t *testing.T) {
	inBoth(t, tree(t, 600), func(b browser) {
		b.follow("panel=graph")
		b.sees("#count", " 40 facts drawn")
		leaf := value[string](b, `$("#graph").picture.dots.map(dot => dot.node).find(node => node.lines.length < 12 && parseInt(node.name.slice(4)) < 49).name`)
		b.until(`window.before = $("#graph").picture.dots.map(({ node }) => [node, node.x, node.y])`)
		b.clickNode(leaf)
		b.sees("h1", leaf)
		b.lacks("#count", " 40 facts drawn")
		b.until(`before.every(([node, x, y]) => node.x === x && node.y === y)`)
	})
}

func TestThousandsOfNamesAreDrawnWithReadableLabels(t *testing.T) {
	b := openBrowser(t, served(t, tree(t, 5000))+"#panel=graph&size=10000")
	b.sees("#count", "5,000 names")
	b.until(`(({ dots, labels }) => dots.length === 5000 && labels.length > 0 && labels.every(a => labels.every(b =>
			a === b || a.x + a.w <= b.x || b.x + b.w <= a.x || a.y + a.h <= b.y || b.y + b.h <= a.y)))($("#graph").picture)`)
}

// BenchmarkPanning reports the time from one frame to the next while all of a large graph moves.
func BenchmarkPanning(b *testing.B) {
	for _, names := range []int{40, 5000} {
		b.Run(fmt.Sprint(names), func(b *testing.B) {
			tab := openBrowser(b, served(b, tree(b, names))+"#panel=graph&size=10000")
			const frames = 20
			for b.Loop() {
				value[bool](tab, `(async () => {
					for (let i = 0; i < %d; i++) {
						$("#graph").dispatchEvent(new KeyboardEvent("keydown", { key: i %% 2 ? "ArrowLeft" : "ArrowRight" }));
						await new Promise(requestAnimationFrame);
					}
					return true;
				})()`, frames)
			}
			b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(b.N*frames), "ms/frame")
		})
	}
}
