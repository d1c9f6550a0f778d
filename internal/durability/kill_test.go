//go:build unix

package durability

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"
)

const (
	killSize     = 240 // notes: enough for an ingest, an extraction and a dream of several commits each
	killsInARow  = 4   // at most, before the job may finish
	missesPerHit = 5   // beyond this, the test is no longer finding the work
)

// TestKills goes on until YORE_KILLS kills have landed: after the command had reached the store, and before it ended.
func TestKills(t *testing.T) {
	kills, seed := setting(t, "YORE_KILLS", 24), setting(t, "YORE_SEED", 1)
	for i, j := range jobs {
		t.Run(j.name(), func(t *testing.T) {
			t.Parallel()
			start := j.in(t, setting(t, "YORE_NOTES", killSize))
			k := killer{job: j, random: rand.New(rand.NewPCG(uint64(seed), uint64(i)))}
			want := k.rehearse(start.copyTo(t, t.TempDir()))
			for quota := (kills + i) / len(jobs); k.landed < quota; {
				if k.missed > missesPerHit*(quota+1) {
					t.Fatalf("only %d kills landed, and %d came too late", k.landed, k.missed)
				}
				h := start.copyTo(t, t.TempDir())
				k.torment(h, min(killsInARow, quota-k.landed), want)
				must(t, os.RemoveAll(h.dir))
			}
			t.Logf("seed %d: %d kills landed mid-work, %d came too late; %d acknowledged writes beside them",
				seed, k.landed, k.missed, k.landed+k.missed)
		})
	}
}

// A killer kills one job at random points.
type killer struct {
	job
	random         *rand.Rand
	span           time.Duration // about how long the job works
	landed, missed int
}

// rehearse times the job, and returns its undisturbed result.
func (k *killer) rehearse(h home) []string {
	p := h.begin(k.args...)
	began := time.Now()
	h.finish(p)
	k.span = time.Since(began)
	return h.result()
}

// torment kills the job up to so many times, each beside another write, and then lets it finish.
func (k *killer) torment(h home, times int, want []string) {
	var acknowledged []string
	for i := range times {
		p := h.begin(k.args...)
		name := fmt.Sprint("witness", i)
		witness := h.witness(name)
		select {
		case <-time.After(time.Duration(k.random.Float64() * float64(k.span))):
			_ = p.Process.Kill() // it may just have ended
		case <-p.done:
		}
		h.finish(witness)
		acknowledged = append(acknowledged, name)
		if p.status() != -1 {
			h.finish(p)
			if k.missed++; i == 0 {
				k.span = k.span * 3 / 4
			}
			break
		}
		if k.landed++; i == 0 {
			k.span = k.span * 21 / 20 // the load varies, so keep reaching for the end of the work
		}
		h.run("check")
	}
	h.completes(k.job, want)
	h.holds(acknowledged...)
}
