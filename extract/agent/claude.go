package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/yore/yore/extract/command"
	"github.com/yore/yore/extract/llm"
)

var claude = Host{
	Name: "claude", Title: "Claude Code", Vendor: "Anthropic", Model: "haiku",
	program: claudeProgram, steering: claudeSteering, read: readClaude,
}

// claudeSteering takes in a cloud's variables only if Claude Code is to use a cloud: a shell has them for other ends too.
func claudeSteering() (settings, secrets string) {
	const clouds = "CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX CLAUDE_CODE_USE_FOUNDRY"
	settings = "ANTHROPIC_* CLAUDE_CONFIG_DIR CLAUDE_CODE_USE_* CLAUDE_CODE_SKIP_*_AUTH CLAUDE_CODE_OAUTH_TOKEN " +
		"CLAUDE_CODE_CLIENT_* CLAUDE_CODE_GIT_BASH_PATH"
	if len(variables(clouds)) > 0 {
		settings += " AWS_* AZURE_* GOOGLE_* GCLOUD_* CLOUDSDK_* CLOUD_ML_REGION VERTEX_REGION_*"
	}
	return settings, ""
}

func claudeProgram(_ context.Context, l launch, model, _ string) (command.Program, error) {
	return command.Program{
		Argv: []string{
			l.command, "--print", "--model=" + model, "--system-prompt=" + systemPrompt,
			"--safe-mode", // no hooks, plugins or CLAUDE.md. Unlike --bare, it keeps a subscription's sign-in.
			"--tools=", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence",
			"--output-format=stream-json", "--verbose", // only the stream says when a usage limit ends
		},
		Env: []string{
			"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", // or an @path in the text sends that file, even with no tools
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"CLAUDE_CODE_MAX_RETRIES=2",
			"CLAUDECODE=", // a worker that a hook started is no part of that session
		},
	}, nil
}

// A claudeEvent is a line of Claude Code's output, which is also where it reports its errors.
type claudeEvent struct {
	Type, Subtype, Result string

	Error          string `json:"error"`
	IsError        bool   `json:"is_error"`
	Status         int    `json:"api_error_status"`
	StopReason     string `json:"stop_reason"`
	TerminalReason string `json:"terminal_reason"`
	Limit          struct {
		Status   string
		ResetsAt int64
	} `json:"rate_limit_info"`
	Usage struct {
		Input   int `json:"input_tokens"`
		Written int `json:"cache_creation_input_tokens"`
		Cached  int `json:"cache_read_input_tokens"`
		Output  int `json:"output_tokens"`
	}
}

func readClaude(output []byte) (o outcome) {
	var last claudeEvent
	var resets time.Time
	var cutOff bool
	for line := range bytes.Lines(output) {
		var e claudeEvent
		_ = json.Unmarshal(line, &e) // other kinds of event use these names for other things
		switch {
		case e.Type == "result":
			last = e
		case e.Limit.Status == "rejected":
			resets = time.Unix(e.Limit.ResetsAt, 0)
		case e.Error == "max_output_tokens":
			cutOff = true
		}
	}
	o.tokens = last.Usage.Input + last.Usage.Written + last.Usage.Cached + last.Usage.Output
	if !last.IsError {
		o.reply = last.Result
		return o
	}
	o.failure = cmp.Or(last.Result, last.Subtype)
	switch {
	case last.Status == http.StatusTooManyRequests:
		o.cause, o.resets = errLimit, resets
	case last.StopReason == "refusal":
		o.cause = llm.ErrRefused
	case last.TerminalReason == "prompt_too_long" || cutOff:
		o.cause = llm.ErrTooLong
	}
	return o
}
