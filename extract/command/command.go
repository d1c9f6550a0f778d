// Package command uses a program of the user's choice as a language model: the prompt goes to its standard input, and
// its standard output is the reply.
package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/yore/yore/extract/llm"
)

// InsideEnv is set to 1 for the program. If that is an agent with yore's hooks, they must ignore its session.
const InsideEnv = "YORE_INSIDE"

const (
	maxStderrBytes = 4096
	pipeGrace      = time.Second // for a child of the program that keeps its output open
)

// Config chooses a program.
type Config struct {
	Argv    []string      // the program and its arguments; no shell reads them
	Timeout time.Duration // for one run
}

// Model is an [llm.Model].
type Model struct{ config Config }

// New checks the configuration. It runs nothing.
func New(c Config) (*Model, error) {
	if len(c.Argv) == 0 || c.Argv[0] == "" {
		return nil, errors.New(`no command is set: put model_command = ["PROGRAM", "ARGUMENT"] in the settings file`)
	}
	// A relative path would name a file of whichever repository yore happens to run in.
	if program := c.Argv[0]; !filepath.IsAbs(program) && filepath.Base(program) != program {
		return nil, fmt.Errorf("the command %q is a relative path: give its full path, or a name on PATH", program)
	}
	var err error
	if c.Timeout, err = llm.Timeout(c.Timeout); err != nil {
		return nil, err
	}
	return &Model{c}, nil
}

// Name returns "command:" and the program's name. Arguments may be secret, and are left out.
func (m *Model) Name() string { return "command:" + filepath.Base(m.config.Argv[0]) }

// Open checks that the program exists.
func (m *Model) Open(context.Context) (llm.Chat, error) {
	if os.Getenv(InsideEnv) != "" {
		return nil, llm.Unavailable("this yore was started by the model command, and will not start it again")
	}
	if _, err := exec.LookPath(m.config.Argv[0]); err != nil {
		return nil, llm.Unavailable("check model_command, a list with the program first: %v", err)
	}
	return m, nil
}

// Window assumes that the program asks a hosted model.
func (*Model) Window() int { return llm.HostedWindow }

// Reply runs the program once, in an empty folder, so that an agent picks up no repository's instructions.
func (m *Model) Reply(ctx context.Context, req llm.Request) (string, error) {
	dir, err := os.MkdirTemp("", "yore-command-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeout(ctx, m.config.Timeout)
	defer cancel()

	stdout, stderr := &capped{limit: llm.MaxReplyBytes, onOverflow: cancel}, &capped{limit: maxStderrBytes}
	cmd := exec.CommandContext(ctx, m.config.Argv[0], m.config.Argv[1:]...)
	cmd.Dir, cmd.WaitDelay = dir, pipeGrace
	cmd.Env = append(cmd.Environ(), InsideEnv+"=1")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(flatten(req.Messages)), stdout, stderr
	cancelChildrenToo(cmd)
	switch err := cmd.Run(); {
	case stdout.overflowed:
		return "", fmt.Errorf("the command printed over %d bytes", llm.MaxReplyBytes)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return string(stdout.data), nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", llm.TimedOut(m.config.Timeout)
	case ctx.Err() != nil:
		return "", ctx.Err()
	case cmd.Process == nil:
		return "", llm.Unavailable("check model_command: %v", err)
	default:
		return "", fmt.Errorf("the command failed (%w): %.300q", err, strings.TrimSpace(string(stderr.data)))
	}
}

// flatten writes a conversation as one prompt. The turns between the first and the last are examples.
func flatten(messages []llm.Message) string {
	var b strings.Builder
	for i, m := range messages {
		switch {
		case m.Role == "assistant":
			b.WriteString("Example reply:\n")
		case m.Role == "user" && i < len(messages)-1:
			b.WriteString("Example input:\n")
		case m.Role == "user" && i > 1:
			b.WriteString("Now reply, in the same form, to this input alone:\n")
		}
		b.WriteString(m.Content + "\n\n")
	}
	return b.String()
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
