// Package command uses a program of the user's choice as a language model: the prompt goes to its standard input, and
// its standard output is the reply.
package command

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/yore/yore/extract/llm"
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
	if _, err := exec.LookPath(m.config.Argv[0]); err != nil {
		return nil, llm.Unavailable("check model_command, a list with the program first: %v", err)
	}
	return m, nil
}

// Window assumes that the program asks a hosted model.
func (*Model) Window() int { return llm.HostedWindow }

// Reply runs the program once.
func (m *Model) Reply(ctx context.Context, req llm.Request) (string, error) {
	reply, err := Program{Argv: m.config.Argv, Input: Flatten(req.Messages), Timeout: m.config.Timeout}.Run(ctx)
	if err != nil {
		return "", err
	}
	return string(reply), nil
}

// Flatten writes a conversation as one prompt. The turns between the first and the last are examples.
func Flatten(messages []llm.Message) string {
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
