package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/yore/yore/extract/llm"
)

// InsideEnv is set to 1 for the program. If that is an agent with yore's hooks, they must ignore its session.
const InsideEnv = "YORE_INSIDE"

const (
	maxStderrBytes = 64 << 10
	shownChars     = 300         // of an error, from its end, since warnings come first
	pipeGrace      = time.Second // for a child of the program that keeps its output open
)

// A Program is one run of a model's command.
type Program struct {
	Argv      []string
	Environ   []string // in place of that of this process, unless it is nil
	Env       []string // added to it
	Input     string
	Timeout   time.Duration
	MaxOutput int // in bytes, or 0 for [llm.MaxReplyBytes]
}

// Run returns what the program printed, even if it failed. It runs in a folder of its own, so that an agent picks up
// no repository's instructions.
func (p Program) Run(ctx context.Context) ([]byte, error) {
	if os.Getenv(InsideEnv) != "" {
		return nil, llm.Unavailable("this yore was started by the model command, and will not start it again")
	}
	dir, err := os.MkdirTemp("", "yore-command-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()

	stdout := &capped{limit: cmp.Or(p.MaxOutput, llm.MaxReplyBytes), onOverflow: cancel}
	stderr := &capped{limit: maxStderrBytes}
	cmd := exec.CommandContext(ctx, p.Argv[0], p.Argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, p.Environ, pipeGrace
	cmd.Env = append(append(cmd.Environ(), p.Env...), InsideEnv+"=1")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(p.Input), stdout, stderr
	cancelChildrenToo(cmd)
	switch err := cmd.Run(); {
	case stdout.overflowed:
		return nil, fmt.Errorf("the command printed over %d bytes", stdout.limit)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.data, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, llm.TimedOut(p.Timeout)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case cmd.Process == nil:
		return nil, llm.Unavailable("cannot start the model's command: %v", err)
	default:
		said := []rune(cmp.Or(strings.TrimSpace(string(stderr.data)), strings.TrimSpace(string(stdout.data))))
		return stdout.data, fmt.Errorf("the command failed (%w): %q", err, string(said[max(len(said)-shownChars, 0):]))
	}
}

// capped keeps the start of what is written to it.
type capped struct {
	data       []byte
	limit      int
	overflowed bool
	onOverflow func()
}

func (c *capped) Write(p []byte) (int, error) {
	room := c.limit - len(c.data)
	c.data = append(c.data, p[:min(room, len(p))]...)
	if c.overflowed = c.overflowed || len(p) > room; c.overflowed && c.onOverflow != nil {
		c.onOverflow()
	}
	return len(p), nil
}
