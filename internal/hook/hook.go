// Package hook answers the events of agent hosts. It briefs a session, reminds it on a prompt, and captures it at a
// stop or an end. Whatever goes wrong, it returns in time, and prints either a whole answer or nothing.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/yore/yore/extract/command"
	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

// Deadline is how long a hook may work. Hosts are told to allow a little more.
const Deadline = 3 * time.Second

// grace lets work that has heard of the deadline wind up, and a fault be noted.
const grace = 400 * time.Millisecond

// A Hook is one host's way into memory.
type Hook struct {
	Host     string
	Deadline time.Duration

	Open        func() (*memory.Memory, ops.View, error)
	StartWorker func() error
	Fault       func(error) // hears why the hook failed
}

// Run answers the event in stdin. Work that overran may go on after it returns, but writes nothing to stdout.
func (h Hook) Run(ctx context.Context, stdin io.Reader, stdout io.Writer) {
	if os.Getenv(command.InsideEnv) == "1" {
		return // the host is running as yore's own model
	}
	answer, err := within(ctx, h.Deadline, func(ctx context.Context) (string, error) { return h.answer(ctx, stdin) })
	if answer != "" {
		_, writeErr := io.WriteString(stdout, answer)
		err = errors.Join(err, writeErr)
	}
	if errors.Is(err, context.DeadlineExceeded) { // a store that awaits its upgrade takes longer than any hook has
		err = errors.Join(err, h.StartWorker())
	}
	if err != nil {
		_, _ = within(ctx, 0, func(context.Context) (string, error) { h.Fault(err); return "", nil })
	}
}

// within runs work, and gives up on it soon after limit, even if it is stuck. A panic becomes an error.
func within(ctx context.Context, limit time.Duration, work func(context.Context) (string, error)) (string, error) {
	type outcome struct {
		text string
		err  error
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() {
			if cause := recover(); cause != nil {
				o.err = panicError(cause)
			}
			done <- o
		}()
		o.text, o.err = work(ctx)
	}()
	select {
	case o := <-done:
		return o.text, o.err
	case <-time.After(limit + grace):
		return "", fmt.Errorf("gave up after %s, waiting for standard input or the store: %w", limit, context.DeadlineExceeded)
	}
}

// panicError keeps the runtime's own words only: any other value may hold remembered text.
func panicError(cause any) error {
	if err, ok := cause.(runtime.Error); ok {
		return fmt.Errorf("a bug in yore: %w", err)
	}
	return fmt.Errorf("a bug in yore: a panic with a %T", cause)
}

func (h Hook) answer(ctx context.Context, stdin io.Reader) (string, error) {
	e, err := readEvent(stdin, dialects[h.Host])
	if err != nil || !e.handled() {
		return "", err
	}
	text, notice, err := h.handle(ctx, e)
	out, outErr := e.output(text, notice)
	if err = errors.Join(err, outErr); err != nil {
		err = fmt.Errorf("%s: %w", e.Name, err)
	}
	return out, err
}

func (h Hook) handle(ctx context.Context, e event) (text, notice string, _ error) {
	m, view, err := h.Open()
	if err != nil {
		return "", "", err
	}
	t := turn{Memory: m, view: view, event: e}
	t.stop = capture.Stop{Host: h.Host, Session: e.Session, Dir: cmp.Or(e.Dir, "."), Transcript: e.Transcript}
	if e.saves() { // even in a pause, which it must know of to leave out later
		t.save(ctx)
	} else if t.attend(ctx) {
		if e.Name == sessionStart {
			t.note(false, t.AwaitNews(ctx, h.StartWorker))
		}
		switch text = t.inform(ctx).Text; {
		case e.Name != sessionStart || t.Here.Claim == "":
		case e.dialect.inject == nil:
			notice = t.Doctor().ScopeAdvice()
		default: // the host has no way to show a notice
			text = strings.TrimSpace(text + "\n" + t.Doctor().AgentAdvice())
		}
	}
	if t.needsWorker {
		t.note(false, h.StartWorker())
	}
	return text, notice, t.faults
}
