//go:build unix

package durability

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const crowdSize = 32

// TestCrowd has half of a crowd write YORE_ROUNDS times each, while the other half reads without pause. A starved
// process would report a busy store.
func TestCrowd(t *testing.T) {
	h, rounds := newHome(t), setting(t, "YORE_ROUNDS", 3)
	var (
		writers, readers sync.WaitGroup
		written          atomic.Bool
		reads            atomic.Int64
		names            []string
	)
	h.finish(h.witness("first"))
	for i := range crowdSize / 2 {
		for round := range rounds {
			names = append(names, fmt.Sprintf("writer%dround%d", i, round))
		}
		own := names[i*rounds:]
		writers.Go(func() {
			for _, name := range own {
				if p := h.witness(name); p.status() != 0 {
					t.Error(p)
				}
			}
		})
		readers.Go(func() {
			for last := false; !last; reads.Add(1) {
				last = written.Load()
				p := h.start(nil, "recall", "first", "--scope", witnesses)
				if p.status() != 0 || !strings.Contains(p.stdout.String(), "Redis") {
					t.Errorf("%v\n%s", p, &p.stdout)
					return
				}
			}
		})
	}
	began := time.Now()
	writers.Wait()
	written.Store(true)
	readers.Wait()
	t.Logf("%d writes and %d reads in %s", len(names), reads.Load(), time.Since(began).Round(time.Millisecond))
	h.holds(names...)
	h.run("check")
}

// endlessIngest starts an ingest whose input never ends.
func (h home) endlessIngest() *process {
	const chunk = 100
	in, feed, err := os.Pipe()
	must(h.t, err)
	h.t.Cleanup(func() { _ = feed.Close() })
	p := h.start(in, "ingest", "-")
	must(h.t, in.Close())
	go func() {
		for from, err := 0, error(nil); err == nil; from += chunk {
			_, err = feed.WriteString(notes(from, from+chunk))
		}
	}()
	return p
}

func (h home) size() int64 {
	info, err := os.Stat(h.store())
	must(h.t, err)
	return info.Size()
}

// TestHookDuringBulkWork asks YORE_PROMPTS times while text is saved, and again while it is read. A hook that misses
// its deadline prints nothing.
func TestHookDuringBulkWork(t *testing.T) {
	h, prompts := newHome(t), setting(t, "YORE_PROMPTS", 4)
	h.run("remember", "--at", "2024-02-01", "The billing service runs on Erlang 26.")
	ask := func(bulk *process, stage string) {
		before := h.size()
		bulk.await(func() bool { return h.size() > before })
		var slowest time.Duration
		for i := range prompts {
			event := fmt.Sprintf(`{"hook_event_name": "UserPromptSubmit", "session_id": "%s%d", "prompt": %q}`,
				stage, i, "what does the billing service run on?")
			began := time.Now()
			hook := h.start(strings.NewReader(event), "hook", "claude-code")
			if !strings.Contains(h.finish(hook), "Erlang 26") {
				t.Fatalf("no answer during %s: %v", stage, hook)
			}
			slowest = max(slowest, time.Since(began))
			if !bulk.running() {
				t.Fatalf("the %s ended before prompt %d did: %v", stage, i, bulk)
			}
		}
		t.Logf("the slowest of %d hooks during %s took %s", prompts, stage, slowest.Round(time.Millisecond))
	}
	ingest := h.endlessIngest()
	ask(ingest, "ingest")
	ingest.await(func() bool { return h.size() > int64(prompts)*backlogPerPrompt })
	h.interrupt(ingest)
	extract := h.start(nil, "extract")
	ask(extract, "extract")
	h.interrupt(extract)
}

// backlogPerPrompt is the size of a store whose text takes far longer to read than a hook takes to answer.
const backlogPerPrompt = 4 << 20
