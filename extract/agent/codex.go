package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/yore/yore/extract/command"
	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/internal/lazy"
)

var codex = Host{
	Name: "codex", Title: "Codex", Vendor: "OpenAI", Model: "gpt-6-luna",
	program: codexProgram, steering: codexSteering, read: readCodex,
}

// codexSteering includes the variables from which the user's own providers take their keys.
func codexSteering() (settings, secrets string) {
	var config struct {
		Providers map[string]struct {
			Key     string            `toml:"env_key"`
			Headers map[string]string `toml:"env_http_headers"`
		} `toml:"model_providers"`
	}
	home, _ := os.UserHomeDir()
	folder := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	_, _ = toml.DecodeFile(filepath.Join(folder, "config.toml"), &config) // Codex reports a fault
	var names []string
	for _, provider := range config.Providers {
		names = slices.AppendSeq(append(names, provider.Key), maps.Values(provider.Headers))
	}
	return "OPENAI_BASE_URL OPENAI_ORGANIZATION OPENAI_PROJECT CODEX_HOME CODEX_API_KEY CODEX_ACCESS_TOKEN " +
		"CODEX_CA_CERTIFICATE CODEX_OSS_*", strings.ToUpper(strings.Join(names, " "))
}

// codexSettings go on top of the user's, which stay in force because they say where the text may be sent.
var codexSettings = []string{
	"approval_policy=never", "sandbox_mode=read-only", "model_reasoning_effort=low", "history.persistence=none",
	"notify=[]", "features.hooks=false", "features.plugins=false", "features.apps=false", "features.memories=false",
	"features.shell_tool=false", "features.shell_snapshot=false", "features.view_image=false",
	"features.image_generation=false", "features.goals=false", "features.sleep_tool=false",
	"features.code_mode=false", "features.multi_agent_v2=false", "agents.enabled=false",
	"web_search=disabled", "tools.experimental_request_user_input.enabled=false",
	"skills.include_instructions=false", "include_environment_context=false", "include_permissions_instructions=false",
	"project_doc_max_bytes=0", "features.unbounded_connection_retries=false",
}

// codexProgram takes two questions to Codex, which has no one switch for its tools or for its MCP servers.
func codexProgram(ctx context.Context, l launch, model, scratch string) (command.Program, error) {
	servers, err := codexServersOff(ctx, l)
	if err != nil {
		return command.Program{}, err
	}
	catalog, err := codexCatalog(ctx, l)
	if err != nil {
		return command.Program{}, err
	}
	argv := codexArgv(l, "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--model="+model, "--config="+servers)
	for setting, content := range map[string][]byte{
		"model_catalog_json": catalog, "model_instructions_file": []byte(systemPrompt),
	} {
		file := filepath.Join(scratch, setting)
		if err := os.WriteFile(file, content, 0o600); err != nil {
			return command.Program{}, err
		}
		argv = append(argv, fmt.Sprintf("--config=%s=%q", setting, file))
	}
	return command.Program{Argv: argv}, nil
}

func codexArgv(l launch, args ...string) []string {
	argv := append([]string{l.command}, args...)
	for _, setting := range codexSettings {
		argv = append(argv, "--config="+setting)
	}
	return argv
}

func askCodex(ctx context.Context, l launch, answer any, args ...string) error {
	program := command.Program{Argv: codexArgv(l, args...), Environ: l.environ, Timeout: time.Minute, MaxOutput: maxOutput}
	output, err := program.Run(ctx)
	if err == nil {
		err = json.Unmarshal(output, answer)
	}
	if err != nil {
		return fmt.Errorf("codex %s: %w", strings.Join(args, " "), err)
	}
	return nil
}

// codexServersOff returns the setting that turns off each MCP server. An empty table would only be merged with them.
func codexServersOff(ctx context.Context, l launch) (string, error) {
	var servers []struct{ Name string }
	err := askCodex(ctx, l, &servers, "mcp", "list", "--json")
	entries := make([]string, len(servers))
	for i, server := range servers {
		entries[i] = fmt.Sprintf("%q={enabled=false}", server.Name)
	}
	return "mcp_servers={" + strings.Join(entries, ",") + "}", err
}

// codexCatalog returns Codex's list of models, less the tools that a model's entry turns on whatever the settings say.
func codexCatalog(ctx context.Context, l launch) ([]byte, error) {
	var catalog struct {
		Models []map[string]any `json:"models"`
	}
	if err := askCodex(ctx, l, &catalog, "debug", "models"); err != nil {
		return nil, err
	}
	for _, m := range catalog.Models {
		for _, key := range []string{"tool_mode", "multi_agent_version", "apply_patch_tool_type", "default_service_tier"} {
			delete(m, key)
		}
		m["experimental_supported_tools"], m["supports_search_tool"] = []string{}, false
	}
	return json.Marshal(catalog)
}

// Codex gives its errors no code, only these wordings.
var (
	codexLimit   = lazy.Regexp(`(?i)usage limit|rate limit|quota|429 Too Many`)
	codexRefusal = lazy.Regexp(`(?i)flagged|content.filter|invalid.prompt`)
	codexResets  = lazy.Regexp(`(?i)try again at (?:(\w{3} \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)`)
)

func readCodex(output []byte) (o outcome) {
	for line := range bytes.Lines(output) {
		var e struct {
			Type  string
			Item  struct{ Type, Text string }
			Error struct{ Message string }
			Usage struct {
				Input  int `json:"input_tokens"`
				Output int `json:"output_tokens"`
			}
		}
		_ = json.Unmarshal(line, &e) // other kinds of event use these names for other things
		switch {
		case e.Item.Type == "agent_message":
			o.reply = e.Item.Text
		case e.Type == "turn.completed":
			o.tokens = e.Usage.Input + e.Usage.Output
		case e.Type == "turn.failed":
			o.failure = e.Error.Message
		}
	}
	switch {
	case codexLimit().MatchString(o.failure):
		o.cause, o.resets = errLimit, codexResetTime(o.failure)
	case codexRefusal().MatchString(o.failure):
		o.cause = llm.ErrRefused
	case llm.SaysTooLong(o.failure):
		o.cause = llm.ErrTooLong
	}
	return o
}

// codexResetTime reads "try again at 6:53 AM", which has a date unless that is today. It returns zero if it cannot.
func codexResetTime(message string) time.Time {
	m := codexResets().FindStringSubmatch(message)
	if m == nil {
		return time.Time{}
	}
	day := m[1] + " " + m[2]
	if m[1] == "" {
		day = time.Now().Format("Jan 2 2006")
	}
	minute, err := time.ParseInLocation("Jan 2 2006 3:04 PM", day+" "+m[3], time.Local)
	if err != nil {
		return time.Time{}
	}
	return minute.Add(time.Minute)
}
