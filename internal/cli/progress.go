package cli

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/yore/yore/internal/ops"
)

const (
	barDelay    = 400 * time.Millisecond // quick work shows no bar
	barInterval = 100 * time.Millisecond
	barWidth    = 24
	maxWarnings = 50
)

// A monitor shows the warnings of a write and, on a terminal, its progress.
type monitor struct {
	mu       sync.Mutex
	log      *printer
	timer    *time.Timer // draws the bar next; nil if there is none to draw
	progress ops.Progress
	began    time.Time // when the stage did
	warnings int
}

// watch runs a write with an observer that reports to standard error.
func (a *app) watch(write func(ops.Observer) (ops.Receipt, error)) (ops.Receipt, error) {
	m := &monitor{log: a.log, progress: ops.Progress{Stage: ops.Saving}, began: time.Now()}
	if a.log.terminal {
		m.mu.Lock()
		m.timer = time.AfterFunc(barDelay, m.draw)
		m.mu.Unlock()
	}
	defer m.stop()
	return write(ops.Observer{Progress: m.advance, Warn: m.warn, Notice: m.notice})
}

// track runs work that goes through the whole store, and shows its progress on a terminal.
func (a *app) track(ctx context.Context, work func(context.Context) error) error {
	_, err := a.watch(func(o ops.Observer) (ops.Receipt, error) {
		return ops.Receipt{}, work(ops.WithProgress(ctx, o.Progress))
	})
	return err
}

func (m *monitor) advance(progress ops.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if progress.Stage != m.progress.Stage || progress.Done < m.progress.Done {
		m.began = time.Now()
	}
	m.progress = progress
}

func (m *monitor) warn(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// A log gets every warning. On a terminal the first would scroll away.
	if m.warnings++; m.warnings <= maxWarnings || !m.log.terminal {
		m.log.problem(yellow, "warning:", err)
	}
}

func (m *monitor) notice(text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.log.note(text)
}

func (m *monitor) draw() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer == nil {
		return
	}
	if m.progress != (ops.Progress{Stage: ops.Saving}) { // else it may be waiting for the user to type
		m.log.setOverlay(wrap(bar(m.progress, time.Since(m.began)), m.log.columns-1)[0])
	}
	m.timer.Reset(barInterval)
}

func (m *monitor) stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer == nil {
		return
	}
	m.timer.Stop()
	m.timer = nil
	m.log.setOverlay("")
	if m.warnings > maxWarnings {
		m.log.note(count(m.warnings-maxWarnings, "more warning") + " left out; send standard error to a file for all.")
	}
}

// bar returns a line such as "reading ━━━━━━────── 20 of 40  1m5s left".
func bar(p ops.Progress, elapsed time.Duration) string {
	amount := fmt.Sprintf("%s of %s", number(int(p.Done)), number(int(p.Total)))
	if p.Stage == ops.Saving || p.Stage == ops.Fetching {
		amount = fmt.Sprintf("%.1f MB", float64(p.Done)/1e6)
	}
	if p.Total == 0 || p.Done == 0 || p.Done > p.Total {
		return fmt.Sprintf("%s %s  %s", p.Stage, amount, elapsed.Round(time.Second))
	}
	filled := int(p.Done * barWidth / p.Total)
	left := time.Duration(float64(elapsed) * float64(p.Total-p.Done) / float64(p.Done))
	return fmt.Sprintf("%s %s%s %s  %s left",
		p.Stage, strings.Repeat("━", filled), strings.Repeat("─", barWidth-filled), amount, left.Round(time.Second))
}
